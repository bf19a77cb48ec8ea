"""Rust's rarer syntax, which once hid true calls. call_marks.py explains the marks."""

import pytest
from call_marks import check

pytestmark = pytest.mark.usefixtures("inline_builder")
CASES = {}
CASES["included files"] = {
    "Cargo.toml": """
        [package]
        name = "toys"
        edition = "2021"
    """,
    "src/lib.rs": """
        mod shed;
        fn outer() {} // D:outer
        include!("parts/extra.rs");
        fn run() {
            extra(); // R:extra
            Gear.turn(); // R:turn
        }
    """,
    "src/parts/extra.rs": """
        pub fn extra() { // D:extra
            outer(); // R:outer
        }
        pub struct Gear;
        impl Gear { pub fn turn(&self) {} } // D:turn
    """,
    "src/shed.rs": """
        fn go() { crate::extra(); } // R:extra
    """,
}
CASES["bounds that lead to our types"] = {
    "Cargo.toml": """
        [package]
        name = "toys"
        [dependencies]
        dep = "1"
    """,
    "src/lib.rs": """
        trait Named { fn name(&self); } // D:named
        struct Job;
        impl Named for Job { fn name(&self) {} } // D:job
        impl Job { fn run(&self) {} } // D:run
        fn all<S: dep::Source>(source: S) where S::Out: Named {
            for each in source.all() { each.name(); } // P:named P:job
        }
        fn behind<T: std::ops::Deref<Target = Job>>(pointer: T) {
            pointer.run(); // P:run
        }
    """,
}
CASES["several traits in one type"] = {
    "src/lib.rs": """
        trait Toy { fn play(&self); } // D:toy
        struct Ball;
        impl Toy for Ball { fn play(&self) {} } // D:ball
        fn run(a: Box<dyn Send + Toy>, b: &(dyn Toy + Send), c: impl Clone + Toy,
            d: Box<dyn 'static + Send + Sync + Toy>) {
            a.play(); // R:toy P:ball
            b.play(); // R:toy P:ball
            c.play(); // R:toy P:ball
            d.play(); // R:toy P:ball
        }
        trait Other { fn rest(&self); } // D:rest
        fn two(e: impl Other + Toy) {
            e.play(); // P:toy P:ball
            e.rest(); // R:rest
        }
    """,
}
CASES["attribute on an argument"] = {
    "src/lib.rs": """
        struct Ball;
        impl Ball {
            fn roll(&self, far: u8) {} // D:roll
            fn spin(&self, #[cfg(unix)] fast: bool, far: u8) {} // D:spin
        }
        fn run(ball: Ball) {
            ball.roll(#[allow(unused)] 1); // R:roll
            unknown().roll(#[allow(unused)] 1); // P:roll
            ball.roll(#[cfg(unix)] 1, #[cfg(not(unix))] 2); // R:roll
            ball.spin(#[cfg(unix)] true, 1); // R:spin
            ball.spin(1); // R:spin
            unknown().spin(1); // P:spin
        }
    """,
}
CASES["a pointer that is an iterator too"] = {
    "src/lib.rs": """
        struct Inner;
        impl Inner { fn len(&self) -> usize { 0 } } // D:len
        struct Outer(Inner);
        impl std::ops::Deref for Outer {
            type Target = Inner;
            fn deref(&self) -> &Inner { &self.0 }
        }
        impl Iterator for Outer {
            type Item = u8;
            fn next(&mut self) -> Option<u8> { None }
        }
        fn run(outer: Outer) {
            outer.len(); // R:len
        }
    """,
}
CASES["raw names"] = {
    "src/lib.rs": """
        mod r#impl;
        use r#impl::r#loop;
        struct Ball;
        impl Ball {
            fn r#type(&self) -> Ball { Ball } // D:type
            fn kick(&self) {} // D:kick
        }
        fn r#match() {} // D:match
        fn r#plain() {} // D:plain
        fn run(r#in: Ball) {
            r#in.r#type().kick(); // R:type R:kick
            r#match(); // R:match
            unknown().r#type(); // P:type
            plain(); // R:plain
            r#in.r#kick(); // R:kick
            r#impl::inner(); // R:inner
            r#loop(); // R:r#loop
        }
    """,
    "src/impl.rs": """
        pub fn r#loop() {}
        pub fn inner() {} // D:inner
    """,
}
CASES["paths that cfg_attr chooses"] = {
    "src/lib.rs": """
        #[cfg_attr(unix, path = "sys/unix.rs")]
        #[cfg_attr(windows, path = "sys/windows.rs")]
        mod imp;
        #[cfg_attr(test, path = "fake.rs")]
        mod clock;
        fn help() {} // D:help
        fn run() {
            imp::open(); // P:unix P:windows
            clock::now(); // P:real P:fake
        }
    """,
    "src/sys/unix.rs": """
        pub fn open() { super::help() } // D:unix R:help
    """,
    "src/sys/windows.rs": """
        pub fn open() {} // D:windows
    """,
    "src/clock.rs": """
        pub fn now() {} // D:real
    """,
    "src/fake.rs": """
        pub fn now() {} // D:fake
    """,
}
CASES["iterators that are named by their module"] = {
    "src/lib.rs": """
        use std::collections::hash_map;
        use std::slice::Iter;
        struct Ball;
        impl Ball { fn kick(&self) {} } // D:ball
        struct Pump;
        impl Pump { fn kick(&self) {} } // D:pump
        fn run(mut a: std::vec::IntoIter<Ball>, b: Iter<'_, Pump>, c: hash_map::Iter<Ball, Pump>) {
            a.next().unwrap().kick(); // R:ball
            for each in b { each.kick(); } // R:pump
            for (_, value) in c { value.kick(); } // R:pump
        }
    """,
}
CASES["traits that a dependency's type may have"] = {
    "Cargo.toml": """
        [package]
        name = "toys"
        edition = "2021"
        [dependencies]
        shop = "1"
    """,
    "src/lib.rs": """
        struct Ball;
        impl Ball { fn kick(&self) {} } // D:kick
        struct Bag;
        trait Kept { fn kept(&self) -> Ball { Ball } }
        impl Kept for Bag {}
        impl<'a, T: Kept> Kept for &'a T {}
        trait Given { fn given(&self) -> Ball { Ball } }
        impl Given for shop::Shelf {}
        trait Blanket { fn blanket(&self) -> Ball { Ball } }
        impl<T: Clone> Blanket for T {}
        trait Written { fn written(&self) -> Ball { Ball } }
        macro_rules! write_for { ($t:ty) => { impl Written for $t {} } }
        trait Renamed { fn renamed(&self) -> Ball { Ball } }
        use self::Renamed as Other;
        impl Other for shop::Shelf {}
        trait Namesake { fn namesake(&self) -> Ball { Ball } }
        impl Namesake for shop::Bag {}
        fn run(shelf: shop::Shelf, bag: shop::Bag) {
            bag.namesake().kick(); // P:kick
            shelf.kept().kick();
            shelf.given().kick(); // P:kick
            shelf.blanket().kick(); // P:kick
            shelf.written().kick(); // P:kick
            shelf.renamed().kick(); // P:kick
        }
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_callers(repo, case):
    check(repo, CASES[case])
