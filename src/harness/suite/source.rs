//! Where problems come from: the built-in suite, or a file of the user's.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use shakmaty::Position;

use super::{Answers, Problem, Selection};
use crate::chess::epd::{self, Broken, Entry, PositionFile};
use crate::chess::pgn::PgnGame;
use crate::chess::{fen, parse_fen};
use crate::support::text::warn;

const WAC: &str = include_str!("../../../data/wac-1984.epd");

/// The 300 problems of Win at Chess, as Szabo's thesis has them.
pub fn builtin() -> Vec<Problem> {
    Suite::builtin().all()
}

/// Reads a POSITION: `wac:141`, a FEN, or an EPD record with its answers.
pub fn find_position(text: &str) -> Result<Problem> {
    let text = text.trim();
    if let Some((name, number)) = text.split_at_checked(4)
        && ["wac:", "wac."].contains(&name.to_lowercase().as_str())
    {
        let index = number.parse::<usize>().ok().and_then(|n| n.checked_sub(1));
        return (index.and_then(|index| builtin().into_iter().nth(index)))
            .with_context(|| format!("there is no `{text}`; the problems are wac:1 to wac:300"));
    }
    let is_opcode = |word: &str| ["bm", "am"].contains(&word.to_lowercase().as_str());
    if text.contains(';') || text.split_whitespace().any(is_opcode) {
        let record = epd::records(text).next().context("the position is empty")?;
        let record = record.or_else(|broken| bail!(broken.cause))?;
        record.warnings.iter().for_each(|warning| warn(warning));
        return Problem::from_epd(&record);
    }
    let parsed = parse_fen(text)?;
    parsed.warnings.iter().for_each(|warning| warn(warning));
    // Spelled as the same line in a suite would be.
    let listed = epd::records(text).next().and_then(Result::ok);
    Ok(Problem {
        id: "1".to_owned(),
        fen: listed.map_or_else(|| fen(&parsed.position), |record| record.fen),
        position: parsed.position,
        answers: Answers::default(),
    })
}

pub struct Suite {
    file: PositionFile,
    every_move: bool,
}

/// One numbered place in a suite. A broken record keeps its number, so that mending it moves
/// no other.
struct Item {
    line: usize,
    problem: Result<Problem, Broken>,
    warnings: Vec<String>,
}

/// What a first pass over the selected records found.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub positions: u64,
    pub broken: u64,
    /// The first of the broken records, each as `file:line: cause`.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    pub longest_id: String,
    pub longest_answer: String,
    /// The suite begins with so many broken records that the rest was not read.
    pub gave_up: bool,
}

/// More than this would bury the first, and says no more than that the file is not a suite.
const MOST_MESSAGES: usize = 1000;

impl Suite {
    pub fn builtin() -> Self {
        Self::embedded("Win at Chess (wac-1984.epd)", WAC)
    }

    pub(super) fn embedded(name: &str, text: &str) -> Self {
        Self {
            file: PositionFile::new(name, text.to_owned()),
            every_move: false,
        }
    }

    pub fn open(path: &Path, every_move: bool) -> Result<Self> {
        let file = PositionFile::open(path)?;
        let name = &file.name;
        ensure!(
            file.is_pgn || !every_move,
            "--every-move needs games, and {name} is not PGN"
        );
        let suite = Self { file, every_move };
        if suite.items().next().is_none() {
            let hint = match suite.file.is_pgn && !every_move {
                true => ": no game has a FEN tag; --every-move asks for each move of each game",
                false => "",
            };
            bail!("{} holds no positions{hint}", suite.name());
        }
        Ok(suite)
    }

    pub fn name(&self) -> &str {
        &self.file.name
    }

    pub(super) fn all(&self) -> Vec<Problem> {
        self.problems(&Selection::default()).collect()
    }

    /// The sound ones among the selected records. [`survey`](Self::survey) tells of the others.
    pub fn problems(&self, selection: &Selection) -> impl Iterator<Item = Problem> {
        self.selected(selection)
            .filter_map(|item| item.problem.ok())
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = String> {
        self.items().map(|item| item.id())
    }

    pub fn survey(&self, selection: &Selection) -> Survey {
        let mut survey = Survey::default();
        survey.warnings.extend(self.file.encoding_warning());
        survey.warnings.extend(self.passed_over_games());
        for item in self.selected(selection) {
            let placed = |line, text: &String| format!("{}: {text}", self.file.place(line));
            survey
                .warnings
                .extend(item.warnings.iter().map(|text| placed(item.line, text)));
            match item.problem {
                Ok(problem) => survey.count(problem),
                Err(broken) => {
                    survey.broken += 1;
                    survey.faults.push(placed(broken.line, &broken.cause));
                }
            }
            survey.warnings.truncate(MOST_MESSAGES);
            survey.faults.truncate(MOST_MESSAGES);
            survey.gave_up = survey.positions == 0 && survey.faults.len() == MOST_MESSAGES;
            if survey.gave_up {
                break;
            }
        }
        survey
    }

    fn passed_over_games(&self) -> Option<String> {
        if !self.file.is_pgn {
            return None;
        }
        let games = self.file.entries().flatten();
        let count = games
            .filter(|game| self.problems_of(game).is_empty())
            .count();
        let lack = match self.every_move {
            true => "no moves",
            false => "no FEN tag (--every-move asks for each move of each game)",
        };
        (count > 0).then(|| format!("{}: games left out for having {lack}: {count}", self.name()))
    }

    fn selected(&self, selection: &Selection) -> impl Iterator<Item = Item> {
        (self.items().zip(1..))
            .filter(|(item, number)| selection.contains(*number, &item.id()))
            .map(|(item, _)| item)
    }

    fn items(&self) -> impl Iterator<Item = Item> {
        self.file.entries().flat_map(|entry| {
            let (line, mut warnings, problems) = match entry {
                Ok(entry) => (
                    entry.line(),
                    entry.warnings().to_vec(),
                    self.problems_of(&entry),
                ),
                Err(broken) => (broken.line, Vec::new(), vec![Err(broken)]),
            };
            problems.into_iter().map(move |problem| Item {
                line,
                problem,
                warnings: std::mem::take(&mut warnings),
            })
        })
    }

    fn problems_of(&self, entry: &Entry) -> Vec<Result<Problem, Broken>> {
        match entry {
            Entry::Epd(record) => vec![Problem::from_epd(record).map_err(|error| Broken {
                line: record.line,
                id: record.id(),
                cause: format!("{error:#}"),
            })],
            Entry::Pgn(pgn) if self.every_move => every_move(pgn).map(Ok).collect(),
            Entry::Pgn(pgn) if pgn.tag("FEN").is_some_and(|tag| !tag.trim().is_empty()) => {
                let (start, first) = (pgn.game.start().clone(), pgn.game.moves().first());
                vec![Ok(Problem::from_game(
                    pgn.line.to_string(),
                    start,
                    first.copied(),
                ))]
            }
            Entry::Pgn(_) => Vec::new(),
        }
    }
}

/// With ids such as `17:12b`: the game at line 17, Black's twelfth move.
fn every_move(pgn: &PgnGame) -> impl Iterator<Item = Problem> {
    let mut position = pgn.game.start().clone();
    pgn.game.moves().iter().map(move |&played| {
        let id = format!(
            "{}:{}{}",
            pgn.line,
            position.fullmoves(),
            position.turn().char()
        );
        let problem = Problem::from_game(id, position.clone(), Some(played));
        position.play_unchecked(played);
        problem
    })
}

impl Item {
    fn id(&self) -> String {
        match &self.problem {
            Ok(problem) => problem.id.clone(),
            Err(broken) => broken.id.clone().unwrap_or_else(|| self.line.to_string()),
        }
    }
}

impl Survey {
    pub fn check_can_run(&self, suite: &str) -> Result<()> {
        ensure!(
            !self.gave_up,
            "{suite} begins with {MOST_MESSAGES} broken records, so the rest was not read"
        );
        ensure!(self.positions > 0, "{suite} has no sound position to run");
        Ok(())
    }

    pub fn count(&mut self, problem: Problem) {
        self.positions += 1;
        let texts = [
            (problem.expected(), &mut self.longest_answer),
            (problem.id, &mut self.longest_id),
        ];
        for (text, longest) in texts {
            if text.len() > longest.len() {
                *longest = text;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_suite_is_sound() {
        let survey = Suite::builtin().survey(&Selection::default());
        assert_eq!(
            (survey.positions, survey.broken, survey.warnings.len()),
            (300, 0, 0)
        );
    }

    #[test]
    fn a_suite_that_is_given_up_is_not_said_to_lack_sound_positions() {
        let survey = |broken| {
            let text = "8/8/8/8/8/8/8/8 w - -\n".repeat(broken) + "7k/8/8/8/8/8/8/KR6 w - -";
            Suite::embedded("a.epd", &text).survey(&Selection::default())
        };
        survey(MOST_MESSAGES - 1).check_can_run("a.epd").unwrap();
        let refusal = survey(MOST_MESSAGES).check_can_run("a.epd").unwrap_err();
        assert!(refusal.to_string().contains("the rest was not read"));
    }

    #[test]
    fn positions_are_found_by_number_or_given_in_full() {
        let problem = find_position("wac:141").unwrap();
        assert_eq!(
            (problem.id.as_str(), problem.expected()),
            ("WAC.141", "Qxf4".into())
        );
        assert_eq!(find_position(&problem.fen).unwrap().fen, problem.fen);
        let record = find_position(&format!("{} am Qxf4", problem.fen)).unwrap();
        assert_eq!(record.expected(), "not Qxf4");
        for text in ["wac:0", "wac:301", "wac:x", "", "8/8 w - -", ";"] {
            assert!(find_position(text).is_err(), "{text}");
        }
    }
}
