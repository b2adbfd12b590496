//! Hearing of a search as it goes. Watching changes no result.

use shakmaty::Move;

use super::Iteration;

/// Machine seconds that take the host a few milliseconds at most, on either core.
pub(super) const USUAL_INTERVAL: f64 = 0.25;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    pub best: Option<Move>,
    pub score: Option<i32>,
    /// The look-ahead of the search in hand.
    pub depth: Option<u32>,
    pub arcs: u64,
    pub machine_seconds: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Iteration(Iteration),
    /// The operator pressed the key with this legend.
    Key(String),
    /// What the display's ports lit, left to right: bits 0-6 are segments a-g.
    Display([u8; 6]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Stop,
}

pub trait Observer {
    /// Called every [`interval`](Self::interval), or by a program with no machine about every
    /// millisecond. It may sleep to slow the machine down.
    fn progress(&mut self, progress: &Progress) -> Flow;

    /// Machine seconds until the next call of [`progress`](Self::progress).
    fn interval(&self) -> f64 {
        USUAL_INTERVAL
    }

    fn event(&mut self, _event: Event) {}

    /// Where a machine stands, just before each call of [`progress`](Self::progress).
    fn program_counter(&mut self, _address: u32) {}
}
