//! `relive match`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValue;

use super::{Status, flags};
use crate::harness::matches::{Clock, FinishedMatch, MatchConfig, Rules};
use crate::host;
use crate::program::Spec;
use crate::ui::matches::{Crosstable, MatchProgress};

const EXAMPLES: &str = "\
Examples:
  relive match microchess sargon --games 100 --pgn games.pgn
  relive match microchess sargon --games 100 --pgn games.pgn --resume
  relive match microchess microchess:patched sargon --rules san-jose
  relive match tech3 tech3 --clock 2/move --clock 1/move
  relive match sargon:ply=3 uci:cmd=stockfish,nodes=100 --openings book.epd";

/// Play programs against each other
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_name = "PROGRAM", required = true, num_args = 1..,
        value_parser = flags::program, help = flags::PROGRAM_HELP)]
    programs: Vec<Spec>,

    /// Games for each pair of programs, both colours together
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = even_count)]
    games: usize,

    /// A PGN or EPD file to take the openings from, in its order [default: 500 built-in lines]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// Machine time: 300, 300+2, 50/2h, 10/move or none. Once for all, or once for each program
    #[arg(long, value_name = "CLOCK")]
    clock: Vec<Clock>,

    /// The tournament's rules
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    rules: Rules,

    /// Write each game to this file as it ends
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,

    /// Count the games that the --pgn file holds, and play only the rest
    #[arg(long, requires = "pgn")]
    resume: bool,

    #[command(flatten)]
    jobs: flags::Jobs,
}

fn even_count(text: &str) -> Result<usize, &'static str> {
    (text.parse::<usize>().ok())
        .filter(|games| *games > 0 && games.is_multiple_of(2))
        .ok_or("each opening is played with both colours, so give an even number from 2 up")
}

impl clap::ValueEnum for Rules {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Standard, Self::SanJose]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Standard => {
                "The laws of chess; draws by repetition and fifty moves need no claim"
            }
            Self::SanJose => {
                "March 1978: 50 moves in two hours, look-ahead raised to break a repetition, \
                 adjudication on material after four hours"
            }
        }))
    }
}

pub fn run(args: Args) -> Result<Status> {
    let config = MatchConfig {
        programs: args.programs,
        clocks: args.clock,
        rules: args.rules,
        games: args.games,
        openings: args.openings,
        pgn: args.pgn,
        resume: args.resume,
        jobs: args.jobs.count(),
    };
    let FinishedMatch {
        event,
        standings,
        refused_openings,
    } = config.run(&mut MatchProgress::default())?;
    let crosstable = Crosstable {
        event: &event,
        standings: &standings,
    };
    write!(host::stdout(), "{crosstable}")?;
    Ok(if refused_openings > 0 {
        Status::Refused
    } else {
        Status::Done
    })
}
