//! A child process that is spoken to in lines, and that can never make us wait for ever.

use std::io::{self, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::support::lines::{LineError, Lines};

const LONGEST_LINE: usize = 64 << 10;
/// For one answer. An hour of analysis is a few thousand lines.
const MOST_LINES: usize = 100_000;
const MOST_BYTES: usize = 32 << 20;
const QUEUED_LINES: usize = 64;
const TIME_TO_EXIT: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the engine is mute: no `{0}` came before the time-out")]
    Mute(&'static str),
    #[error("the engine crashed ({0})")]
    Crashed(ExitStatus),
    #[error("the engine closed its output")]
    Closed,
    #[error("the engine flooded its output")]
    Flooded,
}

pub struct Process {
    child: Child,
    commands: Sender<String>,
    lines: Receiver<Result<String, LineError>>,
    /// Since the last command.
    lines_heard: usize,
    bytes_heard: usize,
}

impl Process {
    pub fn start<'a>(program: &str, arguments: impl Iterator<Item = &'a str>) -> io::Result<Self> {
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (commands, to_write) = mpsc::channel();
        let (read, lines) = mpsc::sync_channel(QUEUED_LINES);
        // Either pipe can block for ever, so each has a thread, which ends when its pipe closes.
        if let (Some(input), Some(output)) = (child.stdin.take(), child.stdout.take()) {
            thread::spawn(move || write_lines(input, &to_write));
            thread::spawn(move || read_lines(output, &read));
        }
        Ok(Self {
            child,
            commands,
            lines,
            lines_heard: 0,
            bytes_heard: 0,
        })
    }

    /// A dead engine shows itself at the next [`receive`](Self::receive).
    pub fn send(&mut self, command: &str) {
        (self.lines_heard, self.bytes_heard) = (0, 0);
        let _ = self.commands.send(format!("{command}\n"));
    }

    /// The next line, or None if there is none in that time.
    pub fn receive(&mut self, wait: Duration) -> Result<Option<String>, Failure> {
        let line = match self.lines.recv_timeout(wait) {
            Ok(Ok(line)) => line,
            Ok(Err(LineError::TooLong(_))) => return Err(Failure::Flooded),
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Ok(Err(LineError::Unreadable(_))) | Err(RecvTimeoutError::Disconnected) => {
                return Err(self.await_exit().map_or(Failure::Closed, Failure::Crashed));
            }
        };
        self.lines_heard += 1;
        self.bytes_heard += line.len();
        if self.lines_heard > MOST_LINES || self.bytes_heard > MOST_BYTES {
            return Err(Failure::Flooded);
        }
        Ok(Some(line))
    }

    /// Sends a command, and gives the lines that come before its reply.
    pub fn ask(
        &mut self,
        command: &str,
        reply: &'static str,
        patience: Duration,
    ) -> Result<Vec<String>, Failure> {
        self.send(command);
        let deadline = Instant::now() + patience;
        let mut lines = Vec::new();
        while let Some(wait) = deadline.checked_duration_since(Instant::now()) {
            match self.receive(wait)? {
                Some(line) if line.trim() == reply => return Ok(lines),
                line => lines.extend(line),
            }
        }
        Err(Failure::Mute(reply))
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + TIME_TO_EXIT;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        if self.await_exit().is_none() {
            #[cfg(unix)]
            super::descendants::kill_with_descendants(self.child.id());
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

fn write_lines(mut input: ChildStdin, commands: &Receiver<String>) -> io::Result<()> {
    (commands.iter()).try_for_each(|command| input.write_all(command.as_bytes()))
}

fn read_lines(output: ChildStdout, post: &SyncSender<Result<String, LineError>>) {
    for line in Lines::new(BufReader::new(output), LONGEST_LINE) {
        if post.send(line).is_err() {
            break;
        }
    }
}
