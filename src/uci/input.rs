//! Lines from the GUI.

use std::io::BufRead;
use std::sync::mpsc::SyncSender;

use super::Message;
use crate::host::threads;
use crate::support::lines::{LineError, Lines};

/// Ten times the `position` of the longest possible game.
const MAX_LINE: usize = 1 << 20;

pub(super) fn forward(input: impl BufRead + Send + 'static, post: SyncSender<Message>) {
    threads::spawn(move || {
        for line in Lines::new(input, MAX_LINE) {
            match line {
                Ok(line) if line.is_empty() => {}
                Ok(line) => post.send(Message::Line(line))?,
                Err(LineError::TooLong(_)) => post.send(Message::LineTooLong)?,
                Err(LineError::Unreadable(_)) => break,
            }
        }
        post.send(Message::EndOfInput)
    });
}
