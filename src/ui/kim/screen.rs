//! The machine on the full screen, held to its own speed or a multiple of it.

use std::time::Duration;

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;

use super::bench::{Bench, RUBOUT};
use super::keys;
use super::memory::Punch;
use super::view::{LEAST, View};
use crate::host::clock::{self, Instant};
use crate::machine::{Panel, kim1};
use crate::program::pace::{Pace, Speed};
use crate::support::text::printable;
use crate::ui::terminal::{Input, Screen, Theme, is_control};

/// The longest that the machine runs between two looks at the keyboard.
const FRAME: Duration = Duration::from_millis(25);
/// Someone who types a whole legend, such as PC, means one key and not PC and then C.
const LEGEND_TIME: Duration = Duration::from_secs(1);
const PAPER_WIDTH: usize = 72;
const PAPER_LINES: usize = 500;

pub struct Desk<'a> {
    bench: &'a mut Bench,
    punch: &'a Punch,
    speed: Speed,
    pace: Pace,
    /// The machine's seconds when the pace was set.
    paced_from: f64,
    message: String,
    paper: Vec<String>,
    /// The second letter of the legend that may be being typed.
    legend_rest: Option<(char, Instant)>,
}

impl<'a> Desk<'a> {
    pub fn new(bench: &'a mut Bench, punch: &'a Punch, speed: Speed, message: String) -> Self {
        Self {
            paced_from: bench.seconds(),
            bench,
            punch,
            speed,
            pace: Pace::new(speed),
            message,
            paper: vec![String::new()],
            legend_rest: None,
        }
    }

    pub fn run(mut self, title: &str, theme: Theme) -> Result<()> {
        let mut screen = Screen::open(theme)?;
        loop {
            let mut keypad = Rect::ZERO;
            let view = View {
                bench: self.bench,
                title,
                message: &self.message,
                paper: &self.paper,
                speed: self.speed,
                theme,
            };
            screen.draw(LEAST, |frame| keypad = view.draw(frame))?;
            let at_rest = self.bench.is_at_rest();
            let input = screen.wait((!at_rest).then(|| self.delay()))?;
            if at_rest {
                self.set_pace();
            }
            match input {
                Input::Quit => return Ok(()),
                Input::Key(key) => self.obey(key),
                Input::Click(place) => {
                    if let Some(key) = keys::clicked(keypad, place) {
                        self.message.clear();
                        self.bench.tap(key);
                        self.bench.hold(true);
                    }
                }
                Input::Drop(_) => self.bench.hold(false),
                Input::Redraw => {}
            }
            self.catch_up();
        }
    }

    fn delay(&self) -> Duration {
        self.pace.delay(self.bench.seconds() - self.paced_from)
    }

    fn set_pace(&mut self) {
        self.pace = Pace::new(self.speed);
        self.paced_from = self.bench.seconds();
    }

    fn catch_up(&mut self) {
        let started = clock::now();
        while !self.bench.is_at_rest() && self.delay().is_zero() {
            self.bench.tick();
            if clock::since(started) >= FRAME {
                // Time that the host could not keep up with is not owed to the machine.
                self.set_pace();
                break;
            }
        }
        for character in self.bench.printed().chars() {
            match self.paper.last_mut() {
                _ if character == '\n' => self.paper.push(String::new()),
                Some(line) if line.len() < PAPER_WIDTH => line.push(character),
                _ => self.paper.push(character.into()),
            }
        }
        self.paper
            .drain(..self.paper.len().saturating_sub(PAPER_LINES));
    }

    fn obey(&mut self, key: KeyEvent) {
        self.message.clear();
        match key.code {
            _ if is_control(key, 's') => self.save(),
            _ if is_control(key, 'r') => self.bench.tap(kim1::RS),
            _ if is_control(key, 't') => self.bench.tap(kim1::ST),
            _ if is_control(key, 'f') => {
                self.speed = match self.speed {
                    Speed::Max => Speed::AUTHENTIC,
                    _ => Speed::Max,
                };
                self.set_pace();
            }
            _ if key.modifiers == KeyModifiers::CONTROL => {}
            KeyCode::Tab if self.bench.mirror.is_none() => {
                self.bench.connect_teletype(!self.bench.has_teletype());
            }
            code if self.bench.has_teletype() => self.type_on_teletype(code),
            KeyCode::Char(letter) => self.type_on_keypad(letter.to_ascii_uppercase()),
            _ => {}
        }
    }

    fn type_on_teletype(&mut self, code: KeyCode) {
        self.bench.kim.send(match code {
            KeyCode::Char(character) if character.is_ascii() => {
                character.to_ascii_uppercase() as u8
            }
            KeyCode::Enter | KeyCode::Down => b'\r',
            KeyCode::Up => b'\n',
            KeyCode::Backspace | KeyCode::Delete => RUBOUT,
            _ => return,
        });
    }

    fn type_on_keypad(&mut self, letter: char) {
        let ends_legend = (self.legend_rest.take())
            .is_some_and(|(rest, since)| rest == letter && clock::since(since) < LEGEND_TIME);
        if let Some(key) = keys::typed(letter).filter(|_| !ends_legend) {
            let legend = key.to_string();
            let rest = legend
                .strip_prefix(letter)
                .and_then(|rest| rest.chars().next());
            self.legend_rest = rest.map(|rest| (rest, clock::now()));
            self.bench.tap(key);
        }
    }

    fn save(&mut self) {
        self.message = printable(&match self.punch.save(&self.bench.kim) {
            Ok(file) => format!("Memory is saved in {}", file.display()),
            Err(error) => format!("{error:#}"),
        });
    }
}
