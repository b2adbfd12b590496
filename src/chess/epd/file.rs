//! A file of positions: EPD, a list of FENs, or PGN.

use std::path::Path;

use anyhow::Result;

use super::{Broken, Record, lines, records};
use crate::chess::Game;
use crate::chess::pgn::{self, PgnGame};
use crate::host::files::read_text;

pub struct PositionFile {
    pub name: String,
    text: String,
    pub is_pgn: bool,
}

#[derive(Clone, Debug)]
pub enum Entry {
    Epd(Box<Record>),
    Pgn(Box<PgnGame>),
}

impl PositionFile {
    pub fn open(path: &Path) -> Result<Self> {
        let text = read_text(path, pgn::MAX_FILE_BYTES)?;
        Ok(Self::new(&path.display().to_string(), text))
    }

    /// PGN is told by the name's ending or, as for a pipe, by a tag.
    pub fn new(name: &str, text: String) -> Self {
        let is_tag = |line: &str| line.starts_with("[Event ") || line.starts_with("[FEN ");
        Self {
            is_pgn: name.to_lowercase().ends_with(".pgn") || lines(&text).any(|(_, l)| is_tag(l)),
            name: name.to_owned(),
            text,
        }
    }

    /// Parses as it goes, so a long file costs no more memory than its text.
    pub fn entries(&self) -> Box<dyn Iterator<Item = Result<Entry, Broken>> + '_> {
        if !self.is_pgn {
            return Box::new(records(&self.text).map(|record| Ok(Entry::Epd(Box::new(record?)))));
        }
        Box::new(pgn::Reader::new(&self.text).map(|game| match game {
            Ok(game) => Ok(Entry::Pgn(Box::new(game))),
            Err(pgn::PgnError { line, cause }) => Err(Broken {
                line,
                id: None,
                cause,
            }),
        }))
    }

    /// One warning for all the lines that hold bytes which are not UTF-8.
    pub fn encoding_warning(&self) -> Option<String> {
        let mut damaged = lines(&self.text).filter(|(_, line)| line.contains('\u{fffd}'));
        let place = self.place(damaged.next()?.0);
        let others = match damaged.count() {
            0 => String::new(),
            count => format!(", here and in {count} more of its lines"),
        };
        Some(format!(
            "{place}: bytes that are not UTF-8 were replaced{others}"
        ))
    }

    /// `file:line`, to start a message.
    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.name)
    }
}

impl Entry {
    pub fn line(&self) -> usize {
        match self {
            Self::Epd(record) => record.line,
            Self::Pgn(game) => game.line,
        }
    }

    pub fn warnings(&self) -> &[String] {
        match self {
            Self::Epd(record) => &record.warnings,
            Self::Pgn(game) => &game.warnings,
        }
    }

    pub fn into_game(self) -> Game {
        match self {
            Self::Epd(record) => Game::new(record.position),
            Self::Pgn(pgn) => pgn.game,
        }
    }
}
