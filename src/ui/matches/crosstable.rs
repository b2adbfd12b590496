//! The result of a match as text.

use std::fmt;

use crate::harness::matches::{Estimate, GameTally, Match, Standings};
use crate::support::text::printable;
use crate::ui::table::Table;

/// Displays the crosstable, the Elo differences, and how the games ended.
pub struct Crosstable<'a> {
    pub event: &'a Match,
    pub standings: &'a Standings,
}

impl fmt::Display for Crosstable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.points())?;
        writeln!(f, "{}", self.differences())?;
        let remarks = super::remarks(self.event, self.standings);
        (remarks.iter()).try_for_each(|remark| writeln!(f, "{}", printable(remark)))
    }
}

impl Crosstable<'_> {
    /// Each player's points against each other, best first.
    pub fn points(&self) -> Table {
        let ranking = self.standings.ranking();
        let places = (1..=ranking.len()).map(|place| format!("v {place}"));
        let heading = [
            "", "program", "edition", "clock", "games", "points", "score",
        ];
        let arbiter = |player| self.standings.arbiter_moves(player).moves;
        let stepped_in = ranking.iter().any(|&player| arbiter(player) > 0);
        let heading = heading.into_iter().chain(stepped_in.then_some("arbiter"));
        let mut table = Table::new(heading.map(str::to_owned).chain(places));
        for (place, &index) in ranking.iter().enumerate() {
            let (player, total) = (&self.event.players()[index], self.standings.total(index));
            let cells = [
                (place + 1).to_string(),
                player.name.clone(),
                player.edition.to_string(),
                player.clock.to_string(),
                total.games().to_string(),
                format!("{:.1}", total.points()),
                percentage(&total),
            ];
            let against = ranking.iter().map(|&opponent| match opponent == index {
                true => "-".to_owned(),
                false => format!("{:.1}", self.standings.between(index, opponent).points()),
            });
            let overruled = stepped_in.then(|| arbiter(index).to_string());
            table.row(cells.into_iter().chain(overruled).chain(against));
        }
        table
    }

    /// One row for every two players, in the order in which they were given.
    pub fn differences(&self) -> Table {
        let heading = [
            "program",
            "against",
            "won",
            "drawn",
            "lost",
            "Elo",
            "95% interval",
        ];
        let mut table = Table::new(heading);
        let players = self.event.players();
        for (a, player) in players.iter().enumerate() {
            for (b, opponent) in players.iter().enumerate().skip(a + 1) {
                let tally = self.standings.between(a, b);
                let estimate = tally.pairs.estimate();
                table.row([
                    player.name.clone(),
                    opponent.name.clone(),
                    tally.wins.to_string(),
                    tally.draws.to_string(),
                    tally.losses.to_string(),
                    estimate.as_ref().map_or("-".into(), Estimate::elo_text),
                    (estimate.as_ref()).map_or("no game pairs".into(), Estimate::interval_text),
                ]);
            }
        }
        table
    }
}

fn percentage(tally: &GameTally) -> String {
    (tally.score()).map_or("-".to_owned(), |score| format!("{:.1}%", 100.0 * score))
}
