//! relive as a UCI engine.
//!
//! One thread reads lines and one searches. The session, between them, owns the output and the
//! deadlines, so `stop` and the clock never wait for a guest.

mod command;
mod input;
mod options;
mod output;
mod plan;
mod search;
mod session;
mod thinker;

use std::io::{self, BufRead, Write};
use std::sync::mpsc;

pub use options::Options;
use session::Session;

const QUEUED_MESSAGES: usize = 1024;

enum Message {
    Line(String),
    LineTooLong,
    EndOfInput,
    /// From the search with this number.
    News(u64, search::News),
}

/// Speaks UCI until `quit` or the end of the input.
pub fn serve(
    options: Options,
    input: impl BufRead + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let (post, messages) = mpsc::sync_channel(QUEUED_MESSAGES);
    input::forward(input, post.clone());
    Session::new(options, thinker::Thinker::start(post), output).run(&messages)
}
