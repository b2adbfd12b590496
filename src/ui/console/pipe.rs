//! The console on standard input and output.

use std::collections::VecDeque;
use std::io::Read;

use anyhow::Result;

use super::Console;
use crate::host::{self, clock};
use crate::program::pace::Pace;

#[derive(Default)]
pub struct Pipe {
    typed: VecDeque<u8>,
}

impl Console for Pipe {
    const IS_LIVE: bool = false;

    fn print(&mut self, text: &str) -> Result<()> {
        super::write(text)
    }

    fn pause(&mut self, pace: &Pace, machine_seconds: f64) -> Result<bool> {
        clock::sleep(pace.delay(machine_seconds));
        Ok(true)
    }

    fn key(&mut self) -> Result<Option<u8>> {
        while self.typed.is_empty() {
            // Whatever has arrived, without waiting for the end of a line.
            let mut bytes = [0; 8192];
            match host::stdin().read(&mut bytes)? {
                0 => break,
                length => self.typed.extend(piped_keys(&bytes[..length])),
            }
        }
        Ok(self.typed.pop_front())
    }
}

/// The program reads single keys, so line ends are left out. A lone CR is the Return key.
fn piped_keys(bytes: &[u8]) -> impl Iterator<Item = u8> {
    (bytes.split_inclusive(|&byte| byte == b'\n'))
        .flat_map(|line| (line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n"))).unwrap_or(line))
        .copied()
        .filter(u8::is_ascii)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_may_have_one_answer_a_line() {
        assert!(piped_keys(b"\xEF\xBB\xBFy\r\nw\n\n1\r\re2").eq(*b"yw1\r\re2"));
    }
}
