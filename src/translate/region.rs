//! Finding the code to translate: what was executed, and all that its branches and calls reach.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use super::front::FrontEnd;
use super::ir::{Address, Builder, COUNT, Flow, Instruction, Op, Width};
use super::memory::{CODE, DIVERTED};
use super::profile::Profile;
use super::{Memory, MemoryMap, Probes};

/// Bounds the time and the memory of a translation. The largest program has under half of this.
const MAX_INSTRUCTIONS: usize = 3000;
/// A computed jump is compared with at most this many addresses.
const MAX_TARGETS: usize = 32;

pub struct Region {
    pub map: MemoryMap,
    pub instructions: BTreeMap<u32, Instruction>,
    pub outline: Outline,
    /// The marks that memory will have, by index.
    marks: BTreeMap<u32, u8>,
}

/// Enough of a region to tell whether another is the same.
#[derive(Default, PartialEq, Eq)]
pub struct Outline {
    /// The bytes of the translated instructions, with their addresses.
    pub bytes: Vec<(u32, u8)>,
    starts: Vec<u32>,
    /// Where each computed jump is expected to go.
    pub targets: BTreeMap<u32, BTreeSet<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Load,
    Store,
}

impl Access {
    /// The marks that make such an access the interpreter's.
    pub fn obstacles(self) -> u8 {
        match self {
            Self::Load => DIVERTED,
            Self::Store => u8::MAX,
        }
    }

    pub fn of(op: &Op) -> Option<(Self, Address, Width)> {
        match *op {
            Op::Load(address, width) => Some((Self::Load, address, width)),
            Op::LoadSigned(address) => Some((Self::Load, address, Width::Half)),
            Op::Store(address, _, width) => Some((Self::Store, address, width)),
            _ => None,
        }
    }
}

impl Region {
    pub fn discover(
        front_end: &FrontEnd,
        memory: &Memory,
        probes: &Probes,
        profile: &Profile,
    ) -> Self {
        let mut instructions = BTreeMap::new();
        let mut queue = VecDeque::from(profile.addresses());
        while let Some(address) = queue
            .pop_front()
            .filter(|_| instructions.len() < MAX_INSTRUCTIONS)
        {
            instructions.entry(address).or_insert_with(|| {
                let instruction = decode(front_end, memory, probes, profile, address);
                queue.extend(instruction.target());
                queue.extend(instruction.comes_to_next().then_some(instruction.next));
                instruction
            });
        }
        let mut region = Self {
            map: memory.map().clone(),
            instructions,
            outline: Outline::default(),
            marks: BTreeMap::new(),
        };
        region.mark_code(memory);
        region.leave_marked_operands();
        region.foresee_returns();
        region.foresee_jumps(profile);
        region
    }

    pub fn translated(&self, address: u32) -> Option<&Instruction> {
        (self.instructions.get(&address)).filter(|instruction| !instruction.interpreted)
    }

    /// The indices in memory that an access can touch, unless it can wrap round.
    pub fn span(&self, address: Address, width: Width) -> Option<Range<u32>> {
        let start = self.map.index(address.base, width.bytes());
        let Some((_, greatest)) = address.index else {
            return Some(start..start + width.bytes());
        };
        let end = u64::from(start + width.bytes()) + u64::from(greatest);
        (!self.map.big_endian && end <= self.map.size().into()).then_some(start..end as u32)
    }

    /// Whether the operation touches memory, and might meet a byte that is marked against it.
    pub fn needs_test(&self, op: &Op) -> bool {
        Access::of(op).is_some_and(|(access, address, width)| {
            self.is_obstructed(access, self.span(address, width))
        })
    }

    /// No span stands for all of memory.
    pub fn is_obstructed(&self, access: Access, span: Option<Range<u32>>) -> bool {
        if access == Access::Load && self.map.devices.is_empty() && self.map.mirrors.is_empty() {
            return false;
        }
        let is_obstacle = |(_, mark): (_, &u8)| mark & access.obstacles() != 0;
        span.is_none_or(|span| self.marks.range(span).any(is_obstacle))
    }

    fn mark_code(&mut self, memory: &Memory) {
        let translated =
            (self.instructions.iter()).filter(|(_, instruction)| !instruction.interpreted);
        self.outline.starts = translated.clone().map(|(&address, _)| address).collect();
        let bytes =
            translated.flat_map(|(&address, instruction)| address..address + instruction.length);
        self.outline.bytes = bytes
            .map(|address| (address, memory.read(address)))
            .collect();
        let code =
            (self.outline.bytes.iter()).map(|&(address, _)| (self.map.index(address, 1), CODE));
        for (index, mark) in self.map.fixed_marks().chain(code) {
            *self.marks.entry(index).or_default() |= mark;
        }
    }

    /// An instruction with a fixed operand in a device or in code would fail its test every time.
    fn leave_marked_operands(&mut self) {
        let is_doomed = |op: &Op| {
            Access::of(op).is_some_and(|(_, address, _)| address.index.is_none())
                && self.needs_test(op)
        };
        let doomed: BTreeSet<u32> = (self.instructions.iter())
            .filter(|(_, instruction)| instruction.ops.iter().any(is_doomed))
            .map(|(&address, _)| address)
            .collect();
        for (address, instruction) in &mut self.instructions {
            instruction.interpreted |= doomed.contains(address);
        }
    }

    /// A return is expected to lead to the instructions after the calls of its routine.
    fn foresee_returns(&mut self) {
        let mut callers: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for instruction in self.instructions.values() {
            if let Flow::Call(routine) = instruction.flow {
                callers.entry(routine).or_default().push(instruction.next);
            }
        }
        for (routine, sequels) in callers {
            for address in self.returns_of(routine) {
                self.outline
                    .targets
                    .entry(address)
                    .or_default()
                    .extend(&sequels);
            }
        }
    }

    fn returns_of(&self, routine: u32) -> Vec<u32> {
        let (mut seen, mut returns, mut stack) = (BTreeSet::new(), Vec::new(), vec![routine]);
        while let Some(address) = stack.pop() {
            let Some(instruction) = self
                .instructions
                .get(&address)
                .filter(|_| seen.insert(address))
            else {
                continue;
            };
            match instruction.flow {
                Flow::Return(_) => returns.push(address),
                Flow::Jump(target) => stack.push(target),
                _ => {}
            }
            stack.extend(instruction.comes_to_next().then_some(instruction.next));
        }
        returns
    }

    /// Adds the targets that were seen, and keeps the likeliest of each jump.
    fn foresee_jumps(&mut self, profile: &Profile) {
        for (&from, instruction) in &self.instructions {
            if instruction.computed_target().is_some() {
                let seen = (profile.successors(from).map(|(to, _)| to))
                    .filter(|&to| to != instruction.next || !instruction.forks());
                let targets = self.outline.targets.entry(from).or_default();
                targets.extend(seen);
                let mut likeliest: Vec<u32> = targets.iter().copied().collect();
                likeliest.sort_by_key(|&to| std::cmp::Reverse(profile.count(from, to)));
                *targets = likeliest.into_iter().take(MAX_TARGETS).collect();
            }
        }
    }
}

fn decode(
    front_end: &FrontEnd,
    memory: &Memory,
    probes: &Probes,
    profile: &Profile,
    address: u32,
) -> Instruction {
    let mut instruction = Builder::build(&profile.assumptions, |ir| {
        if probes.counter == Some(address) {
            ir.set(COUNT, ir.get(COUNT) + 1);
        }
        (front_end.decode)(ir, memory, address);
    });
    for op in &mut instruction.ops {
        unmirror(op, memory.map());
    }
    let is_unstable = |address| {
        let address = memory.wrap(address);
        profile.rewritten.contains(&address) || memory.map().is_diverted(address)
    };
    instruction.interpreted |= probes.breaks.contains(&address)
        || (address..address + instruction.length).any(is_unstable);
    instruction
}

/// Points an access at the memory itself, if all that it can touch is one mirror image.
fn unmirror(op: &mut Op, map: &MemoryMap) {
    let (address, width) = match op {
        Op::Load(address, width) | Op::Store(address, _, width) => (address, *width),
        _ => return,
    };
    let reach =
        (address.index).map_or(0, |(_, greatest)| greatest.into()) + u64::from(width.bytes());
    address.base = map.original_of(address.base, reach).unwrap_or(address.base);
}
