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
