//! The KIM-1 as its owner saw it: six digits, a keypad and perhaps a teletype.

mod bench;
mod keys;
pub mod memory;
mod mirror;
pub mod panel;
mod screen;
mod script;
mod view;

use std::path::PathBuf;

use anyhow::Result;
use shakmaty::Color;

use super::terminal::Theme;
use crate::host::is_closed_pipe;
use crate::machine::kim1::Kim1;
use crate::machine::{Core, Machine};
use crate::program::Spec;
use crate::program::microchess::configured::ConfiguredImage;
use crate::program::microchess::keypad::{self, MONITOR};
use crate::program::microchess::men::{CAPTURED, SLOTS};
use crate::program::pace::Speed;
use crate::rom::{self, EditionKind, catalog, store};
use crate::support::text::printable;
use bench::Bench;
use memory::Punch;
use mirror::Mirror;
use screen::Desk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Monitor {
    /// MOS Technology's ROM, once it is imported
    Original,
    /// Our own monitor
    Replica,
}

/// A plain KIM-1 and what is plugged into it.
#[derive(Clone, Debug)]
pub struct Kit {
    pub tapes: Vec<PathBuf>,
    /// None for the original if it is imported.
    pub monitor: Option<Monitor>,
    pub teletype: bool,
    pub punch: Punch,
}

/// Microchess with no help from the host. The stored opening is the one for the program as `side`.
pub fn run_keypad(spec: &Spec, side: Color, speed: Speed, screen: Option<Theme>) -> Result<()> {
    let tape = ConfiguredImage::new(spec)?;
    let mut kim = tape.load(side, None);
    kim.set_core(Core::Interpreter);
    // Let the monitor set the ports up, as it has by the time that anyone presses GO.
    kim.run(kim.cycles() + 1000);
    kim.jump(tape.at.start);
    kim.set_core(tape.setup.core);
    // Zeros would put every man in one corner.
    kim.poke(tape.at.our_men, &[CAPTURED; 2 * SLOTS]);
    let edition = tape.setup.edition.kind;
    let title = format!("{} ({edition}) on the keypad of a KIM-1", spec.label());
    let greeting = match edition {
        EditionKind::Replica => "Press C to begin. For the original: relive roms download",
        _ => "Press C to begin.",
    };
    let mirror = Mirror::new(tape, &mut kim)?;
    let punch = Punch {
        expansion_ram: true,
        ..Punch::default()
    };
    attend(
        &mut Bench::new(kim, Some(mirror)),
        &punch,
        &title,
        greeting,
        speed,
        screen,
    )
}

pub fn run_kim1(kit: &Kit, speed: Speed, screen: Option<Theme>) -> Result<()> {
    if kit.monitor == Some(Monitor::Original) {
        store::require(catalog::find("kim1-monitor")?)?;
    }
    let original = (kit.monitor != Some(Monitor::Replica))
        .then(rom::kim1_monitor)
        .flatten();
    let mut kim = Kim1::new(kit.punch.expansion_ram);
    // At the machine's own speed there is nothing to gain, and these programs modify themselves.
    kim.set_core(Core::Interpreter);
    kim.load(original.as_ref().unwrap_or(&MONITOR.image));
    for vector in [keypad::STOP_VECTOR, keypad::BREAK_VECTOR] {
        kim.poke(vector, &keypad::MONITOR_ENTRY);
    }
    for tape in &kit.tapes {
        memory::load(&mut kim, tape, kit.punch.expansion_ram)?;
    }
    let mut bench = Bench::new(kim, None);
    bench.connect_teletype(kit.teletype);
    let (title, greeting) = match original {
        Some(_) => ("KIM-1 with the original monitor", ""),
        None => (
            "KIM-1 with a replica monitor",
            "For the original: relive roms download",
        ),
    };
    let attended = attend(&mut bench, &kit.punch, title, greeting, speed, screen);
    // A reader that leaves must not cost the user what was keyed in.
    if kit.punch.file.is_some() && attended.as_ref().err().is_none_or(is_closed_pipe) {
        kit.punch.save_or_print(&bench.kim)?;
    }
    attended
}

fn attend(
    bench: &mut Bench,
    punch: &Punch,
    title: &str,
    greeting: &str,
    speed: Speed,
    screen: Option<Theme>,
) -> Result<()> {
    match screen {
        Some(theme) => {
            Desk::new(bench, punch, speed, greeting.into()).run(&printable(title), theme)
        }
        None => script::run(bench),
    }
}
