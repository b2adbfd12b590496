//! The machine on the full screen, held to its own speed or a multiple of it.

use std::time::Duration;

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::{Position, Rect};

use super::keys;
use super::view::{LEAST, View};
use crate::host::clock::{self, Instant};
use crate::machine::{Key, Wire, kim1};
use crate::program::pace::{Pace, Speed};
use crate::session::kim::memory::Punch;
use crate::session::panel::{PanelSession, Paper, RUBOUT};
use crate::support::text::printable;
use crate::ui::terminal::{Input, Screen, Theme, is_control};

/// The longest that the machine runs between two looks at the keyboard.
const FRAME: Duration = Duration::from_millis(25);
/// Someone who types a whole legend, such as PC, means one key and not PC and then C.
const LEGEND_TIME: Duration = Duration::from_secs(1);

pub struct KimScreen<'a> {
    panel: &'a mut PanelSession,
    punch: &'a Punch,
    speed: Speed,
    pace: Pace,
    /// The machine's seconds when the pace was set.
    paced_from: f64,
    message: String,
    paper: Paper,
    /// The second letter of the legend that may be being typed.
    legend_rest: Option<(char, Instant)>,
}

impl<'a> KimScreen<'a> {
    pub fn new(panel: &'a mut PanelSession, punch: &'a Punch, speed: Speed) -> Self {
        Self {
            paced_from: panel.seconds(),
            message: panel.greeting.into(),
            panel,
            punch,
            speed,
            pace: Pace::new(speed),
            paper: Paper::default(),
            legend_rest: None,
        }
    }

    pub fn run(mut self, theme: Theme) -> Result<()> {
        let mut screen = Screen::open(theme)?;
        loop {
            let mut keypad = Rect::ZERO;
            let view = View {
                panel: self.panel,
                message: &self.message,
                paper: self.paper.lines(),
                speed: self.speed,
                theme,
            };
            screen.draw(LEAST, |frame| keypad = view.draw(frame))?;
            let at_rest = self.panel.is_at_rest();
            let mut input = screen.wait((!at_rest).then(|| self.delay()))?;
            if at_rest {
                self.set_pace();
            }
            // All of a paste goes in before the next frame, so that Ctrl-C need not queue.
            loop {
                match input {
                    Input::Quit => return Ok(()),
                    Input::Key(key) => self.obey(key),
                    Input::Click(place) => self.click(keypad, place),
                    Input::Drop(_) => self.panel.hold(false),
                    Input::Redraw => break,
                }
                input = screen.wait(Some(Duration::ZERO))?;
            }
            self.catch_up();
        }
    }

    fn click(&mut self, keypad: Rect, place: Position) {
        if let Some(key) = keys::clicked(self.panel.machine.keys(), keypad, place) {
            self.message.clear();
            self.panel.tap(key);
            self.panel.hold(true);
        }
    }

    fn delay(&self) -> Duration {
        self.pace.delay(self.panel.seconds() - self.paced_from)
    }

    fn set_pace(&mut self) {
        self.pace = Pace::new(self.speed);
        self.paced_from = self.panel.seconds();
        self.follow_speed();
    }

    /// The chosen speed is for the program's work. It waits for its opponent at its own.
    fn follow_speed(&mut self) {
        let speed = match self.panel.is_idle() {
            true => Speed::AUTHENTIC,
            false => self.speed,
        };
        (self.pace).change(speed, self.panel.seconds() - self.paced_from);
    }

    fn catch_up(&mut self) {
        let started = clock::now();
        self.follow_speed();
        while !self.panel.is_at_rest() && self.delay().is_zero() {
            self.panel.tick();
            self.follow_speed();
            if clock::since(started) >= FRAME {
                // Time that the host could not keep up with is not owed to the machine.
                self.set_pace();
                break;
            }
        }
        self.paper.print(&self.panel.printed());
    }

    fn obey(&mut self, key: KeyEvent) {
        self.message.clear();
        match key.code {
            _ if is_control(key, 's') && self.panel.machine.has_tapes() => self.save(),
            _ if is_control(key, 'r') => self.panel.tap_wire(Wire::Reset),
            _ if is_control(key, 't') => self.panel.tap_wire(Wire::Nmi),
            _ if is_control(key, 'f') => {
                self.speed = match self.speed {
                    Speed::Max => Speed::AUTHENTIC,
                    _ => Speed::Max,
                };
                self.set_pace();
            }
            _ if key.modifiers == KeyModifiers::CONTROL => {}
            KeyCode::Tab if self.panel.mirror.is_none() => {
                self.panel.connect_teletype(!self.panel.has_teletype());
            }
            code if self.panel.has_teletype() => self.type_on_teletype(code),
            KeyCode::Char(letter) => self.type_on_keypad(letter.to_ascii_uppercase()),
            KeyCode::Enter => self.type_on_keypad(Key::RETURN),
            KeyCode::Backspace | KeyCode::Delete => self.type_on_keypad(Key::BACKSPACE),
            _ => {}
        }
    }

    fn type_on_teletype(&mut self, code: KeyCode) {
        self.panel.machine.send(match code {
            KeyCode::Char(character) if character.is_ascii() => {
                character.to_ascii_uppercase() as u8
            }
            KeyCode::Enter | KeyCode::Down => b'\r',
            KeyCode::Up => b'\n',
            KeyCode::Esc => kim1::BREAK,
            KeyCode::Backspace | KeyCode::Delete => RUBOUT,
            _ => return,
        });
    }

    fn type_on_keypad(&mut self, letter: char) {
        let ends_legend = (self.legend_rest.take())
            .is_some_and(|(rest, since)| rest == letter && clock::since(since) < LEGEND_TIME);
        if let Some(key) = self.panel.key_typed(letter).filter(|_| !ends_legend) {
            let rest = (key.legend.strip_prefix(letter))
                .and_then(|rest| rest.parse().ok())
                .filter(char::is_ascii_alphabetic);
            self.legend_rest = rest.map(|rest| (rest, clock::now()));
            self.panel.tap(key);
        }
    }

    fn save(&mut self) {
        self.panel.finish_search();
        self.set_pace();
        self.message = (self.punch.save(&*self.panel.machine))
            .unwrap_or_else(|error| printable(&format!("{error:#}")));
    }
}
