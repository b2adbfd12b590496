//! Other people's processor tests, from the folder `RELIVE_ORIGINALS`.

use super::{Bare6502, original, skip};
use crate::machine::z80::{Reg8, Reg16, Z80};
use crate::machine::{Core, Cycles, Machine, Probes, Stop};

#[test]
#[ignore = "slow: 30 million instructions on each core"]
fn both_cores_pass_dormanns_functional_test() {
    const START: u32 = 0x0400;
    const PASSED: u32 = 0x3469;
    let Some(image) = original("6502_functional_test.bin") else {
        return;
    };
    let [interpreted, translated] = [Core::Interpreter, Core::Translator].map(|core| {
        let mut machine = Bare6502::new();
        machine.set_core(core);
        machine.poke(0, &image);
        machine.jump(START);
        machine.set_probes(Probes {
            breaks: vec![PASSED],
            counter: None,
        });
        assert_eq!(
            machine.run(Cycles(200_000_000)),
            Stop::Break,
            "{core:?} is trapped at {:04X}",
            machine.pc()
        );
        machine.cycles()
    });
    assert_eq!(interpreted, translated);
}

#[test]
#[ignore = "slow: 47 billion T-states"]
fn the_translator_passes_zexdoc() {
    run_zexdoc(Core::Translator);
}

#[test]
#[ignore = "slow: minutes, so it also needs RELIVE_LONG_TESTS"]
fn the_interpreter_passes_zexdoc() {
    if std::env::var_os("RELIVE_LONG_TESTS").is_none() {
        return skip("RELIVE_LONG_TESTS is not set").unwrap_or(());
    }
    run_zexdoc(Core::Interpreter);
}

/// Runs the exerciser under just enough of CP/M to print.
fn run_zexdoc(core: Core) {
    const SYSTEM_CALL: u32 = 5;
    let Some(image) = original("zexdoc.com") else {
        return;
    };
    let mut machine = Z80::new();
    machine.set_core(core);
    machine.poke(0x100, &image);
    // A return, and then the top of memory, where the exerciser puts its stack.
    machine.poke(SYSTEM_CALL, &[0xC9, 0x00, 0xF0]);
    machine.jump(0x100);
    machine.set_probes(Probes {
        breaks: vec![0, SYSTEM_CALL],
        counter: None,
    });
    let mut printed = Vec::new();
    while machine.run(Cycles(50_000_000_000)) == Stop::Break && machine.pc() == SYSTEM_CALL {
        if machine.get8(Reg8::C) == 2 {
            printed.push(machine.get8(Reg8::E));
        } else {
            let text = (u32::from(machine.get16(Reg16::DE))..).map(|address| machine.peek(address));
            printed.extend(text.take_while(|&byte| byte != b'$'));
        }
    }
    let printed = String::from_utf8_lossy(&printed);
    assert_eq!(printed.matches("OK").count(), 67, "{printed}");
    assert_eq!(machine.cycles(), Cycles(46_734_977_142));
}
