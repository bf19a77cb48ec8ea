import Foundation

let maxItems = 10
typealias Prices = [String: Int]

/// Holds items.
@MainActor
public final class Cart<T>: Base, Store {
    @Published private(set) var items: [T] = []
    var count: Int { items.count }

    public init(items: [T]) {}
    deinit {}

    @discardableResult
    func add(_ item: T) async throws -> Int {
        func local() {}
        return 1
    }

    subscript(index: Int) -> T { items[index] }
    static func == (a: Cart, b: Cart) -> Bool { true }
}

struct Point {
    let x: Int
}

enum Size: Int {
    case small, large
    func next() -> Size { .large }
}

protocol Store: AnyObject {
    associatedtype Key
    var name: String { get }
    func get(id: Key) -> Int
}

actor Counter {}

extension Cart: CustomStringConvertible where T: Equatable {
    func contains(_ item: T) -> Bool { true }
}

extension Shop.Order {
    func cancel() {}
}
