//! A game against a program, on a full screen or by lines.

mod command;
mod lines;
mod opponent;
mod record;
mod saves;
mod screen;
mod session;
mod start;
mod thinker;

use anyhow::Result;

use super::terminal::Theme;
pub use start::{Origin, Start};

/// Plays on the full screen in this theme, or without one by lines.
pub fn run(start: Start, theme: Option<Theme>) -> Result<()> {
    let mut session = start.into_session()?;
    match theme {
        Some(theme) => screen::run(&mut session, theme),
        None => lines::run(&mut session),
    }
}
