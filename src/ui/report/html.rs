//! One page with the totals, a plot and a table of every position.

use anyhow::{Context, Result};
use askama::Template;
use shakmaty::Position;

use super::{Layout, Run, differences, figures, rating};
use crate::harness::suite::baseline::Difference;
use crate::harness::suite::rating::Times;
use crate::harness::suite::{Record, Row};
use crate::support::text::printable;
use crate::ui::html::{Axis, Mark, Plot, Series};

/// Where the rows go in the page. Users' text is escaped, so it cannot hold this.
const ROWS: &str = "<!-- rows -->";
/// More points than this add bytes, but nothing that can be seen.
const MAX_STEPS: usize = 500;
/// The summary counts them all.
const MAX_MISSING: usize = 1000;

pub fn layout(run: &Run) -> Box<dyn Layout> {
    Box::new(Html {
        times: vec![Times::new(f64::INFINITY); run.entrants.len()],
        missing: Vec::new(),
    })
}

struct Html {
    times: Vec<Times>,
    /// The records that only the baseline has, which get no row.
    missing: Vec<String>,
}

#[derive(Template)]
#[template(path = "report/page.html")]
struct Page<'a> {
    title: String,
    tables: Vec<Vec<Vec<String>>>,
    remarks: Vec<String>,
    faults: &'a [String],
    /// Empty without a baseline.
    comparison: Vec<String>,
    movements: Vec<Vec<Vec<String>>>,
    missing: &'a [String],
    plot: Option<String>,
    programs: Vec<String>,
}

#[derive(Template)]
#[template(path = "report/row.html")]
struct PositionRow<'a> {
    number: u64,
    id: String,
    fen: &'a str,
    mover: &'static str,
    expected: String,
    marked: String,
    cells: Vec<Cell<'a>>,
}

struct Cell<'a> {
    record: &'a Record,
    /// `solved`, `missed` or `unscored`.
    state: &'static str,
    difference: Option<String>,
}

impl Html {
    /// The page before and after its rows.
    fn halves(&self, run: &Run) -> Result<(String, String)> {
        let mut tables = vec![figures::totals(run), figures::same_moves(run)];
        let mut remarks = Vec::new();
        if let Some(ratings) = &run.ratings {
            tables.push(rating::table(ratings, run));
            remarks = [
                vec![rating::caption(ratings)],
                rating::warnings(ratings, run),
            ]
            .concat();
        }
        let mut comparison = Vec::new();
        if let Some(tally) = &run.tally {
            comparison = [
                vec![differences::summary(tally)],
                differences::remarks(tally),
            ]
            .concat();
        }
        tables.retain(|table| !table.is_empty());
        let page = Page {
            title: figures::title(run),
            tables,
            remarks,
            faults: &run.survey.faults,
            comparison,
            movements: run.tally.iter().flat_map(differences::movements).collect(),
            missing: &self.missing,
            plot: self.plot(run)?,
            programs: (0..run.entrants.len())
                .map(|index| run.name(index))
                .collect(),
        };
        let page = page.render()?;
        let (before, after) = page
            .split_once(ROWS)
            .context("the page has no place for rows")?;
        Ok((before.to_owned(), after.to_owned()))
    }

    /// None if nothing was solved on a machine.
    fn plot(&self, run: &Run) -> Result<Option<String>> {
        let timed = (self.times.iter().enumerate()).filter(|(_, times)| !times.solved.is_empty());
        let series: Vec<_> = timed
            .map(|(index, times)| Series {
                name: printable(&run.name(index)),
                mark: Mark::Line,
                points: staircase(&times.ascending()),
                intervals: Vec::new(),
            })
            .collect();
        let axis = |title: &str, logarithmic| Axis {
            title: title.to_owned(),
            logarithmic,
        };
        let (x, y) = (
            axis("machine seconds for one problem", true),
            axis("problems solved", false),
        );
        (!series.is_empty())
            .then(|| Plot { x, y, series }.svg())
            .transpose()
    }
}

fn staircase(ascending: &[f64]) -> Vec<(f64, f64)> {
    let mut solved = 0;
    let steps = ascending
        .chunks(ascending.len().div_ceil(MAX_STEPS))
        .flat_map(|step| {
            solved += step.len();
            [solved - step.len(), solved].map(|count| (step[step.len() - 1], count as f64))
        });
    steps.collect()
}

impl Layout for Html {
    fn streams(&self) -> bool {
        false
    }

    fn opening(&self, run: &Run) -> Result<String> {
        Ok(self.halves(run)?.0)
    }

    fn row(&mut self, run: &Run, row: &Row, changes: &[Option<Difference>]) -> Result<String> {
        let problem = &row.problem;
        for (times, record) in self.times.iter_mut().zip(&row.records) {
            times.add(problem, record);
        }
        let cells = row.records.iter().enumerate().map(|(index, record)| Cell {
            record,
            state: match record.solved {
                Some(true) => "solved",
                Some(false) => "missed",
                None => "unscored",
            },
            difference: changes
                .get(index)
                .and_then(|c| c.as_ref().map(differences::describe)),
        });
        let row = PositionRow {
            number: run.totals.positions,
            id: printable(&problem.id),
            fen: &problem.fen,
            mover: problem.position.turn().fold_wb("White", "Black"),
            expected: problem.expected(),
            marked: problem
                .answers
                .best
                .first()
                .copied()
                .map(crate::chess::uci)
                .unwrap_or_default(),
            cells: cells.collect(),
        };
        Ok(row.render()? + "\n")
    }

    fn missing(&mut self, difference: &Difference) -> Result<String> {
        if self.missing.len() < MAX_MISSING {
            self.missing.push(differences::line(difference));
        }
        Ok(String::new())
    }

    fn closing(&self, run: &Run) -> Result<String> {
        Ok(self.halves(run)?.1)
    }
}
