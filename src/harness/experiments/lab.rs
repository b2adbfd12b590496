//! Running programs for an experiment: in the edition asked for, in parallel, with progress.

use anyhow::Result;

use super::Report;
use crate::chess::{self, Game};
use crate::harness::matches::{Ladder, Match, Played, Player, Rules, Standings, openings};
use crate::harness::suite::Entrant;
use crate::host::jobs;
use crate::program::{Answer, Limits, Spec};
use crate::rom::EditionKind;

/// Hears how far an experiment has come.
pub trait Meter {
    fn begin(&mut self, stage: &str, steps: usize);
    fn step(&mut self);
}

pub struct Lab<'a> {
    jobs: usize,
    /// None takes the original of each program that has one imported.
    edition: Option<&'a str>,
    meter: &'a mut dyn Meter,
    programs: Vec<(&'static str, EditionKind)>,
}

pub struct Question {
    /// An index into the programs that are asked.
    pub program: usize,
    pub game: Game,
    pub limits: Limits,
}

impl<'a> Lab<'a> {
    pub fn new(jobs: usize, edition: Option<&'a str>, meter: &'a mut dyn Meter) -> Self {
        Self {
            jobs,
            edition,
            meter,
            programs: Vec::new(),
        }
    }

    /// Checks that a program starts, and notes its edition for the report. Experiments enter
    /// their programs first, so that a missing original does not end a long run.
    pub fn enter(&mut self, program: &str) -> Result<Entrant> {
        let mut spec: Spec = program.parse()?;
        let entry = spec.entry();
        if let Some(edition) = self.edition
            && entry.hardware.is_some()
            && spec.given("edition").is_none()
        {
            spec.set("edition", Some(edition))?;
        }
        let entrant = Entrant::new(spec)?;
        if !self.programs.contains(&(entry.name, entrant.edition)) {
            self.programs.push((entry.name, entrant.edition));
        }
        Ok(entrant)
    }

    /// The answers, in the order of the questions.
    pub fn ask(
        &mut self,
        stage: &str,
        programs: &[Spec],
        questions: Vec<Question>,
    ) -> Result<Vec<Answer>> {
        self.meter.begin(stage, questions.len());
        let mut answers = Vec::new();
        jobs::in_order(
            self.jobs,
            questions,
            || Ok(programs.iter().cloned().map(Ladder::new).collect()),
            |ladders: &mut Vec<Ladder>, question| {
                let program = ladders[question.program].at(None)?;
                Ok(program.think(&question.game, &question.limits, None))
            },
            |answer| {
                answers.push(answer);
                self.meter.step();
                Ok(())
            },
        )?;
        Ok(answers)
    }

    /// For each program, its answers in all the games, of which there is at least one.
    pub fn ask_each(
        &mut self,
        stage: &str,
        programs: &[Spec],
        games: &[Game],
        limits: &Limits,
    ) -> Result<Vec<Vec<Answer>>> {
        let questions = (0..programs.len()).flat_map(|program| {
            games.iter().map(move |game| Question {
                program,
                game: game.clone(),
                limits: limits.clone(),
            })
        });
        let answers = self.ask(stage, programs, questions.collect())?;
        Ok(answers.chunks(games.len()).map(Vec::from).collect())
    }

    /// A round robin from the built-in openings, with so many games for each pair.
    pub fn play(
        &mut self,
        programs: &[&Entrant],
        rules: Rules,
        games: usize,
    ) -> Result<(Standings, Vec<Played>)> {
        let player = |entrant: &&Entrant| Player::new(entrant.spec.clone(), rules.clock());
        let players = programs.iter().map(player).collect::<Result<_>>()?;
        let event = Match::new(players, rules, openings::built_in(games / 2))?;
        let names: Vec<_> = programs.iter().map(|entrant| &*entrant.label).collect();
        self.meter.begin(&names.join(" v "), event.game_count());
        let mut played = Vec::new();
        let standings = event.play(self.jobs, |game| {
            played.push(game.clone());
            self.meter.step();
            Ok(())
        })?;
        Ok((standings, played))
    }

    /// Adds the editions that ran.
    pub fn sign(&self, report: Report) -> Report {
        Report {
            programs: self.programs.clone(),
            ..report
        }
    }
}

/// The move in SAN, or the outcome of a search that gave none.
pub fn choice(game: &Game, answer: &Answer) -> String {
    let spelled = answer.best.map(|best| chess::san(game.position(), best));
    spelled.unwrap_or_else(|| answer.outcome.to_string())
}

/// A sentence on how the games of a match ended.
pub fn endings(standings: &Standings) -> String {
    let endings = standings.endings.iter();
    let endings = endings.map(|(reason, games)| format!("{games} by {}", reason.phrase()));
    format!("The games ended: {}.", super::report::listed(endings))
}
