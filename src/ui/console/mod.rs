//! The original Sargon's own dialogue, with the host standing in for CP/M.

mod device;

use anyhow::{Result, bail, ensure};

use crate::host;
use crate::machine::z80::{Reg8, Reg16, Z80};
use crate::machine::{Cycles, Machine, Probes, Stop};
use crate::program::Spec;
use crate::program::emulated::Setup;
use crate::program::pace::{Pace, Speed};
use device::Console;

const WARM_BOOT: u32 = 0;
const SYSTEM_CALL: u32 = 5;
const PROGRAM_START: u32 = 0x100;

const PRINT_CHARACTER: u8 = 2;
const READ_KEY: u8 = 6;
const PRINT_STRING: u8 = 9;

pub fn run(spec: &Spec, speed: Speed) -> Result<()> {
    ensure!(
        spec.given("listing").is_none() && spec.given("edition") != Some("replica"),
        "--console is the original's own dialogue; the replica has only the engine"
    );
    let setup = Setup::new(&spec.clone().with("edition", "original")?)?;
    let mut console = Console::open()?;
    converse(&setup, speed, &mut console)?;
    console.close()
}

fn converse(setup: &Setup, speed: Speed, console: &mut Console) -> Result<()> {
    let mut z80 = boot(setup);
    let (mut pace, mut last_key) = (Pace::new(speed), Cycles(0));
    let mut next_pause = Cycles(0);
    loop {
        if z80.cycles() >= next_pause {
            if !console.pause(&pace, setup.seconds(z80.cycles() - last_key))? {
                return Ok(());
            }
            next_pause = z80.cycles() + setup.cycles(pace.interval()).max(Cycles(1));
        }
        match (z80.run(next_pause), z80.get8(Reg8::C)) {
            (Stop::Limit, _) => continue,
            (Stop::Fault(fault), _) => bail!("Sargon crashed: {fault}"),
            (Stop::Break, _) if z80.pc() == WARM_BOOT => return Ok(()),
            (Stop::Break, PRINT_CHARACTER) => console.print([z80.get8(Reg8::E)]),
            (Stop::Break, PRINT_STRING) => console.print(string_at(&z80, z80.get16(Reg16::DE))),
            // The program polls only when it has nothing else to do, so the host can sleep.
            (Stop::Break, READ_KEY) => {
                let Some(key) = console.key()? else {
                    return Ok(());
                };
                z80.set8(Reg8::A, key);
                if console.has_screen() {
                    // Polling would have spun the refresh register, which picks the first move.
                    z80.set8(Reg8::R, host::random_byte() & 0x7F);
                }
                (pace, last_key) = (Pace::new(speed), z80.cycles());
            }
            (Stop::Break, other) => bail!("Sargon called CP/M function {other}, which is not here"),
        }
        return_to_caller(&mut z80);
    }
}

fn boot(setup: &Setup) -> Z80 {
    let mut z80 = Z80::new();
    z80.load(&setup.edition.image);
    z80.set_core(setup.core);
    z80.set_probes(Probes {
        breaks: vec![WARM_BOOT, SYSTEM_CALL],
        counter: None,
    });
    z80.jump(PROGRAM_START);
    z80
}

/// Done by the host, since the program can overwrite whatever stands at the system call.
fn return_to_caller(z80: &mut Z80) {
    let stack = z80.get16(Reg16::SP);
    let bytes = [stack, stack.wrapping_add(1)].map(|address| z80.peek(address.into()));
    z80.set16(Reg16::SP, stack.wrapping_add(2));
    z80.jump(u16::from_le_bytes(bytes).into());
}

fn string_at(z80: &Z80, start: u16) -> impl Iterator<Item = u8> {
    let bytes = (start..=u16::MAX).map(|address| z80.peek(address.into()));
    bytes.take_while(|&byte| byte != b'$')
}
