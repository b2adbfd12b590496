//! A run of `suite` from its first row to its last line.

use std::collections::HashMap;
use std::io::Write;
use std::iter::Peekable;

use anyhow::Result;

use super::differences::Printer;
use super::output::Output;
use super::rating::Ratings;
use super::table::spaced_table;
use super::{Plan, Run};
use crate::harness::suite::baseline::Comparison;
use crate::harness::suite::{self, Journal, Problem, Row, Survey};
use crate::host::progress::Bar;
use crate::host::{self, warn};
use crate::program::Outcome;
use crate::support::text::{counted, printable};
use crate::ui::table::paragraph;

/// For each program and outcome. The records tell of the rest.
const MAX_NOTES: usize = 10;

pub struct Verdict {
    pub differs: bool,
    pub refused_records: bool,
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
        bar: Bar::new("positions", run.survey.positions),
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
    let _ = writeln!(host::stderr(), "error: {}", printable(message));
}

/// Everything that hears of each row.
struct Session {
    run: Run,
    outputs: Vec<Output>,
    baseline: Option<(Comparison, Printer)>,
    ratings: Option<Ratings>,
    /// How many notes each program and outcome has had.
    notes: HashMap<(usize, String), usize>,
    bar: Bar,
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
        self.bar.resume_at(self.bar.position());
        journal.check_used_up()
    }

    fn take(&mut self, row: &Row) -> Result<()> {
        self.run.totals.add(row);
        self.ratings.iter_mut().for_each(|ratings| ratings.add(row));
        self.bar.advance();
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
            if *count <= MAX_NOTES {
                warn(&printable(&format!(
                    "{}, {name}: {outcome}: {note}",
                    record.id
                )));
            } else if *count == MAX_NOTES + 1 {
                warn(&format!(
                    "{name}: further `{outcome}` outcomes are only in the results"
                ));
            }
        }
    }

    fn finish(mut self, plan: &Plan) -> Result<Verdict> {
        self.bar.clear();
        self.run.ratings = self.ratings;
        let (comparison, mut printer) = self.baseline.unzip();
        if let Some((comparison, printer)) = comparison.zip(printer.as_mut()) {
            let tally = comparison.finish(|missing| {
                printer.print(&missing)?;
                self.outputs
                    .iter_mut()
                    .try_for_each(|output| output.missing(&missing))
            })?;
            self.run.tally = Some(tally);
        }
        self.outputs
            .into_iter()
            .try_for_each(|output| output.finish(&self.run))?;
        let differs = (printer.zip(self.run.tally.as_ref()))
            .map(|(printer, tally)| printer.conclude(tally))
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
