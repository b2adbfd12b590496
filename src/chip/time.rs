//! Emulated time.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};

/// Time on a machine's own clock: cycles, T-states, or on the System/370 instructions.
/// Sums and differences saturate, so [`Cycles::NEVER`] stays never.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cycles(pub u64);

impl Cycles {
    pub const NEVER: Self = Self(u64::MAX);

    /// How many cycles have passed since `earlier`; none if that is still to come.
    #[inline]
    pub fn since(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}

impl Add<u64> for Cycles {
    type Output = Self;

    #[inline]
    fn add(self, cycles: u64) -> Self {
        Self(self.0.saturating_add(cycles))
    }
}

impl Add for Cycles {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self + other.0
    }
}

impl AddAssign<u64> for Cycles {
    #[inline]
    fn add_assign(&mut self, cycles: u64) {
        *self = *self + cycles;
    }
}

impl Sub for Cycles {
    type Output = Self;

    #[inline]
    fn sub(self, earlier: Self) -> Self {
        Self(self.since(earlier))
    }
}

impl fmt::Display for Cycles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How fast a machine's cycles pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub hertz: f64,
}

impl Clock {
    /// Rounded up, so that any time at all is at least one cycle.
    pub fn cycles(self, seconds: f64) -> Cycles {
        Cycles((seconds * self.hertz).ceil() as u64)
    }

    pub fn seconds(self, cycles: Cycles) -> f64 {
        cycles.0 as f64 / self.hertz
    }
}
