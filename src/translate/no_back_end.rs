//! Cranelift does not write WebAssembly, so there the interpreters do all the work.

use super::graph::Graph;
use super::ir::Ticks;
use super::region::Region;
use super::{FrontEnd, Memory, MemoryMap};

pub enum HostCode {}

impl HostCode {
    pub fn map(&self) -> &MemoryMap {
        match *self {}
    }

    pub fn run(&self, _: &mut Memory, _: Ticks) -> Ticks {
        match *self {}
    }
}

pub fn compile(_: &FrontEnd, _: &Region, _: &Graph) -> anyhow::Result<HostCode> {
    anyhow::bail!("the translator has no back end for this host")
}
