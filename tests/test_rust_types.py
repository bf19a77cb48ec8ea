"""Rust's generics, patterns, pointers and macros. The marks are those of resolver_cases.py."""

import pytest
from test_resolver import callers, expectations

pytestmark = pytest.mark.usefixtures("inline_builder")
TYPES = """
pub struct Pump;
impl Pump { pub fn kick(&self) {} }
pub struct Ball;
impl Ball { pub fn kick(&self) {} }
"""
CASES = {
    "containers": """
        use std::collections::HashMap;
        use std::sync::{Arc, LazyLock, Mutex};
        static ONE: LazyLock<Pump> = LazyLock::new(|| Pump);
        fn run(all: Vec<Pump>, named: &HashMap<String, Ball>, shared: Arc<Mutex<Pump>>) {
            ONE.kick();  // R:Pump.kick
            all[0].kick();  // R:Pump.kick
            all[1..].first().unwrap().kick();  // R:Pump.kick
            shared.lock().unwrap().kick();  // R:Pump.kick
            all.iter().filter(|_| true).for_each(|each| each.kick());  // R:Pump.kick
            std::mem::take(&mut all)[0].kick();  // R:Pump.kick
            std::thread::spawn(|| Ball).join().unwrap().kick();  // R:Ball.kick
            for (_, ball) in named { ball.kick(); }  // R:Ball.kick
            for (_, pump) in all.iter().enumerate() { pump.kick(); }  // R:Pump.kick
        }
    """,
    "patterns": """
        enum Toy { Round(Ball), Wet { pump: Pump } }
        struct Pair(pub Pump, Ball);
        type Outcome<T> = Result<T, Ball>;
        fn pump() -> Outcome<Pump> { todo!() }
        fn run(toy: Toy, pair: Pair) -> Outcome<()> {
            match toy {
                Toy::Round(ref it) => it.kick(),  // R:Ball.kick
                Toy::Wet { pump } => pump.kick(),  // R:Pump.kick
            }
            if let Ok(pump) = pump() {  // R:lib.rs:pump
                pump.kick();  // R:Pump.kick
            }
            pump()?.kick();  // R:Pump.kick R:lib.rs:pump
            pair.1.kick();  // R:Ball.kick
            let chosen = match 1 { 0 => return Ok(()), _ => pair.0 };
            chosen.kick();  // R:Pump.kick
            Ok(())
        }
    """,
    "generics and closures": """
        struct Crate<'a, T> { inner: &'a T }
        impl<'a, T> Crate<'a, T> {
            fn open(&self) -> &T { self.inner }
        }
        fn each<F>(visit: F) where F: Fn(&Ball) {}
        fn run(packed: Crate<'_, Pump>) {
            packed.open().kick();  // R:Pump.kick
            each(|it| it.kick());  // R:Ball.kick
            let open = |_| packed.open();
            open(1).kick();  // R:Pump.kick
        }
    """,
    "operators and pointers": """
        struct Order;
        impl std::future::IntoFuture for Order {
            type Output = Pump;
        }
        struct Bag;
        impl Iterator for Bag {
            type Item = Ball;
        }
        struct Guard;
        impl std::ops::Deref for Guard {
            type Target = Pump;
            fn deref(&self) -> &Self::Target { todo!() }
        }
        async fn fetch() -> Ball { todo!() }
        async fn run(order: Order, bag: Bag, guard: Guard, held: other::Held<Ball>) {
            order.await.kick();  // R:Pump.kick
            fetch().await.kick();  // R:Ball.kick
            for ball in bag { ball.kick(); }  // R:Ball.kick
            guard.kick();  // R:Pump.kick
            held.kick();  // P:Ball.kick P:Pump.kick
        }
    """,
    "shadowing": """
        fn run(held: Option<Pump>, it: Ball) {
            if let Some(it) = held {
                it.kick();  // R:Pump.kick
            } else {
                it.kick();  // R:Ball.kick
            }
            if let [it, ..] = unknown() { it.kick(); }  // P:Ball.kick P:Pump.kick
            let toy: Pump = Pump;
            let toy = it;
            toy.kick();  // R:Ball.kick
            let (toy, _) = (Pump, toy);
            toy.kick();  // R:Pump.kick
            let Some(toy) = Some(Ball) else { return };
            toy.kick();  // R:Ball.kick
        }
    """,
    "calls through traits": """
        trait Toy {
            fn play(&self);
            fn make();
        }
        impl Toy for Pump {
            fn play(&self) {}
            fn make() {}
        }
        impl Default for Pump {
            fn default() -> Self { Pump }
        }
        impl<T: Into<u8>> std::ops::Add<T> for Pump {
            fn add(self, other: T) {}
        }
        struct Shelf<T> { toy: T }
        impl<T: Toy> Shelf<T> {
            fn run<D: Default>(&self, pump: Pump) {
                self.toy.play();  // R:Toy.play P:Pump.play
                Toy::play(&pump);  // R:Toy.play P:Pump.play
                T::make();  // R:Toy.make P:Pump.make
                D::default();  // P:Pump.default
                std::ops::Add::add(pump, 1);  // P:Pump.add
            }
        }
        #[derive(Default)]
        struct Kit { pump: Pump, size: u8 }
        fn fill() {
            let pump: Pump = Default::default();  // R:Pump.default
            Kit {
                pump: Default::default(),  // R:Pump.default
                size: Default::default(),
                ..Default::default()
            };
            take(Default::default());  // P:Pump.default
        }
    """,
    "other crates' types of standard names": """
        use other::{Mutex, Path};
        async fn run(lock: Mutex<Pump>, path: Path<Pump>) {
            lock.lock().await.kick();  // R:Pump.kick
            lock.lock().kick();  // P:Ball.kick P:Pump.kick
            path.kick();  // P:Ball.kick P:Pump.kick
        }
    """,
    "what a dependency gives": """
        use other::{Event, Queue, Walker};
        trait Pumps { fn pump(&self) -> Pump; }
        impl Pumps for Walker { fn pump(&self) -> Pump { Pump } }
        fn take(walker: Walker) -> std::io::Result<()> { todo!() }
        fn run(walker: Walker, event: Event<Pump>, kind: other::Kind) {
            walker.entry().kick();
            walker.each(|entry| entry.kick());
            other::open("a").unwrap().kick();
            if let Err(error) = take(walker) { error.kick(); }  // R:take
            if let other::Kind::File(file) = kind { file.kick(); }
            let made = Walker::new(Pump);
            made.start();
            made.entry().kick();

            walker.pump().kick();  // P:Ball.kick P:Pump.kick
            walker.get::<Pump>().kick();  // P:Ball.kick P:Pump.kick
            walker.map(|_| Pump).kick();  // P:Ball.kick P:Pump.kick
            if let Event::Data(data) = event { data.kick(); }  // P:Ball.kick P:Pump.kick
            if let Event::Sent { data } = event { data.kick(); }  // P:Ball.kick P:Pump.kick
        }
        fn inferred_from_later_uses(walker: Walker) {
            let queue = Queue::new();
            let reader = queue.reader();
            queue.push(Pump);
            reader.next().kick();  // P:Ball.kick P:Pump.kick
            let (sender, receiver) = other::channel();
            sender.send(Pump);
            receiver.next().kick();  // P:Ball.kick P:Pump.kick
            let parsed = walker.json();
            check(&parsed);
            parsed.kick();  // P:Ball.kick P:Pump.kick
            let locked = std::sync::Mutex::new(Queue::new());
            fill(&locked);
            locked.lock().unwrap().next().kick();  // P:Ball.kick P:Pump.kick
        }
    """,
    "type arguments from later code": """
        use std::collections::HashMap;
        fn run(balls: &[Ball]) {
            let mut all = Vec::new();
            all.push(Pump);
            all[0].kick();  // R:Pump.kick
            let mut all = vec![];
            all.push(Ball);
            all[0].kick();  // R:Ball.kick
            HashMap::new().entry(1).or_insert(Pump).kick();  // R:Pump.kick
            let some: Vec<_> = balls.iter().collect();
            some[0].kick();  // R:Ball.kick
            balls.iter().map(Pump::of).collect::<Vec<_>>()[0].kick();  // R:Pump.kick
        }
        impl Pump { fn of(ball: &Ball) -> Pump { Pump } }
    """,
    "variants and associated types": """
        enum Choice<T> { Some(T), Round(Ball) }
        struct Pair(Pump, Ball);
        struct Round;
        trait Toy {
            fn play(&self);
        }
        trait Shop {
            type Ware: Clone + Toy;
        }
        mod stock {
            const SPARE: super::Pump = super::Pump;
            fn run() { SPARE.kick(); }  // R:Pump.kick
        }
        fn run<S: Shop>(choice: Choice<Pump>, made: Result<Pump, Ball>, ware: S::Ware, pair: Pair) {
            use Choice::*;
            match choice {
                Choice::Some(it) => it.kick(),  // R:Pump.kick
                Round(it) => it.kick(),  // R:Ball.kick
            }
            if let Err(it) = made { it.kick(); }  // R:Ball.kick
            let Pair(_, second) = pair;
            second.kick();  // R:Ball.kick
            ware.play();  // R:Toy.play
        }
    """,
    "macros": """
        macro_rules! case { ($($any:tt)*) => {} }
        case!(first, |pump: Pump| {  // R:case
            assert!(vec![pump][0].kick());  // R:Pump.kick
        });
        fn run(ball: Ball) {
            case!(when => ball.kick());  // R:Ball.kick R:case
            println!("{:?}", ball.kick());  // R:Ball.kick
        }
    """,
    "what cannot be meant": """
        mod shed;
        impl Ball {
            fn roll(&self, far: bool) {}
            fn is_empty(&self) -> bool { true }
            fn throw(#[allow(unused)] &self, ref far: u8, [x, y]: [u8; 2]) {}
        }
        fn run(text: String) {
            unknown().roll(true);  // P:Ball.roll
            unknown().throw(1, [2, 3]);  // P:Ball.throw
            unknown().roll();
            unknown().spin();
            text.trim().is_empty();
            unknown().is_empty();  // P:Ball.is_empty
        }
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_callers(repo, case):
    files = {
        "Cargo.toml": '[package]\nname = "toys"\nedition = "2021"\n[dependencies]\nother = "1"\n',
        "src/lib.rs": CASES[case].rstrip() + TYPES.replace("\n", "\n        "),
        "src/shed.rs": "pub struct Top;\nimpl Top { fn spin(&self) {} }\n",
    }
    repo.commit(files)
    expected = expectations(files) | {"Top.spin": set()}
    assert {symbol: callers(repo, symbol) for symbol in expected} == expected


def test_tuples_that_double_in_size_still_answer(repo):
    pairs = "".join(f"let a{n + 1} = (a{n}, a{n}); a{n + 1}.0.kick();\n" for n in range(60))
    repo.commit({"src/lib.rs": f"fn run(a0: Pump) {{\n{pairs}}}{TYPES}"})
    assert callers(repo, "Pump.kick") == {("src/lib.rs", 2, "resolved")}
