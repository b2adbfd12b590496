//! The operations that compute a value or set a slot.

use std::cmp::Ordering;
use std::ops::Index;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::bounds::Bounds;
use super::{Emitter, Path, host_type};
use crate::translate::ir::{Id, Op, Operator, Relation, Width};

/// What each of an instruction's operations so far gave, if anything.
#[derive(Default)]
pub struct Results(Vec<Option<Value>>);

impl Results {
    pub fn push(&mut self, result: Option<Value>) {
        self.0.push(result);
    }
}

impl Index<Id> for Results {
    type Output = Value;

    fn index(&self, id: Id) -> &Value {
        self.0[id].as_ref().expect("an operand is a value")
    }
}

impl Emitter<'_> {
    pub(super) fn evaluate(&mut self, op: Op, results: &Results, path: &mut Path) -> Option<Value> {
        let value = |id: Id| results[id];
        let host = self.function.ins();
        Some(match op {
            Op::Constant(number, width) => host.iconst(host_type(width), number as i64),
            Op::Binary(operator, left, right) => self.binary(operator, value(left), value(right)),
            Op::Compare(relation, left, right) => {
                host.icmp(condition_code(relation), value(left), value(right))
            }
            Op::Overflows(operator, left, right) => {
                self.overflows(operator, value(left), value(right))
            }
            Op::Resize {
                value: id,
                to,
                signed,
            } => self.resize(value(id), to, signed),
            Op::Select {
                condition,
                then,
                otherwise,
            } => host.select(value(condition), value(then), value(otherwise)),
            Op::CountOnes(id) => host.popcnt(value(id)),
            Op::Get(slot) => self.get(slot, path),
            Op::Set(slot, id) => {
                path.set(slot, value(id));
                return None;
            }
            Op::Delay(id) => {
                path.delay = Some(
                    path.delay
                        .map_or(value(id), |delay| host.iadd(delay, value(id))),
                );
                return None;
            }
            Op::Load(..)
            | Op::LoadSigned(_)
            | Op::Store(..)
            | Op::Require(_)
            | Op::Confirm { .. }
            | Op::Fork(_) => {
                unreachable!("an operation that can branch")
            }
        })
    }

    pub(super) fn compare(&mut self, relation: IntCC, value: Value, constant: i64) -> Value {
        self.function.ins().icmp_imm_s(relation, value, constant)
    }

    pub(super) fn word(&mut self, constant: u32) -> Value {
        self.function.ins().iconst(types::I32, i64::from(constant))
    }

    fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let host = self.function.ins();
        match operator {
            Operator::Add => host.iadd(left, right),
            Operator::Subtract => host.isub(left, right),
            Operator::Multiply => host.imul(left, right),
            Operator::And => host.band(left, right),
            Operator::Or => host.bor(left, right),
            Operator::Xor => host.bxor(left, right),
            Operator::ShiftLeft => host.ishl(left, right),
            Operator::ShiftRight => host.ushr(left, right),
            Operator::ShiftRightSigned => host.sshr(left, right),
        }
    }

    /// Cranelift's own test of overflow cannot be dropped or moved to the exit that needs it.
    fn overflows(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let [first, second] = [left, right].map(|word| Bounds::of(&self.function.func.dfg, word));
        let is_sum = operator == Operator::Add;
        let exact = first.plus(if is_sum { second } else { second.negated() });
        if exact.fits_word() || (!is_sum && left == right) {
            return self.function.ins().iconst(types::I8, 0);
        }
        let result = self.binary(operator, left, right);
        let changed_sign = self.function.ins().bxor(left, result);
        let other_sign = self
            .function
            .ins()
            .bxor(right, if is_sum { result } else { left });
        let both = self.function.ins().band(changed_sign, other_sign);
        self.compare(IntCC::SignedLessThan, both, 0)
    }

    pub(super) fn resize(&mut self, value: Value, to: Width, signed: bool) -> Value {
        let from = self.function.func.dfg.value_type(value);
        let host = self.function.ins();
        match to.bits().cmp(&from.bits()) {
            Ordering::Less => host.ireduce(host_type(to), value),
            Ordering::Equal => value,
            Ordering::Greater if signed => host.sextend(host_type(to), value),
            Ordering::Greater => host.uextend(host_type(to), value),
        }
    }
}

fn condition_code(relation: Relation) -> IntCC {
    match relation {
        Relation::Equal => IntCC::Equal,
        Relation::NotEqual => IntCC::NotEqual,
        Relation::SignedLessThan => IntCC::SignedLessThan,
        Relation::SignedLessThanOrEqual => IntCC::SignedLessThanOrEqual,
        Relation::SignedGreaterThan => IntCC::SignedGreaterThan,
        Relation::SignedGreaterThanOrEqual => IntCC::SignedGreaterThanOrEqual,
        Relation::UnsignedLessThan => IntCC::UnsignedLessThan,
        Relation::UnsignedGreaterThanOrEqual => IntCC::UnsignedGreaterThanOrEqual,
    }
}
