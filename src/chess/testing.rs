//! Games for tests.

use super::notation::parse_move;
use super::{Game, parse_fen};

/// The moves are set apart by spaces.
pub fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(parse_fen(fen).unwrap().position);
    for word in moves.split_whitespace() {
        game.play(parse_move(game.position(), word).unwrap());
    }
    game
}
