"""Small projects for test_wiring.py, with the marks that resolver_cases.py explains."""

CASES: dict[str, dict[str, str]] = {}

CASES["cargo workspace"] = {
    "Cargo.toml": """
        [workspace]
        members = ["a", "b", "c", "app"]
        package.edition = "2021"
        [workspace.dependencies]
        money = { package = "shop-money", path = "b" }
    """,
    "a/Cargo.toml": """
        [package]
        keywords = ["shop"]
        name = 'shop-core'
        [lib]
        name = "kernel"
        path = "code/kernel.rs"
    """,
    "a/code/kernel.rs": "pub mod tax;\npub fn price() {}\n",
    "a/code/tax.rs": """
        pub fn rate() {
            crate::price(); // R:kernel.rs:price
            super::price(); // R:kernel.rs:price
        }
    """,
    "b/Cargo.toml": '[package]\nname = "shop-money"\n',
    "b/src/lib.rs": "pub fn price() {}\n",
    "c/Cargo.toml": '[package]\nname = "log"\n',
    "c/src/lib.rs": "pub fn price() {}\n",
    "app/Cargo.toml": """
        [package]
        name = "app"
        edition.workspace = true
        [dependencies]
        money.workspace = true
        log = { package = "tracing", version = "1" }
        [target.'cfg(unix)'.dependencies.shop-core]
        path = "../a"
    """,
    "app/src/lib.rs": "pub fn start() {}\n",
    "app/src/main.rs": """
        extern crate money as cash;
        mod cli;
        fn start() {}
        fn main() {
            kernel::price(); // R:kernel.rs:price
            kernel::tax::rate(); // R:rate
            money::price(); // R:b/src/lib.rs:price
            log::price();
            app::start(); // R:app/src/lib.rs:start
        }
    """,
    "app/src/cli.rs": """
        fn run() {
            crate::start(); // R:main.rs:start
            cash::price(); // R:b/src/lib.rs:price
        }
    """,
}
CASES["rust editions"] = {
    "old/Cargo.toml": '[package]\nname = "old"\n[dev-dependencies]\nglob = "0.3"\n',
    "old/src/lib.rs": "mod glob;\nmod user;\nfn top() {}\n",
    "old/src/glob.rs": "pub fn parse() {}\n",
    "old/src/user.rs": """
        use glob::parse;
        use top;
        fn run() {
            parse(); // R:old/src/glob.rs:parse
            top(); // R:top
        }
    """,
    "new/Cargo.toml": '[package]\nname = "new"\nedition = "2018"\n[dependencies]\nglob = "0.3"\n',
    "new/src/lib.rs": "mod glob;\nmod user;\n",
    "new/src/glob.rs": "pub fn parse() {}\n",
    "new/src/user.rs": """
        use glob::parse;
        fn run() {
            parse();
            crate::glob::parse(); // R:new/src/glob.rs:parse
        }
    """,
}
CASES["rust module paths"] = {
    "Cargo.toml": '[package]\nname = "k"\nedition = "2021"\n',
    "src/lib.rs": """
        pub mod calc;
        mod serve;
        mod spawn;
        pub use self::serve::serve;
        pub use spawn::spawn;
        use serve::stop;
        #[path = "os/unix.rs"]
        // Only there.
        #[cfg(unix)]
        mod sys;
        #[cfg(unix)]
        #[path = "os/epoll.rs"]
        mod poll;
        #[cfg(windows)]
        #[path = "os/iocp.rs"]
        mod poll;
        pub fn tally() {
            sys::wake(); // R:wake
            sys::pipe::open(); // R:open
            poll::wait(); // P:epoll.rs:wait P:iocp.rs:wait
            serve(); // R:serve.rs:serve
            spawn(); // R:spawn.rs:spawn
            stop(); // R:stop
        }
    """,
    "src/serve.rs": "pub fn serve() {}\npub fn stop() {}\n",
    "src/spawn.rs": "pub fn spawn() {}\n",
    "src/os/unix.rs": "pub mod pipe;\npub fn wake() { super::tally() } // R:lib.rs:tally\n",
    "src/os/pipe.rs": "pub fn open() { crate::tally() } // R:lib.rs:tally\n",
    "src/os/epoll.rs": "pub fn wait() {}\n",
    "src/os/iocp.rs": "pub fn wait() {}\n",
    "src/calc.rs": """
        pub fn tally() {
            crate::serve(); // R:serve.rs:serve
            crate::spawn(); // R:spawn.rs:spawn
            crate::serve::stop(); // R:stop
        }
        #[cfg(test)]
        #[path = "calc_checks.rs"]
        mod checks;
    """,
    "src/calc_checks.rs": "use super::*;\nfn sums() { tally(); } // R:calc.rs:tally\n",
}
CASES["go modules"] = {
    "go.work": "go 1.22\nuse (\n\t./app\n\t./v2/lib // the new one\n)\n",
    "lib/go.mod": "module example.com/lib\n",
    "lib/a.go": "package lib\nfunc Open() {}\n",
    "v2/lib/go.mod": '// A comment.\nmodule (\n\t"example.com/lib"\n)\n',
    "v2/lib/a.go": "package lib\nfunc Open() {}\n",
    "forks/yaml/go.mod": "module example.com/fork\n",
    "forks/yaml/parse/a.go": "package parse\nfunc Open() {}\n",
    "app/go.mod": "module app\nreplace (\n\tgopkg.in/yaml v1.0.0 => ../forks/yaml\n)\n",
    "app/main.go": """
        package main
        import ("example.com/lib"; "gopkg.in/yaml/parse"; "example.com/library")
        func main() {
            lib.Open() // R:v2/lib/a.go:Open
            parse.Open() // R:parse/a.go:Open
            library.Open()
        }
    """,
}
CASES["pubspec"] = {
    "one/pubspec.yaml": "name: kit\n",
    "one/lib/kit.dart": "void draw() {}\n",
    "two/pubspec.yaml": '{description: "x", "name": kit}\n',
    "two/lib/kit.dart": "void draw() {}\n",
    "app/pubspec.yaml": "name: app\ndependencies:\n  kit:\n    path: ../two\n",
    "app/lib/main.dart": """
        import 'package:kit/kit.dart';
        void main() { draw(); } // R:two/lib/kit.dart:draw
    """,
    "broken/pubspec.yaml": "name: [broken\n",
    "broken/lib/a.dart": "void mend() {}\n",
    "broken/lib/b.dart": "import 'package:broken/a.dart';\nvoid f() { mend(); } // R:mend\n",
}
CASES["package.json"] = {
    "kit/package.json": '{"name": "@shop/kit", "exports": {"./*": {"import": "./dist/*.js"}}}',
    "kit/src/draw.ts": "export function draw() {}\n",
    "old/package.json": '{"name": "old", "main": "main.js"}',
    "old/main.js": "export function draw() {}\n",
    "app/package.json": """
        {"imports": {"#own/*": "./dist/own/*.js", "#kit": {"node": "@shop/kit/draw"}},
         "dependencies": {"ui": "npm:@shop/kit@^1", "was": "file:../old", "old": "npm:other@2"}}
    """,
    "app/src/own/a.ts": "export function draw() {}\n",
    "app/src/main.ts": """
        import { draw as a } from "ui/draw";
        import { draw as b } from "was";
        import { draw as c } from "old";
        import { draw as d } from "#own/a";
        import { draw as e } from "#kit";
        a(); // R:draw.ts:draw
        b(); // R:main.js:draw
        c();
        d(); // R:a.ts:draw
        e(); // R:draw.ts:draw
    """,
}
CASES["python layouts"] = {
    "pyproject.toml": """
        [tool.setuptools.package-dir]
        "shop.cart" = "basket"
        [tool.pytest.ini_options]
        pythonpath = ["support"]
    """,
    "basket/__init__.py": "",
    "basket/sums.py": "def total(): ...\n",
    "support/fakes.py": "def total(): ...\n",
    "plugin/setup.cfg": "[options]\npackage_dir =\n    = python\n",
    "plugin/python/extra/sums.py": "def total(): ...\n",
    "tests/test_a.py": """
        import fakes
        from extra import sums
        from shop.cart.sums import total
        total()  # R:basket/sums.py:total
        fakes.total()  # R:fakes.py:total
        sums.total()  # R:extra/sums.py:total
    """,
}
CASES["wrapped exports"] = {
    "Row.tsx": "function Row() {}\nexport default React.memo(forwardRef(Row))\n",
    "Cart.jsx": "function Cart() {}\nexport default withTheme(connect(mapState)(Cart))\n",
    "auth.js": "function handler() {}\nmodule.exports = withAuth(handler)\n",
    "store.js": "function reducer() {}\nreducer() // R:reducer\nexport default create(reducer)\n",
    "use.jsx": """
        import Line from "./Row"
        import Cart from "./Cart"
        import store from "./store"
        const serve = require("./auth")
        const a = () => <Line /> // R:Row.tsx:Row
        const b = () => <Cart /> // R:Cart.jsx:Cart
        serve() // R:handler
        store()
    """,
}
for suffix in ("jsx", "tsx"):
    CASES[f"lazy imports in {suffix}"] = {
        "job.ts": "export default function Page() {}\nexport function Brew() {}\n",
        "other.ts": "export default function Page() {}\nexport function Brew() {}\n",
        f"use.{suffix}": """
            const A = React.lazy(() => import("./job"))
            const B = dynamic(() => import("./job").then((m) => m.Brew), { ssr: false })
            const C = lazy(() => import("./job").then(m => ({ default: m.Brew })))
            const a = <A /> // R:job.ts:Page
            const b = <B /> // R:job.ts:Brew
            const c = <C /> // R:job.ts:Brew
            import("./job").then(({ Brew }) => Brew()) // R:job.ts:Brew
            import("./job").then((job) => job.Brew()) // R:job.ts:Brew
            import("./other").then(({ Brew }) => Brew())
            async function both() {
              const [{ Brew }] = await Promise.all([import("./job")])
              Brew() // P:job.ts:Brew
            }
            async function actual() {
              const { Brew } = await vi.importActual("./job")
              Brew() // R:job.ts:Brew
            }
        """,
    }
CASES["task handles"] = {
    "tasks.py": "@shared_task\ndef resize(n): ...\n",
    "views.py": """
        import tasks
        from tasks import resize
        resize.delay(1)  # R:resize
        tasks.resize.apply_async((1,))  # R:resize
        print(resize.name)
    """,
}
CASES["qt and labels"] = {
    "dial.cpp": """
        class Dial : public QObject {
        signals:
          void moved(int);
        public:
          void a(int n) { emit moved(n); } // R:moved
          void b(Dial *d) { Q_EMIT d->moved(1); } // R:moved
        };
    """,
    "a.c": """
        void destroy(void *p, int join) {}
        void *make(void *multi) {
        error:

        #ifdef THREADED
          destroy(multi, TRUE); // R:destroy
        #endif
          return 0;
        }
    """,
}
CASES["c macros around declarations"] = {
    "heap.h": """
        EXPORT(void push(struct heap* heap));
        UNUSED(static struct node* top(struct heap* heap)) { return 0; }
        EXPORT(void push(struct heap* heap)) {}
    """,
    "a.c": "void f() { push(0); top(0); } // R:heap.h:3 R:top\n",
}
CASES["c++ constructors"] = {
    "ring.h": "class Ring {\n public:\n  Ring();\n  int size();\n  int room();\n};\n",
    "ring.cpp": """
        Ring::Ring() {}
        int Ring::size() { return 0; }
        int Ring::room() { return size(); } // R:ring.cpp:size
    """,
    "use.cpp": "int use(Ring& ring) { return ring.size(); } // R:ring.cpp:size\n",
}
CASES["aliases of values"] = {
    "core.py": """
        def weigh(n): ...
        measure = weigh
        class Engine:
            def __init__(self): ...
            def start(self): ...
            begin = start
    """,
    "use.py": """
        from core import Engine as Motor, measure as gauge
        gauge(1)  # R:weigh
        motor = Motor()  # R:Engine.__init__
        motor.begin()  # R:start
    """,
    "go.mod": "module m\n",
    "a.go": "package m\nfunc heft() {}\nvar Heft = heft\n",
    "b.go": "package m\nfunc b() { Heft() } // R:heft\n",
    "a.ts": "function Menu() {}\nexport const Shown = memo(Menu)\n",
    "b.tsx": 'import { Shown } from "./a"\nconst b = <Shown /> // R:Menu\n',
    "c.ts": "function Page() {}\nexport default Sentry.wrap(Page)\n",
    "d.tsx": 'import Page from "./c"\nconst d = <Page /> // P:Page\n',
    "a.dart": "void paint() {}\nfinal draw = paint;\nvoid f() { draw(); } // R:paint\n",
    "a.swift": "func tare() {}\nlet zero = tare\nfunc f() { zero() } // R:tare\n",
    "a.zig": "fn grow() void {}\nconst more = grow;\nfn f() void {\n    more(); // R:grow\n}\n",
}
CASES["alternatives for each build"] = {
    "unix/lock.c": "void lock(void) {}\n",
    "win/lock.c": "void lock(void) {}\n",
    "unix/loop.c": "void run(void) { lock(); } // R:unix/lock.c:lock P:win/lock.c:lock\n",
    "pool.c": "void work(void) { lock(); } // R:unix/lock.c:lock R:win/lock.c:lock\n",
    "poll.c": """
        #ifdef _WIN32
        #define lock() enter()
        #endif
        void poll(void) { lock(); } // P:unix/lock.c:lock P:win/lock.c:lock
    """,
    "a_unix.go": "package m\nfunc open() {}\n",
    "a_windows.go": "package m\nfunc open() {}\n",
    "b.go": "package m\nfunc b() { open() } // R:a_unix.go:open R:a_windows.go:open\n",
}
CASES["go values"] = {
    "go.mod": "module m\n",
    "a.go": """
        package m
        import ("bytes"; "fmt"; "io"; "net/http"; "sync"; "sync/atomic"; "example.com/lib")
        type Node struct{}
        type Leaf struct{}
        type Nodes []*Node
        func (n *Node) Visit() {}
        func (l *Leaf) Visit() {}
        func (n *Node) Get(key string) {}
        func (n *Node) String() string { return "" }
        func (n *Node) Write(p []byte) (int, error) { return 0, nil }
        func split() (*Leaf, *Node, error) { return nil, nil, nil }
        func twins() (a, b *Node, c *Leaf) { return }
        var root = sync.OnceValue(func() *Node { return nil })
        func all(nodes Nodes, byName map[string][]Node, any interface{}) {
            leaf, node, _ := split()
            leaf.Visit()
            node.Visit() // R:Node.Visit
            one, two, _ := twins()
            one.Visit() // R:Node.Visit
            two.Visit() // P:Node.Visit
            nodes[0].Visit() // R:Node.Visit
            list, _ := byName["a"]
            list[0].Visit() // R:Node.Visit
            root().Visit() // R:Node.Visit
            switch each := any.(type) {
            case *Leaf:
                each.Visit()
            case *Node:
                each.Visit() // R:Node.Visit
            case *Node, *Leaf:
                each.Visit() // P:Node.Visit
            }
        }
        func foreign(w io.Writer, s fmt.Stringer, b bytes.Buffer, r *http.Request,
            p atomic.Pointer[Node]) {
            w.Write(nil) // P:Node.Write
            b.Write(nil)
            s.String() // P:Node.String
            r.URL.String()
            r.Header.Get("a")
            p.Load().Get("a") // P:Node.Get
            lib.Open().Get("a") // P:Node.Get
            lib.Open().Get("a", "b")
        }
    """,
}
CASES["python values"] = {
    "a.py": """
        import typing as t
        class Base:
            @classmethod
            def make(cls): return cls()
            def run(self): ...
        class Child(Base):
            def run(self): ...
        class Other:
            def run(self): ...
        class Bag:
            def __iter__(self) -> t.Iterator[Child]: ...
            def __getitem__(self, key) -> Other: ...
        def pair() -> tuple[Other, Child]: ...
        def task(name) -> t.Callable[[t.Any], Child]: ...
        @task("a")
        def job(): ...
        def use(table: dict[Other, Child], bag: Bag, thing):
            Child.make().run()  # R:Child.run
            other, child = pair()
            other.run()
            child.run()  # R:Child.run
            table[other].run()  # R:Child.run
            for key in table:
                key.run()
            for name, value in table.items():
                name.run()
                value.run()  # R:Child.run
            [each.run() for each in bag]  # R:Child.run
            bag[0].run()
            job.run()  # R:Child.run
            if isinstance(thing, Other):
                thing.run()
            elif isinstance(thing, Child):
                thing.run()  # R:Child.run
            thing.run()  # P:Child.run
            if not isinstance(thing, Child):
                return
            thing.run()  # R:Child.run
            thing = unknown()
            thing.run()  # P:Child.run
    """,
}
CASES["typescript values"] = {
    "a.ts": """
        export class Timer { start() {} }
        export class Clock { start() {} }
        let held: Timer
        const timer = () => (held ||= new Timer())
        function once() {}
        function manager() {
          function stop() {}
          return { stop }
        }
        function use(make: () => Timer, pair: [Clock, Timer], thing) {
          timer().start() // R:Timer.start
          make().start() // R:Timer.start
          const [first, second] = pair
          first.start()
          second.start() // R:Timer.start
          const table = new Map<Clock, Timer>()
          table.get(first).start() // R:Timer.start
          for (const [key, value] of table) {
            key.start()
            value.start() // R:Timer.start
          }
          if (thing instanceof Clock) thing.start()
          if (!(thing instanceof Timer)) return
          thing.start() // R:Timer.start
          manager().stop() // R:stop
          once() // R:once
          unknown.once()
        }
        class Renderer {
          write(text: string) {}
          intercept(stream) {
            stream.write = (text) => {
              this.write(text) // R:Renderer.write
            }
          }
        }
    """,
}
CASES["more aliases"] = {
    "a.rb": """
        class Scale
          def tare; end
          alias zero tare
          def reset
            zero # R:tare
          end
        end
    """,
    "a.h": "void real_open(void);\n#define open_it real_open\n",
    "b.c": "void f(void) { open_it(); } // R:real_open\n",
    "a.cpp": """
        namespace shop { namespace tax { void rate() {} } }
        namespace other { void rate() {} }
        namespace st = shop::tax;
        struct Ring { void spin() {} };
        auto make() -> Ring { return {}; }
        auto guess() { return Ring(); }
        void f() {
          st::rate(); // R:a.cpp:1
          make().spin(); // R:spin
          guess().spin(); // R:spin
        }
    """,
    "a.py": "def weigh(): ...\ndef f():\n    measure = weigh\n    measure()  # R:weigh\n",
    "a.swift": """
        class Shape {}
        func copy<T: Shape>(of: T) { T() }
        func make() { Shape() } // R:Shape
    """,
    "a.js": "export function brew() {}\n",
    "b.js": """
        async function f() {
          const { brew: make } = await import("./a")
          make() // R:brew
        }
    """,
}
CASES["tests of a type"] = {
    "a.php": """
        <?php
        class Cart { function total() {} }
        class Bill { function total() {} }
        function f($x) {
            if ($x instanceof Cart) { $x->total(); } // R:Cart.total
            if ($x instanceof Bill) { $x->total(); }
        }
    """,
    "a.dart": """
        class Pen { void draw() {} }
        class Card { void draw() {} }
        void f(Object x) {
          if (x is Pen) { x.draw(); } // R:Pen.draw
          if (x is Card) { x.draw(); }
          if (x is! Card) { x.draw(); } // P:Pen.draw
        }
    """,
}
CASES["go interfaces"] = {
    "a.go": """
        package m
        type Binding interface {
            Name() string
            Bind(a, b int)
        }
        type Whole struct{}
        type Half struct{}
        type Part struct{}
        type Outer struct { Part }
        func (w Whole) Name() string { return "" }
        func (w Whole) Bind(a, b int) {}
        func (h Half) Bind(a, b int) {}
        func (p Part) Bind(a, b int) {}
        func (o Outer) Name() string { return "" }
        func use(b Binding, half Half, outer Outer) {
            b.Bind(1, 2) // P:Whole.Bind P:Part.Bind
            half.Bind(1, 2) // R:Half.Bind
            outer.Part.Bind(1, 2) // R:Part.Bind
        }
    """,
}
CASES["typescript callbacks"] = {
    "a.ts": """
        class Timer { start() {} }
        class Clock { start() {} }
        type TickHandler = (timer: Timer) => void
        function each(name: string, visit: (clock: Clock, timer: Timer) => void) {}
        class Bus {
          on(handler: TickHandler) {}
          apply() {}
        }
        new Bus().apply() // R:Bus.apply
        each("a", (clock, timer) => {
          clock.start()
          timer.start() // R:Timer.start
        })
        new Bus().on(timer => timer.start()) // R:Timer.start
        unknown((timer) => timer.start()) // P:Timer.start
    """,
}
CASES["php ignores case"] = {
    "a.php": """
        <?php
        function Total() {}
        class Cart { function addItem() {} }
        function f(Cart $cart) {
            total(); // R:Total
            $cart->ADDITEM(); // R:addItem
        }
    """,
}
CASES["an inherited property"] = {
    "a.py": """
        class Base:
            @property
            def debug(self): ...
        class App(Base):
            def __init__(self):
                self.debug = True  # R:Base.debug
            def run(self):
                print(self.debug)  # R:Base.debug
    """,
}
