//! The board as Microchess holds it in memory. It is only looked at, never put right.

use anyhow::Result;
use shakmaty::{Board, Color};

use super::panel::{self, Segments};
use crate::machine::kim1::Kim1;
use crate::machine::{Machine, Probes};
use crate::program::microchess::configured::ConfiguredImage;
use crate::program::microchess::men;

pub struct Mirror {
    pub tape: ConfiguredImage,
    /// As it last stood between searches, during which the lists are in constant turmoil.
    pub board: Board,
    /// Whose men are in the program's list.
    pub side: Color,
    pub thinking: bool,
    new_game: u32,
    exchange_sides: u32,
}

impl Mirror {
    /// Starts to watch a machine that has this tape loaded.
    pub fn new(tape: ConfiguredImage, kim: &mut Kim1) -> Result<Self> {
        let new_game = tape.setup.edition.address("NEW_GAME")?;
        let exchange_sides = tape.setup.edition.address("EXCHANGE_SIDES")?;
        kim.set_probes(Probes {
            breaks: vec![
                new_game,
                exchange_sides,
                tape.at.search_start,
                tape.at.get_key,
            ],
            counter: None,
        });
        Ok(Self {
            tape,
            board: Board::empty(),
            side: Color::White,
            thinking: false,
            new_game,
            exchange_sides,
        })
    }

    pub fn at_break(&mut self, kim: &Kim1) {
        match kim.pc() {
            pc if pc == self.new_game => self.side = Color::White,
            pc if pc == self.exchange_sides => self.side = !self.side,
            pc => self.thinking = pc == self.tape.at.search_start,
        }
    }

    /// What the display means, unless it is the search's.
    pub fn read(&self, display: Segments) -> Option<String> {
        panel::meaning(display, self.side).filter(|_| !self.thinking)
    }

    pub fn look(&mut self, kim: &Kim1) {
        if !self.thinking {
            self.board = men::board(&self.tape.lists(kim), self.side);
        }
    }
}
