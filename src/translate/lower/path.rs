//! A way through the graph from a junction, and what is known at its end.

use super::access::Place;
use crate::translate::code::{Location, Value};
use crate::translate::ir::{SLOTS, Slot, Ticks};

/// What has happened since the junction, but is not yet in its home.
#[derive(Clone, Default)]
pub struct Path {
    pub slots: [Option<(Slot, Value)>; SLOTS],
    /// What the homes of slots are known to hold.
    pub known: [Option<Value>; SLOTS],
    pub stores: Vec<(Location, Value)>,
    pub delay: Option<Value>,
    /// The time that has passed but is not on the clock.
    pub uncounted: Ticks,
    /// Whether the busiest slots are in variables. In code that seldom runs they are not.
    pub in_registers: bool,
    /// Whether it has closed a loop, and so must test the budget where it ends.
    pub owes_test: bool,
    /// The most time that it can take.
    pub longest_time: Ticks,
    /// Where each call on it is expected to return to.
    pub calls: Vec<u32>,
    /// The places that it has found free of marks.
    pub writable: Vec<Place>,
    /// How often the profile is thought to have come this way.
    pub count: u64,
    pub trail: Trail,
}

/// Where a path has been, which decides how far it goes.
#[derive(Clone, Default)]
pub struct Trail {
    pub instructions: usize,
    pub entries: Vec<usize>,
    /// Whether it has come to code that other paths have too.
    pub is_copy: bool,
    /// Whether constants have decided a branch since the last entry.
    pub has_known_branch: bool,
    pub has_just_returned: bool,
}

impl Path {
    pub fn set(&mut self, slot: Slot, value: Value) {
        let is_news = self.known[slot.index] != Some(value);
        self.slots[slot.index] = is_news.then_some((slot, value));
    }

    /// The values of the slots that it has read or set, but for flags.
    pub fn registers(&self) -> impl Iterator<Item = Value> {
        let noted = self.slots.iter().flatten();
        let noted = noted.filter_map(|&(slot, value)| (!slot.is_flag).then_some(value));
        noted.chain(self.known.into_iter().flatten())
    }

    /// How often it goes down a branch that is taken so many times out of so many.
    pub fn share(&self, times: u64, out_of: u64) -> u64 {
        (u128::from(self.count) * u128::from(times)).div_ceil(out_of.max(1).into()) as u64
    }

    pub fn with_count(&self, count: u64) -> Self {
        Self {
            count,
            ..self.clone()
        }
    }
}
