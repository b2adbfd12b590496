//! How far a match has come.

use std::io::Write;

use crate::harness::matches::{Match, MatchListener, Played};
use crate::host;
use crate::host::progress::Bar;
use crate::support::text::printable;

/// A bar, which goes when this is dropped. A log has no bar, so it gets a line for each game.
#[derive(Default)]
pub struct MatchProgress(Option<Bar>);

impl MatchListener for MatchProgress {
    fn begin(&mut self, event: &Match, resumed: usize) {
        let bar = self.0.insert(Bar::new("games", event.game_count() as u64));
        bar.resume_at(resumed as u64);
    }

    fn played(&mut self, event: &Match, played: &Played) {
        let Some(bar) = &self.0 else { return };
        bar.advance();
        if bar.is_hidden() {
            let name = |player: usize| &event.players()[player].name;
            let (white, black) = (name(played.fixture.white), name(played.fixture.black));
            let line = printable(&format!("{white} v {black}: {}", played.result));
            let (number, total) = (bar.position(), event.game_count());
            let _ = writeln!(host::stderr(), "game {number} of {total}: {line}");
        }
    }
}
