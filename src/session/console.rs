//! A CP/M program's own dialogue, with the host standing in for CP/M: keys in, text out.

use std::collections::VecDeque;

use anyhow::{Result, bail, ensure};

use crate::machine::z80::{Reg8, Reg16, Z80};
use crate::machine::{Cycles, Machine, Probes, Stop, cpm};
use crate::program::Spec;
use crate::program::emulated::Setup;

const BACKSPACE: u8 = 0x08;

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

/// How the program has asked for keys.
enum Reading {
    Silently,
    WithEcho,
    /// With what has been typed of it.
    Line(Vec<u8>),
}

pub struct ConsoleSession {
    title: &'static str,
    setup: Setup,
    z80: Z80,
    state: ConsoleState,
    reading: Reading,
    /// Keys that were pressed while the program was busy.
    waiting: VecDeque<u8>,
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
        Ok(Self::load(spec.entry().title, setup))
    }

    fn load(title: &'static str, setup: Setup) -> Self {
        let mut z80 = Z80::new();
        z80.load(&setup.edition.image);
        z80.poke(cpm::FILE_NAME, &[b' '; 11]);
        z80.set_core(setup.core);
        z80.set_probes(Probes {
            breaks: vec![cpm::WARM_BOOT, cpm::SYSTEM_CALL],
            counter: None,
        });
        z80.jump(cpm::PROGRAM_START);
        Self {
            title,
            setup,
            last_key: z80.cycles(),
            z80,
            state: ConsoleState::Running,
            reading: Reading::Silently,
            waiting: VecDeque::new(),
            printed: String::new(),
        }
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
                Stop::Fault(fault) => bail!("{} crashed: {fault}", self.title),
                Stop::Break if self.z80.pc() == cpm::WARM_BOOT => self.state = ConsoleState::Ended,
                Stop::Break => self.system_call()?,
            }
            while self.state == ConsoleState::WantsKey
                && let Some(key) = self.waiting.pop_front()
            {
                self.send(key, None);
            }
        }
        Ok(self.state)
    }

    fn system_call(&mut self) -> Result<()> {
        let z80 = &mut self.z80;
        match z80.get8(Reg8::C) {
            cpm::PRINT_CHARACTER => self.printed.push(character(z80.get8(Reg8::E))),
            cpm::PRINT_STRING => {
                let bytes = (z80.get16(Reg16::DE)..=u16::MAX).map(|at| z80.peek(at.into()));
                (self.printed).extend(bytes.take_while(|&byte| byte != b'$').map(character));
            }
            cpm::POLL_KEY => self.wait_for(Reading::Silently),
            cpm::READ_KEY => self.wait_for(Reading::WithEcho),
            cpm::READ_LINE => self.wait_for(Reading::Line(Vec::new())),
            cpm::KEY_WAITS => z80.set8(Reg8::A, (!self.waiting.is_empty()).into()),
            // This computer has neither a printer nor a disk.
            cpm::SEND_TO_PRINTER => {}
            function if cpm::FILE_FUNCTIONS.contains(&function) => z80.set8(Reg8::A, cpm::NO_FILE),
            other => bail!(
                "{} called CP/M function {other}, which is not here",
                self.title
            ),
        }
        self.return_to_caller();
        Ok(())
    }

    fn wait_for(&mut self, reading: Reading) {
        (self.state, self.reading) = (ConsoleState::WantsKey, reading);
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
    /// register, which picks the first move: `refresh` is where it stopped. A key that is not
    /// wanted yet waits, and a program that looks for one sees it.
    pub fn send(&mut self, key: u8, refresh: Option<u8>) {
        if self.state != ConsoleState::WantsKey {
            return self.waiting.push_back(key);
        }
        match &mut self.reading {
            Reading::Silently => {}
            Reading::WithEcho => self.printed.extend(echo(key)),
            Reading::Line(line) => {
                // The buffer holds its size, the line's length, and then the line.
                let buffer = u32::from(self.z80.get16(Reg16::DE));
                match key {
                    BACKSPACE => self.printed.extend(line.pop().map(|_| "\x08 \x08")),
                    _ => self.printed.extend(echo(key)),
                }
                line.extend(Some(key).filter(|key| !key.is_ascii_control()));
                if key != b'\r' && line.len() < self.z80.peek(buffer).into() {
                    return;
                }
                self.z80.poke(buffer + 1, &[line.len() as u8]);
                self.z80.poke(buffer + 2, line);
            }
        }
        self.z80.set8(Reg8::A, key);
        if let Some(refresh) = refresh {
            self.z80.set8(Reg8::R, refresh & 0x7F);
        }
        (self.state, self.last_key) = (ConsoleState::Running, self.z80.cycles());
    }

    /// What was printed since the last call, with its VT100 codes.
    pub fn take_printed(&mut self) -> String {
        std::mem::take(&mut self.printed)
    }
}

/// No key becomes a terminal's escape code.
fn echo(key: u8) -> Option<char> {
    matches!(key, b' '..=b'~' | b'\r' | BACKSPACE).then_some(key.into())
}

fn character(byte: u8) -> char {
    let high = byte.checked_sub(0x80);
    high.and_then(|index| HIGH_CHARACTERS.chars().nth(index.into()))
        .unwrap_or(byte.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asm::{Isa, assemble};
    use crate::machine::{Core, z80};
    use crate::rom::{Edition, EditionKind};

    /// A program of these statements, which are set apart by `/`. `SAY` prints register A.
    fn session(statements: &str) -> ConsoleSession {
        let source = format!(" ORG 100H/ {statements}/ JP 0/SAY LD E,A/ LD C,2/ JP 5");
        let assembly = assemble(Isa::Z80, "test", &source.replace('/', "\n")).unwrap();
        let setup = Setup {
            edition: Edition::from_assembly(EditionKind::Original, assembly),
            core: Core::Interpreter,
            budget: f64::INFINITY,
            clock: z80::CLOCK,
        };
        ConsoleSession::load("Test", setup)
    }

    fn printed(mut session: ConsoleSession, keys: &[u8]) -> String {
        for &key in keys {
            assert_eq!(session.run(1.0).unwrap(), ConsoleState::WantsKey);
            session.send(key, None);
        }
        assert_eq!(session.run(1.0).unwrap(), ConsoleState::Ended);
        session.take_printed()
    }

    #[test]
    fn keys_are_echoed_unless_they_are_codes() {
        let twice = "LD C,1/ CALL 5/ LD C,1/ CALL 5/ INC A/ CALL SAY";
        assert_eq!(printed(session(twice), b"\x1bg"), "gh");
    }

    #[test]
    fn a_line_can_be_corrected_and_ends_with_return_or_its_buffer() {
        let line = "LD DE,200H/ LD A,3/ LD (DE),A/ LD C,10/ CALL 5/ LD A,(203H)/ CALL SAY";
        assert_eq!(printed(session(line), b"ab\x08c\r"), "ab\x08 \x08c\rc");
        assert_eq!(printed(session(line), b"xyz"), "xyzy");
    }

    #[test]
    fn a_busy_program_sees_a_key_that_waits() {
        let mut busy = session("LD C,11/WAIT CALL 5/ AND A/ JR Z,WAIT/ LD C,1/ CALL 5");
        assert_eq!(busy.run(0.01).unwrap(), ConsoleState::Running);
        busy.send(b'#', None);
        assert_eq!(printed(busy, b""), "#");
    }

    #[test]
    fn there_is_no_file_on_the_command_line_or_on_the_disk() {
        let open = "LD A,(5DH)/ CALL SAY/ LD C,15/ CALL 5/ AND 'N'/ CALL SAY";
        assert_eq!(printed(session(open), b""), " N");
    }

    #[test]
    fn code_page_437_gives_the_blocks_that_the_pieces_are_drawn_with() {
        let text: String = [b'K', 0xB1, 0xC5, 0xDB, 0xDC, 0xDE, 0xF0, 0xF4, 0xFF]
            .map(character)
            .iter()
            .collect();
        assert_eq!(text, "K▒┼█▄▐≡⌠\u{a0}");
    }
}
