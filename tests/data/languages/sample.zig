//! A shopping cart.
const std = @import("std");
const Money = @import("money.zig").Money;
const Self = @This();
pub usingnamespace @import("tax.zig");

/// The most items that a cart holds.
pub const max_items: usize = 64;
var opened: u32 = 0;
pub const Id = u64;

pub const CartError = error{ Full, Empty };

pub const Size = enum(u8) {
    small,
    large = 4,

    pub fn isLarge(self: Size) bool {
        return self == .large;
    }
};

const Payment = union(enum) { cash: Money, voucher };
const Handle = opaque {};

/// Holds the items.
pub const Cart = struct {
    /// What the items cost.
    total: Money,
    next: ?*const Cart = null,
    items: []Money,

    pub const empty: Cart = .{ .total = 0 };

    /// Makes an empty cart.
    pub fn init() CartError!Cart {
        return Cart{ .total = Money.zero() };
    }

    fn add(self: *@This(), price: Money) !void {
        const sum = try self.total.plus(price);
        for (self.items, 0..) |*item, i| item.log(i);
        if (self.next) |next| next.add(sum) catch |err| return err;
        while (self.next) |n| _ = n.next.?.items[0].*;
    }
};

/// A stack of any type.
pub fn Stack(comptime T: type) type {
    return struct {
        top: T,

        pub inline fn peek(self: @This()) T {
            return self.top;
        }
    };
}

extern "c" fn puts(text: [*:0]const u8) c_int;

test "a new cart is empty" {
    var cart = Cart.init() catch unreachable;
    try std.testing.expect(&cart != null);
}

test Stack {}
