//! The `iz80` crate's processor, used again from one machine to the next. A new one builds its
//! opcode tables, which takes thousands of allocations, and every search has a new machine.

use std::ops::{Deref, DerefMut};
use std::sync::{LazyLock, Mutex};

use iz80::Cpu;

static SPARE: Mutex<Vec<Cpu>> = Mutex::new(Vec::new());
/// All of a processor's state, as it is when new.
static POWER_ON: LazyLock<Vec<u8>> = LazyLock::new(|| Cpu::new_z80().serialize());

/// Empty only while it is dropped.
pub struct Chip(Option<Cpu>);

impl Chip {
    pub fn new() -> Self {
        let spare = SPARE.lock().ok().and_then(|mut spare| spare.pop());
        let mut chip = Self(Some(spare.unwrap_or_else(Cpu::new_z80)));
        chip.restore(&POWER_ON);
        chip
    }

    /// Takes what `serialize` gave.
    pub fn restore(&mut self, state: &[u8]) {
        (self.deserialize(state)).expect("the length is the crate's own");
    }
}

impl Drop for Chip {
    fn drop(&mut self) {
        if let Ok(mut spare) = SPARE.lock() {
            spare.extend(self.0.take());
        }
    }
}

impl Deref for Chip {
    type Target = Cpu;

    #[inline]
    fn deref(&self) -> &Cpu {
        self.0.as_ref().expect("not dropped")
    }
}

impl DerefMut for Chip {
    #[inline]
    fn deref_mut(&mut self) -> &mut Cpu {
        self.0.as_mut().expect("not dropped")
    }
}

#[cfg(test)]
mod tests {
    use iz80::Reg16;

    use super::*;

    #[test]
    fn a_chip_that_was_used_is_as_new() {
        let mut used = Chip::new();
        used.registers().set16(Reg16::IX, 1978);
        used.signal_nmi();
        drop(used);
        assert_eq!(Chip::new().serialize(), Cpu::new_z80().serialize());
    }
}
