//! The ChessMate's memory map and devices.

use super::{register, start};
use crate::machine::chessmate::{CLEAR, ChessMate, DIGITS, ENTER, LETTERS, NEW_GAME};
use crate::machine::{Core, Cycles, Machine, Panel};

/// A board that has run the statements from its ROM, and idles after them.
fn after(statements: &str, prepare: impl FnOnce(&mut ChessMate)) -> ChessMate {
    let mut board = ChessMate::new();
    prepare(&mut board);
    let source = format!(" *=$F000/GO {statements}/IDLE JMP IDLE");
    start(&mut board, &source);
    board.run(Cycles(50_000));
    board
}

fn lit(board: &ChessMate) -> Vec<&'static str> {
    let lamps = board.lamps().into_iter();
    lamps.filter(|lamp| lamp.1).map(|lamp| lamp.0).collect()
}

#[test]
fn only_the_two_rams_take_stores() {
    let stores = "LDA #$5A/ STA $E010/ STA $8BBF/ STA $0200/ STA $8BC0/ STA $8C00/ STA $FF00";
    let board = after(stores, |_| {});
    let read = [0x0010, 0x0BBF, 0x0200, 0x8BC0, 0x8C00, 0xFF00].map(|at| board.peek(at));
    assert_eq!(read, [0x5A, 0x5A, 0, 0, 0, 0]);
}

#[test]
fn the_stack_is_page_zero_on_both_cores() {
    let sum = "LDX #$80/ TXS/AGAIN PHA/ INC $80/ PLA/ STA $0110/ DEY/ BNE AGAIN/ ADC #7/ PHA";
    for core in [Core::Interpreter, Core::Translator] {
        let board = after(sum, |board| {
            board.set_core(core);
            board.translate_afresh(50);
        });
        assert_eq!([board.peek(0x80), board.peek(0x7F)], [7, 0]);
        assert_eq!(register(&board, "S"), 0x7F);
        assert_eq!(board.translated_cycles > 0, core == Core::Translator);
    }
}

#[test]
fn a_letter_and_the_digit_below_it_pull_the_same_bit_low() {
    let scan = "LDA #7/ STA $8B03/ LDA #4/ STA $8B02/ LDX $8B00/ INC $8B02/ LDY $8B00";
    let rows = |key| {
        let board = after(scan, |board| board.press(key));
        ["X", "Y"].map(|name| !register(&board, name) as u8)
    };
    assert_eq!([rows(LETTERS[0]), rows(DIGITS[0])], [[0x20, 0]; 2]);
    assert_eq!([rows(LETTERS[5]), rows(LETTERS[6])], [[1, 0], [0, 0x40]]);
    assert_eq!([rows(CLEAR), rows(ENTER)], [[0, 0x10], [0, 0x08]]);
}

#[test]
fn the_ports_light_a_digit_and_the_lamps() {
    let ports = "LDA #$FF/ STA $8B01/ STA $8B03";
    let lamps_on = format!("{ports}/ LDA #$1A/ STA $8B02/ LDA #$86/ STA $8B00");
    let mut board = after(&lamps_on, |_| {});
    assert_eq!(board.take_digits(), [0, 0, 0x06, 0]);
    assert_eq!(lit(&board), ["CHECK", "LOSES", "WHITE"]);
    assert_eq!(lit(&after(ports, |_| {})), ["BLACK"]);
}

#[test]
fn the_timer_interrupts_until_it_is_stopped() {
    let ticks = "CLI/ LDA #9/ STA $8B0F/ LDX $8B0E/ JMP IDLE/TICK INC $10/ STA $8B0F/ RTI\
        / *=$FFFE/ .WORD TICK/ *=$F100";
    assert_eq!(after(ticks, |_| {}).peek(0x10), 5);
    let stopped = after(ticks, |board| board.stop_timer(21));
    assert_eq!((stopped.peek(0x10), register(&stopped, "X")), (0, 21));
}

#[test]
fn new_game_resets_the_processor_and_the_ports() {
    let mut board = after("LDA #$FF/ STA $8B03", |board| {
        board.poke(0xFFFC, &[0x34, 0xF2])
    });
    board.press(NEW_GAME);
    assert_eq!((board.pc(), board.peek(0x8B03)), (0xF234, 0));
}
