//! A translation as the back ends see it: blocks of reads and writes, and the branches between.
//!
//! Nothing of the guest is left here. A value is a formula over earlier reads, which a back end
//! works out where it is first needed, so one that only an exit needs costs a loop nothing.

mod bounds;
mod scope;
mod values;

pub use bounds::Bounds;
pub use scope::Scope;
pub use values::{Formula, Value, Values};

use super::ir::{Ticks, Width};

/// The position of a block in its function.
pub type Label = usize;

/// Runs on one guest's mapping, from the first block.
#[derive(Default)]
pub struct Function {
    pub blocks: Vec<Block>,
    pub values: Values,
    pub variables: Vec<Width>,
    /// No location reaches past this.
    pub mapping_length: usize,
    /// The most time that can pass between two tests of the budget.
    pub longest_untested: Ticks,
}

/// A junction is reached only by jumps, and any other block by one branch. So each junction is
/// the root of a tree, and values do not outlive their tree.
pub struct Block {
    pub statements: Vec<Statement>,
    pub end: End,
    pub is_junction: bool,
    /// How often the profile came here.
    pub count: u64,
}

#[derive(Clone, Copy)]
pub enum Statement {
    Read(Value, Cell),
    /// Reads a halfword, and extends it with its sign to a word.
    ReadSigned(Value, Location),
    Write(Cell, Value),
}

#[derive(Clone, Copy)]
pub enum End {
    Jump(Label),
    /// Goes aside if the truth value is 1. Onward is the likelier way.
    Branch {
        condition: Value,
        aside: Label,
        onward: Label,
    },
    Return,
}

#[derive(Clone, Copy)]
pub enum Cell {
    /// Meant for a host register.
    Variable(usize),
    Memory(Location),
}

/// A place in the mapping, whose bytes are little-endian.
#[derive(Clone, Copy)]
pub struct Location {
    pub part: Part,
    pub offset: u32,
    /// Unsigned, and added to the offset.
    pub index: Option<Value>,
}

/// A write to one part of the mapping changes no other.
#[derive(Clone, Copy)]
pub enum Part {
    State,
    Bytes,
    Marks,
}

impl Function {
    pub fn junctions(&self) -> impl Iterator<Item = Label> {
        (0..self.blocks.len()).filter(|&label| self.blocks[label].is_junction)
    }
}
