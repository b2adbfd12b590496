//! How often each program chose a player's move.

use std::collections::BTreeMap;

use shakmaty::{ByColor, Position};

use super::AnnotatedGame;

#[derive(Default)]
pub struct Agreement {
    /// In the order of their first moves.
    pub players: Vec<PlayerCount>,
    places: BTreeMap<String, usize>,
}

pub struct PlayerCount {
    pub name: String,
    pub moves: u64,
    /// For each program.
    pub same: Vec<u64>,
}

impl Agreement {
    pub fn of(game: &AnnotatedGame) -> Self {
        let mut agreement = Self::default();
        agreement.add(game);
        agreement
    }

    pub fn add(&mut self, game: &AnnotatedGame) {
        let names = ByColor::new_with(|side| game.player(side));
        for (position, played, opinions) in game.plies() {
            let name = &names[position.turn()];
            let place = *self.places.entry(name.clone()).or_insert_with(|| {
                let (name, same) = (name.clone(), vec![0; opinions.len()]);
                self.players.push(PlayerCount {
                    name,
                    moves: 0,
                    same,
                });
                self.players.len() - 1
            });
            let player = &mut self.players[place];
            player.moves += 1;
            for (same, opinion) in player.same.iter_mut().zip(opinions) {
                *same += u64::from(opinion.best == Some(played));
            }
        }
    }
}
