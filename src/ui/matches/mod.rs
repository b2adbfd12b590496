//! A match as it goes, and its results.

mod crosstable;
mod progress;

pub use crosstable::Crosstable;
pub use progress::MatchProgress;
