//! Round robins between programs, on machine time.
//!
//! A [`Match`] is players, rules and openings. [`Match::play`] streams its games in a fixed
//! order and gives the [`Standings`]; a [`Journal`] keeps them as PGN, and resumes from it.

mod clock;
mod config;
mod elo;
mod journal;
mod ladder;
pub mod openings;
mod player;
mod referee;
mod result;
mod rules;
mod schedule;
mod standings;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};

use crate::chess::Game;
use crate::host::jobs;
pub use clock::{Clock, allotment};
pub use config::{FinishedMatch, MatchConfig, MatchListener};
pub use elo::{Estimate, Pairs};
pub use journal::Journal;
pub use ladder::{Ladder, is_level_open};
pub use player::Player;
pub use referee::{Played, Turn};
pub use result::{GameResult, Reason};
pub use rules::Rules;
pub use schedule::Fixture;
pub use standings::{GameTally, Standings};

const MAX_PLAYERS: usize = 64;

pub struct Match {
    players: Vec<Player>,
    rules: Rules,
    openings: Vec<Game>,
}

impl Match {
    /// Every two players play every opening with both colours.
    pub fn new(mut players: Vec<Player>, rules: Rules, openings: Vec<Game>) -> Result<Self> {
        ensure!(
            (2..=MAX_PLAYERS).contains(&players.len()),
            "a match takes from 2 to {MAX_PLAYERS} programs"
        );
        player::tell_apart(&mut players);
        Ok(Self {
            players,
            rules,
            openings,
        })
    }

    pub fn players(&self) -> &[Player] {
        &self.players
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn game_count(&self) -> usize {
        self.openings.len() * self.players.len() * (self.players.len() - 1)
    }

    /// Plays every game. `take` gets those that count, in the same order for any `jobs`.
    pub fn play(&self, jobs: usize, take: impl FnMut(&Played) -> Result<()>) -> Result<Standings> {
        self.finish(Standings::new(&self.players), jobs, take)
    }

    /// As [`play`](Self::play), but only the games that `standings` lacks.
    pub fn finish(
        &self,
        mut standings: Standings,
        jobs: usize,
        mut take: impl FnMut(&Played) -> Result<()>,
    ) -> Result<Standings> {
        let known = standings.fixtures();
        let fixtures = schedule::fixtures(self.players.len(), self.openings.len());
        jobs::in_order(
            jobs,
            fixtures.filter(|fixture| !known.contains(fixture)),
            || Ok(self.ladders()),
            |ladders, fixture| referee::play(self, ladders, fixture),
            |played| {
                if standings.count(played.fixture, &played.game, &played.result) {
                    take(&played)?;
                }
                Ok(())
            },
        )?;
        Ok(standings)
    }

    fn ladders(&self) -> Vec<Ladder> {
        (self.players.iter())
            .map(|player| Ladder::new(player.spec.clone()))
            .collect()
    }
}
