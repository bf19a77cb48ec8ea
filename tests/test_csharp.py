"""Callers in C#, by types. A mark such as `R:ints` names the method that says `// =ints`."""

import re
import textwrap

import pytest
from test_resolver import callers, expectations

pytestmark = pytest.mark.usefixtures("inline_builder")
CASES = {}
CASES["argument types"] = {
    "Log.cs": """
        class Log {
            public void Put(int n) {} // =int
            public void Put(long n) {} // =long
            public void Put(object o) {} // =object
            public void Put(Exception e) {} // =error
            public void Put(string s, int width = 0) {} // =text
            public void Put(string s, params object[] rest) {} // =rest
            public void Put(out long n) { n = 0; } // =out
            void Put(double hidden) {} // =private
        }
    """,
    "App.cs": """
        class App {
            void Run(Log log, uint size, double ratio, object[] all, Other other) {
                log.Put(1); // R:int
                log.Put(size); // R:long
                log.Put(size + 1L); // R:long
                log.Put(ratio); // R:object
                log.Put(new ArgumentException()); // R:error
                log.Put("a"); // R:text
                log.Put(width: 2, s: "a"); // R:text
                log.Put("a", 1, 2); // R:rest
                log.Put("a", all); // R:rest
                log.Put(out var got); // R:out
                log.Put(got); // R:long
                log.Put("a", other.Width); // P:text P:rest
            }
        }
    """,
}
CASES["type arguments and conversions"] = {
    "Db.cs": """
        struct Key { public static implicit operator Key(int n) => default; }
        class Base {
            public void Open(int n) {} // =base
        }
        class Db : Base {
            object Query(string sql) => null; // =plain
            T Query<T>(string sql) => default; // =generic
            void Save<T>(T item) {} // =any
            void Save(string item) {} // =text
            void Save(ReadOnlySpan<int> items) {} // =span
            void Find(Key key) {} // =key
            void Find(object key) {} // =object
            void Open(long n) {} // =derived
            void Use(Span<int> span) {
                Query("a"); // R:plain
                Query<int>("b"); // R:generic
                Save("a"); // R:text
                Save<string>("a"); // R:any
                Save(this); // R:any
                Save(span); // R:span
                Save([1, 2]); // R:span
                Find(1); // R:key
                Find("a"); // R:object
                Open(1); // R:derived
            }
        }
    """,
}
CASES["types that flow"] = {
    "Shop.cs": """
        class Order {
            public void Ship() {} // =ship
        }
        class Crate {
            public void Ship() {} // =crate
        }
        delegate void Handler<T>(T item);
        record Pair(Crate Crate, Order Order);
        class Box<T> {
            public T Item => default;
            public T this[int i] => default;
            public void Each(Handler<T> handler) {}
        }
    """,
    "App.cs": """
        class App(Order first) {
            Order Order { get; }
            Order Last {
                set { value.Ship(); } // R:ship
            }
            Task<Order> Load() => null;
            async void Run(List<Order> all, Dictionary<int, Order> map, Box<Order> box, Pair pair) {
                first.Ship(); // R:ship
                Order?.Ship(); // R:ship
                (await Load().ConfigureAwait(false)).Ship(); // R:ship
                all.Where(o => o != null).Select(o => new Crate()).First().Ship(); // R:crate
                all.ForEach(o => o.Ship()); // R:ship
                if (map.TryGetValue(1, out var found)) found.Ship(); // R:ship
                map[1].Ship(); // R:ship
                foreach (var each in map.Values) each.Ship(); // R:ship
                foreach (var (key, order) in map) order.Ship(); // R:ship
                box.Item.Ship(); // R:ship
                box[0].Ship(); // R:ship
                box.Each(item => item.Ship()); // R:ship
                Func<Order, int> count = o => { o.Ship(); return 1; }; // R:ship
                var (crate, _) = pair;
                crate.Ship(); // R:crate
                if (box is Crate c) c.Ship(); // R:crate
            }
            void Bounded<T>(T item) where T : Order {
                item.Ship(); // R:ship
            }
        }
        class Page : Foreign.PageBase<Order> {
            void Show() {
                Model.Ship(); // P:ship P:crate
            }
        }
    """,
}
CASES["extensions and usings"] = {
    "Extras.cs": """
        namespace Shop.Extras;
        public static class Lists {
            public static int Sum2<T>(this IEnumerable<T> items) => 0; // =items
            public static int Sum2(this string text) => 0; // =text
            public static int Twice(int n) => Sum2("a"); // =twice R:text
        }
    """,
    "Unused.cs": """
        namespace Elsewhere;
        public static class Lists {
            public static int Sum2<T>(this List<T> items) => 0; // =unused
        }
    """,
    "Usings.cs": """
        global using Shop.Extras;
        global using static Shop.Extras.Lists;
        global using Tools = Shop.Extras.Lists;
    """,
    "App.cs": """
        class Bag : List<int> {}
        class App {
            void Run(Bag bag) {
                bag.Sum2(); // R:items
                "a".Sum2(); // R:text
                Lists.Sum2(bag); // R:items
                Twice(1); // R:twice
                Tools.Twice(1); // R:twice
                Foreign.Default.Sum2(); // P:items P:text P:unused
            }
        }
    """,
}
CASES["constructors"] = {
    "Entry.cs": """
        class Entry {
            public Entry(int n) {} // =int
            public Entry(string s) : this(1) {} // =text R:int
            static Entry() {} // =static
            public Entry() {} // =empty
            public Entry Next { get; set; } = new(); // R:empty
            static readonly Entry
                One = new(1), // R:int
                Two = new("2"); // R:text
            static Entry Make(bool none) => none ? null : new(3); // R:int
            async Task<Entry> Load() { return new("a"); } // R:text
            void Take(Entry entry) {
                Next = new(1); // R:int
                Take(new("a")); // R:text
                List<Entry> all = [new(1)]; // R:int
                var map = new Dictionary<int, Entry> { [1] = new("a") }; // R:text
                throw new("a");
            }
        }
        class Named(string name) : Entry(name); // R:text
    """,
}
CASES["parts and builds"] = {
    "A.cs": """
        partial class Job : IDisposable {
            private void Step() {} // =step
            public void Step(long n) {} // =public
            void Step(int n) {} // =inside
            public void Dispose() {} // =own
            void IDisposable.Dispose() => Dispose(); // R:own
        #if FAST
            void Copy(ReadOnlySpan<int> items) {} // =fast
        #else
            void Copy(int[] items) {} // =slow
        #endif
        }
    """,
    "B.cs": """
        partial class Job {
            void Run(int[] items) {
                Step(); // R:step
                Step(1); // R:inside
                Copy(items); // R:fast R:slow
            }
        }
    """,
    "C.cs": """
        using Ints = Cell<int>;
        class Cell<T> {
            public Cell(T item) {} // =cell
            void Run(Job job, Cell<int> cell) {
                job.Step(1); // R:public
                var made = new Ints(1); // R:cell
                var other = cell ?? new(1); // R:cell
            }
        }
    """,
}
CASES["attribute constructors"] = {
    "A.cs": """
        class AuditAttribute : System.Attribute {
            public AuditAttribute() {} // =plain
            public AuditAttribute(string why) {} // =why
            public AuditAttribute(int level) {} // =level
            public bool Loud { get; set; }
        }
        [Audit] // R:plain
        class Cart {
            [Audit("money")] // R:why
            void Pay() {}
            [AuditAttribute(2, Loud = true)] // R:level
            void Empty() {}
            [Audit(Loud = true)] // R:plain
            int Size;
            [Audit(why: "size")] // R:why
            int Audit;
        }
    """,
}
CASES["static abstract members"] = {
    "A.cs": """
        interface IZero<T> where T : IZero<T> {
            static abstract T Zero(); // =required
            static virtual T One() => default; // =virtual
        }
        class Meter : IZero<Meter> {
            public static Meter Zero() => null; // =meter
            public static Meter One() => null; // =one
        }
        class Other {
            public static Other Zero() => null; // =other
            T Start<T>() where T : IZero<T> {
                T.One(); // R:virtual P:one
                Meter.Zero(); // R:meter
                return T.Zero(); // R:required P:meter
            }
        }
        class Cash : System.IParsable<Cash> {
            public static Cash Parse(string s, IFormatProvider p) => null; // =parse
            T Read<T>(string s) where T : System.IParsable<T> => T.Parse(s, null);
            int Count(string s) => int.Parse(s, null);
        }
    """,
}
CASES["nullable values"] = {
    "A.cs": """
        struct Point { public void Move() {} } // =move
        class Log {
            void Put(int n) {} // =int
            void Put(int? n) {} // =maybe
            void Add(int n) {} // =add
            void Add(object o) {} // =object
            void Set(int? n) {} // =set
            void Set(string s) {} // =text
            void Run(int n, int? some, Point? point, string? name) {
                Put(n); // R:int
                Put(1); // R:int
                Put(some); // R:maybe
                Put(null); // R:maybe
                Put(some.Value); // R:int
                Put(some ?? 0); // P:int P:maybe
                Put(name?.Length); // P:int P:maybe
                Put(some ?? throw new Exception()); // P:int P:maybe
                Put(n > 0 ? n : null); // P:int P:maybe
                Set(name ?? throw new Exception()); // R:text
                Put(some + 1); // P:int P:maybe
                if (some is { } sure) Put(sure); // P:int P:maybe
                Add(some); // R:object
                Set(n); // R:set
                Set(name); // R:text
                point?.Move(); // R:move
                point.Value.Move(); // R:move
            }
        }
    """,
}
CASES["generic and plain types of one name"] = {
    "Cell.cs": """
        class Cell { public void Fill() {} } // =fill
    """,
    "Cells.cs": """
        class Cell<T> : Cell { void Use(Cell<T> other) => other.Fill(); } // R:fill
    """,
    "A.cs": """
        class Box {
            public virtual void Open() {} // =plain
            public static Box<T> Of<T>(T item) => new Box<T>(); // =of
            public void Close() {} // =close
        }
        class Box<T> : Box {
            public override void Open() {} // =generic
        }
        class Task2 { public void Run() {} } // =run
        class Task2<T> { public void Run() {} } // =run1
        class App {
            void Put(Task2 task) {} // =put
            void Put(Task2<int> task) {} // =put1
            void Go(Box plain, Box<int> generic, Task2 a, Task2<int> b) {
                plain.Open(); // R:plain P:generic
                generic.Open(); // R:generic
                generic.Close(); // R:close
                Box.Of(1).Open(); // R:of R:generic
                a.Run(); // R:run
                b.Run(); // R:run1
                new Task2<int>().Run(); // R:run1
                new Task2().Run(); // R:run
                Put(a); // R:put
                Put(b); // R:put1
            }
        }
    """,
}
CASES["usings of a project file"] = {
    "App.csproj": """
        <Project>
          <ItemGroup>
            <Using Condition="'$(A)' == ''" Include='Shop.Tools'></Using>
            <Using Include="Shop.Maths" Static="true" />
            <Using Include="Shop.Deep.Cart" Alias="Trolley" />
            <!-- <Using Include="Shop.Old" /> -->
          </ItemGroup>
        </Project>
    """,
    "A.cs": """
        namespace Shop.Tools {
            static class Ext { public static void Trim2(this string s) {} } // =tools
        }
    """,
    "B.cs": """
        namespace Shop.Old {
            static class Ext { public static void Trim2(this string s) {} } // =old
        }
    """,
    "C.cs": """
        namespace Shop { static class Maths { public static int Twice(int n) => n; } } // =twice
    """,
    "D.cs": """
        namespace Shop.Deep { class Cart { public void Pay() {} } } // =pay
    """,
    "App.cs": """
        class App {
            void Run(string s, Trolley cart) {
                s.Trim2(); // R:tools
                Twice(1); // R:twice
                cart.Pay(); // R:pay
            }
        }
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_callers(repo, case):
    files = CASES[case]
    repo.commit(files)
    places = {
        label: f"{path}:{number}"
        for path, text in files.items()
        for number, line in enumerate(textwrap.dedent(text).lstrip("\n").split("\n"), 1)
        for label in re.findall(r"// =(\w+)", line)
    }
    expected = {(label, *each) for label, uses in expectations(files).items() for each in uses}
    assert expected
    assert {(label, *each) for label in places for each in callers(repo, places[label])} == expected
