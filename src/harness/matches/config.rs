//! What a match is asked to do, and doing it.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::openings::{self, Book};
use super::{Clock, Journal, Match, Played, Player, Rules, Standings};
use crate::host::warn;
use crate::program::Spec;

pub struct MatchConfig {
    pub programs: Vec<Spec>,
    /// One for all, one for each program, or none for that of the rules.
    pub clocks: Vec<Clock>,
    pub rules: Rules,
    /// For each pair of programs, both colours together.
    pub games: usize,
    /// None takes the built-in lines.
    pub openings: Option<PathBuf>,
    pub pgn: Option<PathBuf>,
    pub resume: bool,
    pub jobs: usize,
}

/// Hears of a match as it goes.
pub trait MatchListener {
    /// A game that the journal holds. These come before [`begin`](Self::begin).
    fn resumed(&mut self, _event: &Match, _played: &Played) {}

    /// `resumed` games are in the journal already.
    fn begin(&mut self, event: &Match, resumed: usize);

    fn played(&mut self, event: &Match, played: &Played);
}

pub struct FinishedMatch {
    pub event: Match,
    pub standings: Standings,
    /// Records in the file of openings that could not be read.
    pub refused_openings: usize,
}

impl MatchConfig {
    pub fn run(&self, listener: &mut dyn MatchListener) -> Result<FinishedMatch> {
        let players = self.players()?;
        let book = self.book()?;
        let event = Match::new(players, self.rules, book.openings)?;
        let (mut journal, standings) = self.journal(&event, listener)?;
        listener.begin(&event, standings.games());
        let standings = event.finish(standings, self.jobs, |played| {
            (journal.iter_mut()).try_for_each(|journal| journal.add(&event, played))?;
            listener.played(&event, played);
            Ok(())
        })?;
        Ok(FinishedMatch {
            event,
            standings,
            refused_openings: book.refused,
        })
    }

    fn players(&self) -> Result<Vec<Player>> {
        let (programs, clocks) = (self.programs.len(), self.clocks.len());
        ensure!(programs > 1, "a match needs at least two programs");
        ensure!(
            clocks <= 1 || clocks == programs,
            "give --clock once, or once for each of the {programs} programs, not {clocks} times"
        );
        let mut clocks = self.clocks.iter().copied().cycle();
        let player = |spec: &Spec| {
            let clock = clocks.next().unwrap_or(self.rules.clock());
            let player = Player::new(spec.clone(), clock)?;
            if player.clock != clock {
                warn(&format!(
                    "{} has no machine, so it plays without a clock",
                    player.name
                ));
            }
            Ok(player)
        };
        self.programs.iter().map(player).collect()
    }

    fn book(&self) -> Result<Book> {
        let wanted = self.games / 2;
        let book = match &self.openings {
            Some(path) => openings::read(path, wanted, warn)?,
            None => Book {
                openings: openings::built_in(wanted),
                refused: 0,
            },
        };
        let found = book.openings.len();
        if found < wanted {
            warn(&format!(
                "the openings run out after {found}, and no game is counted twice, \
                 so each pair of programs plays {} games, not {}",
                2 * found,
                self.games
            ));
        }
        Ok(book)
    }

    /// With the standings of the games that it holds.
    fn journal(
        &self,
        event: &Match,
        listener: &mut dyn MatchListener,
    ) -> Result<(Option<Journal>, Standings)> {
        let mut standings = Standings::new(event.players());
        let take = |played| {
            if event.count(&mut standings, &played) {
                listener.resumed(event, &played);
            }
        };
        let journal = match &self.pgn {
            Some(path) if self.resume => Some(Journal::resume(path, event, take)?),
            path => path.as_deref().map(Journal::create).transpose()?,
        };
        Ok((journal, standings))
    }
}
