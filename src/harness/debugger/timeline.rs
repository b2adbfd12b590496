//! One search, which can go back in time by running again from its start.

use anyhow::{Result, anyhow};

use super::KeepGoing;
use crate::chess::Game;
use crate::machine::Machine;
use crate::program::emulated::{EmulatedProgram, EmulatedSearch, End, Runner};
use crate::program::{Answer, Limits};

/// Cycles between two chances to interrupt a run.
pub const STRIDE: u64 = 2_000_000;
/// The same for a run by single steps.
pub const STEPS_A_POLL: u64 = 1 << 16;

/// No instruction takes longer, but for the 370's MVCL and CLCL.
const LONGEST_INSTRUCTION: u64 = 32;

pub struct Timeline<'a> {
    guest: &'a dyn EmulatedProgram,
    game: &'a Game,
    search: Box<dyn EmulatedSearch>,
    runner: Runner,
    end: Option<End>,
    /// The user's changes to memory, which a replay must make again.
    edits: Vec<Edit>,
}

#[derive(Clone)]
struct Edit {
    cycle: u64,
    address: u32,
    bytes: Vec<u8>,
}

impl<'a> Timeline<'a> {
    pub fn start(guest: &'a dyn EmulatedProgram, game: &'a Game) -> Result<Self> {
        let limits = Limits::default();
        let search = (guest.start(game, &limits))
            .map_err(|answer| anyhow!(answer.note.unwrap_or(answer.outcome.to_string())))?;
        Ok(Self {
            guest,
            game,
            runner: Runner::new(guest.setup(), &*search, &limits),
            search,
            end: None,
            edits: Vec::new(),
        })
    }

    /// The same search at its start, without the edits.
    pub fn restarted(&self) -> Result<Self> {
        Self::start(self.guest, self.game)
    }

    pub fn search(&self) -> &dyn EmulatedSearch {
        &*self.search
    }

    pub fn machine(&self) -> &dyn Machine {
        self.search.machine()
    }

    /// The answer, once the search has ended.
    pub fn answer(&self) -> Option<Answer> {
        let end = self.end.as_ref()?;
        Some(self.runner.conclude(self.guest.setup(), &*self.search, end))
    }

    pub fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    /// Makes [`advance`](Self::advance) stop at these addresses, beside the adapter's own.
    pub fn break_at(&mut self, addresses: impl IntoIterator<Item = u32>) {
        let mut probes = self.search.probes();
        probes.breaks.extend(addresses);
        self.search.machine_mut().set_probes(probes);
    }

    /// Runs for this many cycles or to the next break. One cycle is one instruction.
    pub fn advance(&mut self, cycles: u64) {
        if self.end.is_none() {
            let until = self.machine().cycles() + cycles;
            self.end = self.runner.advance(&mut *self.search, until, &mut |_| {});
            self.runner.events.clear();
        }
    }

    pub fn poke(&mut self, address: u32, bytes: &[u8]) {
        self.search.machine_mut().poke(address, bytes);
        self.edits.push(Edit {
            cycle: self.machine().cycles().0,
            address,
            bytes: bytes.to_vec(),
        });
    }

    /// The search as it was `steps` instructions ago, or at its start. None if interrupted.
    pub fn before(&self, steps: u64, keep_going: KeepGoing) -> Result<Option<Self>> {
        let now = self.machine().cycles().0;
        let mut reach = steps * LONGEST_INSTRUCTION;
        let boundaries = loop {
            let mut scout = self.restarted()?;
            if !scout.replay_to(now.saturating_sub(reach), &self.edits, keep_going) {
                return Ok(None);
            }
            let mut boundaries = Vec::new();
            while scout.machine().cycles().0 < now && !scout.has_ended() {
                boundaries.push(scout.machine().cycles().0);
                scout.replay_to(scout.machine().cycles().0 + 1, &self.edits, &mut || true);
            }
            if boundaries.len() as u64 >= steps || reach >= now {
                break boundaries;
            }
            reach *= 4;
        };
        let then = boundaries.get(boundaries.len().saturating_sub(steps as usize));
        let mut earlier = self.restarted()?;
        let arrived = earlier.replay_to(then.copied().unwrap_or(0), &self.edits, keep_going);
        Ok(arrived.then_some(earlier))
    }

    fn replay_to(&mut self, cycle: u64, edits: &[Edit], keep_going: KeepGoing) -> bool {
        loop {
            let now = self.machine().cycles().0;
            let next_edit = edits.get(self.edits.len());
            match next_edit {
                Some(edit) if edit.cycle <= now => self.poke(edit.address, &edit.bytes),
                _ if now >= cycle || self.has_ended() => return true,
                _ if !keep_going() => return false,
                _ => {
                    let stop = next_edit.map_or(cycle, |edit| edit.cycle.min(cycle));
                    self.advance((stop - now).min(STRIDE));
                }
            }
        }
    }
}
