//! Expressions: numbers, symbols, operators and brackets.

use anyhow::{Context, Result, bail, ensure};

use super::operands::quoted;
use super::s370::ebcdic;
use super::value::{Fault, Value};

const MAX_NESTING: usize = 64;

/// From the loosest to the tightest.
const MICRO_OPERATORS: &[&[&str]] = &[
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/"],
];
const IBM_OPERATORS: &[&[&str]] = &[&["+", "-"], &["*", "/"]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `$1F`, `1FH`, `%11`, `11B` and `'c'`.
    Micro,
    /// `X'1F'`, `B'11'` and `C'c'`.
    Ibm,
}

/// Bad syntax is an error. Bad arithmetic is returned beside a value instead, since the stand-in
/// for a later symbol can cause it where the real value does not.
///
/// `look_up` is given names in upper case.
pub fn evaluate(
    text: &str,
    notation: Notation,
    here: Value,
    look_up: &mut dyn FnMut(&str) -> Value,
) -> Result<(Value, Fault)> {
    ensure!(!text.trim().is_empty(), "an operand is missing");
    let mut parser = Parser {
        rest: text,
        notation,
        here,
        look_up,
        nesting: 0,
        fault: None,
    };
    let value = parser.binary(0)?;
    ensure!(
        parser.rest.trim().is_empty(),
        "unexpected `{}` in `{text}`",
        parser.rest.trim()
    );
    let (value, fault) = value.completed();
    Ok((value, fault.or(parser.fault)))
}

pub fn is_name(text: &str, notation: Notation) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text
            .chars()
            .all(|character| is_in_name(character, notation))
}

fn is_in_name(character: char, notation: Notation) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || (notation == Notation::Ibm && "$#@".contains(character))
}

struct Parser<'a> {
    rest: &'a str,
    notation: Notation,
    here: Value,
    look_up: &'a mut dyn FnMut(&str) -> Value,
    nesting: usize,
    fault: Fault,
}

impl<'a> Parser<'a> {
    fn take(&mut self, token: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn word(&mut self) -> &'a str {
        let end = self
            .rest
            .find(|character| !is_in_name(character, self.notation));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn binary(&mut self, level: usize) -> Result<Value> {
        let levels = match self.notation {
            Notation::Micro => MICRO_OPERATORS,
            Notation::Ibm => IBM_OPERATORS,
        };
        let Some(operators) = levels.get(level) else {
            return self.unary();
        };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.take(operator)) {
            let right = self.binary(level + 1)?;
            left = self.apply(left, operator, right);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Value> {
        self.nesting += 1;
        ensure!(
            self.nesting <= MAX_NESTING,
            "the expression is nested over {MAX_NESTING} deep"
        );
        let is_micro = self.notation == Notation::Micro;
        let value = if self.take("(") {
            let value = self.binary(0)?;
            ensure!(self.take(")"), "a closing bracket is missing");
            value
        } else if self.take("+") {
            self.unary()?
        } else if self.take("-") {
            let value = self.unary()?;
            self.apply(Value::absolute(0), "-", value)
        } else if is_micro && self.take("~") {
            let value = self.unary()?;
            value.with_number(!value.number)
        } else if is_micro && self.take("<") {
            self.byte_of_rest(0)?
        } else if is_micro && self.take(">") {
            self.byte_of_rest(8)?
        } else {
            self.term()?
        };
        self.nesting -= 1;
        Ok(value)
    }

    /// As in MOS's assembler, `>TABLE+1` is the high byte of the sum.
    fn byte_of_rest(&mut self, shift: u32) -> Result<Value> {
        let value = self.binary(0)?;
        Ok(value.with_number((value.number >> shift) & 0xFF))
    }

    fn term(&mut self) -> Result<Value> {
        if self.take("*") {
            return Ok(self.here);
        }
        self.rest = self.rest.trim_start();
        match self.notation {
            Notation::Micro => self.micro_term(),
            Notation::Ibm => self.ibm_term(),
        }
    }

    fn micro_term(&mut self) -> Result<Value> {
        if self.take("$") {
            let digits = self.word();
            return if digits.is_empty() {
                Ok(self.here)
            } else {
                number(digits, 16)
            };
        }
        for (prefix, radix) in [("%", 2), ("@", 8), ("0x", 16), ("0X", 16)] {
            if self.take(prefix) {
                return number(self.word(), radix);
            }
        }
        if let Some((text, rest)) = quoted(self.rest) {
            self.rest = rest;
            ensure!(text.len() == 1, "'{text}' is not one ASCII character");
            return Ok(Value::absolute(text.as_bytes()[0].into()));
        }
        let word = self.word();
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            for (suffix, radix) in [("Hh", 16), ("Bb", 2), ("OoQq", 8), ("Dd", 10)] {
                if let Some(digits) = word.strip_suffix(|last| suffix.contains(last)) {
                    return number(digits, radix);
                }
            }
        }
        self.symbol_or_decimal(word)
    }

    fn ibm_term(&mut self) -> Result<Value> {
        let word = self.word();
        let Some((text, rest)) = quoted(self.rest) else {
            return self.symbol_or_decimal(word);
        };
        self.rest = rest;
        let value = match word {
            "X" | "x" => number(&text, 16)?,
            "B" | "b" => number(&text, 2)?,
            "C" | "c" => number(&hex::encode(ebcdic::encode(&text)?), 16)
                .ok()
                .with_context(|| format!("C'{text}' must have one to four characters"))?,
            _ => bail!("{word}'{text}' is not a term: write X'..', B'..' or C'..'"),
        };
        Ok(Value::absolute((value.number as i32).into()))
    }

    fn symbol_or_decimal(&mut self, word: &str) -> Result<Value> {
        match word.chars().next() {
            None if self.rest.is_empty() => bail!("the expression ends too early"),
            None if self.rest.starts_with(['\'', '"']) => bail!("a closing quote is missing"),
            None => bail!("expected a number or a symbol at `{}`", self.rest),
            Some('0'..='9') => number(word, 10),
            Some(_) => Ok((self.look_up)(&word.to_ascii_uppercase())),
        }
    }

    fn apply(&mut self, left: Value, operator: &str, right: Value) -> Value {
        let (value, fault) = left.combine(operator, right);
        self.fault = fault.or(self.fault);
        value
    }
}

fn number(digits: &str, radix: u32) -> Result<Value> {
    let number = u32::from_str_radix(digits, radix).ok();
    let number =
        number.with_context(|| format!("`{digits}` is not a 32-bit number in base {radix}"))?;
    Ok(Value::absolute(number.into()))
}
