"""Fields, properties and enum members as symbols, and the labels that use them."""

import re
import textwrap

import pytest

from scrooge.query.tools.deps import Deps
from scrooge.query.tools.lookup import Lookup
from scrooge.query.tools.source import Source

pytestmark = pytest.mark.usefixtures("inline_builder")

# `D:name` marks a definition, `R:name` a resolved usage and `P:name` a possible one.
MARK = re.compile(r"\b([DRP]):(\S+)")
CASES = {
    "kotlin": {
        "A.kt": """
            data class User(
                val hidden: Boolean, // D:User.hidden
            )
            class Other(val hidden: Boolean)
            interface Repo {
                val items: List<String> // D:Repo.items
            }
            class Disk : Repo {
                override val items = listOf("a") // R:Repo.items
                fun items(n: Int) = n
            }
            enum class Color(
                val rgb: Int, // D:Color.rgb
            ) {
                RED(rgb = 1), // D:Color.RED R:Color.rgb
            }
            fun show(hidden: Boolean) = hidden
            fun make() = User(hidden = true) // R:User.hidden
            fun flip(u: User) = u.copy(hidden = false) // R:User.hidden
            fun inside(u: User) = u.apply { print(hidden) } // R:User.hidden
            fun guess() = load { a -> a.copy(hidden = true) } // P:User.hidden
            fun other() = Other(hidden = true)
            fun parameter() = show(hidden = true)
            fun foreign() = Text(hidden = true)
            fun count(d: Disk) = d.items.size // R:Repo.items
            fun red() = Color.RED // R:Color.RED
        """,
        "B.java": """
            class B {
                boolean f(User u) { return u.getHidden(); } // R:User.hidden
            }
        """,
    },
    "gradle": {
        "logic/Flavor.kt": """
            package a.b
            enum class Flavor { // D:Flavor
                DEMO, // D:Flavor.DEMO
            }
        """,
        "app/build.gradle.kts": """
            import a.b.Flavor // R:Flavor
            val suffix = Flavor.DEMO.name // R:Flavor R:Flavor.DEMO
            val text = "Flavor"
        """,
        "lib/build.gradle": "import other.Flavor\n",
    },
    "java": {
        "A.java": """
            class Box {
                int size; // D:A.java:2
                int size() { // D:A.java:3
                    return size; // R:A.java:2
                }
                int twice() { return size() * 2; } // R:A.java:3
            }
            record Point(
                int x // D:Point.x
            ) {}
            @interface Tag {
                int level(); // D:Tag.level
            }
            @Tag(level = 1) // R:Tag.level
            class Use {
                int f(Point p) { return p.x(); } // R:Point.x
            }
        """
    },
    "python": {
        "a.py": """
            from dataclasses import dataclass, replace
            @dataclass
            class Point:
                x: int  # D:Point.x
                y = x  # R:Point.x
            class Named:
                def __init__(self, title):
                    self.title = title  # D:title R:title
            def f(p: Point, x):
                Point(x=1)  # R:Point.x
                replace(p, x=2)  # P:Point.x
                f(p, x=3)
                dict(x=4)
                Named(title="a")  # P:title
                match p:
                    case Point(x=0):  # R:Point.x
                        return Named("").title  # R:title
        """
    },
    "go": {
        "a.go": """
            package a
            const Key = 1 // D:Key
            type Row struct {
                ID int // D:Row.ID
            }
            type Other struct { ID int }
            var a = Row{ID: 1} // R:Row.ID
            var b = []Row{{ID: 1}} // R:Row.ID
            var c = map[int]*Row{Key: {ID: 1}} // R:Row.ID R:Key
            var d = Other{ID: 1}
        """
    },
    "rust": {
        "lib.rs": """
            struct Row {
                id: u8, // D:lib.rs:2
            }
            impl Row {
                fn id(&self) -> u8 { // D:lib.rs:5
                    self.id // R:lib.rs:2
                }
            }
            const MOST: u8 = 1; // D:MOST
            #[limit(id = MOST)] // R:MOST
            enum Shape {
                Dot, // D:Shape::Dot
            }
            fn f(id: u8, r: Row) {
                Row { id }; // R:lib.rs:2
                let Row { id: n } = r; // R:lib.rs:2
                r.id(); // R:lib.rs:5
                Shape::Dot; // R:Shape::Dot
            }
        """
    },
    "c": {
        "a.h": """
            typedef struct {
                int size; // D:Box.size
                int (*open)(void); // D:Box.open
            } Box;
            enum Color {
                RED, // D:RED
            };
        """,
        "a.c": """
            Box a = { .size = RED }; // R:Box.size R:RED
            Box b[] = {{ .size = 1 }}; // P:Box.size
            int f(Box *b) { return b->open(); } // R:Box.open
        """,
    },
    "cpp": {
        "a.cpp": """
            enum class Color {
                Red, // D:Color::Red
            };
            struct Box {
                int size; // D:Box::size
                Box() : size(1) {} // R:Box::size
            };
            auto c = Color::Red; // R:Color::Red
        """
    },
    "csharp": {
        "A.cs": """
            record Row(
                int Id // D:Row.Id
            );
            class Box {
                public int Size { get; set; } // D:Box.Size
                void F(Row r, object o) {
                    var a = new Box { Size = 1 }; // R:Box.Size
                    Box b = new() { Size = 1 }; // R:Box.Size
                    var c = o is Box { Size: 1 }; // R:Box.Size
                    var d = new Row(Id: 1); // R:Row.Id
                    var e = r with { Id = 2 }; // R:Row.Id
                }
            }
        """
    },
    "csharp global usings": {
        "app/App.csproj": '<Project><ItemGroup><Using Include="Shop.B" /></ItemGroup></Project>',
        "app/Usings.cs": "global using Shop.A;\n",
        "app/Use.cs": """
            class Use {
                int a = First.Size; // R:First.Size
                int b = Second.Size; // R:Second.Size
            }
        """,
        "lib/Lib.csproj": "<Project />",
        "lib/A.cs": "namespace Shop.A;\nclass First {\nstatic int Size; // D:First.Size\n}\n",
        "lib/B.cs": "namespace Shop.B;\nclass Second {\nstatic int Size; // D:Second.Size\n}\n",
        "lib/C.cs": "class C { int a = First.Size; } // P:First.Size\n",
    },
    "swift": {
        "a.swift": """
            protocol Sized {
                var size: Int { get } // D:Sized.size
            }
            struct Box: Sized {
                var size: Int { 1 } // R:Sized.size
                let name: String // D:Box.name
            }
            enum Color {
                case red // D:Color.red
            }
            let a = Box(name: "a") // R:Box.name
            func f(c: Color) {
                switch c { case .red: break } // P:Color.red
            }
        """
    },
    "dart": {
        "a.dart": """
            class Box {
              final int size; // D:Box.size
              const Box({this.size}); // R:Box.size
            }
            void f() {
              Box(size: 1); // R:Box.size
              const Box(size: 1); // R:Box.size
            }
            const most = 1; // D:most
        """,
        "b.dart": "import 'a.dart' show most; // R:most\n",
    },
    "php": {
        "a.php": """
            <?php
            class Box {
                function __construct(
                    public int $size, // D:Box::$size
                ) {}
            }
            $a = new Box(size: 1); // R:Box::$size
            function f(Box $b) { return $b->size; } // R:Box::$size
        """
    },
    "ruby": {
        "a.rb": """
            class Box
              attr_accessor :size # D:Box#size
              def grow
                @size = 2 # R:Box#size
              end
            end
            Box.new.size # R:Box#size
        """
    },
    "typescript": {
        "a.tsx": """
            interface Props {
              size: number; // D:Props.size
            }
            enum Color {
              Red, // D:Color.Red
            }
            class Box implements Props {
              size = Color.Red; // R:Props.size R:Color.Red
              constructor(
                private name: string, // D:Box.name
              ) {}
              f() { return this.name; } // R:Box.name
            }
            const a: Props = { size: 1 }; // R:Props.size
            function View({ size }: Props) {} // R:Props.size D:View
            function make(): Props { return { size: 1 } } // R:Props.size
            const { size = 2 } = make(); // R:Props.size
            const { size: other } = new Map();
            send({ size: 1, name: "" }); // P:Props.size
            const b = <View size={1}> {/* P:Props.size R:View */}
            </View>; // R:View
        """
    },
}


@pytest.mark.parametrize("case", CASES)
def test_definitions_and_usages(repo, case):
    repo.commit(CASES[case])
    expected = {}
    for path, text in CASES[case].items():
        for number, line in enumerate(textwrap.dedent(text).lstrip("\n").split("\n"), 1):
            for mark, symbol in MARK.findall(line):
                expected.setdefault(symbol, set()).add((path, number, mark))

    def marks(symbol):
        data = repo.ask(Lookup(symbol=symbol, format="json", token_budget=20_000)).data
        found = {(d["path"], int(d["lines"].split("-")[0]), "D") for d in data["definitions"]}
        usages = (each for each in data["usages"] if each["role"] != "linked")
        return found | {(u["path"], u["line"], u["certainty"][0].upper()) for u in usages}

    assert {symbol: marks(symbol) for symbol in expected} == expected


@pytest.mark.parametrize("symbol", ["User.hidden", "A.kt:2", "A.kt:User.hidden"])
def test_a_field_is_a_symbol_in_every_form(repo, symbol):
    repo.commit(CASES["kotlin"])
    users = {each["symbol"] for each in repo.ask(Deps(symbol=symbol)).data["reverse"]}
    assert users == {"make", "flip", "inside", "guess", "B.f"}
    (shown,) = repo.ask(Source(symbol=symbol)).data["chunks"]
    assert (shown["symbol"], shown["kind"], shown["lines"]) == ("User.hidden", "field", "2-2")
    assert repo.ask(Source(chunk_id=shown["id"])).data["chunks"] == [shown]


def test_source_keeps_to_the_function_around_an_assignment(repo):
    repo.commit(CASES["python"])
    assert repo.ask(Source(symbol="a.py:8")).data["chunks"][0]["symbol"] == "Named.__init__"
    assert repo.ask(Lookup(symbol="a.py:8")).data["definitions"][0]["symbol"] == "Named.title"


def test_a_usage_is_within_the_definition_before_it_on_a_shared_line(repo):
    repo.commit({"a.js": "function f() {}\nfunction a() {} function b() { f() } function c() {}\n"})
    assert [each["within"] for each in repo.ask(Lookup(symbol="f")).data["usages"]] == ["b"]
