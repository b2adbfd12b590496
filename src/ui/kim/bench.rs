//! A KIM-1 on the desk: the fingers on its keys, what the eye sees, and the teletype's paper.

use std::collections::VecDeque;

use super::mirror::Mirror;
use super::panel::Segments;
use crate::machine::kim1::{self, Kim1};
use crate::machine::{Fault, Key, Machine, Panel, Stop};

/// The cycles that the eye averages over: six scans of the display.
const TICK: u64 = 25_000;
/// For how many ticks a key is down, and then up before the next.
const TOUCH: u32 = 2;
const MAX_WAITING_KEYS: usize = 10_000;
const KEYS_REMEMBERED: usize = 40;

pub const RUBOUT: u8 = 0x7F;

pub struct Bench {
    pub kim: Kim1,
    /// Some if the program is Microchess.
    pub mirror: Option<Mirror>,
    pub display: Segments,
    /// Why the processor has stopped. RS starts it again.
    pub fault: Option<Fault>,
    pub finger: Finger,
    /// The latest keys, oldest first.
    pub pressed: VecDeque<Key>,
    waiting: VecDeque<Key>,
    /// The mouse button is keeping the key down.
    held: bool,
    teletype: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finger {
    Down { key: Key, ticks: u32 },
    Up { ticks: u32 },
}

impl Bench {
    /// The machine is given a moment to start before any key is pressed.
    pub fn new(kim: Kim1, mirror: Option<Mirror>) -> Self {
        Self {
            kim,
            mirror,
            display: Segments::default(),
            fault: None,
            finger: Finger::Up { ticks: 0 },
            pressed: VecDeque::new(),
            waiting: VecDeque::new(),
            held: false,
            teletype: false,
        }
    }

    pub fn seconds(&self) -> f64 {
        kim1::CLOCK.seconds(self.kim.cycles())
    }

    /// Presses a key in its turn. ST and RS do not wait for a search, or for a jammed processor.
    pub fn tap(&mut self, key: Key) {
        if matches!(key, kim1::ST | kim1::RS) && (self.is_thinking() || self.fault.is_some()) {
            self.waiting.clear();
            self.press(key);
        } else if self.waiting.len() < MAX_WAITING_KEYS {
            self.waiting.push_back(key);
        }
    }

    /// While this is on, the last key tapped stays down.
    pub fn hold(&mut self, held: bool) {
        self.held = held;
    }

    fn press(&mut self, key: Key) {
        self.kim.press(key);
        self.finger = Finger::Down { key, ticks: 0 };
        self.pressed.push_back(key);
        if self.pressed.len() > KEYS_REMEMBERED {
            self.pressed.pop_front();
        }
        if let (kim1::ST | kim1::RS, Some(mirror)) = (key, &mut self.mirror) {
            mirror.thinking = false;
        }
        if key == kim1::RS {
            self.fault = None;
            if self.teletype {
                self.kim.send(RUBOUT);
            }
        }
    }

    pub fn has_teletype(&self) -> bool {
        self.teletype
    }

    /// Sets the jumper and presses RS, after which the monitor wants a RUBOUT to learn the speed.
    pub fn connect_teletype(&mut self, connected: bool) {
        self.teletype = connected;
        self.kim.set_teletype(connected);
        self.press(kim1::RS);
    }

    pub fn is_thinking(&self) -> bool {
        self.mirror.as_ref().is_some_and(|mirror| mirror.thinking)
    }

    /// Every key has gone in and has had its effect.
    pub fn has_settled(&self) -> bool {
        let is_up = self.finger == Finger::Up { ticks: TOUCH };
        self.fault.is_some() || is_up && self.waiting.is_empty() && !self.is_thinking()
    }

    /// Running on would change nothing: Microchess waits for a key, or the processor is jammed.
    pub fn is_at_rest(&self) -> bool {
        self.fault.is_some() || self.mirror.is_some() && self.has_settled()
    }

    /// Runs for a fortieth of a machine second.
    pub fn tick(&mut self) {
        self.move_finger();
        let until = self.kim.cycles() + TICK;
        while self.fault.is_none() {
            match (self.kim.run(until), &mut self.mirror) {
                (Stop::Limit, _) => break,
                (Stop::Fault(fault), _) => self.fault = Some(fault),
                (Stop::Break, Some(mirror)) => mirror.at_break(&self.kim),
                (Stop::Break, None) => {}
            }
        }
        let lit = self.kim.take_display();
        // A search lights the digits for an instant after each candidate; the eye keeps them.
        let lingers = self.is_thinking();
        for (seen, lit) in self.display.iter_mut().zip(lit) {
            if lit != 0 || !lingers {
                *seen = lit;
            }
        }
        if let Some(mirror) = &mut self.mirror {
            mirror.look(&self.kim);
        }
    }

    fn move_finger(&mut self) {
        let is_held = self.held && self.waiting.is_empty();
        match self.finger {
            Finger::Down { ticks: TOUCH, .. } if is_held => {}
            Finger::Down { ticks: TOUCH, .. } => {
                self.kim.release();
                self.finger = Finger::Up { ticks: 0 };
            }
            Finger::Down { key, ticks } => {
                self.finger = Finger::Down {
                    key,
                    ticks: ticks + 1,
                }
            }
            Finger::Up { .. } if self.is_thinking() => self.finger = Finger::Up { ticks: 0 },
            Finger::Up { ticks: TOUCH } => {
                if let Some(key) = self.waiting.pop_front() {
                    self.press(key);
                }
            }
            Finger::Up { ticks } => self.finger = Finger::Up { ticks: ticks + 1 },
        }
    }

    /// What the teletype has printed since the last call: plain characters and line feeds.
    pub fn printed(&mut self) -> String {
        (self.kim.take_printed().into_iter())
            .map(|byte| char::from(byte & 0x7F))
            .filter(|&character| character == '\n' || !character.is_control())
            .collect()
    }
}
