"""Source in, callers out.

A line that ends in `R:name` is a resolved call of that symbol, and one in `P:name` a possible one.
No other line may be listed for it.
"""

CASES = {}

CASES["python receivers"] = {
    "stack.py": '''
        import os
        from typing import Optional

        class Stack:
            """You can pop() it."""
            def pop(self): ...
            def drain(self):
                self.pop()  # R:Stack.pop P:Bounded.pop
            def wrap(self):
                def wrapper(self):
                    self.pop()  # P:Stack.pop P:Bounded.pop
            @classmethod
            def make(cls):
                return cls()
            @property
            def top(self) -> "Stack": ...

        class Bounded(Stack):
            def pop(self):
                super().pop()  # R:Stack.pop

        class Holder:
            def __init__(self, items: list[Stack], spare: Optional[Bounded]):
                self.stack = Stack()
                self.items, self.count = items, 0
                for item in items:
                    item.pop()  # R:Stack.pop P:Bounded.pop
                spare.pop()  # R:Bounded.pop
            def run(self):
                self.stack.top.pop()  # R:Stack.pop P:Bounded.pop R:Stack.top

        def literals(pop):
            opts = {}
            opts.pop("k")  # pop()
            dict().pop("pop")
            os.environ.pop("k")
            pop()

        def flow(flag, unknown):
            unknown.pop()  # P:Stack.pop P:Bounded.pop
            s = Bounded()
            s.pop()  # R:Bounded.pop
            s = []
            s.pop()
            if flag:
                s = Bounded.make()
            s.pop()  # P:Bounded.pop
            Holder([], None)  # R:Holder.__init__
    ''',
}
CASES["python imports"] = {
    "src/lib/__init__.py": "from .a import f as shared\nfrom .b import *\n",
    "src/lib/a.py": "def f(): ...\n",
    "src/lib/b.py": "def f(): ...\ndef starred(): ...\n",
    "tests/test_it.py": """
        import lib.a
        from lib import shared, starred
        from lib.a import f as g
        from elsewhere import f

        g()  # R:a.py:f
        shared()  # R:a.py:f
        lib.a.f()  # R:a.py:f
        starred()  # R:starred
        f()

        def late():
            from lib.b import f as h
            h()  # R:b.py:f

        def shadowed():
            def g(): ...
            g()
    """,
}
CASES["pytest fixtures"] = {
    "tests/conftest.py": """
        class Client:
            def get(self): ...

        @pytest.fixture
        def client():
            yield Client()
    """,
    "tests/test_it.py": """
        def test_get(client):
            client.get()  # R:get

        @pytest.mark.parametrize("client", [{}])
        def test_given(client):
            client.get()  # P:get

        def helper(client):
            client.get()  # P:get
    """,
}
CASES["python package as the root"] = {
    "__init__.py": "",
    "util.py": "def helper(): ...\n",
    "app.py": """
        from mypackage.util import helper
        from other.util import helper as foreign
        from other.routing import Rule

        helper()  # R:helper
        foreign()
    """,
}
CASES["python cycles"] = {
    "a.py": """
        from b import *
        from b import B, loop
        class A(B):
            def m(self): ...
        x = y
        y = x
    """,
    "b.py": """
        from a import *
        from a import A, loop, x
        class B(A): ...
        B().m()  # R:A.m
        loop.m()  # P:A.m
        x.m()  # P:A.m
    """,
}
CASES["typescript"] = {
    "tsconfig.base.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"],}}} // aliases',
    "tsconfig.json": '{"extends": "./tsconfig.base"}',
    "package.json": '{"dependencies": {"lodash": "4"}}',
    "packages/ui/package.json": '{"name": "@acme/ui", "exports": {".": "./dist/index.js"}}',
    "packages/ui/src/index.tsx": "export default function Button() { return <div /> }\n",
    "src/mail/index.ts": 'export * from "./mailer.js";\nexport { format as tidy } from "./text";\n',
    "src/mail/text.ts": "export const format = (text: string) => text;\n",
    "src/mail/mailer.ts": """
        export interface Sender {
          send(): void;
        }
        export class Mailer {
          send() {}
          chain(): this { return this }
        }
        export async function open(): Promise<Mailer> { return new Mailer() }
    """,
    "src/app.tsx": """
        import Fancy from "@acme/ui";
        import { format } from "lodash";
        import { Mailer, Sender, open, tidy } from "@/mail";
        import * as mail from "./mail";

        class Service {
          constructor(private mailer: Mailer) {}
          send() { this.mailer.send() } // R:Mailer.send
          again() { this.send() } // R:Service.send
        }
        async function run(sender: Sender, anything: any) {
          (await open()).chain().send(); // R:Mailer.send
          sender.send(); // R:Sender.send P:Mailer.send P:Service.send
          anything.send(); // P:Sender.send P:Mailer.send P:Service.send
          tidy("send()"); // R:text.ts:format
          mail.tidy(""); // R:text.ts:format
          format("");
          (anything as Mailer[]).forEach((each) => each.send()); // R:Mailer.send
          let late;
          late = new Mailer();
          late.send(); // R:Mailer.send
          return <Fancy />; // R:Button
        }
    """,
}
CASES["commonjs"] = {
    "lib/view.js": """
        module.exports = View;
        function View() {
          this.render(); // R:View.render
        }
        View.prototype.render = function render() {};
    """,
    "lib/utils.js": "exports.clean = function () {};\n",
    "lib/tools.js": "function trim() {}\nmodule.exports = { cut: trim };\n",
    "index.js": """
        var Page = require("./lib/view");
        var utils = require("./lib/utils");
        const { cut } = require("./lib/tools");

        new Page().render(); // R:View.render R:view.js:View
        utils.clean(); // R:clean
        cut(); // R:trim
        function late() {
          const { clean } = require("./lib/utils");
          clean(); // R:clean
        }
    """,
}
CASES["kotlin and java"] = {
    "a/Repo.kt": """
        package com.a

        open class Repo {
            fun load(): Repo = this
            companion object {
                fun create(): Repo = Repo()
            }
        }
        object Registry {
            fun find() {}
        }
        fun helper() {}
        fun Repo.refresh() {
            load() // R:a/Repo.kt:load
        }
        fun String.shout() = this
        object Pixels {
            fun Int.scaled() = this
        }
    """,
    "a/Screen.kt": """
        package com.a

        import com.a.Pixels.scaled

        class Screen(private val repo: Repo?) : Repo() {
            private val other by lazy { Repo.create() } // R:create
            fun show(all: List<Repo>) {
                repo?.load() // R:a/Repo.kt:load
                other.refresh() // R:refresh
                load() // R:a/Repo.kt:load
                all.forEach { it.load() } // R:a/Repo.kt:load
                repo?.let { each -> each.load() } // R:a/Repo.kt:load
                all.forEach { observe { it.load() } } // P:a/Repo.kt:load P:b/Repo.kt:load
                helper() // R:helper
                com.b.Repo().apply { load() } // R:b/Repo.kt:load
                with(com.b.Repo()) { this.load() } // R:b/Repo.kt:load
                Registry.run { load() } // R:a/Repo.kt:load
                Bitmap().apply { load() } // P:a/Repo.kt:load P:b/Repo.kt:load
                Bitmap().apply { helper() } // R:helper
                all.size.scaled() // R:scaled
                "a".shout() // R:shout
                Old().put(1) // R:Old.java:6
            }
        }
    """,
    "b/Repo.kt": "package com.b\n\nclass Repo {\n    fun load() {}\n}\n",
    "a/Old.java": """
        package com.a;

        import java.util.Map;

        class Old {
          void put(int a) {}
          void put(int a, int b) {}
          void run(Repo repo, com.b.Repo other, Map<String, String> map) {
            repo.load(); // R:a/Repo.kt:load
            other.load(); // R:b/Repo.kt:load
            Repo.Companion.create(); // R:create
            Registry.INSTANCE.find(); // R:find
            RepoKt.helper(); // R:helper
            put(1); // R:Old.java:6
            this.put(1, 2); // R:Old.java:7
            map.put("a", "b");
          }
        }
    """,
}
CASES["go"] = {
    "go.mod": "module example.com/shop\n",
    "store/store.go": """
        package store

        type Closer interface {
            Close()
        }
        type Store struct{}
        func New() (*Store, error) { return &Store{}, nil }
    """,
    "store/close.go": "package store\n\nfunc (s *Store) Close() {}\n",
    "main.go": """
        package main

        import (
            "errors"
            "os"
            "example.com/shop/store"
        )

        type App struct {
            *store.Store
        }
        func run(app App, closer store.Closer, file *os.File) {
            s, _ := store.New() // R:New
            s.Close() // R:Store.Close
            app.Close() // R:Store.Close
            closer.Close() // R:Closer.Close P:Store.Close
            file.Close()
            store, _ := store.New() // R:New
            store.Close() // R:Store.Close
            errors.New("no")
        }
    """,
}
CASES["rust"] = {
    "Cargo.toml": '[package]\nname = "my-shop"\n',
    "src/lib.rs": "pub mod store;\nmod extra;\npub use store::{open as connect, Store};\n",
    "src/store.rs": """
        pub struct Store;
        impl Store {
            pub fn new() -> Self { Store }
        }
        pub fn open() -> Result<Store, ()> {
            Ok(Store::new()) // R:Store.new
        }
        mod tests {
            use super::*;
            fn expand() {
                open!();
                assert!(open!());
            }
            fn check() {
                open(); // R:open
            }
        }
    """,
    "src/extra.rs": """
        use crate::store::Store;
        impl Store {
            pub fn flush(&self) {}
            fn close(&self) {
                self.flush(); // R:flush
                Self::new(); // R:Store.new
                Vec::new();
            }
        }
    """,
    "tests/it.rs": """
        use my_shop::{connect, store};
        fn run() {
            let store = connect().unwrap(); // R:open
            store.flush(); // R:flush
            assert!(store.flush()); // R:flush
            store::open(); // R:open
        }
    """,
}
CASES["c"] = {
    "util.h": "int parse(const char *text);\n#define PARSE(x) parse(x) // R:util.c:parse\n",
    "util.c": """
        static void reset(void) {}
        int parse(const char *text) {
          reset(); // R:util.c:reset
        }
    """,
    "main.c": """
        #include "util.h"
        static void reset(void) {}
        int main(struct ops *ops) {
          reset(); // R:main.c:reset
          ops->parse("");
          return parse(""); // R:util.c:parse
        }
    """,
}
CASES["cpp"] = {
    "view.h": """
        namespace ui {
        class View {
         public:
          void draw(int times = 1);
          View *parent();
        };
        void layout();
        }
    """,
    "view.cpp": """
        #include "view.h"
        namespace ui {
        void View::draw(int times) {
          layout(); // R:layout
          parent()->draw(); // R:view.cpp:draw
        }
        void layout() {}
        }
    """,
    "main.cpp": """
        class Button : public ui::View {
          void click() {
            draw(2); // R:view.cpp:draw
          }
        };
        void run(std::shared_ptr<ui::View> view, std::vector<Button> &all, std::string text) {
          view->draw(); // R:view.cpp:draw
          for (auto &each : all) each.draw(); // R:view.cpp:draw
          ui::layout(); // R:layout
          text.draw();
        }
    """,
}
CASES["csharp"] = {
    "Repo.cs": """
        namespace Shop.Data;
        public partial class Repo {
            public void Save<T>(T item) {}
        }
        public static class Extras {
            public static void Purge(this Repo repo) {}
        }
    """,
    "Repo.More.cs": """
        namespace Shop.Data {
            public partial class Repo {
                void Flush() {
                    Save(1); // R:Save
                }
            }
        }
    """,
    "App.cs": """
        using Shop.Data;
        namespace Shop;
        class App {
            Repo Orders { get; }
            void Run(XmlDocument document) {
                Orders?.Save<int>(1); // R:Save
                var repo = new Data.Repo();
                repo.Purge(); // R:Purge
                document.Save("a");
            }
        }
    """,
}
CASES["swift"] = {
    "Store.swift": """
        class Store {
            init(name: String) {}
            func load() {}
        }
        extension Store {
            func reload() {
                load() // R:load
            }
        }
    """,
    "App.swift": """
        struct App {
            var store: Store?
            func run(url: URL) {
                store?.reload() // R:reload
                guard let found = store else { return }
                found.load() // R:load
                Store(name: "a").load() // R:load R:Store.init
                url.load()
            }
        }
    """,
}
CASES["dart"] = {
    "pubspec.yaml": "name: shop\n",
    "lib/shop.dart": "export 'src/store.dart';\n",
    "lib/src/store.dart": """
        mixin Logs {
          void log() {}
        }
        class Store with Logs {
          Store.empty();
          Future<Store> load() async {
            log(); // R:log
          }
        }
        extension Tidy on Store {
          void tidy() {
            load(); // R:load
          }
        }
        void setUp() {}
    """,
    "test/app.dart": """
        import 'package:shop/shop.dart';
        import 'package:shop/shop.dart' as shop;

        void run(Store store) async {
          final loaded = await store.load(); // R:load
          loaded.log(); // R:log
          Store.empty()..log(); // R:log R:empty
          store.tidy(); // R:tidy
          shop.setUp(); // R:setUp
        }
    """,
}
CASES["ruby"] = {
    "lib/store.rb": """
        module Shop
          module Logs
            def log; end
          end
          class Store
            include Logs
            def initialize; end
            def self.load; end
            def load
              log # R:log
            end
          end
        end
    """,
    "lib/app.rb": """
        module Shop
          class App
            def initialize
              @store = Store.new # R:Store.initialize
            end
            def run(thing)
              @store.load # R:store.rb:9
              Shop::Store.load # R:store.rb:8
              thing.log # P:log
              log = 1
              log
            end
          end
        end
    """,
}
CASES["php"] = {
    "src/Store.php": """
        <?php
        namespace Shop\\Data;
        class Store {
            public static function make(): self { return new self(); }
            public function save() {}
        }
        function helper() {}
    """,
    "src/App.php": """
        <?php
        namespace Shop;
        use Shop\\Data\\Store as Db;
        class App {
            private $spare;
            public function __construct(private Db $db) {
                $this->spare = Db::make(); // R:make
            }
            public function run(\\DOMDocument $document, $thing) {
                $this->db->save(); // R:save
                $this->spare?->save(); // R:save
                \\Shop\\Data\\helper(); // R:helper
                $thing->save(); // P:save
                $document->save();
            }
        }
    """,
}
CASES["bash"] = {
    "lib.sh": "tidy() { :; }\n",
    "run.sh": """
        . ./lib.sh
        tidy now # R:tidy
        echo "tidy"
        result=$(tidy) # R:tidy
    """,
}

CASES["constructors that delegate"] = {
    "A.java": """
        class A {
            A(int x) {}
            A() {
                this(1); // R:A.java:2
            }
        }
        class B extends A implements Runnable {
            B() {
                super(2); // R:A.java:2
            }
        }
    """,
    "Level.java": """
        enum Level {
            LOW(1); // R:Level.java:3
            Level(int x) {}
        }
    """,
    "User.cs": """
        class User {
            public User(string name) {}
        }
        class Admin : User {
            public Admin() : base("root") {} // R:User.cs:2
        }
    """,
    "Point.kt": """
        open class Point(x: Int) {
            constructor(x: Int, y: Int) : this(x)
        }
        class Origin : Point {
            constructor() : super(0, 0) // R:Point.kt:2
        }
        val primary = Point(1)
        val secondary = Point(1, 2) // R:Point.kt:2
    """,
    "base.ts": """
        class Base {
          constructor(x: number) {}
        }
        class Derived extends Base {
          constructor() {
            super(1); // R:base.ts:2
          }
        }
    """,
    "box.dart": """
        class Box {
          Box(int x);
          Box.empty() : this(0); // R:box.dart:2
        }
        class Crate extends Box {
          Crate() : super(1); // R:box.dart:2
          Crate.empty() : super.empty(); // R:box.dart:3
        }
        final box = new Box.empty(); // R:box.dart:3
    """,
}
CASES["instances that are called"] = {
    "GetUser.kt": """
        class User {
            fun greet() {}
        }
        class GetUser {
            operator fun invoke(id: Int): User = User()
        }
        fun title(text: String) {}
        class Screen(private val getUser: GetUser) {
            fun show(other: GetUser, callback: () -> Unit, title: String) {
                val user = getUser(1) // R:GetUser.invoke
                user.greet() // R:greet
                other(2) // R:GetUser.invoke
                callback()
                title(title) // R:title
            }
        }
    """,
    "check.py": """
        class Check:
            def __call__(self): ...

        class Runner:
            kind: type[Check]
            def make(self, other: typing.Type[Check]):
                self.kind()
                made = other()
                made()  # R:Check.__call__

        def run(check: Check, unknown):
            check()  # R:Check.__call__
            made = Check()
            made()  # R:Check.__call__
            unknown()
    """,
}
CASES["python names that patterns and other functions bind"] = {
    "bound.py": """
        class Model:
            def save(self): ...

        def connect():
            global shared
            shared = load()

        def run(event):
            shared.save()  # P:save
            [first, second] = event
            first.save()  # P:save
            match event:
                case Model() as model:
                    model.save()  # P:save
                case other:
                    other.save()  # P:save
    """,
}
CASES["calls that the grammar does not mark"] = {
    "main.go": """
        package main

        func Pick[T any](items ...T) {}

        func main() {
            Pick[int]() // R:Pick
            Pick[int](1) // R:Pick
            Pick[int](1, 2) // R:Pick
        }
    """,
    "timer.ts": """
        export function timer() {
          return disposable({
            start() {},
          });
        }
        timer().start(); // P:timer.start
    """,
    "lib.rs": """
        fn parse<T>() -> bool { true }
        fn check() {
            assert!(parse::<u8>()); // R:parse
        }
    """,
    "cart.dart": """
        class Cart {
          void clear() {}
        }
        void reset(Cart cart) {
          cart // a comment does not end the chain
              .clear(); // R:clear
        }
    """,
    "job.rb": """
        class Job
          before_action :verify # P:Job.verify
          def verify; end
          def name; end
          def name=(value); end
          def run(jobs)
            jobs.each(&:verify) # P:Job.verify
            self.name = "a" # R:Job.name=
            name # R:Job.name
          end
        end
        class Retry < Job
          def verify
            super # R:Job.verify
          end
        end
    """,
}
CASES["java accessors from kotlin"] = {
    "Box.java": """
        class Box {
            private int size;
            int getSize() { return size; }
            void setSize(int value) { this.size = value; }
        }
    """,
    "Use.kt": """
        class Own(val size: Int)
        class Crate : Box() {
            fun isEmpty() = size == 0 // R:getSize
        }
        fun use(box: Box, own: Own, name: String) {
            box.size = 2 // R:setSize
            print(box.size) // R:getSize
            print(own.size)
            print(find().size) // P:getSize
        }
    """,
}
CASES["a member that a syntax error cut off"] = {
    "Helper.kt": """
        object Helper {
            fun first() {}
            }
            fun load() {}
        fun free() {}
    """,
    "Use.kt": """
        fun use() {
            Helper.load() // P:load
            Helper.free()
            free() // R:free
        }
    """,
}
CASES["zig"] = {
    "shop/cart.zig": """
        pub const Cart = struct {
            next: ?*Cart,
            const Self = @This();
            pub fn init() !Self {
                return .{ .next = null };
            }
            pub fn add(self: *Self) void {
                self.next.?.add(); // R:Cart.add
                if (self.next) |next| next.add(); // R:Cart.add
            }
            fn twice(self: *@This()) void {
                self.add(); // R:Cart.add
                add(self); // R:Cart.add
            }
        };
        pub fn Stack(comptime T: type) type {
            return struct {
                const Self = @This();
                pub fn init() Self {}
                pub fn add(self: *Self, item: T) void {
                    self.add(item); // R:Stack.add
                }
            };
        }
        pub fn total() u32 {}
    """,
    "shop/Till.zig": """
        const Till = @This();
        cart: @import("cart.zig").Cart,
        pub fn open() !Till {}
        fn close(self: *@This()) void {
            self.ring(); // R:ring
        }
        pub fn ring(self: *Till) void {
            self.ring(); // R:ring
            self.cart.add(); // P:Cart.add P:Stack.add
        }
    """,
    "shop/all.zig": """
        pub const Basket = @import("cart.zig").Cart;
        pub usingnamespace @import("cart.zig");
    """,
    "main.zig": """
        const std = @import("std");
        const shop = @import("shop/cart.zig");
        const all = @import("shop/all.zig");
        const Cart = @import("shop/cart.zig").Cart;
        const Till = @import("shop/Till.zig");
        const Bytes = shop.Stack(u8);
        fn run(given: *const Cart, carts: []Cart, till: Till, unknown: anytype) !void {
            given.add(); // R:Cart.add
            for (carts) |*each| each.add(); // R:Cart.add
            var made = try Cart.init(); // R:Cart.init
            made.add(); // R:Cart.add
            var caught = all.Basket.init() catch return; // R:Cart.init
            caught.add(); // R:Cart.add
            var literal = Cart{ .next = null };
            literal.add(); // R:Cart.add
            var stack = shop.Stack(u8).init(); // R:Stack.init
            stack.add(1); // R:Stack.add
            var bytes: Bytes = undefined;
            bytes.add(1); // R:Stack.add
            till.ring(); // R:ring
            const opened = try Till.open();
            opened.ring(); // P:ring
            unknown.add(); // P:Cart.add P:Stack.add
            _ = std.math.add(u8, 1, 2);
        }
        test "total" {
            _ = shop.total(); // R:total
            _ = all.total(); // R:total
            _ = @import("shop/cart.zig").total(); // R:total
        }
    """,
}
