//! `relive suite`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::PossibleValue;

use super::{Status, flags};
use crate::harness::suite::rating::RatingRule;
use crate::harness::suite::{Selection, Suite, SuiteConfig};
use crate::host::files::check_outputs;
use crate::program::Spec;
use crate::ui::report::{Destinations, Format, Reporter};

const EXAMPLES: &str = "\
Examples:
  relive suite
  relive suite sargon:ply=3 tech3 --only 1-50,141 --html report.html
  relive suite tech3 --suite mine.epd --format jsonl --out before.jsonl
  relive suite tech3:listing=mine.asm --suite mine.epd --baseline before.jsonl
  relive suite --baseline reference

Exit status: 0 done; 1 the results differ from the baseline; 2 could not run, or a record was broken.";

/// Run programs over a suite of problems
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(
        value_name = "PROGRAM",
        value_parser = flags::program,
        help = flags::PROGRAM_HELP,
        default_values = ["microchess", "microchess:patched", "sargon", "tech3"]
    )]
    programs: Vec<Spec>,

    /// EPD, one FEN a line, or PGN [default: the 300 Win at Chess problems]
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,

    /// Ask for each move of each game in a PGN suite
    #[arg(long, requires = "suite")]
    every_move: bool,

    /// Positions by number, range or id, such as 1-50,141,WAC.200
    #[arg(long, value_name = "LIST")]
    only: Vec<String>,

    /// How to write the results [default: by the ending of --out, else table]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    /// Write the results here; until the run ends, its records are in FILE.partial
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Finish an interrupted run of the same command
    #[arg(long, requires = "out")]
    resume: bool,

    /// Also write a page with totals, a plot and diagrams
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Print only what differs from a stored run, or from `reference`: the originals' figures
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Give Kaufman's problem rating, from machine seconds
    #[arg(long)]
    rating: bool,

    /// The rating's constant [default: 2630, which fits only the BT test]
    #[arg(long, value_name = "K", value_parser = positive)]
    rating_k: Option<f64>,

    /// The machine seconds that the rating allows for a problem [default: 900]
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    rating_limit: Option<f64>,

    #[command(flatten)]
    jobs: flags::Jobs,
}

impl clap::ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Table, Self::Jsonl, Self::Csv, Self::Junit]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Table => ("table", "For reading"),
            Self::Jsonl => ("jsonl", "One JSON object a record; the format of baselines"),
            Self::Csv => ("csv", "For a spreadsheet"),
            Self::Junit => ("junit", "JUnit XML, for CI"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number| *number > 0.0 && *number <= 1e9);
    number.ok_or("it must be a number above 0, and at most 1e9")
}

impl Args {
    fn format(&self) -> Option<Format> {
        let wants_table = self.out.is_some() || self.baseline.is_none();
        (self.format.or_else(|| Format::of_file(self.out.as_ref()?)))
            .or(wants_table.then_some(Format::Table))
    }

    fn rule(&self) -> Option<RatingRule> {
        (self.rating || self.rating_k.or(self.rating_limit).is_some()).then(|| RatingRule {
            k: self.rating_k.unwrap_or(RatingRule::BT.k),
            limit: self.rating_limit.unwrap_or(RatingRule::BT.limit),
        })
    }
}

pub fn run(mut args: Args) -> Result<Status> {
    args.out.take_if(|out| out.as_os_str() == "-");
    check_outputs(args.out.iter().chain(&args.html))?;
    let ending = args.out.as_deref().and_then(Path::extension);
    ensure!(
        args.format.is_some() || !ending.is_some_and(|end| end.eq_ignore_ascii_case("html")),
        "--out writes no page; use --html FILE"
    );
    let suite = match &args.suite {
        Some(path) => Suite::open(path, args.every_move)?,
        None => Suite::builtin(),
    };
    let format = args.format();
    let mut reporter = Reporter::new(Destinations {
        format,
        out: args.out.clone(),
        html: args.html.clone(),
        has_baseline: args.baseline.is_some(),
    });
    let config = SuiteConfig {
        selection: Selection::new(&args.only, &suite)?,
        suite,
        jobs: args.jobs.count(),
        rating: args.rule(),
        programs: args.programs,
        out: args.out,
        out_holds_records: format == Some(Format::Jsonl),
        resume: args.resume,
        baseline: args.baseline,
    };
    let run = config.run(&mut reporter)?;
    Ok(match (run.survey.broken, run.differs()) {
        (1.., _) => Status::Refused,
        (0, true) => Status::Differs,
        (0, false) => Status::Done,
    })
}
