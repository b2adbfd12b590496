//! `relive match`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Status, flags};
use crate::harness::matches::openings::{self, Book};
use crate::harness::matches::{Clock, Journal, Match, Played, Player, Rules, Standings};
use crate::host::progress::Bar;
use crate::host::{self, warn};
use crate::program::Spec;
use crate::support::text::printable;
use crate::ui::crosstable::Crosstable;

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

pub fn run(args: Args) -> Result<Status> {
    let players = players(&args)?;
    let book = book(&args)?;
    let event = Match::new(players, args.rules, book.openings)?;
    let mut standings = Standings::new(event.players());
    let mut journal = None;
    if let Some(path) = &args.pgn {
        journal = Some(if args.resume {
            let resumed;
            (resumed, standings) = Journal::resume(path, &event)?;
            resumed
        } else {
            Journal::create(path)?
        });
    }
    let standings = play(&event, standings, args.jobs.count(), journal)?;
    let crosstable = Crosstable {
        event: &event,
        standings: &standings,
    };
    write!(host::stdout(), "{crosstable}")?;
    Ok(if book.refused > 0 {
        Status::Refused
    } else {
        Status::Done
    })
}

fn players(args: &Args) -> Result<Vec<Player>> {
    let (programs, clocks) = (args.programs.len(), args.clock.len());
    ensure!(programs > 1, "a match needs at least two programs");
    ensure!(
        clocks <= 1 || clocks == programs,
        "give --clock once, or once for each of the {programs} programs, not {clocks} times"
    );
    let mut clocks = args.clock.iter().copied().cycle();
    let player = |spec: &Spec| {
        let clock = clocks.next().unwrap_or(args.rules.clock());
        let player = Player::new(spec.clone(), clock)?;
        if player.clock != clock {
            warn(&format!(
                "{} has no machine, so it plays without a clock",
                player.name
            ));
        }
        Ok(player)
    };
    args.programs.iter().map(player).collect()
}

fn book(args: &Args) -> Result<Book> {
    let wanted = args.games / 2;
    let book = match &args.openings {
        Some(path) => openings::read(path, wanted, warn)?,
        None => Book {
            openings: openings::built_in(wanted),
            refused: 0,
        },
    };
    let found = book.openings.len();
    if found < wanted {
        warn(&format!(
            "the openings run out after {found}, and no game is counted twice, \
             so each pair of programs plays {} games, not {}",
            2 * found,
            args.games
        ));
    }
    Ok(book)
}

fn play(
    event: &Match,
    standings: Standings,
    jobs: usize,
    mut journal: Option<Journal>,
) -> Result<Standings> {
    let total = event.game_count();
    let bar = Bar::new("games", total as u64);
    bar.resume_at(standings.games() as u64);
    event.finish(standings, jobs, |played| {
        if let Some(journal) = &mut journal {
            journal.add(event, played)?;
        }
        bar.advance();
        // A log has no bar, so it gets a line for each game.
        if bar.is_hidden() {
            let line = printable(&summary(event, played));
            let _ = writeln!(host::stderr(), "game {} of {total}: {line}", bar.position());
        }
        Ok(())
    })
}

fn summary(event: &Match, played: &Played) -> String {
    let name = |player: usize| &event.players()[player].name;
    let (white, black) = (name(played.fixture.white), name(played.fixture.black));
    format!("{white} v {black}: {}", played.verdict)
}
