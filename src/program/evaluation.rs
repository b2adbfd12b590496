//! A score on the scale of other engines.

use shakmaty::{Chess, Move, Position};

use crate::chess::balance;
use crate::chess::mate::{self, Proof};

/// For a mate that is too deep to be counted. No material comes near it.
const DECIDED: i32 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    Centipawns(i32),
    /// Moves to mate; negative if the side to move is mated.
    Mate(i32),
}

impl Evaluation {
    /// The side to move mates if `score` is above zero, and else is mated.
    pub(super) fn mate_in_plies(score: i32, plies: i32) -> Self {
        Self::Mate(score.signum() * ((plies + 1) / 2))
    }

    /// The old programs keep no distance to mate, and some see mates that are none.
    pub fn verified(self, position: &Chess, best: Move) -> Self {
        let mut after = position.clone();
        after.play_unchecked(best);
        let claim = match self {
            _ if after.is_checkmate() => return Self::Mate(1),
            Self::Centipawns(_) => return self,
            Self::Mate(claim) => claim,
        };
        // A winner's first move is made already.
        let (winner, made) = (position.turn() ^ (claim < 0), i32::from(claim > 0));
        match mate::shortest(&after, winner, (claim.abs() - made).unsigned_abs()) {
            Proof::Mate(moves) => Self::Mate(claim.signum() * (moves as i32 + made)),
            Proof::TooDeep => Self::Centipawns(claim.signum() * DECIDED),
            Proof::NoMate => Self::Centipawns(100 * balance(position)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Evaluation::{Centipawns, Mate};
    use crate::chess::notation::parse_move;
    use crate::chess::parse_fen;

    #[test]
    fn a_claimed_mate_gets_its_true_length_or_is_dropped() {
        let back_rank = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
        for (fen, played, claim, truth) in [
            (back_rank, "Ra8", Mate(3), Mate(1)),
            (back_rank, "Ra8", Centipawns(200), Mate(1)),
            (back_rank, "Ra7", Mate(2), Centipawns(200)),
            ("7k/8/5K2/8/8/8/8/R7 w - -", "Kg6", Mate(16), Mate(2)),
            ("7k/8/6K1/8/8/8/8/R7 b - -", "Kg8", Mate(-16), Mate(-1)),
        ] {
            let position = parse_fen(fen).unwrap().position;
            let best = parse_move(&position, played).unwrap();
            assert_eq!(claim.verified(&position, best), truth, "{fen} {played}");
        }
    }
}
