//! The primitives of a browser's worker: files and streams in memory, and one thread.

pub mod fs;
pub mod progress;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use super::clock::{SystemTime, system_time};

/// What an operating system would hold for one command.
#[derive(Default)]
pub struct Invocation {
    pub arguments: Vec<OsString>,
    pub stdin: VecDeque<u8>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

thread_local! {
    pub static INVOCATION: RefCell<Invocation> = RefCell::default();
}

pub struct Input;

impl Input {
    /// It buffers one byte, so that the next reader finds the rest.
    pub fn lock(self) -> impl BufRead {
        BufReader::with_capacity(1, self)
    }
}

impl Read for Input {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        INVOCATION.with_borrow_mut(|invocation| invocation.stdin.read(bytes))
    }
}

pub struct Output(fn(&mut Invocation) -> &mut Vec<u8>);

impl Output {
    pub fn lock(self) -> Self {
        self
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        INVOCATION.with_borrow_mut(|invocation| self.0(invocation).write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn stdin() -> Input {
    Input
}

pub fn stdout() -> Output {
    Output(|invocation| &mut invocation.stdout)
}

pub fn stderr() -> Output {
    Output(|invocation| &mut invocation.stderr)
}

pub fn stdin_is_terminal() -> bool {
    false
}

pub fn stdout_is_terminal() -> bool {
    false
}

pub fn arguments() -> Vec<OsString> {
    INVOCATION.with_borrow(|invocation| invocation.arguments.clone())
}

pub fn variable(_name: &str) -> Option<OsString> {
    None
}

pub fn data_folder() -> Option<PathBuf> {
    Some("/data".into())
}

pub fn random_byte() -> u8 {
    let age = system_time().duration_since(SystemTime::UNIX_EPOCH);
    fastrand::Rng::with_seed(age.unwrap_or_default().as_millis() as u64).u8(..)
}

pub mod network {
    use std::time::Duration;

    use anyhow::{Result, bail};

    pub fn get(_address: &str, _timeout: Duration, _limit: u64) -> Result<Vec<u8>> {
        bail!("in a browser, commands do not use the network")
    }
}
