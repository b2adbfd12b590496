//! What the page asks of a game, and the terminal has no key for.

use std::path::Path;

use anyhow::Result;
use shakmaty::Position;

use super::opponent::Opponent;
use super::{GameSession, record, saves};
use crate::program::Spec;

impl GameSession {
    /// The file that holds the game, once it has one.
    pub fn path(&self) -> Option<&Path> {
        self.slot.path()
    }

    /// What the record says after so many plies, such as that the host had to help.
    pub fn comment(&self, plies: usize) -> Option<&str> {
        self.pgn.comments.get(&plies).map(String::as_str)
    }

    /// The game goes on against other options, or in a new file against another program.
    pub fn change_opponent(&mut self, spec: Spec) -> Result<()> {
        let opponent = Opponent::new(spec)?;
        if opponent.spec.entry().name != self.opponent.spec.entry().name {
            self.slot = saves::Slot::default();
        }
        let is_changed = opponent.spec.to_string() != self.opponent.spec.to_string();
        self.opponent = opponent;
        if is_changed {
            self.save();
        }
        Ok(())
    }

    /// A game from a file stays as it ended, and if it has not, waits for the player's move.
    pub fn hold_as_read(&mut self) {
        if record::player(&self.pgn).is_none() && record::verdict(&self.pgn).is_none() {
            self.player = self.position().turn();
            self.bottom = self.player;
        }
        self.resume(saves::Slot::default(), record::verdict(&self.pgn));
        self.save();
    }

    /// Plays on from an earlier position, in a new file.
    pub fn branch(&mut self, plies: usize) {
        self.slot = saves::Slot::default();
        self.pgn.game = self.game().first(plies);
        self.pgn.comments.retain(|&after, _| after <= plies);
        self.concession = None;
        self.self_play = false;
        self.player = self.position().turn();
        self.bottom = self.player;
        self.save();
    }
}
