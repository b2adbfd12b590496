//! Arithmetic, logic, shifts and the operations on bits.

use super::flags::{H, N, XY};
use super::operands::{Decoder, MEMORY, Operand};
use super::{A, HL, fields};
use crate::translate::ir::Value;
use crate::translate::ir::Width::{Half, Word};

impl<'a> Decoder<'a, '_> {
    /// ADD, ADC, SUB, SBC, AND, XOR, OR or CP, by its number.
    pub(super) fn accumulate(&self, operation: u8, operand: Value<'a>) {
        let (ir, flags) = (self.ir, self.flags);
        let a = ir.get(A);
        let logical = |result, half_carry| {
            flags.set_logical(result, half_carry);
            (result, ir.byte(0))
        };
        let (result, carry) = match operation {
            0 => (a + operand, (a + operand).is_below(a)),
            1 => {
                let sum = a.to(Half) + operand.to(Half) + flags.carry().to(Half);
                (sum.low_byte(), sum.high_byte())
            }
            2 => (a - operand, a.is_below(operand)),
            3 => {
                let difference = a.to(Half) - operand.to(Half) - flags.carry().to(Half);
                (difference.low_byte(), difference.is_negative())
            }
            4 => logical(a & operand, H),
            5 => logical(a ^ operand, 0),
            6 => logical(a | operand, 0),
            _ => (a, a.is_below(operand)),
        };
        match operation {
            0 | 1 => flags.set_sum(a, operand, result),
            2 | 3 => flags.set_difference(a, operand, result),
            7 => flags.set_comparison(a, operand),
            _ => {}
        }
        flags.set_carry(carry);
        ir.set(A, result);
    }

    pub(super) fn increment(&self, operand: Operand<'a>) {
        let value = self.read_slowly(operand);
        self.flags.set_sum(value, self.ir.byte(1), value + 1);
        self.write(operand, value + 1);
    }

    pub(super) fn decrement(&self, operand: Operand<'a>) {
        let value = self.read_slowly(operand);
        self.flags.set_difference(value, self.ir.byte(1), value - 1);
        self.write(operand, value - 1);
    }

    pub(super) fn add_pair(&self, operand: Value<'a>) {
        let pair = self.ir.get(self.index);
        let sum = pair + operand;
        self.spend(7);
        self.flags.set_carry(sum.is_below(pair));
        self.flags
            .set_minor((pair ^ operand ^ sum).high_byte() & H | sum.high_byte() & XY);
        self.ir.set(self.index, sum);
    }

    /// ADC HL or SBC HL.
    pub(super) fn add_pair_with_carry(&self, operand: Value<'a>, subtract: bool) {
        let flags = self.flags;
        let (left, right) = (self.ir.get(HL).to(Word), operand.to(Word));
        let carry = flags.carry().to(Word);
        let result = if subtract {
            left - right - carry
        } else {
            left + right + carry
        };
        let carries = left ^ right ^ result;
        self.spend(7);
        flags.set_sign_and_zero(result.high_byte() | result.low_byte().is_not_zero());
        flags.set_pv((carries ^ carries >> 1).bit(15));
        flags.set_minor(
            carries.high_byte() & H | result.high_byte() & XY | if subtract { N } else { 0 },
        );
        flags.set_carry(result.bit(16));
        self.ir.set(HL, result.to(Half));
    }

    /// RLCA, RRCA, RLA, RRA, DAA, CPL, SCF or CCF, by its number.
    pub(super) fn adjust_accumulator(&self, operation: u8) {
        let (ir, flags) = (self.ir, self.flags);
        let mut minor = ir.byte(0);
        match operation {
            0..=3 => ir.set(A, self.shift(operation, ir.get(A))),
            4 => ir.leave_to_interpreter(),
            5 => {
                ir.set(A, !ir.get(A));
                minor = minor | H | N;
            }
            6 => flags.set_carry(ir.byte(1)),
            _ => {
                minor = flags.carry() << 4;
                flags.set_carry(flags.carry() ^ 1);
            }
        }
        flags.set_minor(minor | ir.get(A) & XY);
    }

    /// RLC, RRC, RL, RR, SLA, SRA, SLL or SRL, by its number. Sets only the carry.
    pub(super) fn shift(&self, operation: u8, value: Value<'a>) -> Value<'a> {
        let result = match operation {
            0 => value << 1 | value >> 7,
            1 => value >> 1 | value << 7,
            2 => value << 1 | self.flags.carry(),
            3 => value >> 1 | self.flags.carry() << 7,
            4 => value << 1,
            5 => value.shift_right_signed(1),
            6 => value << 1 | 1,
            _ => value >> 1,
        };
        self.flags.set_carry(if operation.is_multiple_of(2) {
            value >> 7
        } else {
            value & 1
        });
        result
    }

    /// The opcodes after CB.
    pub(super) fn describe_bit_operation(&mut self) {
        let indexed = (self.index != HL).then(|| self.displaced());
        let opcode = if indexed.is_some() {
            self.spend(2);
            self.fetch()
        } else {
            self.fetch_opcode()
        };
        let (group, number, field) = fields(opcode);
        let named = self.operand_with(field, HL);
        if indexed.is_some() && field != MEMORY {
            // The undocumented forms that also name a register.
            return self.ir.leave_to_interpreter();
        }
        let operand = indexed.unwrap_or(named);
        let value = self.read_slowly(operand);
        let bit = 1 << number;
        match group {
            0 => {
                let result = self.shift(number, value);
                self.flags.set_logical(result, 0);
                self.write(operand, result);
            }
            1 => {
                let shown = match operand {
                    Operand::Memory(address) => address.high_byte(),
                    _ => value,
                };
                self.flags.set_logical(value & bit, H);
                self.flags.set_minor(shown & XY | H);
            }
            2 => self.write(operand, value & !bit),
            _ => self.write(operand, value | bit),
        }
    }

    /// RLD or RRD.
    pub(super) fn rotate_digits(&self, left: bool) {
        let operand = self.operand_with(MEMORY, HL);
        let (a, byte) = (self.ir.get(A), self.read(operand));
        let (digit, stored) = if left {
            (byte >> 4, byte << 4 | a & 15)
        } else {
            (byte & 15, a << 4 | byte >> 4)
        };
        let result = a & 0xF0 | digit;
        self.spend(4);
        self.write(operand, stored);
        self.ir.set(A, result);
        self.flags.set_logical(result, 0);
    }
}
