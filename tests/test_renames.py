"""One answer of `refs` holds all that a rename must change.

A line that ends in `R` must be listed, one in `L` only as linked, and no other line at all.
"""

import re
import textwrap

import pytest

from scrooge.query.tools.lookup import Refs

pytestmark = pytest.mark.usefixtures("inline_builder")
MARK = re.compile(r"(?://|#) ([RL])$")
CASES = {}

CASES["overrides, up and down", "Disk.save"] = {
    "a.kt": """
        interface Repo { fun save(id: String) }  // R
        open class Disk : Repo {
            override fun save(id: String) {}
        }
        class Cloud : Repo {
            override fun save(id: String) {}  // R
        }
        class Raid : Disk() {
            override fun save(id: String) {}  // R
        }
        class Game {
            fun save(id: String) {}
        }
        fun a(r: Repo) = r.save("")  // R
        fun b(r: Cloud) = r.save("")  // R
        fun c(r: Game) = r.save("")
    """
}
CASES["a class that joins two bases", "Reader.close"] = {
    "a.py": """
        class Reader:
            def close(self): ...
        class Writer:
            def close(self): ...  # R
        class Both(Reader, Writer):
            def close(self): ...  # R
        class Door:
            def close(self): ...
        Writer().close()  # R
        Door().close()
    """
}
CASES["constructors", "Cart"] = {
    "Cart.java": """
        class Cart {
            Cart() {}  // R
            Cart(int size) {}  // R
            static Cart empty() { return null; }  // R
        }
    """
}
CASES["an overload is another method", "Base.java:2"] = {
    "Base.java": """
        class Base {
            void put(int a) {}
        }
        class Sub extends Base {
            void put(int a) {}  // R
            void put(int a, int b) {}
        }
    """
}
CASES["an anonymous class", "Task.start"] = {
    "Task.java": "interface Task {\n    void start();\n}\n",
    "Main.java": """
        class Main {
            Task make() {
                return new Task() {
                    public void start() {}  // R
                };
            }
        }
    """,
}
CASES["an interface that need not be named", "Store.Load"] = {
    "go.mod": "module shop\n",
    "a.go": """
        package shop
        type Store interface {
            Load() int
            Drop()
        }
        type Disk struct{}
        func (d Disk) Load() int { return 1 }  // R
        func (d Disk) Drop() {}
        type Gun struct{}
        func (g Gun) Load() int { return 1 }
    """,
}
CASES["a trait", "Disk.load"] = {
    "src/lib.rs": """
        trait Store {
            fn load(&self);  // R
        }
        struct Disk;
        impl Store for Disk {
            fn load(&self) {}
        }
        struct Cloud;
        impl Store for Cloud {
            fn load(&self) {}  // R
        }
    """
}
CASES["the same class in two modules", "free/Screen.java:show"] = {
    "free/View.java": "package ui;\ninterface View { void show(); }  // R\n",
    "paid/View.java": "package ui;\ninterface View { void show(); }  // R\n",
    "free/Screen.java": "package ui;\nclass Screen implements View {\n  public void show() {}\n}\n",
    "paid/Screen.java": """
        package ui;
        class Screen implements View {
            public void show() {}  // R
        }
    """,
}
CASES["a chain of wrappers", "Service.fetch"] = {
    "a.ts": """
        class Client {
            fetch() {}  // L
        }
        class Service {
            constructor(private client: Client) {}
            fetch() {
                this.client.fetch()  // L
            }
        }
        class Screen {
            constructor(private service: Service) {}
            fetch() {  // L
                this.service.fetch()  // R
            }
        }
        class Dog {
            fetch() {}
        }
    """
}
CASES["making another type is not wrapping it", "Outer.new"] = {
    "src/lib.rs": """
        struct Inner;
        impl Inner {
            fn new() -> Inner { Inner }
        }
        struct Outer(Inner);
        impl Outer {
            fn new() -> Outer {
                Outer(Inner::new())
            }
        }
        fn main() { Outer::new(); }  // R
    """
}


@pytest.mark.parametrize(("case", "symbol"), CASES)
def test_lines_to_rename(repo, case, symbol):
    files = CASES[case, symbol]
    repo.commit(files)
    expected = {
        (path, number, mark[1])
        for path, text in files.items()
        for number, line in enumerate(textwrap.dedent(text).lstrip("\n").split("\n"), 1)
        if (mark := MARK.search(line))
    }
    usages = repo.ask(Refs(symbol=symbol)).data["usages"]
    marks = {(each["path"], each["line"], "RL"[each["role"] == "linked"]) for each in usages}
    assert marks == expected


def test_callers_leave_out_the_calls_of_a_sibling(repo):
    repo.commit(CASES["overrides, up and down", "Disk.save"])
    usages = repo.ask(Refs(symbol="Disk.save", role="call")).data["usages"]
    assert [(each["line"], each["certainty"]) for each in usages] == [(14, "possible")]
