//! The machine by lines: keys in and displays out, or the teletype on standard input and output.

use std::io::{StdinLock, Write};

use anyhow::{Context, Result, bail, ensure};

use super::bench::Bench;
use super::panel;
use crate::host::{self, warn};
use crate::machine::{Key, Machine, Panel, kim1};
use crate::support::lines::Lines;
use crate::ui::board;

const LONGEST_LINE: usize = 8192;
/// In machine seconds, as are the next two.
const LONGEST_WAIT: f64 = 3600.0;
/// A teletype that has been silent for this long has finished.
const SILENCE: f64 = 2.0;
/// Enough to punch all of memory.
const LONGEST_PRINTOUT: f64 = 600.0;

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Keys(Vec<Key>),
    Wait(f64),
    Board,
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let input = Lines::new(host::stdin().lock(), LONGEST_LINE);
    let mut out = host::stdout().lock();
    match bench.has_teletype() {
        true => teletype(bench, input, &mut out),
        false => keypad(bench, input, &mut out),
    }
}

fn keypad(bench: &mut Bench, input: Lines<StdinLock>, out: &mut impl Write) -> Result<()> {
    for (line, number) in input.zip(1..) {
        let line = line.with_context(|| format!("line {number}"))?;
        let actions = match parse(&line).with_context(|| format!("line {number}")) {
            Ok(actions) => actions,
            // A person can type the line again, but a script's later keys would go astray.
            Err(error) if host::stdin_is_terminal() => {
                warn(&format!("{error:#}"));
                continue;
            }
            Err(error) => return Err(error),
        };
        for (word, action) in actions {
            perform(bench, &word, action, out).with_context(|| format!("line {number}"))?;
        }
    }
    Ok(())
}

/// Each action of a line, with its spelling.
fn parse(line: &str) -> Result<Vec<(String, Action)>> {
    let line = line.split('#').next().unwrap_or("").to_uppercase();
    let mut words = line
        .split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'))
        .filter(|word| !word.is_empty());
    let mut actions = Vec::new();
    while let Some(word) = words.next() {
        actions.push(match word {
            "BOARD" => (word.into(), Action::Board),
            "WAIT" => {
                let seconds = (words.next().and_then(|seconds| seconds.parse().ok()))
                    .filter(|seconds| (0.0..=LONGEST_WAIT).contains(seconds))
                    .with_context(|| format!("`wait` needs seconds, at most {LONGEST_WAIT}"))?;
                (format!("wait {seconds}"), Action::Wait(seconds))
            }
            _ => (word.into(), Action::Keys(keys(word)?)),
        });
    }
    Ok(actions)
}

fn keys(word: &str) -> Result<Vec<Key>> {
    if let Some(key) = kim1::KEYS.concat().iter().find(|key| key.legend == word) {
        return Ok(vec![*key]);
    }
    let digits = word.strip_prefix('$').unwrap_or(word).chars();
    let keys: Option<Vec<_>> = digits
        .map(|digit| Some(kim1::digit(digit.to_digit(16)? as u8)))
        .collect();
    keys.filter(|keys| !keys.is_empty()).with_context(|| {
        format!("`{word}` is no key; use hex digits, AD, DA, +, GO, PC, ST, RS, wait or board")
    })
}

fn perform(bench: &mut Bench, word: &str, action: Action, out: &mut impl Write) -> Result<()> {
    match action {
        Action::Keys(keys) => {
            keys.into_iter().for_each(|key| bench.tap(key));
            settle(bench)?;
        }
        Action::Wait(seconds) => {
            let until = bench.seconds() + seconds;
            while bench.seconds() < until && bench.fault.is_none() {
                bench.tick();
            }
        }
        Action::Board => {
            let mirror = bench.mirror.as_ref();
            let mirror = mirror.context("`board` works only with `relive microchess --keypad`")?;
            return Ok(write!(
                out,
                "{}",
                board::plain(&mirror.board, shakmaty::Color::White)
            )?);
        }
    }
    check(bench)?;
    let meaning = (bench.mirror.as_ref()).and_then(|mirror| mirror.read(bench.display));
    let (shown, meaning) = (panel::text(bench.display), meaning.unwrap_or_default());
    let line = format!("{word:<8} {shown}  {meaning}");
    Ok(writeln!(out, "{}", line.trim_end())?)
}

fn settle(bench: &mut Bench) -> Result<()> {
    let mut thinking_since = bench.seconds();
    while !bench.has_settled() {
        bench.tick();
        match &bench.mirror {
            Some(mirror) if mirror.thinking => {
                let setup = &mirror.tape.setup;
                ensure!(
                    bench.seconds() - thinking_since < setup.budget,
                    "the budget of {} machine seconds ran out at {}",
                    setup.budget,
                    setup.locate(bench.kim.pc())
                );
            }
            _ => thinking_since = bench.seconds(),
        }
    }
    Ok(())
}

fn check(bench: &Bench) -> Result<()> {
    match &bench.fault {
        Some(fault) => bail!("the processor stopped: {fault}"),
        None => Ok(()),
    }
}

fn teletype(bench: &mut Bench, input: Lines<StdinLock>, out: &mut impl Write) -> Result<()> {
    print(bench, out)?;
    for line in input {
        let line = line?;
        ensure!(line.is_ascii(), "a teletype has only ASCII: {line}");
        for character in line.to_ascii_uppercase().bytes().chain([b'\r']) {
            bench.kim.send(character);
        }
        print(bench, out)?;
    }
    Ok(writeln!(out)?)
}

fn print(bench: &mut Bench, out: &mut impl Write) -> Result<()> {
    let latest = bench.seconds() + LONGEST_PRINTOUT;
    let mut until = bench.seconds() + SILENCE;
    while bench.seconds() < until.min(latest) {
        bench.tick();
        let printed = bench.printed();
        if !printed.is_empty() {
            until = bench.seconds() + SILENCE;
            write!(out, "{printed}")?;
        }
        check(bench)?;
    }
    Ok(out.flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_legend_is_one_key_unless_it_is_marked_as_digits() {
        let actions = parse("ad $AD, 0f; wait 1.5 # GO").unwrap();
        let expected = [
            Action::Keys(vec![kim1::AD]),
            Action::Keys(kim1::digits(0xAD).into()),
            Action::Keys(kim1::digits(0x0F).into()),
            Action::Wait(1.5),
        ];
        assert!(actions.into_iter().map(|(_, action)| action).eq(expected));
        for bad in ["e2-e4", "$", "wait", "wait -1", "wait nan", "wait 1e9"] {
            assert!(parse(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn fuzz_keys() {
        let target = crate::fuzz::Target {
            samples: &["ad $AD, 0f; wait 1.5 # GO", "RS 0200 DA + PC ST board"],
            words: "wait $ # .",
            rounds: 1000,
        };
        target.run(|input| parse(&input.text).is_ok());
    }
}
