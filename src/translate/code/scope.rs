//! What a back end has worked out on the way to a block.

use super::{Value, Values};

/// Where each value is kept. What was worked out down one branch is not there down the other.
pub struct Scope<T> {
    places: Vec<Option<T>>,
    kept: Vec<Value>,
}

impl<T: Copy> Scope<T> {
    pub fn new(values: &Values) -> Self {
        Self {
            places: vec![None; values.count()],
            kept: Vec::new(),
        }
    }

    pub fn get(&self, value: Value) -> Option<T> {
        self.places[value.number()]
    }

    pub fn keep(&mut self, value: Value, place: T) {
        self.places[value.number()] = Some(place);
        self.kept.push(value);
    }

    /// How many values are kept.
    pub fn depth(&self) -> usize {
        self.kept.len()
    }

    pub fn unwind(&mut self, depth: usize) {
        for value in self.kept.drain(depth..) {
            self.places[value.number()] = None;
        }
    }
}
