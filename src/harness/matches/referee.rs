//! Playing one game.

use anyhow::Result;
use shakmaty::{ByColor, Move, Position};

use super::clock::Timer;
use super::{Fixture, GameResult, Ladder, Match, Reason, is_level_open};
use crate::chess::Game;
use crate::program::{Answer, Evaluation, Outcome};

/// The Spracklens went from ply 2 to ply 4 at most, for fear of the clock.
const MAX_STEPS_RAISED: usize = 2;

#[derive(Clone, Debug)]
pub struct Played {
    pub fixture: Fixture,
    /// The opening's moves, then the programs'.
    pub game: Game,
    /// One for each move after the opening.
    pub turns: Vec<Turn>,
    pub result: GameResult,
}

impl Played {
    pub fn opening_plies(&self) -> usize {
        self.game.moves().len() - self.turns.len()
    }
}

/// What a program told of one move.
#[derive(Clone, Debug)]
pub struct Turn {
    /// The program's own number.
    pub score: Option<i32>,
    /// The same for the side that moved, on the common scale.
    pub evaluation: Option<Evaluation>,
    pub arcs: Option<u64>,
    pub machine_seconds: Option<f64>,
    pub from_book: bool,
    /// Steps by which the look-ahead was raised to break a repetition.
    pub raised: usize,
}

struct Side {
    timer: Timer,
    /// Its moves in a row from positions that had stood before.
    repeated: usize,
}

/// `ladders` holds one program for each player. An error means that one could not be built.
pub(super) fn play(event: &Match, ladders: &mut [Ladder], fixture: Fixture) -> Result<Played> {
    let mut game = event.openings[fixture.opening].clone();
    let mut sides = ByColor::new_with(|color| Side {
        timer: Timer::new(event.players[fixture.player(color)].clock),
        repeated: 0,
    });
    for (position, _) in game.plies() {
        sides[position.turn()].timer.press(0.0);
    }
    let mut turns = Vec::new();
    let result = loop {
        let used = sides.white.timer.used + sides.black.timer.used;
        let ending = game.ending().map(GameResult::from);
        if let Some(result) = ending.or_else(|| event.rules.adjudicate(&game, used)) {
            break result;
        }
        let mover = game.position().turn();
        let side = &mut sides[mover];
        let locked = event.rules.breaks_repetition(&game);
        side.repeated = if locked { side.repeated + 1 } else { 0 };
        let (answer, turn) = ask(&mut ladders[fixture.player(mover)], &game, side)?;
        match judge(&game, &side.timer, answer) {
            Ok(legal) => game.play(legal),
            Err(result) => break result,
        }
        side.timer.press(turn.machine_seconds.unwrap_or(0.0));
        turns.push(turn);
    };
    Ok(Played {
        fixture,
        game,
        turns,
        result,
    })
}

fn ask(ladder: &mut Ladder, game: &Game, side: &Side) -> Result<(Answer, Turn)> {
    let steps = side.repeated.min(MAX_STEPS_RAISED);
    let hard = side.timer.hard_limits();
    let spec = ladder.spec();
    let shares_time = hard.budget.is_some() && spec.entry().levels.deepens && is_level_open(spec);
    let (level, limits, raised) = if shares_time {
        let limits = side.timer.shared_limits(f64::from(1 << steps));
        let is_longer = limits.budget > side.timer.shared_limits(1.0).budget;
        (None, limits, if is_longer { steps } else { 0 })
    } else {
        let higher = ladder.above(steps);
        (higher.last().copied(), hard, higher.len())
    };
    let program = ladder.at(level)?;
    let mut answer = program.think(game, &limits, None);
    if answer.outcome == Outcome::Budget
        && answer.best.is_none()
        && limits.budget < side.timer.hard_limits().budget
    {
        // The first iteration may outlast its share while there is time on the clock. The search
        // repeats exactly, so only this run is charged, as if the first had been left to go on.
        answer = program.think(game, &side.timer.first_move_limits(), None);
    }
    let searched = answer.score.filter(|_| !answer.from_book);
    let turn = Turn {
        score: answer.score,
        evaluation: searched.map(|score| program.evaluation(game, score)),
        arcs: answer.arcs,
        machine_seconds: answer.machine_seconds,
        from_book: answer.from_book,
        raised,
    };
    Ok((answer, turn))
}

/// The move to play, or how the side to move has lost.
fn judge(game: &Game, timer: &Timer, answer: Answer) -> Result<Move, GameResult> {
    let position = game.position();
    let opponent = !position.turn();
    let loss = |reason, cause| GameResult {
        winner: Some(opponent),
        reason,
        cause,
    };
    if timer.falls(answer.machine_seconds.unwrap_or(0.0), answer.best.is_some()) {
        let (side, number) = (
            position.turn().fold_wb("White", "Black"),
            position.fullmoves(),
        );
        let cause = format!("{side}'s clock ran out at move {number}");
        return Err(GameResult {
            winner: Some(opponent).filter(|side| !position.has_insufficient_material(*side)),
            ..loss(Reason::Time, Some(cause))
        });
    }
    match (answer.outcome, answer.best) {
        (Outcome::Move | Outcome::Budget, Some(legal)) => Ok(legal),
        (Outcome::Resign, _) => Err(loss(Reason::Resignation, answer.note)),
        (Outcome::Illegal, _) => Err(loss(Reason::IllegalMove, answer.note)),
        (outcome, _) => {
            let cause = (answer.note).unwrap_or_else(|| format!("no move ({outcome})"));
            Err(loss(Reason::Fault, Some(cause)))
        }
    }
}
