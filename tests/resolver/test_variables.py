"""Names that are declared again, in the languages that are not typed."""

import pytest
from test_resolver import callers, expectations

pytestmark = pytest.mark.usefixtures("inline_builder")
FILES = {
    "a.py": """
        class Pump:
            def kick(self): ...

        def run(toy: str):
            toy = Pump(toy)
            toy.kick()  # R:Pump.kick
    """,
    "go.mod": "module m\n",
    "a.go": """
        package m

        type Top struct{}
        func (Top) Spin() {}
        type Wheel struct{}
        func (Wheel) Spin() {}

        func run(toy Top, wheels chan Wheel) {
            select {
            case toy := <-wheels:
                toy.Spin() // R:Wheel.Spin
            default:
                toy.Spin() // R:Top.Spin
            }
            switch {
            default:
                toy := Wheel{}
                toy.Spin() // R:Wheel.Spin
            case true:
                toy.Spin() // R:Top.Spin
            }
        }
    """,
    "a.ts": """
        class Kite { fly() {} }
        class Drone { fly() {} }
        function run(toy: Kite) {
          switch (1) {
            case 1:
              const toy = new Drone()
              toy.fly() // R:Drone.fly
          }
          toy.fly() // R:Kite.fly
        }
    """,
}


def test_a_name_means_its_latest_declaration(repo):
    repo.commit(FILES)
    expected = expectations(FILES)
    assert {symbol: callers(repo, symbol) for symbol in expected} == expected
