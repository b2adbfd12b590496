//! A match as it goes, and its results.

mod crosstable;
mod progress;
mod remarks;

pub use crosstable::Crosstable;
pub use progress::MatchProgress;
pub use remarks::remarks;
