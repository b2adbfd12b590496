//! The programs side by side. The widths are fixed beforehand, so that rows can stream.

use anyhow::Result;

use super::{Layout, Run, figures};
use crate::harness::suite::baseline::Difference;
use crate::harness::suite::{Record, Row};
use crate::support::text::printable;
use crate::ui::table::{Table, width};

/// Longer ones push their own row aside, and not the whole table.
const WIDEST_ID: usize = 60;
const WIDEST_ANSWER: usize = 24;
/// Holds `*Qxh7+ 1,234,567`.
const CELL: usize = 16;

pub struct SideBySide;

impl Layout for SideBySide {
    fn opening(&self, run: &Run) -> Result<String> {
        let labels = run.entrants.iter().map(|e| e.label.clone());
        let editions = run.entrants.iter().map(|e| e.edition.to_string());
        Ok(format!(
            "{}\nEach program's move and arcs; * marks a solution.\n\n{}{}",
            printable(&figures::title(run)),
            line(run, "", "", labels),
            line(run, "id", "expected", editions),
        ))
    }

    fn row(&mut self, run: &Run, row: &Row, _: &[Option<Difference>]) -> Result<String> {
        let cells = row.records.iter().map(cell);
        Ok(line(run, &row.problem.id, &row.problem.expected(), cells))
    }

    fn closing(&self, run: &Run) -> Result<String> {
        Ok([figures::totals(run), figures::same_moves(run)]
            .map(spaced_table)
            .concat())
    }
}

/// A table after a blank line, or nothing if there are no rows.
pub fn spaced_table(rows: Vec<Vec<String>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut table = Table::default();
    rows.into_iter().for_each(|row| table.row(row));
    format!("\n{table}")
}

fn cell(record: &Record) -> String {
    let mark = if record.solved == Some(true) {
        '*'
    } else {
        ' '
    };
    let played = format!("{mark}{}", record.choice());
    let room = CELL.saturating_sub(played.len() + 1);
    format!("{played} {:>room$}", figures::count(record.arcs))
}

fn line(run: &Run, id: &str, expected: &str, cells: impl Iterator<Item = String>) -> String {
    let id_width = width(&printable(&run.survey.longest_id)).clamp("id".len(), WIDEST_ID);
    let answer_width = (run.survey.longest_answer.len()).clamp("expected".len(), WIDEST_ANSWER);
    let mut line = format!(
        "{}  {}",
        padded(id, id_width),
        padded(expected, answer_width)
    );
    for (cell, entrant) in cells.zip(&run.entrants) {
        line += " | ";
        line += &padded(&cell, width(&entrant.label).max(CELL));
    }
    format!("{}\n", line.trim_end())
}

fn padded(text: &str, room: usize) -> String {
    let text = printable(text);
    let padding = " ".repeat(room.saturating_sub(width(&text)));
    text + &padding
}
