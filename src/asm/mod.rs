//! One two-pass assembler for three instruction sets.

mod description;
mod expression;
mod image;
mod isa;
mod micro;
mod mos6502;
mod operands;
mod pass;
mod printout;
mod s370;
mod symbols;
#[cfg(test)]
mod tests;
mod value;
mod z80;

use std::collections::BTreeMap;
use std::path::Path;

use crate::host::files::{MEGABYTE, read_text};

pub use description::Flow;
pub use image::Image;
pub use isa::{Isa, assemble, disassemble, flow};

/// What a listing assembles to.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// The name of the listing, for messages.
    pub file: String,
    pub image: Image,
    /// Labels and equates, by their names in upper case.
    pub symbols: BTreeMap<String, u32>,
    /// The source map: one entry for each line of the listing.
    pub lines: Vec<SourceLine>,
}

#[derive(Clone, Debug, Default)]
pub struct SourceLine {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
    /// The label that names this line's address, in upper case.
    pub label: Option<String>,
    pub address: u32,
    /// How many bytes the line put into the image.
    pub length: u32,
    pub is_instruction: bool,
}

impl Assembly {
    /// The line that produced the byte at `address`.
    pub fn line_at(&self, address: u32) -> Option<&SourceLine> {
        self.lines
            .iter()
            .find(|line| (line.address..line.address + line.length).contains(&address))
    }
}

pub fn assemble_file(isa: Isa, path: &Path) -> anyhow::Result<Assembly> {
    assemble(
        isa,
        &path.display().to_string(),
        &read_text(path, 4 * MEGABYTE)?,
    )
}
