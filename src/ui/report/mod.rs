//! The results of `solve`, `suite` and `diff`, in every format.

pub mod differences;
mod figures;
mod html;
mod junit;
mod output;
mod rating;
mod records;
mod reporter;
mod solution;
mod table;

use std::path::Path;

use anyhow::Result;

use crate::harness::suite::baseline::Difference;
use crate::harness::suite::{Row, Run};
pub use differences::diff;
pub use reporter::{Destinations, Reporter};
pub use solution::solve;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Table,
    Jsonl,
    Csv,
    Junit,
}

impl Format {
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "jsonl" | "json" | "ndjson" => Some(Self::Jsonl),
            "csv" => Some(Self::Csv),
            "xml" => Some(Self::Junit),
            _ => None,
        }
    }

    fn layout(self, has_baseline: bool) -> Box<dyn Layout> {
        match self {
            Self::Table => Box::new(table::SideBySide),
            Self::Jsonl => Box::new(records::JsonLines),
            Self::Csv => Box::new(records::Csv),
            Self::Junit => Box::new(junit::Junit::new(has_baseline)),
        }
    }
}

/// One format, as the pieces of its text.
trait Layout {
    /// False if the opening tells of the whole run, so that the rows must wait for it.
    fn streams(&self) -> bool {
        true
    }

    fn opening(&self, _run: &Run) -> Result<String> {
        Ok(String::new())
    }

    /// `differences` is empty, or has one place for each record.
    fn row(&mut self, run: &Run, row: &Row, differences: &[Option<Difference>]) -> Result<String>;

    /// A record that only the baseline has.
    fn missing(&mut self, _difference: &Difference) -> Result<String> {
        Ok(String::new())
    }

    fn closing(&self, _run: &Run) -> Result<String> {
        Ok(String::new())
    }
}
