//! The programs that relive knows. A new one is an adapter and a line in [`ENTRIES`].

use anyhow::{Context, Result};

use super::options::Setting;
use super::{Program, Spec, atlas, microchess, outside, sargon, sd_chess, tech3};
use crate::rom::Rom;
use crate::support::text::suggestion;

pub static ENTRIES: [&Entry; 6] = [
    &microchess::ENTRY,
    &sargon::ENTRY,
    &tech3::ENTRY,
    &atlas::ENTRY,
    &sd_chess::ENTRY,
    &outside::ENTRY,
];

#[derive(Debug)]
pub struct Entry {
    /// As typed on the command line.
    pub name: &'static str,
    /// As its authors wrote it.
    pub title: &'static str,
    /// Who wrote it and when.
    pub credit: &'static str,
    /// None for a program that runs on the host.
    pub hardware: Option<Hardware>,
    /// In the order of a label.
    pub settings: &'static [Setting],
    pub levels: Levels,
    pub build: fn(&Spec) -> Result<Box<dyn Program>>,
}

#[derive(Debug)]
pub struct Hardware {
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

pub fn find(name: &str) -> Result<&'static Entry> {
    let found = (ENTRIES.iter().copied()).find(|entry| entry.name.eq_ignore_ascii_case(name));
    found.with_context(|| {
        let hint = suggestion(name, &ENTRIES.map(|entry| entry.name));
        format!("there is no program `{name}`; {hint}")
    })
}
