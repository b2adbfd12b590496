//! An explanation as text and as a page.

mod comparison;
mod page;
mod text;

pub use page::page;
pub use text::write_text;

use crate::chess::san;
use crate::harness::study::{Study, Watched};
use crate::program::explanation::{MAX_NODES, Node};
use crate::support::text::{counted, grouped};

/// The move in SAN, or the outcome of a search that gave none.
fn choice(study: &Study, search: &Watched) -> String {
    let answer = &search.explanation.answer;
    match answer.best {
        Some(best) => san(&study.position, best),
        None => answer.outcome.to_string(),
    }
}

fn name(search: &Watched) -> String {
    format!("{} ({})", search.spec.label(), search.edition)
}

/// The figures of a search in one sentence, and the note on it if there is one.
fn summary(search: &Watched) -> Vec<String> {
    let answer = &search.explanation.answer;
    let figures = [
        answer.score.map(|score| format!("score {score}")),
        answer.arcs.map(|arcs| counted(arcs, "arc")),
        (answer.machine_seconds).map(|seconds| format!("{seconds:.2} s of machine time")),
    ];
    let figures: Vec<_> = figures.into_iter().flatten().collect();
    let sentence = match &figures[..] {
        [] => format!("{}: {}.", name(search), answer.outcome),
        _ => format!("{}: {}.", name(search), figures.join(", ")),
    };
    [sentence].into_iter().chain(answer.note.clone()).collect()
}

/// Says how much of the search the tree holds.
fn extent(tree: &Node) -> String {
    let (searched, kept) = (grouped(tree.searched), tree.kept());
    if kept == tree.searched {
        return format!("The tree holds all {searched} moves that were searched.");
    }
    format!(
        "The tree holds {} of the {searched} moves that were searched. Its cap is {} nodes, and \
         those farthest from the best lines were left out.",
        grouped(kept),
        grouped(MAX_NODES as u64),
    )
}

/// "best", "cut-off" and the program's own note.
fn remarks(node: &Node, is_best: bool) -> String {
    let verdict = &node.verdict;
    let standing = match (is_best, verdict.best) {
        (true, _) => "best",
        (false, true) => "best so far",
        (false, false) => "",
    };
    let cut = if verdict.cut_off { "cut-off" } else { "" };
    // A move that cuts is good enough, which need not make it the best.
    let mut remarks = vec![if verdict.cut_off { cut } else { standing }, &verdict.note];
    remarks.retain(|remark| !remark.is_empty());
    remarks.join("; ")
}

/// Of a deepening search's passes, the last that found a move. None if the root has no passes.
fn deciding_pass(tree: &Node) -> Option<&Node> {
    let mut passes = tree.children.iter().filter(|child| child.step.is_none());
    (passes.clone().rfind(|pass| pass.best_child().is_some())).or(passes.next_back())
}

/// The children, each with whether it is the best.
fn ranked(node: &Node) -> impl Iterator<Item = (&Node, bool)> {
    let best = node.best_child();
    (node.children.iter()).map(move |child| (child, best.is_some_and(|b| std::ptr::eq(b, child))))
}
