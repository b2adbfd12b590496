//! The two passes: the location counter, the image and the faults.
//!
//! Both passes run the same code. The first only places the symbols; the second reports.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};

use super::expression::{self, Notation};
use super::symbols::{Symbols, WaitingEquate};
use super::value::{Section, Value};
use super::{Assembly, Image, SourceLine};

const MAX_LINES: usize = 100_000;
const MAX_LINE_LENGTH: usize = 1000;
const MAX_IMAGE_BYTES: usize = 1 << 20;
const MAX_REPORTED_FAULTS: usize = 20;

/// The syntax and instructions of one machine. Each pass starts with a fresh one.
pub trait Dialect: Default {
    const NOTATION: Notation;

    fn statement(&mut self, pass: &mut Pass, text: &str) -> Result<()>;

    /// Called after the last line.
    fn finish(&mut self, _pass: &mut Pass) -> Result<()> {
        Ok(())
    }
}

pub struct Pass {
    notation: Notation,
    is_final: bool,
    symbols: Symbols,
    section: Section,
    location: u32,
    line: SourceLine,
    /// The line that a fault is charged to, if not the one in hand.
    blamed: Option<usize>,
    has_ended: bool,
    image: Image,
    emitted: usize,
    /// The first fault of each line.
    faults: BTreeMap<usize, String>,
}

pub fn assemble<D: Dialect>(file: &str, source: &str) -> Result<Assembly> {
    // CP/M pads a text file with Ctrl-Z.
    let source = match source.split_once('\x1a') {
        Some((text, padding)) if padding.chars().all(char::is_control) => text,
        _ => source,
    };
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    ensure!(
        source.lines().count() <= MAX_LINES,
        "{file} is longer than the limit of {MAX_LINES} lines"
    );
    let mut first = Pass::new(D::NOTATION, Symbols::default(), false);
    first.run::<D>(&source);
    first.symbols.resolve_waiting(D::NOTATION);

    let mut second = Pass::new(D::NOTATION, first.symbols, true);
    let lines = second.run::<D>(&source);
    if !second.faults.is_empty() {
        bail!(second.report(file));
    }
    Ok(Assembly {
        file: file.to_owned(),
        image: second.image,
        symbols: second.symbols.into_numbers(D::NOTATION),
        lines,
    })
}

impl Pass {
    fn new(notation: Notation, symbols: Symbols, is_final: bool) -> Self {
        Self {
            notation,
            is_final,
            symbols,
            section: match notation {
                Notation::Micro => Section::Absolute,
                Notation::Ibm => Section::Program,
            },
            location: 0,
            line: SourceLine::default(),
            blamed: None,
            has_ended: false,
            image: Image::default(),
            emitted: 0,
            faults: BTreeMap::new(),
        }
    }

    fn run<D: Dialect>(&mut self, source: &str) -> Vec<SourceLine> {
        let mut dialect = D::default();
        let mut lines = Vec::new();
        for (number, text) in (1..).zip(source.lines()) {
            self.line = SourceLine {
                number,
                text: text.to_owned(),
                address: self.location,
                ..SourceLine::default()
            };
            if text.len() > MAX_LINE_LENGTH {
                self.fault(format!(
                    "the line is longer than {MAX_LINE_LENGTH} characters"
                ));
            } else if let Err(error) = dialect.statement(self, text) {
                self.fault(error.to_string());
            }
            lines.push(self.line.clone());
        }
        if let Err(error) = dialect.finish(self) {
            self.fault(error.to_string());
        }
        lines
    }

    fn report(&self, file: &str) -> String {
        let mut report: Vec<String> = (self.faults.iter().take(MAX_REPORTED_FAULTS))
            .map(|(line, cause)| format!("{file}:{line}: {cause}"))
            .collect();
        if self.faults.len() > MAX_REPORTED_FAULTS {
            report.push(format!(
                "and {} more",
                self.faults.len() - MAX_REPORTED_FAULTS
            ));
        }
        report.join("\n")
    }

    /// Notes a fault and goes on, so that the line keeps its size and later labels their places.
    pub fn fault(&mut self, cause: String) {
        if self.is_final {
            let line = self.blamed.unwrap_or(self.line.number);
            self.faults.entry(line).or_insert(cause);
        }
    }

    /// Does work that an earlier line has put off, and charges its faults to that line.
    pub fn for_line<T>(
        &mut self,
        line: usize,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Option<T> {
        self.blamed = Some(line);
        let done = work(self).map_err(|error| self.fault(error.to_string()));
        self.blamed = None;
        done.ok()
    }

    pub fn line_number(&self) -> usize {
        self.line.number
    }

    pub fn here(&self) -> Value {
        Value::address(self.location, self.section)
    }

    pub fn evaluate(&mut self, text: &str) -> Result<Value> {
        let (notation, here) = (self.notation, self.here());
        let (value, fault) =
            expression::evaluate(text, notation, here, &mut |name| self.look_up(name))?;
        if let Some(cause) = fault {
            self.fault(format!("{cause} in `{text}`"));
        }
        Ok(value)
    }

    pub fn look_up(&mut self, name: &str) -> Value {
        (self.symbols.look_up(name, self.line.number)).unwrap_or_else(|cause| {
            self.fault(cause);
            Value::UNKNOWN
        })
    }

    /// Evaluates what decides the layout, which therefore cannot refer forward.
    pub fn evaluate_now(&mut self, text: &str) -> Result<Value> {
        let value = self.evaluate(text)?;
        ensure!(
            value.is_early,
            "`{text}` decides an address, so its symbols must be defined above"
        );
        Ok(value)
    }

    /// The number if it is in range; else a fault that calls it `what`.
    pub fn within(&mut self, number: i64, range: RangeInclusive<i64>, what: &str) -> i64 {
        if range.contains(&number) {
            return number;
        }
        let (low, high) = range.into_inner();
        self.fault(format!(
            "{number} is out of range for {what} ({low} to {high})"
        ));
        0
    }

    /// Evaluates an operand that must be a plain number in a range.
    pub fn number(&mut self, text: &str, range: RangeInclusive<i64>, what: &str) -> Result<i64> {
        let value = self.evaluate(text)?;
        if value.section() != Section::Absolute {
            self.fault(format!(
                "`{text}` is an address, but {what} must be absolute"
            ));
        }
        Ok(self.within(value.number, range, what))
    }

    /// Gives a name to the present location.
    pub fn label(&mut self, name: &str) {
        let name = self.checked_name(name);
        self.line.address = self.location;
        if !self.is_dummy() {
            self.line.label = Some(name.clone());
        }
        self.define(name, Some(self.here()));
    }

    pub fn equate(&mut self, name: &str, text: &str) -> Result<()> {
        let name = self.checked_name(name);
        let value = (self.evaluate(text)).inspect_err(|_| self.define(name.clone(), None))?;
        self.within(value.number, i32::MIN.into()..=u32::MAX.into(), "a symbol");
        if text == "*" || text == "$" {
            self.label(&name);
        } else if value.is_early {
            self.define(name, Some(value));
        } else {
            self.symbols.postpone(WaitingEquate {
                name: name.clone(),
                expression: text.to_owned(),
                line: self.line.number,
                here: self.here(),
            });
            self.define(name, None);
        }
        Ok(())
    }

    fn checked_name(&mut self, name: &str) -> String {
        if name.is_empty() {
            self.fault("a name is missing".into());
        } else if !expression::is_name(name, self.notation) {
            self.fault(format!("`{name}` is not a valid name"));
        }
        name.to_ascii_uppercase()
    }

    pub fn define(&mut self, name: String, value: Option<Value>) {
        let line = self.line.number;
        let (first_line, first_value) = self.symbols.define(&name, value, line);
        if first_line != line {
            self.fault(format!("{name} is already defined on line {first_line}"));
        } else if value.is_some() && first_value != value && self.faults.is_empty() {
            self.fault(format!("{name} moved between the passes"));
        }
    }

    /// Goes on in a section, at an address.
    pub fn move_to(&mut self, section: Section, address: i64) -> Result<()> {
        self.location = self.checked_address(address)?;
        self.section = section;
        if self.line.length == 0 {
            self.line.address = self.location;
        }
        Ok(())
    }

    /// Leaves a gap in the image.
    pub fn reserve(&mut self, length: i64) -> Result<()> {
        ensure!(length >= 0, "cannot reserve {length} bytes");
        self.location = self.checked_address(length.saturating_add(self.location.into()))?;
        Ok(())
    }

    fn checked_address(&self, address: i64) -> Result<u32> {
        let size: i64 = match self.notation {
            Notation::Micro => 1 << 16,
            Notation::Ibm => 1 << 24,
        };
        ensure!(
            (0..=size).contains(&address),
            "this goes outside memory, which is 0 to {:X}",
            size - 1
        );
        Ok(address as u32)
    }

    pub fn emit(&mut self, bytes: &[u8]) -> Result<()> {
        let start = self.location;
        self.emitted += bytes.len();
        ensure!(
            self.emitted <= MAX_IMAGE_BYTES,
            "the program is larger than the limit of 1 MB"
        );
        self.reserve(bytes.len() as i64)?;
        if !self.is_final || self.is_dummy() {
            return Ok(());
        }
        if let Some(taken) = (start..self.location).find(|&at| self.image.byte(at).is_some()) {
            self.fault(format!(
                "this overlaps the byte that an earlier line put at {taken:04X}"
            ));
        }
        self.image.write(start, bytes);
        self.line.length += bytes.len() as u32;
        Ok(())
    }

    pub fn emit_instruction(&mut self, bytes: &[u8]) -> Result<()> {
        self.line.is_instruction = !self.is_dummy();
        self.emit(bytes)
    }

    /// Emits zeros that come before the line's own bytes, and so are not part of it.
    pub fn pad(&mut self, length: u32) -> Result<()> {
        let is_first = self.line.length == 0;
        self.emit(&vec![0; length as usize])?;
        if is_first {
            (self.line.address, self.line.length) = (self.location, 0);
        }
        Ok(())
    }

    fn is_dummy(&self) -> bool {
        matches!(self.section, Section::Dummy(_))
    }

    pub fn end(&mut self) {
        self.has_ended = true;
    }

    /// Called for every statement, since silently dropping one would hide a stray END.
    pub fn ensure_not_ended(&mut self) -> Result<()> {
        ensure!(
            !std::mem::take(&mut self.has_ended),
            "this statement comes after END"
        );
        Ok(())
    }
}
