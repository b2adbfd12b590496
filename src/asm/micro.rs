//! What the 6502 and Z80 listings share: the form of a line, and the directives.

use anyhow::{Context, Result, bail, ensure};

use super::expression::Notation;
use super::operands::{first_word, quoted, split, until};
use super::pass::{Dialect, Pass};
use super::value::Section;

/// The instructions of a microprocessor. Mnemonics and names come in upper case.
pub trait Processor: Default {
    fn has_mnemonic(mnemonic: &str) -> bool;

    /// Whether a symbol of this name would be read as a register.
    fn is_register(name: &str) -> bool;

    fn encode(pass: &mut Pass, mnemonic: &str, operands: &[&str]) -> Result<Vec<u8>>;
}

#[derive(Clone, Copy, PartialEq)]
enum Directive {
    Origin,
    Equate,
    Bytes,
    Words,
    Space,
    End,
}

impl Directive {
    fn named(operation: &str) -> Option<Self> {
        Some(match operation.strip_prefix('.').unwrap_or(operation) {
            "ORG" => Self::Origin,
            "EQU" | "=" => Self::Equate,
            "DEFB" | "DB" | "DEFM" => Self::Bytes,
            "DEFW" | "DW" => Self::Words,
            "DEFS" | "DS" => Self::Space,
            "END" => Self::End,
            _ if operation == ".BYTE" => Self::Bytes,
            _ if operation == ".WORD" => Self::Words,
            _ => return None,
        })
    }
}

impl<P: Processor> Dialect for P {
    const NOTATION: Notation = Notation::Micro;

    fn statement(&mut self, pass: &mut Pass, text: &str) -> Result<()> {
        let text = until(text, |character| character == ';').trim_end();
        if text.is_empty() {
            return Ok(());
        }
        pass.ensure_not_ended()?;
        let (label, rest) = split_label::<P>(text);
        let (operation, operands) = split_operation(rest);
        if let Some(label) = label {
            ensure!(
                !P::is_register(&label.to_ascii_uppercase()),
                "{label} is a register, so it cannot be a name"
            );
        }
        let directive = Directive::named(&operation);
        if directive == Some(Directive::Equate) {
            return pass.equate(label.context("an equate needs a name")?, operands);
        }
        // `NAME *=*+4` names the space that it skips, but `NAME ORG 100H` the new origin.
        let names_new_origin = directive == Some(Directive::Origin) && !rest.starts_with('*');
        if names_new_origin {
            set_origin(pass, operands)?;
        }
        if let Some(label) = label {
            pass.label(label);
        }
        match directive {
            _ if names_new_origin || operation.is_empty() => Ok(()),
            Some(directive) => obey(pass, directive, operands),
            None if P::has_mnemonic(&operation) => {
                let bytes = P::encode(pass, &operation, &split(operands))?;
                pass.emit_instruction(&bytes)
            }
            None if operation.starts_with('*') => bail!("a comment starts with a semicolon"),
            None if operation.starts_with('.') => bail!("unknown instruction {operation}"),
            None => match label {
                Some(label) => bail!("unknown instruction {operation} after the label {label}"),
                None => bail!(
                    "unknown instruction {operation} (a label starts in column 1 or ends with a colon)"
                ),
            },
        }
    }
}

fn split_label<P: Processor>(line: &str) -> (Option<&str>, &str) {
    let text = line.trim_start();
    let end = text.find(|character: char| character.is_whitespace() || ":=*".contains(character));
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    if let Some(rest) = rest.strip_prefix(':') {
        return (Some(word), rest.trim_start());
    }
    let rest = rest.trim_start();
    let is_operation = |word: &str| P::has_mnemonic(word) || Directive::named(word).is_some();
    let next = split_operation(rest).0;
    let is_label = if text.len() == line.len() {
        // A mnemonic that has slipped into column 1 must not vanish as a label.
        !is_operation(&word.to_ascii_uppercase()) || is_operation(&next)
    } else {
        Directive::named(&next) == Some(Directive::Equate)
    };
    if is_label && !word.is_empty() {
        (Some(word), rest)
    } else {
        (None, text)
    }
}

fn split_operation(text: &str) -> (String, &str) {
    let after_star = text.strip_prefix('*').map(str::trim_start);
    let (operation, operands) = match after_star.unwrap_or(text).strip_prefix('=') {
        Some(operands) if after_star.is_some() => ("ORG", operands),
        Some(operands) => ("=", operands),
        None => first_word(text),
    };
    (operation.to_ascii_uppercase(), operands.trim())
}

fn obey(pass: &mut Pass, directive: Directive, operands: &str) -> Result<()> {
    let items = split(operands);
    match (directive, items.as_slice()) {
        (Directive::End, []) => pass.end(),
        (Directive::End, _) => {
            word(pass, operands)?;
            pass.end();
        }
        (_, []) => bail!("an operand is missing"),
        (Directive::Origin | Directive::Equate, _) => set_origin(pass, operands)?,
        (Directive::Bytes | Directive::Words, _) => {
            let mut bytes = Vec::new();
            for item in items {
                match quoted(item) {
                    _ if directive == Directive::Words => bytes.extend(word(pass, item)?),
                    Some((text, "")) if text.is_ascii() => bytes.extend(text.bytes()),
                    Some((text, "")) => bail!("'{text}' is not ASCII"),
                    _ => bytes.push(byte(pass, item)?),
                }
            }
            pass.emit(&bytes)?;
        }
        (Directive::Space, [length]) => {
            let length = pass.evaluate_now(length)?.number;
            pass.reserve(length)?;
        }
        (Directive::Space, [length, fill]) => {
            let length = pass.evaluate_now(length)?.number;
            let length = pass.within(length, 0..=0x1_0000, "a length");
            let fill = byte(pass, fill)?;
            pass.emit(&vec![fill; length as usize])?;
        }
        (Directive::Space, _) => bail!("expected a length and at most a filling byte"),
    }
    Ok(())
}

fn set_origin(pass: &mut Pass, operand: &str) -> Result<()> {
    let address = pass.evaluate_now(operand)?.number;
    pass.move_to(Section::Absolute, address)
}

pub fn byte(pass: &mut Pass, text: &str) -> Result<u8> {
    Ok(pass.number(text, -0x80..=0xFF, "a byte")? as u8)
}

pub fn word(pass: &mut Pass, text: &str) -> Result<[u8; 2]> {
    Ok((pass.number(text, -0x8000..=0xFFFF, "a word")? as u16).to_le_bytes())
}

/// The second byte of a two-byte branch to `target`.
pub fn branch_offset(pass: &mut Pass, target: &str) -> Result<u8> {
    let target = pass.number(target, -0x80..=0x1_0080, "an address")?;
    // The program counter wraps around.
    let distance = (target - pass.here().number - 2) as i16;
    Ok(pass.within(distance.into(), -0x80..=0x7F, "the distance of a branch") as u8)
}
