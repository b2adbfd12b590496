//! A run of `suite` from its flags to its last line.

use std::collections::HashMap;
use std::io::{self, Write};
use std::iter::Peekable;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::differences::Printer;
use super::output::{Output, Unheeded, is_stream};
use super::rating::Ratings;
use super::table::spaced_table;
use super::{Format, Run, html};
use crate::harness::suite::baseline::Comparison;
use crate::harness::suite::rating::Rule;
use crate::harness::suite::{self, Entrant, Journal, Problem, Row, Selection, Suite, Survey};
use crate::program::{Outcome, Spec};
use crate::support::text::{counted, printable, warn};
use crate::ui::progress;
use crate::ui::table::paragraph;

/// For each program and outcome. The records tell of the rest.
const MOST_NOTES: usize = 10;

pub struct Plan {
    pub programs: Vec<Spec>,
    pub suite: Suite,
    pub selection: Selection,
    pub jobs: usize,
    /// None if only differences are wanted.
    pub format: Option<Format>,
    pub out: Option<PathBuf>,
    pub resume: bool,
    pub html: Option<PathBuf>,
    /// A file, or the word `reference`.
    pub baseline: Option<PathBuf>,
    pub rating: Option<Rule>,
}

pub struct Verdict {
    pub differs: bool,
    pub refused_records: bool,
}

impl Plan {
    fn entrants(&self) -> Result<Vec<Entrant>> {
        let enter = |spec: &Spec| match self.rating {
            Some(rule) => Entrant::new(rule.admit(spec)?),
            None => Entrant::new(spec.clone()),
        };
        self.programs.iter().map(enter).collect()
    }

    /// A reader who has seen enough ends the run, unless a page or a verdict is still owed.
    fn standard_output(&self) -> Box<dyn Write> {
        match self.html.is_some() || self.baseline.is_some() {
            true => Box::new(Unheeded(io::stdout())),
            false => Box::new(io::stdout()),
        }
    }

    /// Records for a program go to standard output, so words for a reader must not.
    fn words(&self) -> Box<dyn Write> {
        match (self.format, &self.out) {
            (Some(Format::Jsonl | Format::Csv | Format::Junit), None) => Box::new(io::stderr()),
            _ => self.standard_output(),
        }
    }

    fn comparison(&self, entrants: &[Entrant]) -> Result<Option<Comparison>> {
        let open = |path: &Path| match path.to_str() {
            Some("reference") => Comparison::with_reference(entrants),
            _ => Comparison::with_file(path, entrants, !self.selection.is_everything()),
        };
        self.baseline.as_deref().map(open).transpose()
    }

    fn journal(&self, entrants: &[Entrant]) -> Result<Option<Journal>> {
        let file = self.out.as_deref().filter(|out| !is_stream(out));
        ensure!(
            file.is_some() || !self.resume,
            "--resume needs --out to name a regular file"
        );
        let open = |out| match self.resume {
            true => Journal::resume(out, self.format == Some(Format::Jsonl), entrants),
            false => Journal::create(out),
        };
        file.map(open).transpose()
    }

    fn outputs(&self, run: &Run) -> Result<Vec<Output>> {
        let records = (self.format)
            .map(|format| (format.layout(self.baseline.is_some()), self.out.as_deref()));
        let page = (self.html.as_deref()).map(|path| (html::layout(run), Some(path)));
        // The page first, so that nothing is printed if it cannot be written.
        (page.into_iter().chain(records))
            .map(|(layout, path)| Output::open(layout, path, self.standard_output(), run))
            .collect()
    }
}

pub fn run(plan: &Plan) -> Result<Verdict> {
    let entrants = plan.entrants()?;
    let comparison = plan.comparison(&entrants)?;
    let survey = Survey::of(&plan.suite, &plan.selection);
    tell_of(&survey);
    survey.check_can_run(plan.suite.name())?;
    let run = Run::new(plan.suite.name(), entrants.clone(), survey);
    let mut session = Session {
        outputs: plan.outputs(&run)?,
        baseline: comparison.map(|comparison| (comparison, Printer::new(plan.words()))),
        ratings: plan.rating.map(|rule| Ratings::new(rule, entrants.len())),
        notes: HashMap::new(),
        bar: progress::bar("positions", run.survey.positions),
        run,
    };
    let mut journal = plan.journal(&entrants)?;
    let mut problems = plan.suite.problems(&plan.selection).peekable();
    if let Some(journal) = &mut journal {
        session.replay(journal, &mut problems)?;
    }
    suite::run(&entrants, problems, plan.jobs, |row| {
        journal
            .iter_mut()
            .try_for_each(|journal| journal.append(&row))?;
        session.take(&row)
    })?;
    let verdict = session.finish(plan)?;
    journal.map(Journal::remove).transpose()?;
    Ok(verdict)
}

fn tell_of(survey: &Survey) {
    survey.warnings.iter().for_each(|warning| warn(warning));
    survey.faults.iter().for_each(|fault| complain(fault));
}

fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "error: {}", printable(message));
}

/// Everything that hears of each row.
struct Session {
    run: Run,
    outputs: Vec<Output>,
    baseline: Option<(Comparison, Printer)>,
    ratings: Option<Ratings>,
    /// How many notes each program and outcome has had.
    notes: HashMap<(usize, String), usize>,
    bar: ProgressBar,
}

impl Session {
    /// Takes the rows that an interrupted run has left, as if they had just been made.
    fn replay(
        &mut self,
        journal: &mut Journal,
        problems: &mut Peekable<impl Iterator<Item = Problem>>,
    ) -> Result<()> {
        while let Some(problem) = problems.peek()
            && let Some(row) = journal.replay(problem, &self.run.entrants)?
        {
            self.take(&row)?;
            problems.next();
        }
        self.bar.reset_eta();
        journal.check_used_up()
    }

    fn take(&mut self, row: &Row) -> Result<()> {
        self.run.totals.add(row);
        self.ratings.iter_mut().for_each(|ratings| ratings.add(row));
        self.bar.inc(1);
        self.bar.clone().suspend(|| self.write(row))
    }

    fn write(&mut self, row: &Row) -> Result<()> {
        self.warn_of_failures(row);
        let mut differences = Vec::new();
        if let Some((comparison, printer)) = &mut self.baseline {
            differences = comparison.check(row);
            differences
                .iter()
                .flatten()
                .try_for_each(|difference| printer.print(difference))?;
        }
        (self.outputs.iter_mut()).try_for_each(|output| output.row(&self.run, row, &differences))
    }

    fn warn_of_failures(&mut self, row: &Row) {
        for (index, (record, note)) in row.records.iter().zip(&row.notes).enumerate() {
            let Some(note) = note.as_ref().filter(|_| record.outcome != Outcome::Move) else {
                continue;
            };
            // A move within the user's own budget is what they asked for.
            if record.best.is_some() && self.run.entrants[index].spec.given("budget").is_some() {
                continue;
            }
            let (name, outcome) = (self.run.name(index), record.outcome);
            let count = self.notes.entry((index, outcome.to_string())).or_default();
            *count += 1;
            if *count <= MOST_NOTES {
                warn(&printable(&format!(
                    "{}, {name}: {outcome}: {note}",
                    record.id
                )));
            } else if *count == MOST_NOTES + 1 {
                warn(&format!(
                    "{name}: further `{outcome}` outcomes are only in the results"
                ));
            }
        }
    }

    fn finish(mut self, plan: &Plan) -> Result<Verdict> {
        self.bar.finish_and_clear();
        self.run.ratings = self.ratings;
        let mut compared = None;
        if let Some((comparison, mut printer)) = self.baseline {
            let tally = comparison.finish(|missing| {
                printer.print(&missing)?;
                self.outputs
                    .iter_mut()
                    .try_for_each(|output| output.missing(&missing))
            })?;
            compared = Some((printer, tally));
        }
        self.outputs
            .into_iter()
            .try_for_each(|output| output.finish(&self.run))?;
        let differs = compared
            .map(|(printer, tally)| printer.conclude(&tally))
            .transpose()?;
        if let Some(ratings) = &self.run.ratings {
            let table = spaced_table(ratings.table(&self.run));
            writeln!(plan.words(), "{table}{}", paragraph(&ratings.caption()))?;
            ratings
                .warnings(&self.run)
                .iter()
                .for_each(|warning| warn(warning));
        }
        let Survey {
            broken, positions, ..
        } = self.run.survey;
        if broken > 0 {
            let (broken, ran) = (
                counted(broken, "broken record"),
                counted(positions, "position"),
            );
            complain(&format!("{}: {broken} left out, {ran} run", self.run.suite));
        }
        Ok(Verdict {
            differs: differs == Some(true),
            refused_records: broken > 0,
        })
    }
}
