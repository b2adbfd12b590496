//! The machine by lines: keys in and displays out, or the teletype on standard input and output.

use std::io::{BufRead, Write};

use anyhow::{Context, Result, ensure};

use crate::host::{self, warn};
use crate::session::panel::{Action, PanelSession};
use crate::support::lines::Lines;
use crate::ui::board;

const LONGEST_LINE: usize = 8192;
/// A teletype that has been silent for so many machine seconds has finished.
const SILENCE: f64 = 2.0;
/// Enough seconds to punch all of memory.
const LONGEST_PRINTOUT: f64 = 600.0;

pub fn run(panel: &mut PanelSession) -> Result<()> {
    let input = Lines::new(host::stdin().lock(), LONGEST_LINE);
    let mut out = host::stdout().lock();
    match panel.has_teletype() {
        true => teletype(panel, input, &mut out),
        false => keypad(panel, input, &mut out),
    }
}

fn keypad(
    panel: &mut PanelSession,
    input: Lines<impl BufRead>,
    out: &mut impl Write,
) -> Result<()> {
    for (line, number) in input.zip(1..) {
        let line = line.with_context(|| format!("line {number}"))?;
        let actions = match panel.parse(&line).with_context(|| format!("line {number}")) {
            Ok(actions) => actions,
            // A person can type the line again, but a script's later keys would go astray.
            Err(error) if host::stdin_is_terminal() => {
                warn(&format!("{error:#}"));
                continue;
            }
            Err(error) => return Err(error),
        };
        for (word, action) in actions {
            perform(panel, &word, &action, out).with_context(|| format!("line {number}"))?;
        }
    }
    Ok(())
}

fn perform(
    panel: &mut PanelSession,
    word: &str,
    action: &Action,
    out: &mut impl Write,
) -> Result<()> {
    panel.perform(action)?;
    if *action == Action::Board {
        let mirror = panel.mirror.as_ref();
        let mirror = mirror.context("`board` works only with a chess program's --keypad")?;
        let board = board::plain(mirror.board(), shakmaty::Color::White);
        return Ok(write!(out, "{board}")?);
    }
    let lamps = panel.machine.lamps().into_iter().filter(|(_, lit)| *lit);
    let lamps: String = lamps.map(|(name, _)| format!("{name}  ")).collect();
    let (shown, meaning) = (panel.text(), panel.meaning());
    let line = format!("{word:<8} {shown}  {lamps}{}", meaning.unwrap_or_default());
    Ok(writeln!(out, "{}", line.trim_end())?)
}

fn teletype(
    panel: &mut PanelSession,
    input: Lines<impl BufRead>,
    out: &mut impl Write,
) -> Result<()> {
    print(panel, out)?;
    for line in input {
        let line = line?;
        ensure!(line.is_ascii(), "a teletype has only ASCII: {line}");
        for character in line.to_ascii_uppercase().bytes().chain([b'\r']) {
            panel.machine.send(character);
        }
        print(panel, out)?;
    }
    Ok(writeln!(out)?)
}

fn print(panel: &mut PanelSession, out: &mut impl Write) -> Result<()> {
    let latest = panel.seconds() + LONGEST_PRINTOUT;
    let mut until = panel.seconds() + SILENCE;
    while panel.seconds() < until.min(latest) {
        panel.tick();
        let printed = panel.printed();
        if !printed.is_empty() {
            until = panel.seconds() + SILENCE;
            write!(out, "{printed}")?;
        }
        panel.check()?;
    }
    Ok(out.flush()?)
}
