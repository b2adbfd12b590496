//! Asking the program for a move. A question stands apart from its session, so that a view can
//! go on taking commands while another thread answers.

use std::sync::{Arc, PoisonError};

use super::opponent::{Opponent, SharedProgram};
use crate::chess::Game;
use crate::program::{Answer, Limits, Observer};

pub struct Question {
    program: SharedProgram,
    game: Game,
}

impl Question {
    pub(super) fn new(opponent: &Opponent, game: &Game) -> Self {
        Self {
            program: Arc::clone(&opponent.program),
            game: game.clone(),
        }
    }

    pub fn answer(&self, observer: &mut dyn Observer) -> Answer {
        let mut program = self.program.lock().unwrap_or_else(PoisonError::into_inner);
        let limits = Limits {
            book: true,
            ..Limits::default()
        };
        program.think(&self.game, &limits, Some(observer))
    }
}
