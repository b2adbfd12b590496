//! The thread that runs the programs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::time::Duration;

use anyhow::Result;

use super::Message;
use super::search::{News, Question, Searcher};
use crate::host::threads;
use crate::program::Spec;
use crate::rom::EditionKind;

const TIME_TO_PREPARE: Duration = Duration::from_secs(5);
const TIME_TO_CLOSE: Duration = Duration::from_millis(500);

enum Task {
    Prepare(Spec, Sender<Result<EditionKind>>),
    Search(Box<Question>),
}

pub(super) struct Thinker {
    tasks: Sender<Task>,
    /// Hung up when the thread has ended.
    alive: Receiver<()>,
}

impl Thinker {
    pub fn start(post: SyncSender<Message>) -> Self {
        let (tasks, queue) = mpsc::channel();
        let (sign_of_life, alive) = mpsc::channel();
        threads::spawn(move || {
            work(&queue, &post);
            drop(sign_of_life);
        });
        Self { tasks, alive }
    }

    /// Does the slow part of a first search now, while no clock runs. None if it takes long.
    pub fn prepare(&self, spec: Spec) -> Option<Result<EditionKind>> {
        let (reply, result) = mpsc::channel();
        let _ = self.tasks.send(Task::Prepare(spec, reply));
        result.recv_timeout(TIME_TO_PREPARE).ok()
    }

    pub fn ask(&self, question: Question) {
        let _ = self.tasks.send(Task::Search(Box::new(question)));
    }

    /// Gives an outside engine the time to be ended.
    pub fn close(self) {
        drop(self.tasks);
        let _ = self.alive.recv_timeout(TIME_TO_CLOSE);
    }
}

fn work(queue: &Receiver<Task>, post: &SyncSender<Message>) {
    let mut kept = None;
    for task in queue {
        match task {
            Task::Prepare(spec, reply) => drop(reply.send(searcher(&mut kept, spec).warm_up())),
            Task::Search(question) => {
                let tell = |news| drop(post.send(Message::News(question.number, news)));
                let searcher = searcher(&mut kept, question.spec.clone());
                // Even a fault of our own must not leave the GUI without a move.
                match catch_unwind(AssertUnwindSafe(|| searcher.answer(&question, &tell))) {
                    Ok(Ok(())) => {}
                    Ok(Err(error)) => tell(News::Remark(format!("error: {error:#}"))),
                    Err(_) => tell(News::Remark("error: the search failed in relive".into())),
                }
                tell(News::Done);
            }
        }
    }
}

fn searcher(kept: &mut Option<Searcher>, spec: Spec) -> &mut Searcher {
    kept.take_if(|searcher| searcher.spec().to_string() != spec.to_string());
    kept.get_or_insert_with(|| Searcher::new(spec))
}
