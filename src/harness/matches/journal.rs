//! A match as a PGN file, which grows game by game and can be resumed.
//!
//! The tags written here are a stored format: later releases must go on reading them.

use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::value::{Error as NameError, StrDeserializer};
use shakmaty::{Color, Position};

use super::{Clock, Fixture, GameResult, Match, Played, Reason, Standings, Turn};
use crate::chess::fen;
use crate::chess::pgn::{MAX_FILE_BYTES, PgnGame, Reader};
use crate::host::files::{is_file, read_bytes, size};
use crate::host::fs::File;
use crate::program::Evaluation;
use crate::support::text::{decode, printable};

const EVENT: &str = "relive match";
/// The standard allows 255 characters in a tag's value.
const LONGEST_CAUSE: usize = 200;

pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Starts a file. One that holds anything is refused, since it may be hours of play.
    pub fn create(path: &Path) -> Result<Self> {
        ensure!(
            !has_content(path),
            "{} exists; add --resume to finish its match, or name another file",
            path.display()
        );
        Self::open(path)
    }

    /// Counts the games in the file, and goes on after them. A missing file is an empty one.
    pub fn resume(path: &Path, event: &Match) -> Result<(Self, Standings)> {
        let mut standings = Standings::new(event.players());
        if !has_content(path) {
            return Ok((Self::open(path)?, standings));
        }
        let bytes = read_bytes(path, MAX_FILE_BYTES)?;
        let (whole, rest) = bytes.split_at(end_of_last_game(&bytes));
        (check_torn_game(rest).and_then(|()| count_games(&decode(whole), event, &mut standings)))
            .with_context(|| format!("cannot resume {}", path.display()))?;
        let mut journal = Self::open(path)?;
        (journal.file.truncate(whole.len() as u64)).with_context(|| journal.failure())?;
        if !whole.is_empty() {
            journal.append("\n\n")?;
        }
        Ok((journal, standings))
    }

    pub fn add(&mut self, event: &Match, played: &Played) -> Result<()> {
        self.append(&to_pgn(event, played).to_string())
    }

    fn open(path: &Path) -> Result<Self> {
        let file =
            File::update(path).with_context(|| format!("cannot write {}", path.display()))?;
        // On Windows a lock would also keep out those who only want to watch.
        let is_taken = cfg!(unix) && is_file(path) && !file.try_lock();
        ensure!(!is_taken, "another match is writing {}", path.display());
        Ok(Self {
            path: path.to_owned(),
            file,
        })
    }

    fn append(&mut self, text: &str) -> Result<()> {
        // Windows cannot shorten a file that is open for appending. A pipe has no end to seek.
        let _ = self.file.seek(SeekFrom::End(0));
        (self.file.write_all(text.as_bytes())).with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

fn has_content(path: &Path) -> bool {
    size(path).is_some_and(|size| size > 0)
}

/// The offset after the last result that ends a line.
fn end_of_last_game(bytes: &[u8]) -> usize {
    let (mut offset, mut end) = (0, 0);
    let mut in_comment = false;
    for line in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        let text = line.trim_ascii_end();
        if in_comment || !text.starts_with(b"[") {
            let brace = text.iter().rfind(|byte| matches!(byte, b'{' | b'}'));
            in_comment = brace.map_or(in_comment, |brace| *brace == b'{');
            let results = ["1-0", "0-1", "1/2-1/2"];
            if !in_comment
                && results
                    .iter()
                    .any(|result| text.ends_with(result.as_bytes()))
            {
                end = offset + text.len();
            }
        }
        offset += line.len();
    }
    end
}

/// Only the beginning of one game of ours may be dropped from the end of a file.
fn check_torn_game(rest: &[u8]) -> Result<()> {
    let first_line = format!("[Event \"{EVENT}\"]");
    let rest = decode(rest);
    let rest = rest.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    ensure!(
        first_line.starts_with(rest)
            || (rest.strip_prefix(&first_line)).is_some_and(|torn| !torn.contains("[Event ")),
        "it ends with text that `relive match` did not write"
    );
    Ok(())
}

fn count_games(text: &str, event: &Match, standings: &mut Standings) -> Result<()> {
    for pgn in Reader::new(text) {
        let pgn = pgn?;
        let (fixture, result) =
            from_pgn(event, &pgn).with_context(|| format!("the game at line {}", pgn.line))?;
        standings.count(fixture, &pgn.game, &result);
    }
    Ok(())
}

/// What must be the same for two games to belong to one match.
fn conditions(event: &Match, fixture: Fixture) -> [(&'static str, String); 5] {
    let (white, black) = (&event.players[fixture.white], &event.players[fixture.black]);
    [
        ("WhiteEdition", white.edition.to_string()),
        ("BlackEdition", black.edition.to_string()),
        ("WhiteTimeControl", white.clock.to_string()),
        ("BlackTimeControl", black.clock.to_string()),
        ("Rules", event.rules.name().to_owned()),
    ]
}

fn to_pgn(event: &Match, played: &Played) -> PgnGame {
    let Played {
        fixture, result, ..
    } = played;
    let (white, black) = (&event.players[fixture.white], &event.players[fixture.black]);
    let mut pgn = PgnGame::new(played.game.clone());
    pgn.set_tag("Event", EVENT);
    pgn.set_tag("Round", fixture.round());
    pgn.set_tag("White", &white.name);
    pgn.set_tag("Black", &black.name);
    pgn.set_tag("Result", result.outcome());
    pgn.set_tag("TimeControl", time_control(white.clock, black.clock));
    pgn.set_tag("Termination", result.reason.termination());
    pgn.set_tag("Ending", result.reason);
    if let Some(cause) = &result.cause {
        let cause: String = printable(cause).chars().take(LONGEST_CAUSE).collect();
        pgn.set_tag("Cause", cause);
    }
    for (name, value) in conditions(event, *fixture) {
        pgn.set_tag(name, value);
    }
    pgn.set_tag("OpeningPlies", played.opening_plies());
    let plies = played.game.plies().enumerate().skip(played.opening_plies());
    for ((ply, (position, _)), turn) in plies.zip(&played.turns) {
        let comment = Some(comment(turn, position.turn())).filter(|text| !text.is_empty());
        pgn.comments.extend(comment.map(|text| (ply + 1, text)));
    }
    pgn
}

/// The standard's tag holds one control for both sides, in whole seconds, and of few kinds.
fn time_control(white: Clock, black: Clock) -> String {
    match white {
        _ if white != black => "?".to_owned(),
        Clock::None => "-".to_owned(),
        Clock::Control {
            moves,
            seconds,
            increment,
        } if seconds.fract() + increment.fract() == 0.0
            && (moves.is_none() || increment == 0.0) =>
        {
            white.to_string()
        }
        _ => "?".to_owned(),
    }
}

fn comment(turn: &Turn, mover: Color) -> String {
    let for_white = |amount: i32| mover.fold_wb(amount, amount.saturating_neg());
    let words = [
        turn.evaluation.map(|evaluation| match evaluation {
            Evaluation::Centipawns(n) => format!("[%eval {:.2}]", f64::from(for_white(n)) / 100.0),
            Evaluation::Mate(moves) => format!("[%eval #{}]", for_white(moves)),
        }),
        turn.from_book.then(|| "book".to_owned()),
        turn.score.map(|score| format!("score={score}")),
        turn.arcs.map(|arcs| format!("arcs={arcs}")),
        turn.machine_seconds.map(|time| format!("time={time:.6}s")),
        (turn.raised > 0).then(|| format!("raised={}", turn.raised)),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn from_pgn(event: &Match, pgn: &PgnGame) -> Result<(Fixture, GameResult)> {
    ensure!(
        pgn.tag("Event") == Some(EVENT),
        "`relive match` did not write it"
    );
    let fixture = find_fixture(event, pgn)?;
    for (name, now) in conditions(event, fixture) {
        let then = tag(pgn, name)?;
        ensure!(
            then == now,
            "its {name} is `{then}`, but this match has `{now}`"
        );
    }
    let opening = &event.openings[fixture.opening];
    ensure!(
        fen(pgn.game.start()) == fen(opening.start())
            && pgn.game.moves().starts_with(opening.moves())
            && tag(pgn, "OpeningPlies")?.parse() == Ok(opening.moves().len()),
        "it began with another opening; give the same --openings as before"
    );
    let ending = StrDeserializer::<NameError>::new(tag(pgn, "Ending")?);
    let result = GameResult {
        winner: (pgn.outcome().known().context("it has no result")?).winner(),
        reason: Reason::deserialize(ending).context("its Ending is not known")?,
        cause: pgn.tag("Cause").map(str::to_owned),
    };
    Ok((fixture, result))
}

fn find_fixture(event: &Match, pgn: &PgnGame) -> Result<Fixture> {
    let player = |side| {
        let name = tag(pgn, side)?;
        let found = (event.players.iter()).position(|player| printable(&player.name) == name);
        found.with_context(|| format!("its player `{name}` is not in this match"))
    };
    let (white, black) = (player("White")?, player("Black")?);
    ensure!(white != black, "it has the same player on both sides");
    let Ok(round @ 1..) = tag(pgn, "Round")?.parse::<usize>() else {
        bail!("its Round is not a number");
    };
    let opening = (round - 1) / 2;
    ensure!(
        opening < event.openings.len(),
        "it is game {round}, but this match has only {}; give the same --games as before",
        2 * event.openings.len()
    );
    Ok(Fixture {
        opening,
        white,
        black,
    })
}

fn tag<'a>(pgn: &'a PgnGame, name: &str) -> Result<&'a str> {
    (pgn.tag(name)).with_context(|| format!("it has no {name} tag"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_cut_anywhere_keeps_exactly_its_whole_games() {
        let game = "[Event \"relive match\"]\n[Result \"1-0\"]\n\n1. e4 {not 0-1\nyet} 1-0";
        let file = format!("{game}\n\n{game}");
        for length in 0..file.len() {
            let bytes = &file.as_bytes()[..length];
            let end = end_of_last_game(bytes);
            assert_eq!(end, if length < game.len() { 0 } else { game.len() });
            check_torn_game(&bytes[end..]).unwrap();
        }
    }

    #[test]
    fn other_text_is_never_taken_for_a_torn_game() {
        for text in ["my notes", "[Event \"Hastings\"]\n1. e4 *", "\u{ff}"] {
            assert!(check_torn_game(text.as_bytes()).is_err(), "{text}");
        }
    }
}
