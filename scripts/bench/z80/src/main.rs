//! `z80-peer z80|z80emu` runs searches on that crate's processor, for scripts/benchmark.py.
//!
//! Standard input has for each search three little-endian words and 64K of memory. The words are
//! PC, SP and the address at which it ends. Standard output gets the memory as it is then.

use std::io::{self, Read, Write};

use z80emu::Cpu;
use z80emu::host::TsCounter;

const SIZE: usize = 1 << 16;
const HALT: u8 = 0x76;

struct Memory([u8; SIZE]);

impl z80::Z80_io for Memory {
    fn read_byte(&self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    fn write_byte(&mut self, address: u16, value: u8) {
        self.0[usize::from(address)] = value;
    }
}

impl z80emu::Io for Memory {
    type Timestamp = u64;
    type WrIoBreak = ();
    type RetiBreak = ();
}

impl z80emu::Memory for Memory {
    type Timestamp = u64;

    fn read_debug(&self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    fn write_mem(&mut self, address: u16, value: u8, _: u64) {
        self.0[usize::from(address)] = value;
    }
}

fn on_z80(memory: &mut Memory, [pc, sp, end]: [u16; 3]) {
    let mut cpu = z80::Z80::new();
    cpu.init();
    (cpu.pc, cpu.sp) = (pc, sp);
    while cpu.pc != end {
        cpu.step(memory);
    }
}

/// Its quickest loop has no breakpoints, but stops at a HALT.
fn on_z80emu(memory: &mut Memory, [pc, sp, end]: [u16; 3]) {
    let mut cpu = z80emu::Z80NMOS::default();
    cpu.set_pc(pc);
    cpu.set_sp(sp);
    let covered = std::mem::replace(&mut memory.0[usize::from(end)], HALT);
    (cpu.execute_with_limit(memory, &mut TsCounter::default(), u64::MAX)).expect_err("it halts");
    memory.0[usize::from(end)] = covered;
}

fn main() -> io::Result<()> {
    let run = match std::env::args().nth(1).as_deref() {
        Some("z80") => on_z80,
        Some("z80emu") => on_z80emu,
        _ => return Err(io::Error::other("usage: z80-peer z80|z80emu")),
    };
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    for search in input.as_chunks::<{ 6 + SIZE }>().0 {
        let (words, bytes) = search.split_at(6);
        let mut memory = Memory(bytes.try_into().map_err(io::Error::other)?);
        let word = |index: usize| u16::from_le_bytes(words.as_chunks().0[index]);
        run(&mut memory, std::array::from_fn(word));
        io::stdout().write_all(&memory.0)?;
    }
    Ok(())
}
