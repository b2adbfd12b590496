//! The terminal that the program expects: it prints VT100 codes, and reads single keys.

use std::collections::VecDeque;
use std::io::{BufRead, Write};
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::event::{KeyCode, KeyEvent};

use crate::host::{self, clock};
use crate::program::pace::Pace;
use crate::ui::terminal::{self, Input, Screen, Theme};

const COLUMNS: u16 = 80;
const ROWS: u16 = 24;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[J";
/// Plain colours, and the cursor shown on a new line below the board.
const TIDY_UP: &str = "\x1b[0m\x1b[?25h\x1b[24;1H\n";

/// Code page 437 from 0x80 up.
const HIGH_CHARACTERS: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

fn character(byte: u8) -> char {
    let high = byte.checked_sub(0x80);
    high.and_then(|index| HIGH_CHARACTERS.chars().nth(index.into()))
        .unwrap_or(byte.into())
}

/// A terminal, or standard input and output if either is not one.
pub struct Console {
    screen: Option<Screen>,
    typed: VecDeque<u8>,
    /// All that was printed since the screen was last cleared, to draw it again from.
    page: String,
    /// How much of the page has been written out.
    shown: usize,
}

impl Console {
    pub fn open() -> Result<Self> {
        let mut screen = None;
        if terminal::is_interactive() {
            let (columns, rows) = crossterm::terminal::size()?;
            ensure!(
                columns >= COLUMNS && rows >= ROWS,
                "Sargon draws on {COLUMNS}x{ROWS} characters, and this window has {columns}x{rows}"
            );
            screen = Some(Screen::open(Theme::detect(false))?);
        }
        Ok(Self {
            screen,
            typed: VecDeque::new(),
            page: String::new(),
            shown: 0,
        })
    }

    pub fn has_screen(&self) -> bool {
        self.screen.is_some()
    }

    pub fn close(mut self) -> Result<()> {
        self.page.push_str(TIDY_UP);
        self.show()
    }

    pub fn print(&mut self, bytes: impl IntoIterator<Item = u8>) {
        self.page.extend(bytes.into_iter().map(character));
    }

    fn show(&mut self) -> Result<()> {
        let fresh = &self.page[self.shown..];
        if fresh.is_empty() {
            return Ok(());
        }
        let mut output = host::stdout().lock();
        output.write_all(fresh.as_bytes())?;
        output.flush()?;
        if let Some(start) = fresh.rfind(CLEAR_SCREEN) {
            self.page.drain(..self.shown + start);
        }
        self.shown = self.page.len();
        Ok(())
    }

    /// Waits until the wall has caught up with the machine. False if the user has quit.
    pub fn pause(&mut self, pace: &Pace, machine_seconds: f64) -> Result<bool> {
        self.show()?;
        loop {
            let delay = pace.delay(machine_seconds);
            if self.screen.is_none() {
                clock::sleep(delay);
                return Ok(true);
            }
            let is_there = self.listen(Some(delay))?;
            if !is_there || delay.is_zero() {
                return Ok(is_there);
            }
        }
    }

    /// None at the end of the input.
    pub fn key(&mut self) -> Result<Option<u8>> {
        while self.typed.is_empty() {
            self.show()?;
            if !self.listen(None)? {
                return Ok(None);
            }
        }
        Ok(self.typed.pop_front())
    }

    /// Takes in some input. False if there will be no more.
    fn listen(&mut self, patience: Option<Duration>) -> Result<bool> {
        let Some(screen) = &mut self.screen else {
            let mut input = host::stdin().lock();
            let bytes = input.fill_buf()?;
            self.typed.extend(piped_keys(bytes));
            let length = bytes.len();
            input.consume(length);
            return Ok(length > 0);
        };
        match screen.wait(patience)? {
            Input::Quit => return Ok(false),
            Input::Key(key) => self.typed.extend(key_code(key)),
            Input::Redraw if patience.is_none() => self.shown = 0,
            Input::Redraw | Input::Click(_) | Input::Drop(_) => {}
        }
        Ok(true)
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

/// The program reads single keys, so line ends are left out. A lone CR is the Return key.
fn piped_keys(bytes: &[u8]) -> impl Iterator<Item = u8> {
    (bytes.split_inclusive(|&byte| byte == b'\n'))
        .flat_map(|line| (line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n"))).unwrap_or(line))
        .copied()
        .filter(u8::is_ascii)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_page_437_gives_the_blocks_that_the_pieces_are_drawn_with() {
        let text: String = [b'K', 0xB1, 0xC5, 0xDB, 0xDC, 0xDE, 0xF0, 0xF4, 0xFF]
            .map(character)
            .iter()
            .collect();
        assert_eq!(text, "K▒┼█▄▐≡⌠\u{a0}");
    }

    #[test]
    fn a_script_may_have_one_answer_a_line() {
        assert!(piped_keys(b"\xEF\xBB\xBFy\r\nw\n\n1\r\re2").eq(*b"yw1\r\re2"));
    }
}
