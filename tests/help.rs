//! What the command line tells a newcomer: tips for first mistakes, and the man pages.

mod common;

use common::User;

#[test]
fn a_first_mistake_gets_a_tip() {
    let user = User::new();
    user.write("mine.epd", "");
    for (line, tip) in [
        ("microches", "'microchess'"),
        ("microchess:patched", "'relive play microchess:patched'"),
        ("download", "'relive roms download'"),
        ("solve sargon --ply 3 wac:1", "after a colon"),
        ("suite tech3 microchess --patched", "option of microchess"),
        ("solve sargon 4k3/8/8/8/8/8/8/4K2R w K -", "in quotes"),
        ("perft 4k3/8/8/8/8/8/8/4K2R w K - 3", "in quotes"),
        ("suite mine.epd", "'--suite mine.epd'"),
        ("roms export kim1-moniter --out rom", "`kim1-monitor`"),
    ] {
        let refusal = user.refusal(&Vec::from_iter(line.split(' ')));
        assert!(refusal.contains(tip), "{line}: {refusal}");
    }
}

#[test]
fn every_man_page_that_is_named_is_written() {
    let user = User::new();
    user.output(&["man", "--out", "."]);
    let first = user.output(&["man"]).replace("\\-", "-");
    let named: Vec<_> = (first.lines().filter_map(|line| line.strip_suffix("(1)"))).collect();
    assert!(named.contains(&"relive-roms"));
    for name in named {
        let page = user.read(&format!("{name}.1"));
        assert!(page.contains(env!("CARGO_PKG_VERSION")), "{name}");
        assert!(page.contains("Example"), "{name}");
    }
}
