#ifndef SHOP_H
#define SHOP_H

#include <vector>

SHOP_NAMESPACE_BEGIN

namespace shop::ui {

/// A thing to press.
class WIDGET_API Button : public View { void draw(); };

template <typename T>
class Cart final : public Base<T> {
  Q_OBJECT
  DISALLOW_ASSIGN(Cart);

 public:
  using Items = std::vector<T>;
  enum class State { Open, Closed };

  explicit Cart(int size) : size_(size) {}
  ~Cart() override;
  Cart(const Cart&) = delete;

  SHOP_NODISCARD const T& at(int index) const noexcept { return items_[index]; }
  virtual T* find(int id) = 0;
  bool operator==(const Cart& other) const;
  operator bool() const { return true; }
  friend void swap(Cart& a, Cart& b) {}

  template <typename F>
  static void each(F visit) {}

 private:
  int size_ = 0;
  Items items_ GUARDED_BY(mutex_);
};

struct SHOP_EXPORT Point {
  int x;
};

template <>
struct Hash<Point> {};

constexpr int kMaxItems = 10;

template <typename T>
T* Cart<T>::find(int id) {
  std::lock_guard lock(mutex);
  return nullptr;
}

Button::~Button() {}

void shop::Button::draw() {}

auto total(const Cart<int>& cart) -> int;

}  // namespace shop::ui

TEST(CartTest, AddsAnItem) {
  EXPECT_TRUE(true);
}

#endif
