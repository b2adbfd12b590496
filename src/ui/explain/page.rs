//! An explanation as one page, with a board that follows a tree that folds.

use anyhow::Result;
use askama::Template;
use serde::Serialize;

use super::{choice, comparison, extent, name, ranked, remarks, summary};
use crate::chess::fen;
use crate::harness::study::Study;
use crate::program::explanation::{Diagram, Node, Section};

/// With the cap on nodes, this keeps a page of two trees under 5 MB.
const MAX_REMARK: usize = 120;

#[derive(Template)]
#[template(path = "explain/page.html")]
struct Page<'a> {
    fen: String,
    side: &'static str,
    comparison: Vec<Section>,
    searches: Vec<SearchTree<'a>>,
}

struct SearchTree<'a> {
    title: &'static str,
    name: String,
    /// Such as `plays Nf3`.
    deed: String,
    summary: Vec<String>,
    extent: String,
    sections: &'a [Section],
    tree_json: String,
}

/// An array in JSON, since names would double the page. `tree.js` reads it in this order.
#[derive(Serialize)]
struct Branch(
    /* spelled */ String,
    /* coordinates */ String,
    /* men */ String,
    /* score */ Option<i32>,
    /* remarks */ String,
    /* searched */ u64,
    /* kept */ u64,
    /* children */ Vec<Branch>,
);

pub fn page(study: &Study) -> Result<String> {
    let mut searches = Vec::new();
    for search in &study.searches {
        let root = branch(
            &search.explanation.tree,
            false,
            Diagram::Legal(study.position.clone()),
        );
        searches.push(SearchTree {
            title: search.spec.entry().title,
            name: name(search),
            deed: match search.explanation.answer.best {
                Some(_) => format!("plays {}", choice(study, search)),
                None => format!("gives no move ({})", choice(study, search)),
            },
            summary: summary(search),
            extent: extent(&search.explanation.tree),
            sections: &search.explanation.sections,
            // No text can then close the element that holds it.
            tree_json: serde_json::to_string(&root)?.replace('<', "\\u003c"),
        });
    }
    let page = Page {
        fen: fen(&study.position),
        side: shakmaty::Position::turn(&study.position).fold_wb("White", "Black"),
        comparison: comparison::sections(study),
        searches,
    };
    Ok(page.render()?)
}

fn branch(node: &Node, is_best: bool, mut diagram: Diagram) -> Branch {
    let spelled = node.step.map(|step| diagram.play(step));
    let remarks = remarks(node, is_best && node.step.is_some());
    let children = ranked(node).map(|(child, is_best)| branch(child, is_best, diagram.clone()));
    Branch(
        spelled.unwrap_or_default(),
        node.step.map(|step| step.to_string()).unwrap_or_default(),
        diagram.board().to_string(),
        node.verdict.score,
        remarks.chars().take(MAX_REMARK).collect(),
        node.searched,
        node.kept(),
        children.collect(),
    )
}
