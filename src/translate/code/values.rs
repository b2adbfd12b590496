//! Formulas, each made once and as simply as its operands allow.

use std::collections::HashMap;

use super::Bounds;
use crate::translate::ir::{Operator, Relation, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(usize);

impl Value {
    pub fn number(self) -> usize {
        self.0
    }
}

/// A truth value is a byte that holds 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Formula {
    Constant(u64),
    /// What a statement has read. The number only keeps two reads apart.
    Read(usize),
    /// A shift is by fewer places than the value has bits.
    Binary(Operator, Value, Value),
    Compare(Relation, Value, Value),
    /// To another width. Only a widening is signed.
    Resize {
        value: Value,
        signed: bool,
    },
    /// The first if the truth value is 1, or else the second.
    Select(Value, Value, Value),
    CountOnes(Value),
}

#[derive(Default)]
pub struct Values {
    list: Vec<(Formula, Width, Bounds)>,
    known: HashMap<(Formula, Width), Value>,
}

impl Values {
    pub fn count(&self) -> usize {
        self.list.len()
    }

    pub fn formula(&self, value: Value) -> Formula {
        self.list[value.0].0
    }

    pub fn width(&self, value: Value) -> Width {
        self.list[value.0].1
    }

    pub fn bounds(&self, value: Value) -> Bounds {
        self.list[value.0].2
    }

    pub fn as_constant(&self, value: Value) -> Option<u64> {
        match self.formula(value) {
            Formula::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn constant(&mut self, width: Width, bits: u64) -> Value {
        self.make(Formula::Constant(bits & width.mask()), width)
    }

    /// A name for what a statement is about to read.
    pub fn unknown(&mut self, width: Width, bounds: Bounds) -> Value {
        let value = Value(self.list.len());
        self.list.push((Formula::Read(value.0), width, bounds));
        value
    }

    pub fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        use Operator::*;
        let width = self.width(left);
        let commutes = matches!(operator, Add | Multiply | And | Or | Xor);
        let right = match operator {
            ShiftLeft | ShiftRight | ShiftRightSigned => {
                self.with_constant(And, right, (width.bits() - 1).into())
            }
            _ => right,
        };
        match (operator, self.as_constant(left), self.as_constant(right)) {
            (_, Some(a), Some(b)) => self.constant(width, operator.apply(width, a, b)),
            (_, Some(_), None) if commutes => self.binary(operator, right, left),
            (And | Multiply, _, Some(0)) => right,
            (_, _, Some(0)) => left,
            (And, _, Some(mask)) if self.is_within_mask(left, mask) => left,
            (Subtract | Xor, ..) if left == right => self.constant(width, 0),
            (And | Or, ..) if left == right => left,
            _ => self.make(Formula::Binary(operator, left, right), width),
        }
    }

    pub fn with_constant(&mut self, operator: Operator, left: Value, right: u64) -> Value {
        let right = self.constant(self.width(left), right);
        self.binary(operator, left, right)
    }

    pub fn compare(&mut self, relation: Relation, left: Value, right: Value) -> Value {
        use Relation::*;
        let (width, constants) = (self.width(left), [left, right].map(|v| self.as_constant(v)));
        if let [Some(a), Some(b)] = constants {
            return self.constant(Width::Byte, relation.holds(width, a, b).into());
        }
        let is_equality = matches!(relation, Equal | NotEqual);
        match (relation, self.formula(left), constants[1]) {
            (NotEqual, Formula::Compare(..), Some(0)) => left,
            (Equal, Formula::Compare(inner, a, b), Some(0)) => self.compare(inner.negated(), a, b),
            (_, Formula::Binary(Operator::Subtract | Operator::Xor, a, b), Some(0))
                if is_equality =>
            {
                self.compare(relation, a, b)
            }
            // Widening with the sign keeps the order.
            (_, Formula::Resize { value, signed }, Some(0)) if signed => {
                self.compare_with(relation, value, 0)
            }
            _ => self.make(Formula::Compare(relation, left, right), Width::Byte),
        }
    }

    pub fn compare_with(&mut self, relation: Relation, left: Value, right: u64) -> Value {
        let right = self.constant(self.width(left), right);
        self.compare(relation, left, right)
    }

    pub fn is_zero(&mut self, value: Value) -> Value {
        self.compare_with(Relation::Equal, value, 0)
    }

    pub fn is_not_zero(&mut self, value: Value) -> Value {
        self.compare_with(Relation::NotEqual, value, 0)
    }

    pub fn resize(&mut self, value: Value, to: Width, signed: bool) -> Value {
        let from = self.width(value);
        match self.formula(value) {
            _ if to == from => value,
            Formula::Constant(bits) if signed => self.constant(to, from.signed(bits) as u64),
            Formula::Constant(bits) => self.constant(to, bits),
            Formula::Resize { value, signed } if to < from => self.resize(value, to, signed),
            // The low byte of a pair that was just put together.
            Formula::Binary(Operator::Or, high, low) if self.is_shifted_out(high, to) => {
                self.resize(low, to, false)
            }
            _ => {
                let signed = signed && to > from;
                self.make(Formula::Resize { value, signed }, to)
            }
        }
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let condition = self.is_not_zero(condition);
        match self.as_constant(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None => self.make(
                Formula::Select(condition, then, otherwise),
                self.width(then),
            ),
        }
    }

    pub fn count_ones(&mut self, value: Value) -> Value {
        self.make(Formula::CountOnes(value), self.width(value))
    }

    fn is_within_mask(&self, value: Value, mask: u64) -> bool {
        let low_ones = mask & !mask.wrapping_add(1);
        mask == self.width(value).mask() || self.bounds(value).is_within(Bounds(0, low_ones as i64))
    }

    /// Whether a shift has cleared all the bits that a narrower value would keep.
    fn is_shifted_out(&self, value: Value, kept: Width) -> bool {
        matches!(self.formula(value), Formula::Binary(Operator::ShiftLeft, _, places)
            if self.as_constant(places) >= Some(kept.bits().into()))
    }

    fn make(&mut self, formula: Formula, width: Width) -> Value {
        let next = Value(self.list.len());
        let value = *self.known.entry((formula, width)).or_insert(next);
        if value == next {
            let bounds = Bounds::of(formula, width, self);
            self.list.push((formula, width, bounds));
        }
        value
    }
}
