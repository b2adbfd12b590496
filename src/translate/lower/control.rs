//! The entries, the edges between instructions, and the exits to the interpreter.

use super::{CLOCK, Goal, Lowering, Path, Task};
use crate::translate::code::{End, Label, Value};
use crate::translate::graph::{EVERY_SLOT, Edge, Node};
use crate::translate::ir::{PC, Relation, Ticks, UNEXPECTED_JUMP, Width};

impl<'a> Lowering<'a> {
    /// A binary search among the nodes that can be entered.
    pub(super) fn find_entry(&mut self, pc: Value, entries: &[usize]) {
        let (lower, rest) = entries.split_at(entries.len() / 2);
        let Some(&number) = rest.first() else {
            return self.block().end = End::Jump(self.exits[0]);
        };
        let address = self.graph.nodes[number].address;
        if lower.is_empty() {
            let edge = Edge {
                address,
                node: Some(number),
                from_fork: false,
                ticks: 0,
                count: 0,
                tests_budget: false,
            };
            let found = self.defer(Goal::Follow(edge), &Path::default(), 0);
            let is_here = self.compare(Relation::Equal, pc, address.into());
            self.branch_aside(is_here, found);
            return self.find_entry(pc, &[]);
        }
        let below = self.new_block(0);
        let is_below = self.compare(Relation::UnsignedLessThan, pc, address.into());
        self.branch_aside(is_below, below);
        self.find_entry(pc, rest);
        self.here = below;
        self.find_entry(pc, lower);
    }

    pub(super) fn lower_body(&mut self) {
        self.finish_tasks();
        for (number, node) in self.graph.nodes.iter().enumerate() {
            if let Some(block) = self.junctions[number] {
                self.here = block;
                self.lower_run(node, Path::at_junction(self.graph.is_busy(node)));
                self.finish_tasks();
            }
        }
    }

    fn finish_tasks(&mut self) {
        while let Some(task) = self.tasks.pop() {
            let (mut path, uncounted) = (task.path, task.uncounted);
            self.here = task.block;
            match task.goal {
                Goal::Exit(address) => self.exit_at(address, &mut path, uncounted),
                Goal::Follow(edge) => {
                    if let Some(node) = self.follow(edge, &mut path, uncounted) {
                        self.lower_run(node, path);
                    }
                }
            }
        }
    }

    /// A block that will be filled later.
    pub(super) fn defer(&mut self, goal: Goal, path: &Path, uncounted: Ticks) -> Label {
        let block = self.new_block(match goal {
            Goal::Follow(edge) => edge.count,
            Goal::Exit(_) => 0,
        });
        self.tasks.push(Task {
            block,
            path: path.clone(),
            uncounted,
            goal,
        });
        block
    }

    /// Lowers instructions until the path ends at a junction or an exit.
    fn lower_run(&mut self, mut node: &'a Node<'a>, mut path: Path) {
        while let Some(edge) = self.lower_instruction(node, &mut path) {
            match self.follow(edge, &mut path, node.uncounted) {
                Some(next) => node = next,
                None => break,
            }
        }
    }

    pub(super) fn fork(&mut self, node: &Node, condition: Value, path: &Path) {
        let edge = *(node.edges.iter().find(|edge| edge.from_fork)).expect("a fork has an edge");
        let next = self.defer(Goal::Follow(edge), path, node.uncounted);
        let fails = self.function.values.is_zero(condition);
        self.branch(fails, next, node.executions - edge.count);
    }

    /// Compares the target with each address that it is expected to be.
    pub(super) fn jump_computed(&mut self, node: &Node, target: Value, path: &mut Path) {
        self.commit(path);
        let target = self.function.values.resize(target, Width::Word, false);
        let edges = node.edges.iter().filter(|edge| !edge.from_fork);
        let mut remaining: u64 = edges.clone().map(|edge| edge.count).sum();
        for &edge in edges {
            remaining -= edge.count;
            let found = self.defer(Goal::Follow(edge), path, node.uncounted);
            let is_target = self.compare(Relation::Equal, target, edge.address.into());
            self.branch(is_target, found, remaining);
        }
        path.set(UNEXPECTED_JUMP, self.word(node.address + 1));
        self.exit(target, path, node.uncounted + node.instruction.ticks);
    }

    /// Gives the node that the path goes on to, unless it ends with this edge.
    fn follow(&mut self, edge: Edge, path: &mut Path, uncounted: Ticks) -> Option<&'a Node<'a>> {
        let uncounted = uncounted + edge.ticks;
        let Some(number) = edge.node else {
            self.exit_at(edge.address, path, uncounted);
            return None;
        };
        let node = &self.graph.nodes[number];
        self.commit(path);
        self.advance_clock(uncounted - node.uncounted);
        if edge.tests_budget {
            let clock = self.read(CLOCK, Width::Long);
            let spent = self.compare(Relation::SignedGreaterThan, clock, -node.uncounted);
            self.exit_if(spent, node.address, path, node.uncounted);
        }
        let Some(junction) = self.junctions[number] else {
            return Some(node);
        };
        self.move_slots(path, node.live, self.graph.is_busy(node));
        self.block().end = End::Jump(junction);
        None
    }

    /// Leaves for the interpreter if the condition is not zero.
    pub(super) fn exit_if(
        &mut self,
        condition: Value,
        address: u32,
        path: &Path,
        uncounted: Ticks,
    ) {
        if self.function.values.as_constant(condition) != Some(0) {
            let exit = self.defer(Goal::Exit(address), path, uncounted);
            self.branch_aside(condition, exit);
        }
    }

    fn branch_aside(&mut self, condition: Value, aside: Label) {
        let count = self.block().count;
        self.branch(condition, aside, count);
    }

    /// Goes to `target` if the condition is not zero, and otherwise on in a new block.
    fn branch(&mut self, condition: Value, target: Label, count_otherwise: u64) {
        let otherwise = self.new_block(count_otherwise);
        let values = &mut self.function.values;
        let (condition, aside, onward) = if self.function.blocks[target].count > count_otherwise {
            (values.is_zero(condition), otherwise, target)
        } else {
            (values.is_not_zero(condition), target, otherwise)
        };
        self.block().end = End::Branch {
            condition,
            aside,
            onward,
        };
        self.here = otherwise;
    }

    fn exit_at(&mut self, address: u32, path: &mut Path, uncounted: Ticks) {
        let address = self.word(address);
        self.exit(address, path, uncounted);
    }

    fn exit(&mut self, address: Value, path: &mut Path, uncounted: Ticks) {
        path.set(PC, address);
        self.commit(path);
        self.move_slots(path, EVERY_SLOT, path.in_registers);
        self.advance_clock(uncounted);
        self.block().end = End::Jump(self.exits[usize::from(path.in_registers)]);
    }
}
