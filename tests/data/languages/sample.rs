//! A shop.

use std::{
    fmt,
    sync::Arc,
};
extern crate alloc;
mod errors;

pub const MAX_ITEMS: usize = 10;
static NAME: &str = "shop";
pub type Result<T> = std::result::Result<T, Error>;

/// Holds items.
///
/// More words.
#[derive(Debug, Clone)]
pub struct Cart<T> {
    /// In order.
    pub items: Vec<T>,
    #[serde(skip)]
    total: u32,
}

pub struct Id(u32);

pub enum Event {
    Added { id: Id },
    Cleared,
}

pub trait Store: Send {
    type Key;
    fn get(&self, key: Self::Key) -> Option<Id>;
    fn len(&self) -> usize {
        0
    }
}

impl<T> Cart<T>
where
    T: Clone,
{
    const EMPTY: usize = 0;

    pub async fn add(&mut self, item: T) {
        fn local() {}
    }
}

impl<T> fmt::Display for &crate::Cart<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {}
}

macro_rules! cfg_io {
    ($($item:item)*) => { $($item)* };
}

cfg_io! {
    /// Opens a file.
    pub fn open(path: &str) {}

    impl Id {
        pub fn raw(&self) -> u32 { self.0 }
    }
}

#[cfg(test)]
mod tests {
    #[tokio::test]
    async fn adds() {}
}
