//! `relive explain`, as text and as a page.

mod common;

use std::process::Command;

use common::User;

const PROGRAMS: [&str; 5] = [
    "microchess:level=blitz",
    "sargon:ply=1",
    "tech3:depth=4",
    "atlas:depth=3",
    "sd-chess",
];

#[test]
fn the_first_line_is_the_move_of_an_unwatched_search() {
    let user = User::new();
    for program in PROGRAMS {
        let record = &user.records(&["solve", program, "wac:2"])[0];
        let text = user.output(&["explain", program, "wac:2", "--why-not", "h6"]);
        assert_eq!(text.lines().next(), record["san"].as_str(), "{program}");
        assert!(
            text.contains(&format!("score {},", record["score"])),
            "{text}"
        );
        assert!(text.to_lowercase().contains("why not h6"), "{text}");
    }
}

#[test]
fn two_programs_stand_side_by_side() {
    let text = User::new().output(&[
        "explain",
        "microchess",
        "wac:12",
        "--against",
        "microchess:patched",
    ]);
    let moves = text.lines().find(|line| line.starts_with("move ")).unwrap();
    assert_eq!(
        moves.split_whitespace().collect::<Vec<_>>(),
        ["move", "Kd7", "Qg2+"]
    );
}

#[test]
fn an_illegal_move_or_a_finished_game_is_refused() {
    let user = User::new();
    assert!(
        user.refusal(&["explain", "sargon", "wac:2", "--why-not", "Qh1"])
            .contains("--why-not")
    );
    let mated = "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1";
    assert!(
        user.refusal(&["explain", "sargon", mated])
            .contains("game is over")
    );
}

#[test]
#[cfg(unix)]
fn a_file_name_stays_text_in_the_page() {
    let user = User::new();
    user.output(&["roms", "export", "sargon", "--source", "--out", "<b>.z80"]);
    user.output(&[
        "explain",
        "sargon:ply=1,listing=<b>.z80",
        "wac:2",
        "--html",
        "page.html",
    ]);
    let page = user.read("page.html");
    assert!(page.contains("b&#62;.z80") && !page.contains("<b>"));
}

#[test]
#[ignore = "slow: watches over ten million arcs"]
fn a_search_of_ten_million_arcs_gives_a_small_page() {
    let user = User::new();
    let text = user.output(&[
        "explain",
        "tech3:depth=11",
        "wac:210",
        "--html",
        "page.html",
    ]);
    let arcs = text
        .split(" arcs")
        .next()
        .unwrap()
        .rsplit(' ')
        .next()
        .unwrap();
    assert!(
        arcs.replace(',', "").parse::<u64>().unwrap() > 10_000_000,
        "{arcs}"
    );
    let page = user.read("page.html");
    assert!(page.len() < 5_000_000 && page.contains("were left out"));
}

/// Presses keys on the page, and leaves the board's men in the title.
const KEYBOARD: &str = r#"<script>
for (const key of ["b", "b", "ArrowLeft"]) {
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}
document.title = document.getElementById("line").textContent + " " + document.getElementById("board").ariaLabel;
</script></body>"#;

#[test]
#[ignore = "slow: starts a browser"]
fn in_a_browser_the_board_follows_the_keys() {
    let user = User::new();
    user.output(&["explain", "sargon", "wac:2", "--html", "page.html"]);
    user.write(
        "page.html",
        user.read("page.html").replace("</body>", KEYBOARD),
    );
    let mut browser = Command::new("chromium");
    browser.current_dir(user.folder()).args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--user-data-dir=profile",
        "--dump-dom",
    ]);
    // Chromium refuses to run its sandbox as root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&user.folder().metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    let Ok(done) = browser.arg(user.folder().join("page.html")).output() else {
        return common::skip("chromium is not installed");
    };
    let page = String::from_utf8_lossy(&done.stdout);
    let title = page
        .split("<title>")
        .nth(1)
        .and_then(|rest| rest.split('<').next());
    assert_eq!(title, Some("Rb7 8/1r5p/5k2/5p2/p1p2P2/P2pPK2/1P1R3P/8"));
}

#[test]
fn a_page_says_when_the_search_gave_no_move() {
    let user = User::new();
    user.output(&["explain", "sargon:budget=0.01", "wac:3", "--html", "a.html"]);
    assert!(
        user.read("a.html")
            .contains("<h1>Sargon gives no move (budget)</h1>")
    );
}
