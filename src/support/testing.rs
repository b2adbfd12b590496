//! What unit tests share.

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(300);

/// Says that a test did not run. Written past the test harness, which hides `eprintln!`.
pub fn skip<T>(reason: &str) -> Option<T> {
    let notice = format!("SKIPPED: {reason}\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    None
}

/// Runs an outside emulator to its end. None, with a notice, if it is not installed.
pub fn finish(command: &mut Command) -> Option<()> {
    let mut child = match command.stdin(Stdio::null()).spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return skip(&format!(
                "{} is not installed",
                command.get_program().display()
            ));
        }
        spawned => spawned.unwrap(),
    };
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(50));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(start.elapsed() < PATIENCE, "{command:?} did not end");
    Some(())
}
