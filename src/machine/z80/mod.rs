//! A Z80 with 64K of RAM and nothing else: ports read FF, and nothing interrupts it.
//!
//! The `iz80` crate executes the instructions. Its T-states are corrected here to Zilog's tables,
//! and the refresh register, which it leaves alone, is advanced.

mod chip;

use std::ops::Range;

use iz80::Flag;
pub use iz80::{Reg8, Reg16};

use super::Register;
use super::computer::{Computer, Hardware};
use crate::asm::Isa;
use crate::translate::front::z80 as slot;
use crate::translate::{FrontEnd, Memory, MemoryMap, Slot, State, Translatable};
use chip::Chip;

const HALT: u8 = 0x76;
const PREFIX_STATES: u64 = 4;

pub type Z80 = Computer<Processor>;

impl Z80 {
    pub fn new() -> Self {
        Self::with(Processor {
            cpu: Chip::new(),
            bus: Bus(Memory::new(MemoryMap {
                address_bits: 16,
                wrapping_bytes: 1,
                ..MemoryMap::default()
            })),
            states: 0,
        })
    }

    pub fn get8(&self, register: Reg8) -> u8 {
        self.hardware.cpu.immutable_registers().get8(register)
    }

    pub fn set8(&mut self, register: Reg8, value: u8) {
        self.hardware.cpu.registers().set8(register, value);
    }

    pub fn get16(&self, pair: Reg16) -> u16 {
        self.hardware.cpu.immutable_registers().get16(pair)
    }

    pub fn set16(&mut self, pair: Reg16, value: u16) {
        self.hardware.cpu.registers().set16(pair, value);
    }
}

pub struct Processor {
    cpu: Chip,
    bus: Bus,
    states: u64,
}

impl Processor {
    /// Counts opcode fetches in the low seven bits of R.
    #[inline]
    fn refresh(&mut self, fetches: u8) {
        let registers = self.cpu.registers();
        let old = registers.get8(Reg8::R);
        registers.set8(Reg8::R, old & 0x80 | old.wrapping_add(fetches) & 0x7F);
    }

    /// Executes an instruction, and gives the crate's count of its T-states.
    #[inline]
    fn delegate(&mut self, fetches: u8) -> u64 {
        self.refresh(fetches);
        let before = self.cpu.cycle_count();
        self.cpu.execute_instruction(&mut self.bus);
        self.cpu.cycle_count() - before
    }

    fn execute_indexed(&mut self, opcode: u8) -> u64 {
        if matches!(opcode, 0xDD | 0xED | 0xFD | HALT) {
            // The prefix has no effect, and is an instruction of its own.
            self.refresh(1);
            self.jump(self.pc() + 1);
            return PREFIX_STATES;
        }
        let states = unprefixed_states(opcode, self.delegate(2));
        let reads_memory = (0x40..0xC0).contains(&opcode) && opcode & 7 == 6;
        match opcode {
            0xCB => states,
            0x36 => states + 9,
            0x34 | 0x35 | 0x70..=0x77 => states + 12,
            _ if reads_memory => states + 12,
            _ => states + PREFIX_STATES,
        }
    }

    fn execute_extended(&mut self, opcode: u8) -> u64 {
        let states = self.delegate(2);
        if matches!(opcode, 0x57 | 0x5F) {
            // LD A,I and LD A,R: the crate sets only P/V.
            let registers = self.cpu.registers();
            let a = registers.a();
            let kept = registers.get8(Reg8::F) & (Flag::C as u8 | Flag::P as u8);
            registers.set8(Reg8::F, kept | a & 0xA8);
            registers.put_flag(Flag::Z, a == 0);
        }
        // The undefined opcodes, which the crate counts as free, take two fetches.
        states.max(2 * PREFIX_STATES)
    }
}

#[inline]
fn unprefixed_states(opcode: u8, counted: u64) -> u64 {
    match opcode {
        0x20 | 0x28 | 0x30 | 0x38 if counted == 8 => 7,
        _ if opcode & 0xC7 == 0xC2 => 10,
        _ => counted,
    }
}

/// Where each slot lies in the crate's serialised state, its only door to the second set.
fn serialised_slots() -> impl Iterator<Item = (Slot, Range<usize>)> {
    use slot::{A, BC, DE, F, HL, IX, IY, SECOND, SP};
    let first = [A, F, BC[0], BC[1], DE[0], DE[1], HL].into_iter().zip(0..);
    (first
        .chain([(IX, 10), (IY, 12), (SP, 14)])
        .chain(SECOND.into_iter().zip(16..)))
    .map(|(slot, start)| (slot, start..start + slot.width.bytes() as usize))
}

impl Translatable for Processor {
    const ISA: Isa = Isa::Z80;
    const FRONT_END: &FrontEnd = &slot::FRONT_END;

    fn pc(&self) -> u32 {
        self.cpu.immutable_registers().pc().into()
    }

    fn jump(&mut self, address: u32) {
        self.cpu.registers().set_pc(address as u16);
    }

    fn memory(&mut self) -> &mut Memory {
        &mut self.bus.0
    }

    fn state(&self) -> State {
        let bytes = self.cpu.serialize();
        let mut state = State::default();
        for (slot, place) in serialised_slots() {
            state[slot] =
                (bytes[place].iter()).fold(0, |value, &byte| value << 8 | u32::from(byte));
        }
        state
    }

    fn resume(&mut self, state: &State, cycles: u64, fetches: u64) {
        let mut bytes = self.cpu.serialize();
        for (slot, place) in serialised_slots() {
            let value = &state[slot].to_be_bytes()[4 - place.len()..];
            bytes[place].copy_from_slice(value);
        }
        self.cpu.restore(&bytes);
        self.refresh(fetches as u8);
        self.states += cycles;
    }
}

impl Hardware for Processor {
    #[inline]
    fn execute(&mut self) -> Result<(), &'static str> {
        let [opcode, second] = self.bus.0.read_array(self.pc());
        self.states += match opcode {
            HALT => return Err("HALT with no interrupt to end it"),
            0xCB => self.delegate(2),
            0xDD | 0xFD => self.execute_indexed(second),
            0xED => self.execute_extended(second),
            _ => unprefixed_states(opcode, self.delegate(1)),
        };
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.states
    }

    fn registers(&self) -> Vec<Register> {
        // 16 bytes of each set, high byte first.
        let bytes = self.cpu.serialize();
        let pair = |(name, at): (_, usize)| {
            Register::new(name, u16::from_be_bytes([bytes[at], bytes[at + 1]]), 16)
        };
        let pairs = [
            ("AF", 0),
            ("BC", 2),
            ("DE", 4),
            ("HL", 6),
            ("IX", 10),
            ("IY", 12),
            ("SP", 14),
            ("AF'", 16),
            ("BC'", 18),
            ("DE'", 20),
            ("HL'", 22),
        ];
        let mut registers = vec![Register::new("PC", self.pc(), 16)];
        registers.extend(pairs.map(pair));
        registers.push(Register::new("I", bytes[Reg8::I as usize], 8));
        registers.push(Register::new("R", bytes[Reg8::R as usize], 8));
        registers
    }

    fn peek(&self, address: u32) -> u8 {
        self.bus.0.read(address)
    }

    fn poke(&mut self, address: u32, value: u8) {
        self.bus.0.force(address, value);
    }
}

struct Bus(Memory);

impl iz80::Machine for Bus {
    fn peek(&mut self, address: u16) -> u8 {
        self.0.read(address.into())
    }

    fn poke(&mut self, address: u16, value: u8) {
        self.0.write(address.into(), value);
    }

    fn port_in(&mut self, _address: u16) -> u8 {
        0xFF
    }

    fn port_out(&mut self, _address: u16, _value: u8) {}
}
