"""Small projects in which `start` reaches `target`, and never `decoy`.

Each is a file name, its text, and the definitions on the shortest path between the two.
"""

CASES = {
    "kotlin: a parameter handed down": (
        "App.kt",
        """
class Model { fun target() {} fun decoy() {} }
fun start(label: String, onClick: () -> Unit) { Button(onClick = onClick) }
fun Card(titles: Map<String, Int>, onSave: () -> Unit, onShare: () -> Unit) {
    start("a, b", onClick = { onSave() })
    Button(onShare)
}
fun Screen(model: Model) {
    Card(mapOf<String, Int>(), model::target, onShare = { model.decoy() })
}
""",
        ["Card", "Screen"],
    ),
    "kotlin: a trailing lambda": (
        "App.kt",
        """
fun target() {}
fun decoy() = 1
fun start(times: Int, block: () -> Unit) { repeat(times) { block() } }
fun main() {
    start(decoy()) {
        target()
    }
}
""",
        ["main"],
    ),
    "kotlin: a property of the constructor": (
        "App.kt",
        """
fun target() {}
fun decoy() {}
class Row(val onOpen: () -> Unit, val onClose: () -> Unit) {
    fun start() { onOpen() }
}
fun main() {
    Row(
        { target() },
        { decoy() },
    )
}
""",
        ["main"],
    ),
    "java: an interface": (
        "App.java",
        """
interface Store { void save(); }
class Disk implements Store { public void save() { App.target(); } }
class Other { public void save() { App.decoy(); } }
class App {
    void start(Store store) { store.save(); }
    static void target() {}
    static void decoy() {}
}
""",
        ["Disk.save"],
    ),
    "java: a method reference": (
        "App.java",
        """
class App {
    void start(final int delay, Runnable task) { task.run(); }
    void main() { start(decoy(), this::target); }
    void target() {}
    int decoy() { return 1; }
}
""",
        ["App.main"],
    ),
    "java: an anonymous class": (
        "App.java",
        """
interface Listener { void fired(); }
class App {
    Listener listener;
    void start() { listener.fired(); }
    void main() {
        decoy();
        listen(new Listener() {
            public void fired() { target(); }
        });
    }
    void target() {}
    void decoy() {}
}
""",
        ["App.main.fired"],
    ),
    "go: a handler type": (
        "app.go",
        """package app

type Handler func(code int)
type Chain []Handler
type Server struct{ handlers Chain }

func (s *Server) start() { s.handlers[0](1) }
func (s *Server) Use(path string, more ...Handler) { s.handlers = append(s.handlers, more...) }
func target(code int) {}
func decoy() string { return "" }
func main() {
	s := &Server{}
	s.Use(decoy(), nil, target)
}
""",
        ["main"],
    ),
    "go: an interface that nothing names": (
        "app.go",
        """package app

type Store interface {
	Save()
	Load()
}
type disk struct{}
type half struct{}

func (d disk) Save() { target() }
func (d disk) Load() {}
func (h half) Save() { decoy() }
func start(s Store) { s.Save() }
func target() {}
func decoy() {}
""",
        ["disk.Save"],
    ),
    "python: a callback kept in a field": (
        "app.py",
        """
class Timer:
    def __init__(self, delay, done):
        self.delay = delay
        self.done = done

    def start(self):
        self.done()

def target(): pass
def decoy(): pass

def main():
    Timer(decoy(), done=lambda a, b: target())
""",
        ["main"],
    ),
    "python: a list of hooks": (
        "app.py",
        """
class Bus:
    def __init__(self):
        self.hooks = []

    def listen(self, hook):
        self.hooks.append(hook)

    def start(self):
        for hook in self.hooks:
            hook()

def target(): pass
def decoy(): pass

def main():
    decoy()
    Bus().listen(target)
""",
        ["Bus.listen", "main"],
    ),
    "python: a table": (
        "app.py",
        """
def target(): pass
def decoy(): pass

ACTIONS = {"save": target, "size": decoy()}

def start(name):
    ACTIONS[name]()
""",
        [],
    ),
    "python: super runs no override": (
        "app.py",
        """
class Base:
    def run(self): target()

class Other(Base):
    def run(self): decoy()

class Child(Base):
    def start(self): super().run()

def target(): pass
def decoy(): pass
""",
        ["Base.run"],
    ),
    "tsx: props": (
        "app.tsx",
        """
function target() {}
function decoy() {}
function Row({ onSave, onShare }: Props) {
  return <Start onClick={() => onSave()} onHover={onShare} />;
}
function Start(props: Props) { return <button onClick={props.onClick} />; }
function Page() {
  return <Row onShare={decoy}
    onSave={target} />;
}
""",
        ["Row", "Page"],
    ),
    "javascript: an object of options": (
        "app.js",
        """
function target() {}
function decoy() {}
function start(url, { done, failed }) { done(); }
function main() {
  start("/", {
    failed: () => decoy(),
    done: function () { target(); },
  });
}
""",
        ["main"],
    ),
    "rust: a closure": (
        "lib.rs",
        """
fn target() {}
fn decoy() -> u8 { 1 }
fn start(n: u8, each: impl Fn(u8, u8)) { each(n, n); }
fn main() {
    start(decoy(), |a, b| target());
}
""",
        ["main"],
    ),
    "c: a function pointer": (
        "app.c",
        """
void target(int n) {}
int decoy(void) { return 1; }
void start(int n, void (*done)(int)) { done(n); }
int main(void) { start(decoy(), target); }
""",
        ["main"],
    ),
    "csharp: a lambda": (
        "App.cs",
        """
class App {
    void start(int n, Action<int> done) { done(n); }
    void Main() { start(decoy(), x => target()); }
    void target() {}
    int decoy() { return 1; }
}
""",
        ["App.Main"],
    ),
    "swift: a labelled closure": (
        "App.swift",
        """
func target() {}
func decoy() -> Int { return 1 }
func start(after delay: Int, then done: () -> Void) { done() }
func main() {
    start(after: decoy(), then: { target() })
}
""",
        ["main"],
    ),
    "dart: a named parameter": (
        "app.dart",
        """
void target() {}
void decoy() {}
void start({required VoidCallback onTap, VoidCallback? onHold}) { onTap(); }
void main() {
  start(onHold: decoy, onTap: () { target(); });
}
""",
        ["main"],
    ),
}
