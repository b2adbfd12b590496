//! JUnit XML: one test case a record.

use anyhow::Result;
use askama::filters::{Html, escape};

use super::{Layout, Run, differences};
use crate::harness::suite::baseline::Difference;
use crate::harness::suite::{Record, Row};
use crate::support::text::printable;

#[derive(Default)]
pub struct Junit {
    /// Then a case fails by differing from the baseline, and not by missing the answer.
    has_baseline: bool,
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    seconds: f64,
}

enum Ending {
    Passed,
    Failed(String),
    Error(String),
    Skipped(&'static str),
}

impl Junit {
    pub fn new(has_baseline: bool) -> Self {
        Self {
            has_baseline,
            ..Self::default()
        }
    }

    fn case(&mut self, record: &Record, ending: Ending) -> String {
        self.tests += 1;
        self.failures += usize::from(matches!(ending, Ending::Failed(_)));
        self.errors += usize::from(matches!(ending, Ending::Error(_)));
        self.skipped += usize::from(matches!(ending, Ending::Skipped(_)));
        let seconds = record.machine_seconds.unwrap_or(0.0);
        self.seconds += seconds;
        let class = format!("{} ({})", record.program, record.edition);
        case(&class, &record.id, seconds, ending)
    }
}

impl Layout for Junit {
    fn streams(&self) -> bool {
        false
    }

    fn opening(&self, run: &Run) -> Result<String> {
        let refused = run.survey.faults.len();
        let (tests, errors) = (self.tests + refused, self.errors + refused);
        let Self {
            failures,
            skipped,
            seconds,
            ..
        } = self;
        let counts = format!(
            r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#
        );
        Ok(format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"relive\" {counts}>\n  \
             <testsuite name=\"{}\" {counts} skipped=\"{skipped}\">\n",
            text(&run.suite)
        ))
    }

    fn row(&mut self, _: &Run, row: &Row, differences: &[Option<Difference>]) -> Result<String> {
        let mut cases = String::new();
        for (index, record) in row.records.iter().enumerate() {
            let ending = match (differences.get(index), record.solved) {
                (Some(Some(difference)), _) => Ending::Failed(differences::describe(difference)),
                _ if self.has_baseline => Ending::Passed,
                _ if record.is_breakdown() => Ending::Error(record.choice()),
                (_, Some(true)) => Ending::Passed,
                (_, Some(false)) => Ending::Failed(format!(
                    "expected {}, got {} in {}",
                    row.problem.expected(),
                    record.choice(),
                    record.fen
                )),
                (_, None) => Ending::Skipped("the position has no answer"),
            };
            cases += &self.case(record, ending);
        }
        Ok(cases)
    }

    fn missing(&mut self, difference: &Difference) -> Result<String> {
        Ok(self.case(
            difference.record(),
            Ending::Failed(differences::describe(difference)),
        ))
    }

    fn closing(&self, run: &Run) -> Result<String> {
        let refused = (run.survey.faults.iter())
            .map(|fault| case("refused records", fault, 0.0, Ending::Error(fault.clone())));
        Ok(refused.collect::<String>() + "  </testsuite>\n</testsuites>\n")
    }
}

fn case(class: &str, name: &str, seconds: f64, ending: Ending) -> String {
    let (class, name) = (text(class), text(name));
    let start = format!(r#"    <testcase classname="{class}" name="{name}" time="{seconds:.3}""#);
    let (element, message) = match &ending {
        Ending::Passed => return format!("{start}/>\n"),
        Ending::Failed(message) => ("failure", text(message)),
        Ending::Error(message) => ("error", text(message)),
        Ending::Skipped(message) => ("skipped", text(message)),
    };
    format!("{start}>\n      <{element} message=\"{message}\"/>\n    </testcase>\n")
}

/// XML has no way to write control characters, nor U+FFFE and U+FFFF.
fn text(raw: &str) -> String {
    let allowed = printable(raw).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let Ok(escaped) = escape(allowed, Html);
    escaped.to_string()
}
