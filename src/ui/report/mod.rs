//! The results of `solve`, `suite` and `diff`, in every format.

pub mod differences;
mod figures;
mod html;
mod junit;
mod output;
mod plan;
mod rating;
mod records;
mod session;
mod solution;
mod table;

use std::path::Path;

use anyhow::Result;

use crate::harness::suite::baseline::{Difference, Tally};
use crate::harness::suite::{Entrant, Row, Survey, Totals};
pub use differences::diff;
pub use plan::Plan;
pub use session::run;
pub use solution::solve;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For reading
    Table,
    /// One JSON object a record; the format of baselines
    Jsonl,
    /// For a spreadsheet
    Csv,
    /// JUnit XML, for CI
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

/// A run as far as it has got.
struct Run {
    suite: String,
    entrants: Vec<Entrant>,
    survey: Survey,
    totals: Totals,
    /// Once the run is over, if they were asked for.
    ratings: Option<rating::Ratings>,
    /// Once the run is over, if it has a baseline.
    tally: Option<Tally>,
}

impl Run {
    fn new(suite: &str, entrants: Vec<Entrant>, survey: Survey) -> Self {
        Self {
            suite: suite.to_owned(),
            totals: Totals::new(entrants.len()),
            entrants,
            survey,
            ratings: None,
            tally: None,
        }
    }

    /// A program's label, with its edition if another has the same label.
    fn name(&self, index: usize) -> String {
        let Entrant { label, edition, .. } = &self.entrants[index];
        match self.entrants.iter().filter(|e| e.label == *label).count() {
            1 => label.clone(),
            _ => format!("{label} ({edition})"),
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
