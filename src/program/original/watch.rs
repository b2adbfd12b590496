//! Following a search from one root move to the next.

use shakmaty::Chess;
use shakmaty::uci::UciMove;

use super::search::{OriginalSearch, step};
use super::{Choice, Procedure, RootMove};
use crate::chess::Game;
use crate::program::Answer;
use crate::program::emulated::{self, EmulatedProgram, EmulatedSearch};

/// One time through the root moves.
pub struct Pass {
    pub heading: Option<String>,
    /// In the order tried.
    pub trials: Vec<Trial>,
}

pub struct Trial {
    pub step: UciMove,
    pub arcs: u64,
    /// None if the program keeps no score of a move that is not the best.
    pub score: Option<i32>,
    pub became_best: bool,
}

/// The root move in hand, with the arcs and the best move before it.
struct Open(RootMove, u64, Best);

type Best = (Choice, u32);

fn best<P: Procedure>(search: &OriginalSearch<P>) -> Best {
    (search.best_searched(), search.procedure.improvements())
}

pub fn root_moves<P: Procedure>(
    program: &dyn EmulatedProgram,
    game: &Game,
    mut search: OriginalSearch<P>,
) -> (Answer, Vec<Pass>) {
    let (mut passes, mut open) = (Vec::new(), None);
    let see = &mut |search: &OriginalSearch<P>| {
        if search.machine().pc() == P::ROOT_MOVE
            && let Some(root) = search.procedure.root_move()
            && !matches!(&open, Some(Open(same, ..)) if *same == root)
        {
            // The first move has the arcs that were spent in finding it.
            let arcs = if open.is_some() { search.arcs() } else { 0 };
            if let Some(last) = open.replace(Open(root, arcs, best(search))) {
                last.close(game.position(), search, &mut passes);
            }
        }
    };
    let answer = emulated::watch(program, game, &mut search, vec![P::ROOT_MOVE], see);
    if let Some(last) = open {
        last.close(game.position(), &search, &mut passes);
    }
    (answer, passes)
}

impl Open {
    fn close<P: Procedure>(
        self,
        position: &Chess,
        search: &OriginalSearch<P>,
        passes: &mut Vec<Pass>,
    ) {
        let Self(root, arcs, before) = self;
        let best_score = match best(search) {
            now @ (Choice::Move { from, to, score }, _) if now != before => {
                Some(score).filter(|_| (from, to) == (root.from, root.to))
            }
            _ => None,
        };
        let trial = Trial {
            step: step(position, root.from, root.to),
            arcs: search.arcs() - arcs,
            score: best_score.or_else(|| search.procedure.score_of(root.from, root.to)),
            became_best: best_score.is_some(),
        };
        match passes.last_mut() {
            Some(pass) if pass.heading == root.pass => pass.trials.push(trial),
            _ => passes.push(Pass {
                heading: root.pass,
                trials: vec![trial],
            }),
        }
    }
}
