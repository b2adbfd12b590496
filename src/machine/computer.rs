//! The run loop that all the machines share.

use super::{Core, Fault, Machine, Probes, Register, Stop};
use crate::asm::Isa;
use crate::translate::{Translatable, Translator};

/// A run of fewer cycles is interpreted, and brings no translation nearer.
const SHORTEST_TRANSLATED_RUN: u64 = 500;

/// A processor with its memory and devices, which executes one instruction at a time.
pub trait Hardware: Translatable + Send {
    /// On an error the program counter and the clock stay at the instruction that failed.
    fn execute(&mut self) -> Result<(), &'static str>;

    fn cycles(&self) -> u64;

    fn registers(&self) -> Vec<Register>;

    fn peek(&self, address: u32) -> u8;

    fn poke(&mut self, address: u32, value: u8);
}

pub struct Computer<H> {
    pub(super) hardware: H,
    pub(super) translator: Translator,
    core: Core,
    probes: Probes,
    /// Whether any break has this low byte: a quick no for nearly every instruction.
    may_break: [bool; 256],
    count: u64,
    /// The cycles that passed in translated code, by which tests know that it ran.
    pub(super) translated_cycles: u64,
}

impl<H: Hardware> Computer<H> {
    pub(super) fn with(hardware: H) -> Self {
        Self {
            hardware,
            translator: Translator::default(),
            core: Core::Translator,
            probes: Probes::default(),
            may_break: [false; 256],
            count: 0,
            translated_cycles: 0,
        }
    }

    /// For a guest that goes on to other work, whose translation must not be tuned to the last.
    /// `hot_threshold` is the number of instructions to interpret before making one.
    pub fn translate_afresh(&mut self, hot_threshold: u64) {
        self.translator
            .start_afresh(&mut self.hardware, hot_threshold);
    }

    #[inline]
    fn at_break(&self) -> bool {
        let pc = self.hardware.pc();
        self.may_break[pc as usize % 256] && self.probes.breaks.contains(&pc)
    }

    #[inline]
    fn interpret_one(&mut self) -> Option<Stop> {
        let address = self.hardware.pc();
        if let Err(cause) = self.hardware.execute() {
            let cause = cause.to_owned();
            return Some(Stop::Fault(Fault { address, cause }));
        }
        self.count += u64::from(self.probes.counter == Some(address));
        self.at_break().then_some(Stop::Break)
    }

    fn interpret(&mut self, until: u64) -> Stop {
        while self.hardware.cycles() < until {
            if let Some(stop) = self.interpret_one() {
                return stop;
            }
        }
        Stop::Limit
    }

    /// Translated code stops short of the limit, and at whatever it cannot do. The interpreter
    /// does the rest, so both cores stop at the same instruction.
    fn translate(&mut self, until: u64) -> Stop {
        while let Some(cycles) = self.cycles_to_translate(until) {
            let before = self.hardware.cycles();
            self.count += self
                .translator
                .run(&mut self.hardware, &self.probes, cycles);
            let passed = self.hardware.cycles() - before;
            self.translated_cycles += passed;
            if passed > 0 && self.at_break() {
                return Stop::Break;
            }
            if self.hardware.cycles() >= until {
                break;
            }
            let from = self.hardware.pc();
            let stop = self.interpret_one();
            self.translator.observe(from, &self.hardware);
            if let Some(stop) = stop {
                return stop;
            }
        }
        self.interpret(until)
    }

    fn cycles_to_translate(&self, until: u64) -> Option<u64> {
        (until.checked_sub(self.hardware.cycles())).filter(|&left| left > self.translator.margin())
    }
}

impl<H: Hardware> Machine for Computer<H> {
    fn isa(&self) -> Isa {
        H::ISA
    }

    fn run(&mut self, until: u64) -> Stop {
        let is_short = until.saturating_sub(self.cycles()) < SHORTEST_TRANSLATED_RUN;
        if self.core == Core::Interpreter || is_short || !Translator::is_available() {
            self.interpret(until)
        } else {
            self.translate(until)
        }
    }

    fn set_probes(&mut self, probes: Probes) {
        self.may_break = [false; 256];
        for &address in &probes.breaks {
            self.may_break[address as usize % 256] = true;
        }
        self.translator.probes_changed(&mut self.hardware, &probes);
        self.probes = probes;
    }

    fn set_core(&mut self, core: Core) {
        self.core = core;
    }

    fn count(&self) -> u64 {
        self.count
    }

    fn cycles(&self) -> u64 {
        self.hardware.cycles()
    }

    fn pc(&self) -> u32 {
        self.hardware.pc()
    }

    fn jump(&mut self, address: u32) {
        self.hardware.jump(address);
    }

    fn registers(&self) -> Vec<Register> {
        self.hardware.registers()
    }

    fn peek(&self, address: u32) -> u8 {
        self.hardware.peek(address)
    }

    fn poke(&mut self, address: u32, bytes: &[u8]) {
        for (offset, &value) in bytes.iter().enumerate() {
            self.hardware
                .poke(address.wrapping_add(offset as u32), value);
        }
    }
}
