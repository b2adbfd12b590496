//! A report as one page, with its plots.

use anyhow::Result;
use askama::Template;

use super::{COLUMNS, cells, preamble};
use crate::harness::experiments::{ClaimVerdict, Graph, Report};
use crate::ui::html::{Axis, Mark, Plot, Series};

#[derive(Template)]
#[template(path = "findings/page.html")]
struct Page<'a> {
    report: &'a Report,
    /// Each with its title.
    plots: Vec<(&'a str, String)>,
}

pub fn page(report: &Report) -> Result<String> {
    let plots = (report.graphs.iter()).map(|graph| Ok((&*graph.title, plot(graph).svg()?)));
    let plots = plots.collect::<Result<_>>()?;
    Ok(Page { report, plots }.render()?)
}

fn plot(graph: &Graph) -> Plot {
    let axis = |title: &str, logarithmic| Axis {
        title: title.to_owned(),
        logarithmic,
    };
    let series = graph.series.iter().map(|trace| Series {
        name: trace.name.clone(),
        mark: if trace.joined { Mark::Line } else { Mark::Dots },
        points: trace.points.clone(),
        intervals: trace.intervals.clone(),
    });
    Plot {
        x: axis(graph.x, graph.x_logarithmic),
        y: axis(graph.y, graph.y_logarithmic),
        series: series.collect(),
    }
}

fn colour(verdict: &ClaimVerdict) -> &'static str {
    match verdict {
        ClaimVerdict::Matches | ClaimVerdict::Supported => "good",
        ClaimVerdict::Differs => "bad",
        ClaimVerdict::NotSupported => "refuted",
        _ => "quiet",
    }
}
