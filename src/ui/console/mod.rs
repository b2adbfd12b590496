//! A program's own dialogue on the terminal, or on standard input and output.

mod pipe;
#[cfg(not(target_family = "wasm"))]
mod screen;

use anyhow::Result;

use crate::host;
use crate::program::Spec;
use crate::program::pace::{Pace, Speed};
use crate::session::console::{ConsoleSession, ConsoleState};

/// Plain colours, and the cursor shown on a new line below the board.
const TIDY_UP: &str = "\x1b[0m\x1b[?25h\x1b[24;1H\n";

/// The terminal that the program expects: it may print VT100 codes, and reads single keys.
trait Console {
    /// Whether a person types the keys.
    const IS_LIVE: bool;

    /// Shows what the program has put out since the last call.
    fn show(&mut self, session: &mut ConsoleSession, state: ConsoleState) -> Result<()>;

    /// Waits until the wall has caught up with the machine. False if the user has quit.
    fn pause(&mut self, pace: &Pace, machine_seconds: f64) -> Result<bool>;

    /// A key that a person has pressed while the program was busy.
    fn interjection(&mut self) -> Option<u8> {
        None
    }

    /// None at the end of the input.
    fn key(&mut self) -> Result<Option<u8>>;

    /// Leaves the cursor below all that was shown.
    fn finish(&mut self) -> Result<()>;
}

pub fn run(spec: &Spec, speed: Speed) -> Result<()> {
    let session = ConsoleSession::new(spec)?;
    #[cfg(not(target_family = "wasm"))]
    if super::terminal::is_interactive() {
        return converse(
            session,
            speed,
            screen::ConsoleScreen::open(spec.entry().title)?,
        );
    }
    let pipe = pipe::Pipe::new(&session);
    converse(session, speed, pipe)
}

fn converse<C: Console>(mut session: ConsoleSession, speed: Speed, mut console: C) -> Result<()> {
    let mut pace = Pace::new(speed);
    loop {
        let state = session.run(pace.interval());
        console.show(
            &mut session,
            *state.as_ref().unwrap_or(&ConsoleState::Ended),
        )?;
        match state? {
            ConsoleState::Running if console.pause(&pace, session.seconds())? => {
                if let Some(key) = console.interjection() {
                    session.send(key, None);
                }
            }
            ConsoleState::WantsKey if let Some(key) = console.key()? => {
                session.send(key, C::IS_LIVE.then(host::random_byte));
                pace = Pace::new(speed);
            }
            _ => return console.finish(),
        }
    }
}

fn write(text: &str) -> Result<()> {
    use std::io::Write;

    let mut output = host::stdout().lock();
    output.write_all(text.as_bytes())?;
    Ok(output.flush()?)
}
