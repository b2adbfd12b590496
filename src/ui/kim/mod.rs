//! A machine as its owner saw it: digits, a keypad and perhaps a teletype.

#[cfg(not(target_family = "wasm"))]
pub mod digits;
#[cfg(not(target_family = "wasm"))]
mod keys;
mod lines;
#[cfg(not(target_family = "wasm"))]
mod screen;
#[cfg(not(target_family = "wasm"))]
mod view;

use std::path::PathBuf;

use anyhow::{Result, bail};
use shakmaty::Color;

use super::terminal::Theme;
use crate::host::is_closed_pipe;
use crate::program::Spec;
use crate::program::entry::Controls;
use crate::program::pace::Speed;
use crate::session::kim::KimSession;
use crate::session::kim::memory::Punch;
use crate::session::panel::PanelSession;

/// A program with no help from the host. It gets ready to play `side`.
pub fn run_keypad(
    spec: &Spec,
    side: Option<Color>,
    save: Option<PathBuf>,
    speed: Speed,
    screen: Option<Theme>,
) -> Result<()> {
    let hardware = spec.entry().hardware.as_ref();
    let Some(Controls::Keypad { switch_on, .. }) = hardware.and_then(|h| h.controls.as_ref())
    else {
        bail!("{} has no keypad", spec.entry().name);
    };
    let kim = KimSession {
        panel: PanelSession::new(switch_on(spec, side)?),
        punch: Punch::for_keypad(spec, save)?,
    };
    run_kim1(kim, speed, screen)
}

pub fn run_kim1(kim: KimSession, speed: Speed, screen: Option<Theme>) -> Result<()> {
    let KimSession { mut panel, punch } = kim;
    let attended = attend(&mut panel, &punch, speed, screen);
    // A reader that leaves must not cost the user what was keyed in.
    if punch.file.is_some() && attended.as_ref().err().is_none_or(is_closed_pipe) {
        panel.finish_search();
        punch.save_or_print(&*panel.machine)?;
    }
    attended
}

#[cfg_attr(target_family = "wasm", expect(unused_variables))]
fn attend(
    panel: &mut PanelSession,
    punch: &Punch,
    speed: Speed,
    screen: Option<Theme>,
) -> Result<()> {
    #[cfg(not(target_family = "wasm"))]
    if let Some(theme) = screen {
        return screen::KimScreen::new(panel, punch, speed).run(theme);
    }
    lines::run(panel)
}
