//! Fetching an instruction's bytes, and the registers and places that its fields name.

use super::flags::Flags;
use super::{A, BC, DE, FETCH_BITS, HL, SP};
use crate::translate::Memory;
use crate::translate::ir::Width::{Byte, Half};
use crate::translate::ir::{Builder, Slot, Ticks, Value};

/// The register field that means the byte at HL, or at an index register plus a displacement.
pub const MEMORY: u8 = 6;

pub struct Decoder<'a, 'm> {
    pub ir: &'a Builder<'a>,
    pub flags: Flags<'a>,
    memory: &'m Memory,
    pub start: u16,
    /// The address of the next byte to fetch.
    pub next: u16,
    /// HL, or the index register that a prefix has put in its place.
    pub index: Slot,
}

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Register(Slot),
    High(Slot),
    Low(Slot),
    Memory(Value<'a>),
}

impl<'a, 'm> Decoder<'a, 'm> {
    pub fn new(ir: &'a Builder<'a>, memory: &'m Memory, start: u16) -> Self {
        Self {
            ir,
            flags: Flags(ir),
            memory,
            start,
            next: start,
            index: HL,
        }
    }

    pub fn spend(&self, states: Ticks) {
        self.ir.spend(states << FETCH_BITS);
    }

    /// An opcode fetch takes four states, and advances the refresh register.
    pub fn fetch_opcode(&mut self) -> u8 {
        self.ir.spend(1);
        self.spend(1);
        self.fetch()
    }

    pub fn fetch(&mut self) -> u8 {
        let byte = self.memory.read(self.next.into());
        self.next = self.next.wrapping_add(1);
        self.spend(3);
        byte
    }

    pub fn fetch_byte(&mut self) -> Value<'a> {
        self.ir.operand(self.next.into(), self.fetch())
    }

    pub fn fetch_word(&mut self) -> Value<'a> {
        let low = self.fetch_byte();
        self.fetch_byte().above(low)
    }

    /// Fetches a displacement, and adds it to the index register.
    pub fn displaced(&mut self) -> Operand<'a> {
        Operand::Memory(self.ir.get(self.index) + self.fetch_byte().to_signed(Half))
    }

    /// B, C, D, E, H, L, (HL) or A, as a prefix changes them.
    pub fn operand(&mut self, field: u8) -> Operand<'a> {
        if field == MEMORY && self.index != HL {
            self.spend(5);
            return self.displaced();
        }
        self.operand_with(field, self.index)
    }

    pub fn operand_with(&self, field: u8, pair: Slot) -> Operand<'a> {
        match field {
            0 | 1 => Operand::Register(BC[usize::from(field)]),
            2 | 3 => Operand::Register(DE[usize::from(field - 2)]),
            4 => Operand::High(pair),
            5 => Operand::Low(pair),
            MEMORY => Operand::Memory(self.ir.get(pair)),
            _ => Operand::Register(A),
        }
    }

    pub fn read(&self, operand: Operand<'a>) -> Value<'a> {
        match operand {
            Operand::Register(slot) => self.ir.get(slot),
            Operand::High(pair) => self.ir.get(pair).high_byte(),
            Operand::Low(pair) => self.ir.get(pair).low_byte(),
            Operand::Memory(address) => {
                self.spend(3);
                self.ir.load(Byte, address)
            }
        }
    }

    /// Reads an operand that is to be tested or changed, which in memory takes a state more.
    pub fn read_slowly(&self, operand: Operand<'a>) -> Value<'a> {
        self.spend(matches!(operand, Operand::Memory(_)).into());
        self.read(operand)
    }

    pub fn write(&self, operand: Operand<'a>, value: Value<'a>) {
        let ir = self.ir;
        match operand {
            Operand::Register(slot) => ir.set(slot, value),
            Operand::High(pair) => ir.set(pair, value.above(ir.get(pair).low_byte())),
            Operand::Low(pair) => ir.set(pair, ir.get(pair) & 0xFF00 | value.to(Half)),
            Operand::Memory(address) => {
                self.spend(3);
                ir.store(address, value);
            }
        }
    }

    /// BC, DE, HL or SP.
    pub fn pair(&self, field: u8) -> Value<'a> {
        let joined = |[high, low]: [Slot; 2]| self.ir.get(high).above(self.ir.get(low));
        match field {
            0 => joined(BC),
            1 => joined(DE),
            2 => self.ir.get(self.index),
            _ => self.ir.get(SP),
        }
    }

    pub fn set_pair(&self, field: u8, value: Value<'a>) {
        let split = |[high, low]: [Slot; 2]| {
            self.ir.set(high, value.high_byte());
            self.ir.set(low, value.low_byte());
        };
        match field {
            0 => split(BC),
            1 => split(DE),
            2 => self.ir.set(self.index, value),
            _ => self.ir.set(SP, value),
        }
    }

    pub fn load_word(&self, address: Value<'a>) -> Value<'a> {
        self.spend(6);
        self.ir.load(Half, address)
    }

    pub fn store_word(&self, address: Value<'a>, value: Value<'a>) {
        self.spend(6);
        self.ir.store(address, value);
    }

    pub fn push(&self, value: Value<'a>) {
        let pointer = self.ir.get(SP) - 2;
        self.spend(1);
        self.ir.set(SP, pointer);
        self.store_word(pointer, value);
    }

    pub fn pop(&self) -> Value<'a> {
        let pointer = self.ir.get(SP);
        self.ir.set(SP, pointer + 2);
        self.load_word(pointer)
    }
}
