//! The programs that relive knows. A new one is an adapter and a line in [`ENTRIES`].

use anyhow::{Context, Result};

use super::entry::Entry;
use super::{atlas, microchess, outside, sargon, sd_chess, tech3};
use crate::support::text::suggestion;

pub static ENTRIES: [&Entry; 6] = [
    &microchess::ENTRY,
    &sargon::ENTRY,
    &tech3::ENTRY,
    &atlas::ENTRY,
    &sd_chess::ENTRY,
    &outside::ENTRY,
];

pub fn find(name: &str) -> Result<&'static Entry> {
    let found = (ENTRIES.iter().copied()).find(|entry| entry.name.eq_ignore_ascii_case(name));
    found.with_context(|| {
        let hint = suggestion(name, &ENTRIES.map(|entry| entry.name));
        format!("there is no program `{name}`; {hint}")
    })
}
