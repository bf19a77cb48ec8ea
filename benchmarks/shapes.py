"""How the cost of navigation grows on generated code of awkward shapes.

    python benchmarks/shapes.py [--size 500] [SHAPE ...]

For each shape and tool it prints the processor time of a first answer at twice the size, and its
ratio to the time at the size: 2 is linear, and 4 quadratic. Indexing is not counted.
"""

import argparse
import gc
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from scrooge.indexer.settings import Settings
from scrooge.query.api import Scrooge
from scrooge.query.index.snapshot import Snapshot
from scrooge.query.tools.base import Call, Request
from scrooge.query.tools.deps import Deps
from scrooge.query.tools.impact import Impact
from scrooge.query.tools.lookup import Lookup, Refs
from scrooge.query.tools.source import Source


class Shape(NamedTuple):
    """Code in which `symbol` has `n` calls. In the texts, `$i` counts from 1 to `n`.

    `$h` is the number before `$i`, and `$j` the one after it, going round to 1.
    """

    symbol: str
    once: dict[str, str]  # by path; `...` marks where the repeated text of that path goes
    repeated: dict[str, str]

    def files(self, n: int) -> dict[str, str]:
        parts: dict[str, list[str]] = {}
        for i in range(1, n + 1):
            for path, text in self.repeated.items():
                for mark, number in (("$h", i - 1), ("$i", i), ("$j", i % n + 1)):
                    path, text = path.replace(mark, str(number)), text.replace(mark, str(number))
                parts.setdefault(path, []).append(f"{text}\n")
        files = dict(self.once)
        for path, texts in parts.items():
            files[path] = files.get(path, "...").replace("...", "".join(texts))
        return files


_PYTHON_F = "def f(): pass\n"
_PYTHON_BASE = "class C0:\n    def f(self): pass\n..."
_PYTHON_CHAIN = "class C$i(C$h):\n    def f(self): super().f()"
_SCRIPT_F = "export function f() {}\n"
_SCRIPT_USE = 'import { f } from "./m$i";\nexport function g$i() { f(); }'
_OVERLOAD = "void f(T$i a) {}\nvoid g$i(T$i a) { f(a); }"

SHAPES = {
    "java-overloads": Shape("f", {"A.java": "class A {\n...}"}, {"A.java": _OVERLOAD}),
    "csharp-overloads": Shape("f", {"A.cs": "class A {\n...}"}, {"A.cs": _OVERLOAD}),
    "cpp-overloads": Shape("f", {}, {"a.cpp": _OVERLOAD, "a.hpp": "void f(T$i a);"}),
    "kotlin-overloads": Shape(
        "f", {}, {"a.kt": "fun f(a: T$i): T$i = a", "b$i.kt": "fun g$i(a: T$i) { f(a).h() }"}
    ),
    "python-overloads": Shape(
        "f", {}, {"a.py": "@overload\ndef f(a: T$i) -> T$i: pass\ndef g$i(): f(1).h()"}
    ),
    "typescript-overloads": Shape(
        "f", {}, {"a.ts": "function f(a: T$i): T$i;", "b.ts": "function g$i() { f(1); }"}
    ),
    "python-star-cycle": Shape(
        "f",
        {"m0.py": _PYTHON_F},
        {"m$i.py": "from m$j import *\nfrom m$h import *\ndef g$i(): print(f())"},
    ),
    "python-import-chain": Shape(
        "f", {"m0.py": _PYTHON_F}, {"m$i.py": "from m$h import f\ndef g$i(): f()"}
    ),
    "typescript-star-cycle": Shape(
        "f",
        {"m0.ts": _SCRIPT_F},
        {"m$i.ts": 'export * from "./m$j";\nexport * from "./m$h";', "u$i.ts": _SCRIPT_USE},
    ),
    "typescript-default-chain": Shape(
        "f",
        {"m0.ts": "export default function f() {}\n"},
        {"m$i.ts": 'import a$i from "./m$h";\nexport { default } from "./m$h";\na$i();'},
    ),
    "rust-glob-cycle": Shape(
        "f",
        {"src/lib.rs": "pub mod m0;\n...", "src/m0.rs": "pub fn f() {}\n"},
        {
            "src/lib.rs": "pub mod m$i;",
            "src/m$i.rs": "pub use crate::m$j::*;\npub use crate::m$h::*;\nfn g$i() { f(); }",
        },
    ),
    "c-include-chain": Shape(
        "f",
        {"m0.h": "void f(void) {}\n"},
        {"m$i.h": '#include "m$h.h"\nvoid f(void);\nvoid g$i(void) { f(); }'},
    ),
    "c-static-namesakes": Shape("f", {}, {"m$i.c": "static void f() {}\nvoid g$i() { f(); }"}),
    "go-interface": Shape(
        "f",
        {"a.go": "package a\ntype I interface {\n f()\n}\n..."},
        {"a.go": "type T$i struct{}\nfunc (t T$i) f() {}\nfunc g$i(x I) { x.f() }"},
    ),
    "java-implementers": Shape(
        "I.f",
        {"I.java": "interface I {\n void f();\n}\n"},
        {
            "C$i.java": "class C$i implements I {\n public void f() {}\n"
            " void g(I x) { x.f(); }\n void h(C$i x) { x.f(); }\n}"
        },
    ),
    "python-namesakes": Shape(
        "f", {}, {"a.py": "class C$i:\n    def f(self): pass\n    def g(self, x): x.f()"}
    ),
    "python-overrides": Shape("f", {"a.py": _PYTHON_BASE}, {"a.py": _PYTHON_CHAIN}),
    "python-class-chain": Shape(
        "C0", {"a.py": _PYTHON_BASE}, {"a.py": f"{_PYTHON_CHAIN}\ndef g$i(): C0()"}
    ),
    "python-inherited": Shape(
        "C0.f",
        {"a.py": f"class M: pass\n{_PYTHON_BASE}"},
        {"a.py": "class C$i(C$h, M): pass\ndef g$i(): C$i().f()"},
    ),
    "java-inherited": Shape(
        "C0.f",
        {"A.java": "class C0 {\n void f() {}\n}\n..."},
        {"A.java": "class C$i extends C$h {\n void g(C$i x) { x.f(); }\n}"},
    ),
}

TOOLS: dict[str, Callable[[str], Request[Any]]] = {
    "lookup": lambda symbol: Lookup(symbol=symbol),
    "callers": lambda symbol: Refs(symbol=symbol, role="call"),
    "deps": lambda symbol: Deps(symbol=symbol),
    "impact": lambda symbol: Impact(symbol=symbol),
    "source": lambda symbol: Source(symbol=symbol),
}


def cold_call(scrooge: Scrooge, budget: int = 2000) -> Call:
    """A call on a current index about which nothing has been worked out yet."""
    session, settings = scrooge.session, Settings(vectors=False)
    call = Call(session, settings, budget, "text", None)
    call.opened = Snapshot(session.repo, settings, session.refresh(settings)[0].index)
    return call


def seconds(shape: Shape, n: int, folder: Path) -> dict[str, float]:
    for path, text in shape.files(n).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    found = {}
    with Scrooge(folder) as scrooge:
        for tool, request in TOOLS.items():
            call = cold_call(scrooge)
            gc.collect()
            started = time.process_time()
            request(shape.symbol).run(call)
            found[tool] = time.process_time() - started
    return found


def main() -> None:
    from harness import scratch

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--size", type=int, default=500)
    options = parser.parse_args()
    with scratch() as folder:
        for name in options.shapes:
            sizes = options.size, 2 * options.size
            small, large = (seconds(SHAPES[name], n, folder / f"{name}-{n}") for n in sizes)
            ratios = {tool: large[tool] / max(small[tool], 1e-6) for tool in TOOLS}
            cells = (f"{tool} {large[tool]:.2f} s {ratios[tool]:.1f}x" for tool in TOOLS)
            print(f"{name:25}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main()
