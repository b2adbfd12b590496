//! Games, EPD, PGN and notations, on `shakmaty`.

mod ending;
pub mod epd;
mod fen;
mod game;
mod material;
pub mod notation;
pub mod pgn;

pub use ending::Ending;
pub use fen::{fen, parse_fen};
pub use game::Game;
pub use material::{balance, material};
pub use notation::{san, uci};
