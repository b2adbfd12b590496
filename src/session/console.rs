//! A CP/M program's own dialogue, with the host standing in for CP/M: keys in, text out.

use anyhow::{Result, bail, ensure};

use crate::machine::z80::{Reg8, Reg16, Z80};
use crate::machine::{Cycles, Machine, Probes, Stop};
use crate::program::Spec;
use crate::program::emulated::Setup;

const WARM_BOOT: u32 = 0;
const SYSTEM_CALL: u32 = 5;
const PROGRAM_START: u32 = 0x100;

const PRINT_CHARACTER: u8 = 2;
const READ_KEY: u8 = 6;
const PRINT_STRING: u8 = 9;

/// Code page 437 from 0x80 up.
const HIGH_CHARACTERS: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConsoleState {
    Running,
    /// The program polls only when it has nothing else to do, so the host can sleep.
    WantsKey,
    Ended,
}

pub struct ConsoleSession {
    setup: Setup,
    z80: Z80,
    state: ConsoleState,
    last_key: Cycles,
    printed: String,
}

impl ConsoleSession {
    pub fn new(spec: &Spec) -> Result<Self> {
        ensure!(
            spec.given("listing").is_none() && spec.given("edition") != Some("replica"),
            "--console is the original's own dialogue; the replica has only the engine"
        );
        let setup = Setup::new(&spec.clone().with("edition", "original")?)?;
        let mut z80 = Z80::new();
        z80.load(&setup.edition.image);
        z80.set_core(setup.core);
        z80.set_probes(Probes {
            breaks: vec![WARM_BOOT, SYSTEM_CALL],
            counter: None,
        });
        z80.jump(PROGRAM_START);
        Ok(Self {
            setup,
            last_key: z80.cycles(),
            z80,
            state: ConsoleState::Running,
            printed: String::new(),
        })
    }

    /// Machine seconds since the last key.
    pub fn seconds(&self) -> f64 {
        self.setup.seconds(self.z80.cycles() - self.last_key)
    }

    /// Runs for so many machine seconds, or until the program wants a key or ends.
    pub fn run(&mut self, seconds: f64) -> Result<ConsoleState> {
        let until = self.z80.cycles() + self.setup.cycles(seconds).0.max(1);
        while self.state == ConsoleState::Running {
            match self.z80.run(until) {
                Stop::Limit => break,
                Stop::Fault(fault) => bail!("Sargon crashed: {fault}"),
                Stop::Break if self.z80.pc() == WARM_BOOT => self.state = ConsoleState::Ended,
                Stop::Break => self.system_call()?,
            }
        }
        Ok(self.state)
    }

    fn system_call(&mut self) -> Result<()> {
        let z80 = &self.z80;
        match z80.get8(Reg8::C) {
            PRINT_CHARACTER => self.printed.push(character(z80.get8(Reg8::E))),
            PRINT_STRING => {
                let bytes = (z80.get16(Reg16::DE)..=u16::MAX).map(|at| z80.peek(at.into()));
                (self.printed).extend(bytes.take_while(|&byte| byte != b'$').map(character));
            }
            READ_KEY => self.state = ConsoleState::WantsKey,
            other => bail!("Sargon called CP/M function {other}, which is not here"),
        }
        self.return_to_caller();
        Ok(())
    }

    /// Done by the host, since the program can overwrite whatever stands at the system call.
    fn return_to_caller(&mut self) {
        let z80 = &mut self.z80;
        let stack = z80.get16(Reg16::SP);
        let bytes = [stack, stack.wrapping_add(1)].map(|address| z80.peek(address.into()));
        z80.set16(Reg16::SP, stack.wrapping_add(2));
        z80.jump(u16::from_le_bytes(bytes).into());
    }

    /// Answers [`ConsoleState::WantsKey`]. Polling for a person's key would have spun the refresh
    /// register, which picks the first move: `refresh` is where it stopped.
    pub fn send(&mut self, key: u8, refresh: Option<u8>) {
        if self.state == ConsoleState::WantsKey {
            self.z80.set8(Reg8::A, key);
            if let Some(refresh) = refresh {
                self.z80.set8(Reg8::R, refresh & 0x7F);
            }
            (self.state, self.last_key) = (ConsoleState::Running, self.z80.cycles());
        }
    }

    /// What was printed since the last call, with its VT100 codes.
    pub fn take_printed(&mut self) -> String {
        std::mem::take(&mut self.printed)
    }
}

fn character(byte: u8) -> char {
    let high = byte.checked_sub(0x80);
    high.and_then(|index| HIGH_CHARACTERS.chars().nth(index.into()))
        .unwrap_or(byte.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_page_437_gives_the_blocks_that_the_pieces_are_drawn_with() {
        let text: String = [b'K', 0xB1, 0xC5, 0xDB, 0xDC, 0xDE, 0xF0, 0xF4, 0xFF]
            .map(character)
            .iter()
            .collect();
        assert_eq!(text, "K▒┼█▄▐≡⌠\u{a0}");
    }
}
