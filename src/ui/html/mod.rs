//! What the pages share. Each is one file that needs no network.
//!
//! A page's template extends `html/page.html`, and fills the blocks `title`, `body`, and perhaps
//! `style` and `script`. An element with the class `board` and a FEN in `data-fen` becomes a
//! diagram; `data-move` marks a move given in coordinates.

mod escaper;
mod plot;

pub use escaper::Escaper;
pub use plot::{Axis, Mark, Plot, Series};
