"""What Python's and JavaScript's values may be, and which calls that keeps or rules out."""

import inspect
import random

import pytest
from test_resolver import callers, expectations

from scrooge.query.resolver.written import lists_after, parameters_of

pytestmark = pytest.mark.usefixtures("inline_builder")
TOYS = """
    class Ball:
        def kick(self): ...
        def after(self) -> "Pump": ...
    class Pump:
        def kick(self): ...
        def after(self) -> "Pump": ...
    class Other:
        def kick(self): ...
"""
TS_TOYS = """
    export class Ball { kick() {} }
    export class Pump { kick() {} }
    export class Other { kick() {} }
"""
CASES = {}
CASES["python assignments"] = {
    "toys.py": TOYS,
    "a.py": """
        from toys import *

        Other().kick()  # R:Other.kick

        def condition(toy: str, flag):
            if flag:
                toy = Pump(toy)
            toy.kick()  # P:Pump.kick

        def default(toy: Ball | None, make):
            if toy is None:
                toy = make()
            toy.kick()  # R:Ball.kick

        def loop(rounds):
            toy = Ball()
            toy.kick()  # R:Ball.kick
            for _ in rounds:
                toy.kick()  # P:Ball.kick P:Pump.kick
                toy = Pump()

        def chain():
            toy = Ball()
            while toy:
                toy = toy.after()  # P:Ball.after P:Pump.after

        def afresh(rounds):
            for _ in rounds:
                toy = Ball()
                toy.kick()  # R:Ball.kick
                toy = Pump()

        def second_round(rounds):
            toy, spare = Ball(), Ball()
            for _ in rounds:
                toy.kick()  # P:Ball.kick P:Pump.kick P:Other.kick
                toy = spare
                spare = Pump()

        def tested(toy, rounds):
            if isinstance(toy, Ball):
                for _ in rounds:
                    toy.kick()  # P:Ball.kick P:Pump.kick P:Other.kick
                    toy = Pump()

        def short_circuit(flag):
            toy = Ball()
            flag and (toy := Pump())
            toy.kick()  # P:Ball.kick P:Pump.kick

        def target(toy: str, pumps: list[Pump]):
            for toy in pumps:
                toy.kick()  # R:Pump.kick
            toy.kick()  # P:Pump.kick

        def outer():
            def swap():
                nonlocal toy
                toy = Pump()
            toy = Ball()
            swap()
            toy.kick()  # P:Ball.kick P:Pump.kick

        def closure():
            toy = Ball()
            def play():
                toy.kick()  # P:Ball.kick P:Pump.kick
            toy = Pump()

        shared = Ball()
        def swap():
            global shared
            shared = Pump()
        def play():
            shared.kick()  # P:Ball.kick P:Pump.kick
    """,
}
CASES["python rebound names"] = {
    "fast.py": "def pack(): ...\n",
    "slow.py": "def pack(): ...\n",
    "a.py": """
        def run(done=None):
            try:
                from fast import pack
            except ImportError:
                from slow import pack
            pack()  # R:fast.py:pack R:slow.py:pack
            if done is None:
                def done(): ...
            done()  # R:done
            done = logged(done)
            done()  # R:done
            done = print
            done()
    """,
}
CASES["python types"] = {
    "toys.py": TOYS,
    "a.py": """
        import typing as t
        from toys import *

        T = t.TypeVar("T")
        def pick(default: T) -> T | Ball: ...
        def both() -> t.ContextManager[tuple[Ball, Pump]]: ...

        def run(one: Ball | Pump, table: t.Optional[t.Mapping[str, Pump]], flag, spare: Pump):
            balls: list[Ball] = []
            one.kick()  # P:Ball.kick P:Pump.kick
            table["k"].kick()  # R:Pump.kick
            (Ball() if flag else spare).kick()  # P:Ball.kick P:Pump.kick
            (spare or Pump()).kick()  # R:Pump.kick
            pick(flag).kick()  # P:Ball.kick P:Pump.kick P:Other.kick
            type(spare)().kick()  # R:Pump.kick
            for _, ball in enumerate(balls):
                ball.kick()  # R:Ball.kick
            for pump, ball in zip(table.values(), balls):
                pump.kick()  # R:Pump.kick
            with both() as (ball, _):
                ball.kick()  # R:Ball.kick
    """,
}
CASES["python ducks"] = {
    "a.py": """
        import io, os, tempfile, threading
        from collections import OrderedDict
        from typing import Mapping, TextIO

        class Tee:
            def write(self, text): ...
        class Copy(io.BytesIO):
            def write(self, data): ...
        class Named(io.TextIOWrapper): ...
        class Report:
            def write(self, text): ...
            def get(self, key): ...
            def start(self): ...
            def append(self, item): ...
            def strip(self): ...
        class Env:
            def __getitem__(self, key): ...
            def get(self, key): ...
        class Cache(OrderedDict):
            def get(self, key): ...
        class Log(list):
            def append(self, item): ...

        def run(out: TextIO, raw: io.BytesIO, env: Mapping[str, str], plain: dict, xs: list[int]):
            out.write("x")  # P:Tee.write P:Report.write
            raw.write(b"x")  # P:Copy.write
            env.get("x")  # P:Env.get P:Cache.get P:Report.get
            plain.get("x")  # P:Cache.get
            xs.append(1)  # P:Log.append
            Report().write("x")  # R:Report.write
            Report().get("x")  # R:Report.get
            Report().start()  # R:Report.start
            Report().strip()  # R:Report.strip

        def test_standard(tmp_path, thread: threading.Timer):
            io.BytesIO().write(b"x")
            Named().write("x")
            with open("x") as one, tempfile.TemporaryFile() as two:
                one.write("x")
                two.write("x")
            os.environ.copy().get("x")
            (tmp_path / "x").read_text().strip()
            "a b".split()[0].strip()
            thread.start()
    """,
}
CASES["python classes that are made at run time"] = {
    "a.py": """
        class Parent:
            def run(self): ...
        class Loose:
            def run(self):
                super().run()  # P:Parent.run P:Wrapping.run
        class Wrapping:
            def run(self):
                super().run()  # P:Parent.run P:Loose.run
        def wrap(cls):
            class Wrapped(Wrapping, cls): ...
            return type("Mixed", (Loose, Wrapped), {})

        class Service:
            def ping(self): ...
        class Other:
            def ping(self): ...
        class Lazy:
            def __getattr__(self, name): ...
        def call(flag):
            either = Other() if flag else Lazy()
            either.ping()  # P:Other.ping P:Service.ping
    """,
}
CASES["python arguments"] = {
    "a.py": """
        def wraps(f): ...
        class Disk:
            def save(self, path, *, force=False): ...
        class Form:
            def save(self): ...
        class Wrapped:
            @wraps
            def save(self, a, b, c): ...

        def run(x, more):
            x.save()  # P:Form.save P:Wrapped.save
            x.save("a, b", force=f(1, 2))  # P:Disk.save P:Wrapped.save
            x.save(  # P:Disk.save P:Wrapped.save
                path=1,  # a comment, with (
            )
            x.save(*more)  # P:Disk.save P:Form.save P:Wrapped.save
            x.save(colour=1)  # P:Wrapped.save
    """,
}
CASES["python functions as members"] = {
    "a.py": """
        from elsewhere import group
        def command(): ...
        def reset(): ...

        @group
        def cli(): ...
        cli.reset = reset

        def run(module):
            module.command()  # P:command
            cli.command()
            cli.reset()  # P:reset

        class Alone:
            def close(self):
                super().close()  # P:Base.close P:Mixin.close
        class Mixin:
            def close(self):
                super().close()  # P:Base.close
        class Base:
            def close(self): ...
        class Both(Mixin, Base): ...
    """,
}
CASES["typescript values"] = {
    "toys.ts": TS_TOYS,
    "a.ts": """
        import { Ball, Pump, Other } from "./toys"
        type Toy = Ball | Pump
        type Both = Pump & { size: number }
        interface Props { ball: Ball }
        type Handler = (pump: Pump) => void

        new Other().kick() // R:Other.kick
        function run(toy: Toy, both: Both, { ball }: Props, opts: { in: { pump?: Pump } }) {
          toy.kick() // P:Ball.kick P:Pump.kick
          both.kick() // R:Pump.kick
          ball.kick() // R:Ball.kick
          const pump = opts.in.pump ?? new Pump()
          pump.kick() // R:Pump.kick
          using held = new Ball()
          held.kick() // R:Ball.kick
        }
        function bound(this: Ball) { this.kick() } // R:Ball.kick
        const handle: Handler = (pump) => pump.kick() // R:Pump.kick
        function loop() {
          const swap = () => { late = new Pump() }
          let toy = new Ball(), late = new Ball()
          while (swap()) {
            toy.kick() // P:Ball.kick P:Pump.kick
            toy = new Pump()
          }
          late.kick() // P:Ball.kick P:Pump.kick
        }
    """,
}
CASES["typescript interfaces"] = {
    "a.ts": """
        export interface Store { load(): void; save(): void; close?(): void }
        export class Disk { load() {} save() {} }
        export class Image { load() {} trim() {} }
        export class Half { load() {} }
        export class Whole extends Half { save() {} }

        export function run(store: Store, text: string) {
          store.load() // R:Store.load P:Disk.load P:Image.load P:Half.load P:given.ts:load
          new Image().load() // R:Image.load
          new Image().trim() // R:Image.trim
          text.split(",").map(String).join("").trim()
          Object.keys(store)[0].trim()
        }
    """,
    "kept.ts": "export function load() {}\nload() // R:kept.ts:load\n",
    "given.ts": "function load() {}\nexport const store = { load, save: print }\n",
}
CASES["typescript modules as values"] = {
    "a.ts": """
        export interface Store { load(): void; save(): void }
        export function run(store: Store) {
          store.load() // P:disk.ts:load
        }
    """,
    "disk.ts": "export function load() {}\nexport function save() {}\n",
}


@pytest.mark.parametrize("case", CASES)
def test_callers(repo, case):
    repo.commit(CASES[case])
    expected = expectations(CASES[case])
    assert {symbol: callers(repo, symbol) for symbol in expected} == expected


def test_arguments_are_judged_as_python_binds_them():
    chance = random.Random(0)
    parameters = ["a", "b: dict[str, int]", "c=(1, 2)", "*rest", "d", "e=')'", "**more"]
    arguments = ["x == 1", "'a, b'", "[x, x]", "a=1", "c=max(1, 2)", "d=1", "z=1"]
    for _ in range(500):
        header = f"def f({', '.join(p for p in parameters if chance.random() < 0.6)}): ..."
        call = f"f({', '.join(each for each in arguments if chance.random() < 0.4)})"
        names = {"x": 0}
        try:
            exec(header, names)
        except SyntaxError:
            continue
        positional, named = eval(call, {"x": 0, "f": lambda *a, **k: (a, k)})
        (items,), read = lists_after("f", [call], 1), parameters_of("f", [header], 1)
        assert read and items is not None
        try:
            inspect.signature(names["f"]).bind(*positional, **named)
        except TypeError as error:
            assert not read.accept(items, 0) or "multiple values" in str(error), (header, call)
        else:
            assert read.accept(items, 0), (header, call)
