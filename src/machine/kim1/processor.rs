//! The `mos6502` crate, mended where it differs from the NMOS chip.

use mos6502::cpu::CPU;
use mos6502::instruction::{Instruction, Nmos6502, OpInput};
use mos6502::memory::Bus as _;
use mos6502::registers::Status;

use super::bus::Bus;
use crate::asm::Isa;
use crate::machine::Register;
use crate::machine::computer::Hardware;
use crate::translate::front::mos6502 as slot;
use crate::translate::{FrontEnd, Memory, State, Translatable};

const NMI_VECTOR: u16 = 0xFFFA;
const INTERRUPT_CYCLES: u64 = 7;

pub struct Processor {
    pub(super) cpu: CPU<Bus, Nmos6502>,
}

impl Processor {
    pub(super) fn new(bus: Bus) -> Self {
        let mut cpu = CPU::new(bus, Nmos6502);
        cpu.registers.stack_pointer.0 = 0xFF;
        Self { cpu }
    }

    pub(super) fn nmi(&mut self) {
        let [low, high] = self.cpu.registers.program_counter.to_le_bytes();
        for byte in [high, low, self.flags()] {
            let pointer = &mut self.cpu.registers.stack_pointer;
            self.cpu.memory.set_byte(pointer.to_u16(), byte);
            pointer.decrement();
        }
        let vector = [NMI_VECTOR, NMI_VECTOR + 1].map(|at| self.cpu.memory.get_byte(at));
        self.cpu.registers.program_counter = u16::from_le_bytes(vector);
        self.cpu.registers.status |= Status::PS_DISABLE_INTERRUPTS;
        self.cpu.cycles += INTERRUPT_CYCLES;
    }

    /// The crate keeps bits 4 and 5 as they were pulled, but the chip has no such flags.
    fn flags(&self) -> u8 {
        self.cpu.registers.status.bits() & !0x10 | 0x20
    }

    /// ADC or SBC in decimal mode, with the chip's flags and its results for invalid digits.
    fn decimal(&mut self, subtract: bool, operand: u8) {
        let registers = &mut self.cpu.registers;
        let (a, b) = (i32::from(registers.accumulator), i32::from(operand));
        let carry = i32::from(registers.status.contains(Status::PS_CARRY));
        let addend = if subtract { b ^ 0xFF } else { b };
        let binary = a + addend + carry;
        // N and V come from the sum before the high digit is adjusted.
        let (unadjusted, result, carry_out) = if subtract {
            let low = (a & 15) - (b & 15) + carry - 1;
            let low = if low < 0 { ((low - 6) & 15) - 16 } else { low };
            let sum = (a & 0xF0) - (b & 0xF0) + low;
            (
                binary,
                if sum < 0 { sum - 0x60 } else { sum },
                binary > 0xFF,
            )
        } else {
            let low = (a & 15) + (b & 15) + carry;
            let low = if low > 9 { ((low + 6) & 15) + 16 } else { low };
            let sum = (a & 0xF0) + (b & 0xF0) + low;
            (sum, if sum > 0x9F { sum + 0x60 } else { sum }, sum > 0x9F)
        };
        registers.accumulator = result as u8;
        let overflow = (a ^ unadjusted) & (addend ^ unadjusted) & 0x80 != 0;
        let status = &mut registers.status;
        status.set(Status::PS_CARRY, carry_out);
        status.set(Status::PS_ZERO, binary & 0xFF == 0);
        status.set(Status::PS_NEGATIVE, unadjusted & 0x80 != 0);
        status.set(Status::PS_OVERFLOW, overflow);
    }
}

impl Translatable for Processor {
    const ISA: Isa = Isa::Mos6502;
    const FRONT_END: &FrontEnd = &slot::FRONT_END;

    fn pc(&self) -> u32 {
        self.cpu.registers.program_counter.into()
    }

    fn jump(&mut self, address: u32) {
        self.cpu.registers.program_counter = address as u16;
    }

    fn memory(&mut self) -> &mut Memory {
        &mut self.cpu.memory.memory
    }

    fn state(&self) -> State {
        let registers = &self.cpu.registers;
        let mut state = State::default();
        state[slot::A] = registers.accumulator.into();
        state[slot::X] = registers.index_x.into();
        state[slot::Y] = registers.index_y.into();
        state[slot::S] = registers.stack_pointer.0.into();
        state[slot::P] = self.flags().into();
        state[slot::DECIMAL] = registers.status.contains(Status::PS_DECIMAL_MODE).into();
        state
    }

    fn resume(&mut self, state: &State, cycles: u64, _fetches: u64) {
        let registers = &mut self.cpu.registers;
        registers.accumulator = state[slot::A] as u8;
        registers.index_x = state[slot::X] as u8;
        registers.index_y = state[slot::Y] as u8;
        registers.stack_pointer.0 = state[slot::S] as u8;
        registers.status = Status::from_bits_truncate(state[slot::P] as u8);
        self.cpu.cycles += cycles;
    }
}

impl Hardware for Processor {
    #[inline]
    fn execute(&mut self) -> Result<(), &'static str> {
        use Instruction::*;
        let cpu = &mut self.cpu;
        let start = cpu.registers.program_counter;
        cpu.memory.now = cpu.cycles;
        let (instruction, mode, mut input) =
            cpu.fetch_next_and_decode().ok_or("undefined opcode")?;
        if let OpInput::UseAddress {
            address,
            page_crossed,
        } = &mut input
        {
            // The crate charges these for a page crossing, but their time is fixed.
            *page_crossed &= !matches!(
                instruction,
                ASL | LSR | ROL | ROR | INC | DEC | DCP | ISC | RLA | RRA | SLO | SRE
            );
            if cpu.memory.is_device(*address) {
                // An operand is read or written in the instruction's last cycle.
                cpu.memory.now += u64::from(instruction.base_cycles(mode));
            }
        }
        match instruction {
            JAM => {
                cpu.registers.program_counter = start;
                return Err("an opcode that jams the processor");
            }
            ADC | SBC | USBC if cpu.registers.status.contains(Status::PS_DECIMAL_MODE) => {
                cpu.cycles += u64::from(instruction.base_cycles(mode));
                cpu.cycles += u64::from(input.page_crossed());
                let operand = match input {
                    OpInput::UseAddress { address, .. } => cpu.memory.get_byte(address),
                    _ => cpu.memory.get_byte(start.wrapping_add(1)),
                };
                self.decimal(instruction != ADC, operand);
            }
            _ => cpu.execute_instruction((instruction, mode, input)),
        }
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.cpu.cycles
    }

    fn registers(&self) -> Vec<Register> {
        let registers = &self.cpu.registers;
        vec![
            Register::new("PC", registers.program_counter, 16),
            Register::new("A", registers.accumulator, 8),
            Register::new("X", registers.index_x, 8),
            Register::new("Y", registers.index_y, 8),
            Register::new("S", registers.stack_pointer.0, 8),
            Register::new("P", self.flags(), 8),
        ]
    }

    fn peek(&self, address: u32) -> u8 {
        self.cpu.memory.peek(address as u16, self.cpu.cycles)
    }

    fn poke(&mut self, address: u32, value: u8) {
        self.cpu.memory.now = self.cpu.cycles;
        self.cpu.memory.poke(address as u16, value);
    }
}
