//! The console on the full screen.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::event::{KeyCode, KeyEvent};

use super::Console;
use crate::program::pace::Pace;
use crate::session::console::{ConsoleSession, ConsoleState};
use crate::ui::terminal::{Input, Screen, Theme};

const COLUMNS: u16 = 80;
const ROWS: u16 = 24;
/// The keys that a busy program is shown. It would swallow any that were typed ahead.
const INTERJECTIONS: &[u8] = b"# ";
/// Of a program that only scrolls.
const MAX_LINES: usize = 200;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[J";

pub struct ConsoleScreen {
    screen: Screen,
    typed: VecDeque<u8>,
    /// All that was printed since the screen was last cleared, to draw it again from.
    page: String,
}

impl ConsoleScreen {
    pub fn open(title: &str) -> Result<Self> {
        let (columns, rows) = crossterm::terminal::size()?;
        ensure!(
            columns >= COLUMNS && rows >= ROWS,
            "{title} draws on {COLUMNS}x{ROWS} characters, and this window has {columns}x{rows}"
        );
        Ok(Self {
            screen: Screen::open(Theme::detect(false))?,
            typed: VecDeque::new(),
            page: String::new(),
        })
    }

    /// Takes in some input. False if there will be no more.
    fn listen(&mut self, timeout: Option<Duration>) -> Result<bool> {
        match self.screen.wait(timeout)? {
            Input::Quit => return Ok(false),
            Input::Key(key) => self.typed.extend(key_code(key)),
            Input::Redraw if timeout.is_none() => super::write(&self.page)?,
            _ => {}
        }
        Ok(true)
    }
}

impl Console for ConsoleScreen {
    const IS_LIVE: bool = true;

    fn show(&mut self, session: &mut ConsoleSession, _state: ConsoleState) -> Result<()> {
        let text = &session.take_printed();
        self.page.push_str(text);
        if text.contains(CLEAR_SCREEN) {
            self.page
                .drain(..self.page.rfind(CLEAR_SCREEN).unwrap_or(0));
        } else if text.contains('\n')
            && !self.page.starts_with(CLEAR_SCREEN)
            && let Some((top, _)) = self.page.rmatch_indices('\n').nth(MAX_LINES)
        {
            self.page.drain(..=top);
        }
        super::write(text)
    }

    fn pause(&mut self, pace: &Pace, machine_seconds: f64) -> Result<bool> {
        loop {
            let delay = pace.delay(machine_seconds);
            let is_there = self.listen(Some(delay))?;
            if !is_there || delay.is_zero() {
                return Ok(is_there);
            }
        }
    }

    fn interjection(&mut self) -> Option<u8> {
        self.typed.pop_front_if(|key| INTERJECTIONS.contains(key))
    }

    fn key(&mut self) -> Result<Option<u8>> {
        while self.typed.is_empty() && self.listen(None)? {}
        Ok(self.typed.pop_front())
    }

    fn finish(&mut self) -> Result<()> {
        super::write(super::TIDY_UP)
    }
}

fn key_code(key: KeyEvent) -> Option<u8> {
    match key.code {
        KeyCode::Char(letter) => u8::try_from(letter).ok().filter(u8::is_ascii),
        KeyCode::Enter => Some(b'\r'),
        KeyCode::Backspace => Some(0x08),
        KeyCode::Esc => Some(0x1B),
        _ => None,
    }
}
