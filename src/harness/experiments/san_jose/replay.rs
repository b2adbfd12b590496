//! Sargon's two recorded games, move by move.

use anyhow::Result;
use serde::Deserialize;
use shakmaty::{Color, Move, Position};

use super::Published;
use crate::chess::pgn::{PgnGame, Reader};
use crate::chess::{Game, san};
use crate::harness::experiments::lab::choice;
use crate::harness::experiments::report::{Trace, listed, out_of};
use crate::harness::experiments::{ClaimVerdict, Finding, Graph, Lab, Report};
use crate::harness::matches::{Clock, Rules};
use crate::harness::suite::Entrant;
use crate::program::explanation::Section;
use crate::program::{Answer, Limits};
use crate::rom::EditionKind;

const GAMES: &str = include_str!("../../../../data/published/san-jose.pgn");

/// The move at which the operator is reported to have raised the look-ahead.
#[derive(Deserialize)]
pub struct Raised {
    game: usize,
    #[serde(rename = "move")]
    number: u32,
    ply: u32,
}

/// One of Sargon's moves in 1978.
struct Turn {
    before: Game,
    played: Move,
    /// How this move or the one before it was repaired.
    repairs: Vec<String>,
    /// Ours, from ply 1 up.
    answers: Vec<Answer>,
}

impl Turn {
    fn number(&self) -> u32 {
        self.before.position().fullmoves().get()
    }

    fn answer(&self, ply: u32) -> &Answer {
        &self.answers[ply as usize - 1]
    }

    fn is_repeated(&self, ply: u32) -> bool {
        self.answer(ply).best == Some(self.played)
    }
}

struct Replay {
    number: usize,
    title: String,
    deepest: u32,
    turns: Vec<Turn>,
}

pub fn both_games(
    lab: &mut Lab,
    report: &mut Report,
    sargon: &Entrant,
    deepest: u32,
    published: &Published,
) -> Result<()> {
    let programs = (1..=deepest).map(|ply| sargon.spec.clone().with("ply", ply));
    let programs = programs.collect::<Result<Vec<_>>>()?;
    let limits = Limits {
        book: true,
        ..Limits::default()
    };
    for (number, pgn) in (1..).zip(Reader::new(GAMES)) {
        let mut replay = Replay::new(number, &pgn?, deepest);
        let games: Vec<_> = replay.turns.iter().map(|t| t.before.clone()).collect();
        for answers in lab.ask_each(&replay.title, &programs, &games, &limits)? {
            for (turn, answer) in replay.turns.iter_mut().zip(answers) {
                turn.answers.push(answer);
            }
        }
        if deepest >= published.usual_ply {
            report.findings.extend(replay.moves_repeated(published));
            (report.findings).push(replay.time_used(published.usual_ply, sargon.edition));
        }
        report.sections.extend([replay.summary(), replay.moves()]);
        report.graphs.push(replay.clock_graph());
    }
    Ok(())
}

fn allowed_minutes() -> f64 {
    match Rules::SanJose.clock() {
        Clock::Control { seconds, .. } => seconds / 60.0,
        _ => f64::INFINITY,
    }
}

impl Replay {
    /// Sargon's first move came from its book, and is left out.
    fn new(number: usize, pgn: &PgnGame, deepest: u32) -> Self {
        let [white, black] = ["White", "Black"].map(|tag| pgn.tag(tag).unwrap_or("?"));
        let side = Color::from_white(white == "Sargon");
        let plies: Vec<_> = pgn.game.plies().collect();
        let repair = |ply: usize| {
            let (position, played) = &plies[ply];
            let comment = pgn.comments.get(&(ply + 1))?;
            Some(format!("{}: {comment}", san(position, *played)))
        };
        let turns = (2..plies.len())
            .filter(|&ply| plies[ply].0.turn() == side)
            .map(|ply| Turn {
                before: pgn.game.first(ply),
                played: plies[ply].1,
                repairs: [ply - 1, ply].into_iter().filter_map(repair).collect(),
                answers: Vec::new(),
            });
        Self {
            number,
            title: format!("Game {number}, {white} v {black}"),
            deepest,
            turns: turns.collect(),
        }
    }

    fn differing(&self, ply: u32) -> impl Iterator<Item = &Turn> {
        self.turns.iter().filter(move |turn| !turn.is_repeated(ply))
    }

    /// The clock after each move.
    fn clock(&self, ply: u32) -> impl Iterator<Item = (f64, f64)> {
        self.turns.iter().scan(0.0, move |minutes, turn| {
            *minutes += turn.answer(ply).machine_seconds.unwrap_or(0.0) / 60.0;
            Some((turn.number().into(), *minutes))
        })
    }

    fn minutes(&self, ply: u32) -> f64 {
        self.clock(ply).last().map_or(0.0, |(_, minutes)| minutes)
    }

    /// Every move must be repeated at the look-ahead that the reports give for it.
    fn moves_repeated(&self, published: &Published) -> Vec<Finding> {
        let (game, ply, raised) = (self.number, published.usual_ply, &published.raised);
        let is_raised = |turn: &Turn| (game, turn.number()) == (raised.game, raised.number);
        let total = self.turns.len();
        let verdict = ClaimVerdict::exact(self.differing(ply).all(is_raised));
        let claim = format!("Game {game}: moves repeated at ply {ply}");
        let mut all = Finding::new(format!("game-{game}"), claim, verdict)
            .published(format!("{total} moves"))
            .count(total - self.differing(ply).count(), total);
        let Some(turn) = self.turns.iter().find(|turn| is_raised(turn)) else {
            return vec![all];
        };
        all = all.published(format!("{total} moves, 1 at ply {}", raised.ply));
        if self.deepest < raised.ply {
            return vec![all];
        }
        let claim = format!(
            "Game {game}: move {} needs ply {}",
            raised.number, raised.ply
        );
        let verdict = ClaimVerdict::exact(turn.is_repeated(raised.ply) && !turn.is_repeated(ply));
        let [usual, deeper] = [ply, raised.ply].map(|ply| choice(&turn.before, turn.answer(ply)));
        let needs_more = Finding::new("raised", claim, verdict)
            .published(san(turn.before.position(), turn.played))
            .ours(format!("{deeper}; {usual} at ply {ply}"));
        vec![all, needs_more]
    }

    fn time_used(&self, ply: u32, edition: EditionKind) -> Finding {
        let (game, minutes) = (self.number, self.minutes(ply));
        let verdict = match edition {
            EditionKind::Original => ClaimVerdict::claim(minutes <= allowed_minutes()),
            _ => ClaimVerdict::Measured,
        };
        let claim = format!("Game {game}: machine time at ply {ply}");
        Finding::new(format!("game-{game}-minutes"), claim, verdict)
            .published(format!("{} min allowed", allowed_minutes()))
            .ours(format!("{minutes:.0} min"))
            .value(minutes)
    }

    fn summary(&self) -> Section {
        let total = self.turns.len();
        let rows = (1..=self.deepest).map(|ply| {
            vec![
                ply.to_string(),
                out_of(total - self.differing(ply).count(), total),
                format!("{:.0} min", self.minutes(ply)),
                format!("{:.0}%", 100.0 * self.minutes(ply) / allowed_minutes()),
            ]
        });
        let repaired = self.turns.iter().filter(|turn| !turn.repairs.is_empty());
        Section::new(&self.title)
            .say("Sargon is asked for each of its moves after the first, which came from its book.")
            .say(format!(
                "These moves rest on a repaired score: {}. Where a reading was chosen because it \
                 suits Sargon's replies, their agreement is no evidence.",
                listed(repaired.map(Turn::number))
            ))
            .table(&["ply", "repeated", "machine time", "of two hours"], rows)
    }

    fn moves(&self) -> Section {
        let plies = || 1..=self.deepest;
        let is_notable =
            |turn: &&Turn| !turn.repairs.is_empty() || plies().any(|ply| !turn.is_repeated(ply));
        let rows = self.turns.iter().filter(is_notable).map(|turn| {
            let played = san(turn.before.position(), turn.played);
            let mut cells = vec![turn.number().to_string(), played];
            cells.extend(plies().map(|ply| match turn.is_repeated(ply) {
                true => "=".to_owned(),
                false => choice(&turn.before, turn.answer(ply)),
            }));
            cells.push(turn.repairs.join(". "));
            cells
        });
        let mut section = Section::new(format!("Game {}: the moves that differ", self.number))
            .say("Also those that rest on a repair. An equals sign is the move of 1978.")
            .table(&["move", "1978"], rows);
        (section.columns).extend(plies().map(|ply| format!("ply {ply}")));
        section.columns.push("repair".to_owned());
        section
    }

    /// Deeper searches would flatten the rest, so a line ends once its flag has fallen.
    fn clock_graph(&self) -> Graph {
        let title = format!("Sargon's clock in game {}", self.number);
        let mut graph = Graph::new(title, "move", "machine minutes");
        for ply in 1..=self.deepest {
            let in_time = self
                .clock(ply)
                .filter(|(_, used)| *used <= allowed_minutes());
            let points = self.clock(ply).take(in_time.count() + 1);
            graph.series.push(Trace::line(format!("ply {ply}"), points));
        }
        let limit = self.clock(1).map(|(number, _)| (number, allowed_minutes()));
        graph
            .series
            .push(Trace::line("allowed for 50 moves", limit));
        graph
    }
}
