"""A class that inherits by way of another name is still a subtype, and its methods overrides."""

import pytest
from navigation_support import pairs

from scrooge.query.tools.deps import Deps
from scrooge.query.tools.lookup import Refs

# In each, `Child.run` is on the last line that holds "run", and overrides `Base.run`.
SOURCES = {
    "a.py": """class Base:
    def run(self): ...
Older = Base
Elder = Older
class Child(Elder):
    def run(self): ...
""",
    "a.rb": """class Base
  def run; end
end
Elder = Base
class Child < Elder
  def run; end
end
""",
    "a.js": """class Base {
  run() {}
}
const Elder = Base
class Child extends Elder {
  run() {}
}
""",
    "a.kt": """open class Base<T> {
  open fun run() {}
}
typealias Older = Base<Int>
typealias Elder = Older
class Child : Elder() {
  override fun run() {}
}
""",
    "a.cpp": """namespace ns {
template <class T> class Base {
  virtual void run() {}
};
}
typedef ns::Base<int> Older;
using Elder = Older;
class Child : public Elder {
  void run() override {}
};
""",
    "a.swift": """class Base {
  func run() {}
}
typealias Elder = Base
class Child: Elder {
  override func run() {}
}
""",
    "a.dart": """class Base {
  void run() {}
}
typedef Elder = Base;
class Child extends Elder {
  void run() {}
}
""",
    "a.scala": """class Base {
  def run() = 1
}
type Elder = Base
class Child extends Elder {
  override def run() = 2
}
""",
    "a.go": """package a
type Base struct{}
func (Base) run() {}
type Elder = Base
type Child struct {
  Elder
}
func (Child) run() {}
""",
}


def subtypes_of(repo, symbol):
    found = repo.ask(Deps(symbol=symbol, direction="reverse")).data["reverse"]
    return {name for name, relation in pairs(found, "symbol", "relation") if relation == "subtype"}


@pytest.mark.parametrize("path", SOURCES)
def test_a_base_may_be_an_alias(repo, path):
    repo.commit({path: SOURCES[path]})
    assert subtypes_of(repo, "Base") == {"Child"}
    override = SOURCES[path].rpartition("run")[0].count("\n") + 1
    assert (path, override) in pairs(
        repo.ask(Refs(symbol="Base.run")).data["usages"], "path", "line"
    )


def test_an_alias_in_another_file_counts_only_if_it_stands_for_the_type(repo):
    repo.commit(
        {
            "Base.kt": "open class Base<T>\n",
            "Box.kt": "open class Box<T>\n",
            "Names.kt": "typealias Elder = Base<Int>\ntypealias Boxed = Box<Base<Int>>\n",
            "Child.kt": "class Child : Elder()\nclass Crate : Boxed()\n",
        }
    )
    assert subtypes_of(repo, "Base") == {"Child"}
    assert subtypes_of(repo, "Box") == {"Crate"}
