//! What a run of `suite` is asked to do, and the files and streams that this takes.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::output::{IgnoreBrokenPipe, Output, is_stream};
use super::{Format, Run, html};
use crate::harness::suite::baseline::Comparison;
use crate::harness::suite::rating::Rule;
use crate::harness::suite::{Entrant, Journal, Selection, Suite};
use crate::host;
use crate::program::Spec;

pub struct Plan {
    pub programs: Vec<Spec>,
    pub suite: Suite,
    pub selection: Selection,
    pub jobs: usize,
    /// None if only differences are wanted.
    pub format: Option<Format>,
    pub out: Option<PathBuf>,
    pub resume: bool,
    pub html: Option<PathBuf>,
    /// A file, or the word `reference`.
    pub baseline: Option<PathBuf>,
    pub rating: Option<Rule>,
}

impl Plan {
    pub(super) fn entrants(&self) -> Result<Vec<Entrant>> {
        let enter = |spec: &Spec| match self.rating {
            Some(rule) => Entrant::new(rule.admit(spec)?),
            None => Entrant::new(spec.clone()),
        };
        self.programs.iter().map(enter).collect()
    }

    /// A reader who has seen enough ends the run, unless a file or a verdict is still owed.
    fn standard_output(&self) -> Box<dyn Write> {
        match self.out.is_some() || self.html.is_some() || self.baseline.is_some() {
            true => Box::new(IgnoreBrokenPipe(host::stdout())),
            false => Box::new(host::stdout()),
        }
    }

    /// Records for a program go to standard output, so words for a reader must not.
    pub(super) fn words(&self) -> Box<dyn Write> {
        match (self.format, &self.out) {
            (Some(Format::Jsonl | Format::Csv | Format::Junit), None) => Box::new(host::stderr()),
            _ => self.standard_output(),
        }
    }

    pub(super) fn comparison(&self, entrants: &[Entrant]) -> Result<Option<Comparison>> {
        let open = |path: &Path| match path.to_str() {
            Some("reference") => Comparison::with_reference(entrants),
            _ => Comparison::with_file(path, entrants, !self.selection.is_everything()),
        };
        self.baseline.as_deref().map(open).transpose()
    }

    pub(super) fn journal(&self, entrants: &[Entrant]) -> Result<Option<Journal>> {
        let file = self.out.as_deref().filter(|out| !is_stream(out));
        ensure!(
            file.is_some() || !self.resume,
            "--resume needs --out to name a regular file"
        );
        let open = |out| match self.resume {
            true => Journal::resume(out, self.format == Some(Format::Jsonl), entrants),
            false => Journal::create(out),
        };
        file.map(open).transpose()
    }

    pub(super) fn outputs(&self, run: &Run) -> Result<Vec<Output>> {
        let records = (self.format)
            .map(|format| (format.layout(self.baseline.is_some()), self.out.as_deref()));
        let page = (self.html.as_deref()).map(|path| (html::layout(run), Some(path)));
        // The page first, so that nothing is printed if it cannot be written.
        (page.into_iter().chain(records))
            .map(|(layout, path)| Output::open(layout, path, self.standard_output(), run))
            .collect()
    }
}
