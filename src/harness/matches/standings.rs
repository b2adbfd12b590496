//! The results so far. No game is kept, only its result and a fingerprint.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use shakmaty::Color;

use super::{Fixture, GameResult, Pairs, Player, Reason};
use crate::chess::{Game, fen};

/// One player's results against one opponent, or against all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameTally {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The openings that were played with both colours.
    pub pairs: Pairs,
}

impl GameTally {
    pub fn games(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws) / 2.0
    }

    /// The share of the points, from 0 to 1.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / f64::from(self.games()))
    }

    fn add(&mut self, half_points: usize, in_return_game: Option<usize>) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
        if let Some(other) = in_return_game {
            self.pairs.0[half_points + other] += 1;
        }
    }
}

/// The games that one player forfeited for one reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forfeits {
    pub games: u32,
    pub first_cause: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Standings {
    /// For each player, the first that is certain to choose the same moves.
    twins: Vec<usize>,
    fingerprints: HashSet<u64>,
    white_half_points: BTreeMap<Fixture, usize>,
    /// By player and opponent; None is all opponents.
    tallies: BTreeMap<(usize, Option<usize>), GameTally>,
    pub endings: BTreeMap<Reason, u32>,
    /// By player.
    pub forfeits: BTreeMap<(usize, Reason), Forfeits>,
    /// Games left out because the same programs had played them already, move for move.
    pub repeats: u32,
}

impl Standings {
    pub fn new(players: &[Player]) -> Self {
        let twin = |player: &Player| players.iter().position(|other| other.is_twin_of(player));
        Self {
            twins: players.iter().filter_map(twin).collect(),
            fingerprints: HashSet::new(),
            white_half_points: BTreeMap::new(),
            tallies: BTreeMap::new(),
            endings: BTreeMap::new(),
            forfeits: BTreeMap::new(),
            repeats: 0,
        }
    }

    pub fn games(&self) -> usize {
        self.white_half_points.len()
    }

    pub fn between(&self, player: usize, opponent: usize) -> GameTally {
        self.tally(player, Some(opponent))
    }

    pub fn total(&self, player: usize) -> GameTally {
        self.tally(player, None)
    }

    /// The players, most points first. Ties keep the order in which they were given.
    pub fn ranking(&self) -> Vec<usize> {
        let mut players: Vec<_> = (0..self.twins.len()).collect();
        players.sort_by(|a, b| self.total(*b).points().total_cmp(&self.total(*a).points()));
        players
    }

    fn tally(&self, player: usize, opponent: Option<usize>) -> GameTally {
        (self.tallies.get(&(player, opponent)).copied()).unwrap_or_default()
    }

    pub(super) fn fixtures(&self) -> BTreeSet<Fixture> {
        self.white_half_points.keys().copied().collect()
    }

    /// Adds a game, unless it has been counted before.
    pub(super) fn count(&mut self, fixture: Fixture, game: &Game, result: &GameResult) -> bool {
        if self.white_half_points.contains_key(&fixture)
            || !self.fingerprints.insert(self.fingerprint(fixture, game))
        {
            self.repeats += 1;
            return false;
        }
        let white = result.half_points(Color::White);
        self.white_half_points.insert(fixture, white);
        let returned = self.white_half_points.get(&fixture.return_game()).copied();
        for color in Color::ALL {
            let in_return_game = returned.map(|white| color.fold_wb(2 - white, white));
            for opponent in [Some(fixture.player(!color)), None] {
                let tally = self.tallies.entry((fixture.player(color), opponent));
                (tally.or_default()).add(result.half_points(color), in_return_game);
            }
        }
        *self.endings.entry(result.reason).or_default() += 1;
        if let Some(winner) = result.winner.filter(|_| result.reason.is_forfeit()) {
            let key = (fixture.player(!winner), result.reason);
            let forfeits = self.forfeits.entry(key).or_insert_with(|| Forfeits {
                games: 0,
                first_cause: result.cause.clone(),
            });
            forfeits.games += 1;
        }
        true
    }

    fn fingerprint(&self, fixture: Fixture, game: &Game) -> u64 {
        let mut hasher = DefaultHasher::new();
        let pairing = (
            fixture.white.min(fixture.black),
            fixture.white.max(fixture.black),
        );
        let white = self.twins[fixture.white];
        (pairing, white, fen(game.start()), game.moves()).hash(&mut hasher);
        hasher.finish()
    }
}
