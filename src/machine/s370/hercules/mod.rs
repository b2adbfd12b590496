//! Debian's Hercules, as a second System/370 for tests.

mod cases;
mod tests;

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::testing::finish;

/// No console and no network. By default the processor's thread would run at nice 15.
const CONFIGURATION: &str = "\
HERCPRIO 0\nCPUPRIO 0\nTODPRIO 0\nDEVPRIO 0\nTIMERINT 10000\nARCHMODE S/370\nMAINSIZE 16
NUMCPU 1\nCPUSERIAL 000001\nCPUMODEL 3033\n000E 1403 printer.txt\n";

/// HHCCP011I is the message for a disabled wait.
const START: &str = "hao tgt HHCCP011I\nhao cmd script done.rc\nloadcore core.bin 0\nrestart\n";

/// Writes what `HERCULES_RC=run.rc hercules -d -f hercules.cnf` needs in order to restart on
/// `storage` and, at the first disabled wait, to save `wanted` as results.bin.
pub fn prepare(folder: &Path, storage: &[u8], wanted: Range<usize>) {
    // Storage cannot be saved until the processor has stopped, even in a wait.
    let (first, last) = (wanted.start, wanted.end - 1);
    let done = format!("stop\npause 1\nsavecore results.bin {first:X} {last:X}\nquit\n");
    for (name, bytes) in [
        ("hercules.cnf", CONFIGURATION.as_bytes()),
        ("run.rc", START.as_bytes()),
        ("done.rc", done.as_bytes()),
        ("core.bin", storage),
    ] {
        fs::write(folder.join(name), bytes).unwrap();
    }
}

/// Runs a prepared folder. None, with a notice, if Hercules is not installed.
pub fn run(folder: &Path) -> Option<Vec<u8>> {
    let mut command = Command::new("hercules");
    command
        .args(["-d", "-f", "hercules.cnf"])
        .env("HERCULES_RC", "run.rc");
    finish(
        command
            .current_dir(folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null()),
    )?;
    Some(fs::read(folder.join("results.bin")).unwrap())
}
