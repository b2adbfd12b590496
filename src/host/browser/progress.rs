//! The progress of long commands. Standard error is a log here, so there is no bar on it.

use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone)]
pub struct Bar(Rc<Cell<u64>>);

impl Bar {
    pub fn new(_what: &str, _total: u64) -> Self {
        Self(Rc::default())
    }

    pub fn advance(&self) {
        self.resume_at(self.position() + 1);
    }

    pub fn resume_at(&self, done: u64) {
        self.0.set(done);
    }

    pub fn position(&self) -> u64 {
        self.0.get()
    }

    pub fn is_hidden(&self) -> bool {
        true
    }

    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        write()
    }

    pub fn clear(&self) {}
}
