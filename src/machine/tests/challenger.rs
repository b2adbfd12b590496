//! The Chess Challenger's memory map and ports.

use super::start;
use crate::machine::challenger::{Challenger, EN, RE, SQUARES};
use crate::machine::z80::Reg8;
use crate::machine::{Core, Cycles, Machine, Panel};

/// A board that has run the statements from its ROM, and idles after them.
fn after(statements: &str, prepare: impl FnOnce(&mut Challenger)) -> Challenger {
    let mut board = Challenger::new();
    prepare(&mut board);
    start(&mut board, &format!(" ORG 0/GO {statements}/IDLE JR IDLE"));
    board.run(Cycles(100_000));
    board
}

#[test]
fn only_ram_takes_stores_and_it_repeats_on_both_cores() {
    let stores = "LD HL,0FF10H/ LD B,200/AGAIN INC (HL)/ LD A,(3110H)/ LD (0800H),A\
        / LD (2010H),A/ DJNZ AGAIN/ LD (30FFH),HL";
    for core in [Core::Interpreter, Core::Translator] {
        let board = after(stores, |board| {
            board.set_core(core);
            board.translate_afresh(50);
        });
        let read = [0x3010, 0x0800, 0x2010, 0x30FF, 0x3000].map(|at| board.peek(at));
        assert_eq!(read, [200, 0, 0xFF, 0x10, 0xFF]);
        assert_eq!(board.translated_cycles > 0, core == Core::Translator);
    }
}

#[test]
fn a_key_shows_while_its_column_is_selected() {
    let scan = "LD A,8/ OUT (7),A/ IN A,(0)/ LD B,A/ LD A,15/ OUT (7),A/ IN A,(3)";
    let columns = |key| {
        let board = after(scan, |board| board.press(key));
        [Reg8::B, Reg8::A].map(|register| board.get8(register))
    };
    let read = [RE, EN, SQUARES[4]].map(columns);
    assert_eq!(read, [[1, 1], [0, 1], [8, 8]]);
}

#[test]
fn each_port_latches_one_segment() {
    let seven = "LD A,80H/ OUT (0),A/ OUT (9),A/ OUT (2),A/ OUT (3),A/ XOR A/ OUT (3),A\
        / LD A,85H/ OUT (7),A";
    assert_eq!(after(seven, |_| {}).take_digits(), [7, 0, 7, 0]);
}

#[test]
fn a_lamp_stays_lit_between_two_digits_and_then_fades() {
    let flicker = "LD A,20H/ OUT (7),A/ XOR A/ OUT (7),A/WAIT DJNZ WAIT/ JR GO";
    let lamps = after(flicker, |_| {}).lamps();
    assert_eq!(lamps, [("CHECK", false), ("I LOSE", true)]);
    let once = "LD A,30H/ OUT (7),A/ LD A,10H/ OUT (7),A";
    let lamps = after(once, |_| {}).lamps();
    assert_eq!(lamps, [("CHECK", true), ("I LOSE", false)]);
}
