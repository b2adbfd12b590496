//! Our micro programs under the rules of 1978.

use anyhow::Result;
use serde::Deserialize;

use super::Published;
use crate::harness::experiments::lab::endings;
use crate::harness::experiments::{ClaimVerdict, Finding, Lab, Report};
use crate::harness::matches::{Rules, Standings};
use crate::harness::suite::Entrant;
use crate::program::explanation::Section;

pub const FIELD: [&str; 4] = ["sargon", "microchess", "microchess:patched", "sd-chess"];
const SARGON: usize = 0;

#[derive(Deserialize)]
pub struct Place {
    place: String,
    name: String,
    result: String,
}

pub fn play(
    lab: &mut Lab,
    report: &mut Report,
    field: &[Entrant],
    games: usize,
    published: &Published,
) -> Result<()> {
    let (standings, _) = lab.play(&Vec::from_iter(field), Rules::SanJose, games)?;
    let sargon = standings.total(SARGON);
    let ahead = (0..field.len()).filter(|&other| standings.total(other).points() > sargon.points());
    let (place, entrants) = (ahead.count() + 1, published.entrants);
    report.findings.push(
        Finding::new(
            "tournament",
            "Sargon's place, in another field",
            ClaimVerdict::Measured,
        )
        .published(format!("1 of {entrants}"))
        .count(place, field.len()),
    );
    let real = (published.standings.iter()).map(|entry| {
        vec![
            entry.place.clone(),
            entry.name.clone(),
            entry.result.clone(),
        ]
    });
    report.sections.extend([
        crosstable(field, &standings, games),
        Section::new("The real standings")
            .say(format!(
                "As published, as far as the reports' text gives the places of the {entrants} \
                 entrants. Microchess did not play; its author brought a new program for \
                 Commodore."
            ))
            .table(&["place", "program", "result"], real),
    ]);
    Ok(())
}

fn crosstable(field: &[Entrant], standings: &Standings, games: usize) -> Section {
    let ranking = standings.ranking();
    let rows = (1_usize..).zip(&ranking).map(|(place, &player)| {
        let (entrant, total) = (&field[player], standings.total(player));
        let mut cells = vec![
            place.to_string(),
            entrant.label.clone(),
            entrant.edition.to_string(),
            format!("{:.1} of {}", total.points(), total.games()),
        ];
        cells.extend(ranking.iter().map(|&other| match other == player {
            true => "-".to_owned(),
            false => format!("{:.1}", standings.between(player, other).points()),
        }));
        cells
    });
    let mut section = Section::new("Our tournament")
        .say(format!(
            "{games} games a pair from the built-in openings: 50 moves in two hours of machine \
             time, the look-ahead raised to break a repetition, and adjudication on material \
             after four hours. SD Chess is a reconstruction with no machine. It plays without a \
             clock, as the BASIC programs played each other. In 1978 it lost on time to \
             programs in machine code."
        ))
        .say(endings(standings))
        .table(&["place", "program", "edition", "points"], rows);
    (section.columns).extend((1..=field.len()).map(|place| format!("v {place}")));
    for (&(player, reason), forfeits) in &standings.forfeits {
        let (name, reason) = (&field[player].label, reason.phrase());
        section = section.say(format!("{name} lost {} by {reason}.", forfeits.games));
    }
    section
}
