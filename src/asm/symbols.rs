//! The table of symbols, which the first pass fills and the second reads.

use std::collections::{BTreeMap, HashMap};

use super::expression::{self, Notation};
use super::value::Value;

/// How long a chain of equates may be in which each refers to a later one.
const MAX_FORWARD_EQUATES: usize = 16;

struct Symbol {
    /// None while an equate waits for later symbols, and for a faulty one.
    value: Option<Value>,
    line: usize,
}

/// An equate that refers to a later symbol.
pub struct WaitingEquate {
    pub name: String,
    pub expression: String,
    pub line: usize,
    pub here: Value,
}

#[derive(Default)]
pub struct Symbols {
    table: HashMap<String, Symbol>,
    waiting: Vec<WaitingEquate>,
}

impl Symbols {
    /// The value as `line` sees it, or why there is none.
    pub fn look_up(&self, name: &str, line: usize) -> Result<Value, String> {
        let symbol = (self.table.get(name)).ok_or_else(|| format!("undefined symbol {name}"))?;
        match symbol.value {
            Some(value) if symbol.line <= line => Ok(value),
            Some(value) => Ok(value.late()),
            None => Err(format!(
                "{name} has no value: its equate on line {} is faulty, circular, \
                 or over {MAX_FORWARD_EQUATES} forward references deep",
                symbol.line
            )),
        }
    }

    /// Enters a new name. Gives the line and value of the first definition, which stays.
    pub fn define(
        &mut self,
        name: &str,
        value: Option<Value>,
        line: usize,
    ) -> (usize, Option<Value>) {
        let first = (self.table.entry(name.to_owned())).or_insert(Symbol { value, line });
        (first.line, first.value)
    }

    /// Keeps the equate for [`resolve_waiting`](Self::resolve_waiting), if its name is new.
    pub fn postpone(&mut self, equate: WaitingEquate) {
        if !self.table.contains_key(&equate.name) {
            self.waiting.push(equate);
        }
    }

    pub fn resolve_waiting(&mut self, notation: Notation) {
        let mut waiting = std::mem::take(&mut self.waiting);
        for _ in 0..MAX_FORWARD_EQUATES {
            waiting.retain(|equate| {
                let Some(value) = self.evaluate(equate, notation) else {
                    return true;
                };
                let (value, line) = (Some(value.late()), equate.line);
                self.table
                    .insert(equate.name.clone(), Symbol { value, line });
                false
            });
        }
    }

    fn evaluate(&self, equate: &WaitingEquate, notation: Notation) -> Option<Value> {
        let mut is_complete = true;
        let mut look_up = |name: &str| {
            let value = self.table.get(name).and_then(|symbol| symbol.value);
            is_complete &= value.is_some();
            value.unwrap_or(Value::UNKNOWN)
        };
        let (value, fault) =
            expression::evaluate(&equate.expression, notation, equate.here, &mut look_up).ok()?;
        (is_complete && fault.is_none()).then_some(value)
    }

    /// The listing's own names, without the hidden ones of literals.
    pub fn into_numbers(self, notation: Notation) -> BTreeMap<String, u32> {
        (self.table.into_iter())
            .filter(|(name, _)| expression::is_name(name, notation))
            .filter_map(|(name, symbol)| Some((name, symbol.value?.number as u32)))
            .collect()
    }
}
