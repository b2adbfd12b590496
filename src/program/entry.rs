//! What a program tells the rest of relive about itself.

use anyhow::Result;

use super::options::Setting;
use super::{Program, Spec};
use crate::rom::Rom;

#[derive(Debug)]
pub struct Entry {
    /// As typed on the command line.
    pub name: &'static str,
    /// As its authors wrote it.
    pub title: &'static str,
    /// Who wrote it and when.
    pub credit: &'static str,
    /// None for a program that runs on the host.
    pub hardware: Option<PeriodMachine>,
    /// In the order of a label.
    pub settings: &'static [Setting],
    pub levels: Levels,
    pub build: fn(&Spec) -> Result<Box<dyn Program>>,
}

#[derive(Debug)]
pub struct PeriodMachine {
    pub name: &'static str,
    pub cycles_per_second: f64,
    pub rom: &'static Rom,
}

/// The option that makes a program stronger and slower.
#[derive(Debug)]
pub struct Levels {
    pub setting: &'static str,
    /// Weakest first.
    pub steps: &'static [Level],
    /// The search goes one ply deeper at a time, so it can be ended by the clock.
    pub deepens: bool,
}

#[derive(Debug)]
pub struct Level {
    pub value: &'static str,
    /// The original's mean machine seconds for one of the 300 problems, measured unless the
    /// entry calls it an estimate; 0 with no machine.
    pub seconds: f64,
}

impl Level {
    pub const fn timed(value: &'static str, seconds: f64) -> Self {
        Self { value, seconds }
    }

    /// For a program with no machine.
    pub const fn untimed(value: &'static str) -> Self {
        Self::timed(value, 0.0)
    }
}
