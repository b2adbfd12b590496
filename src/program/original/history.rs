//! A game as the programs keep it: each move is two squares.

use shakmaty::{Chess, EnPassantMode, Move, Position, Square};

use crate::chess::Game;

/// From and to. Castling is the king's move.
pub fn squares(played: Move) -> (Square, Square) {
    let from = played.from().expect("standard chess has no drops");
    match played.castling_side() {
        Some(side) => (from, Square::from_coords(side.king_to_file(), from.rank())),
        None => (from, played.to()),
    }
}

/// The last move, if the position has an en passant square. No pawn need be able to take there.
pub fn double_step(position: &Chess) -> Option<(Square, Square)> {
    let passed = position.ep_square(EnPassantMode::Always)?;
    let forward = position.turn().fold_wb(-8, 8);
    Some((passed.offset(-forward)?, passed.offset(forward)?))
}

/// Whether the game began as every machine's does, so that an opening book can follow it.
pub fn is_standard(game: &Game) -> bool {
    *game.start() == Chess::default()
}

/// The 0x88 code of a square: its rank and file are the two digits.
pub fn code_of(square: Square) -> u8 {
    u8::from(square.rank()) << 4 | u8::from(square.file())
}

/// None if the code is off the board.
pub fn square_of(code: u8) -> Option<Square> {
    (code & 0x88 == 0).then(|| Square::new((code >> 4 << 3 | code & 7).into()))
}
