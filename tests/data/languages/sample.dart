import 'package:flutter/material.dart';
export 'src/cart.dart';

const maxItems = 10;
final cartProvider = StateProvider<int>((ref) => 0);
typedef Callback = void Function(int value);

/// Shows a cart.
class CartView extends StatelessWidget {
  static const padding = 8.0;
  final String title;

  const CartView({super.key, required this.title});

  CartView.empty() : title = '' {
    print(title);
  }

  factory CartView.fromJson(Map<String, dynamic> json) => CartView(title: '');

  int get count => 0;
  set count(int value) {}
  bool operator ==(Object other) => true;

  @override
  Widget build(BuildContext context) {
    void local() {}
    return Text(title);
  }
}

abstract class Repository {
  Future<void> save(int id);
}

mixin Logging on Repository {
  void log(String message) {}
}

extension Shout on String {
  String shout() => toUpperCase();
}

extension type Id(int value) {
  bool get valid => value > 0;
}

enum Size { small, large }

@freezed
class User with _$User {
  const factory User({required String name}) = _User;
}

@JsonSerializable()
class Row {}

class CartBloc extends Bloc<CartEvent, int> {}

class Basket extends ChangeNotifier {}

@riverpod
Future<int> total(Ref ref) async {
  return 1;
}

String get version => '1';

void main() {
  testWidgets('shows a title', (tester) async {
    expect(1, 1);
  });
}
