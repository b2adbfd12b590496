//! The entries, the edges between instructions, and the exits to the interpreter.

use super::{CLOCK, Goal, Lowering, Path, Task};
use crate::translate::code::{End, Label, Value};
use crate::translate::graph::{EVERY_SLOT, Edge, Node};
use crate::translate::ir::{PC, Relation, UNEXPECTED_JUMP, Width};

impl<'a> Lowering<'a> {
    /// A binary search among the nodes that can be entered.
    pub(super) fn find_entry(&mut self, pc: Value, entries: &[usize]) {
        let (lower, rest) = entries.split_at(entries.len() / 2);
        let Some(&number) = rest.first() else {
            return self.block().end = End::Jump(self.exits[0]);
        };
        let address = self.graph.nodes[number].address;
        if lower.is_empty() {
            let found = self.defer(Goal::Join(number), Path::default());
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
        while let Some((_, number)) = self.waiting.pop() {
            let node = &self.graph.nodes[number];
            let count = self.unclaimed[number].max(node.executions.min(1));
            self.here = self.junctions[number].expect("it has been jumped to");
            self.block().count = count;
            let mut path = Path {
                in_registers: self.graph.is_busy(node),
                uncounted: node.uncounted,
                count,
                ..Path::default()
            };
            path.trail.entries.push(number);
            self.lower_run(number, path);
            self.finish_tasks();
        }
    }

    fn finish_tasks(&mut self) {
        while let Some(Task {
            block,
            mut path,
            goal,
        }) = self.tasks.pop()
        {
            self.here = block;
            match goal {
                Goal::Exit(address) => self.exit_at(address, &mut path),
                Goal::Join(number) => self.join(number, &mut path),
                Goal::Follow(edge) => {
                    if let Some(number) = self.follow(edge, &mut path) {
                        self.lower_run(number, path);
                    }
                }
            }
        }
    }

    /// A block that will be filled later.
    pub(super) fn defer(&mut self, goal: Goal, path: Path) -> Label {
        let block = self.new_block(path.count);
        self.tasks.push(Task { block, path, goal });
        block
    }

    /// Lowers instructions until the path ends at a junction or an exit.
    fn lower_run(&mut self, first: usize, mut path: Path) {
        let mut next = Some(first);
        while let Some(number) = next {
            self.unclaimed[number] = self.unclaimed[number].saturating_sub(path.count);
            let edge = self.lower_instruction(number, &mut path);
            next = edge.and_then(|edge| self.follow(edge, &mut path));
        }
    }

    pub(super) fn fork(&mut self, node: &Node, condition: Value, path: &mut Path) {
        let edge = node.fork_edge();
        let taken = path.with_count(path.share(edge.count, node.executions));
        let next = self.defer(Goal::Follow(edge), taken);
        path.count = path.share(node.executions - edge.count, node.executions);
        let fails = self.function.values.is_zero(condition);
        self.branch(fails, next, path.count);
    }

    /// Compares the target with each address that it is expected to be.
    pub(super) fn jump_computed(&mut self, node: &Node, target: Value, path: &mut Path) {
        self.commit(path);
        let edges = node.edges.iter().filter(|edge| !edge.from_fork);
        let total: u64 = edges.clone().map(|edge| edge.count).sum();
        let mut remaining = total;
        for &edge in edges {
            remaining -= edge.count;
            let taken = path.with_count(path.share(edge.count, total));
            let found = self.defer(Goal::Follow(edge), taken);
            let is_target = self.compare(Relation::Equal, target, edge.address.into());
            self.branch(is_target, found, path.share(remaining, total));
        }
        path.set(UNEXPECTED_JUMP, self.word(node.address + 1));
        path.uncounted += node.instruction.ticks;
        self.exit(target, path);
    }

    /// Gives the node that the path goes on to, unless it ends with this edge.
    fn follow(&mut self, edge: Edge, path: &mut Path) -> Option<usize> {
        path.uncounted += edge.ticks;
        let Some(number) = edge.node else {
            self.exit_at(edge.address, path);
            return None;
        };
        self.commit(path);
        path.owes_test |= edge.tests_budget;
        if self.goes_through(number, path) {
            return Some(number);
        }
        self.join(number, path);
        None
    }

    /// Ends the path with a jump to the node's own code.
    fn join(&mut self, number: usize, path: &mut Path) {
        let node = &self.graph.nodes[number];
        if path.owes_test {
            let clock = self.read(CLOCK, Width::Long);
            let spent = self.compare(Relation::SignedGreaterThan, clock, -path.uncounted);
            self.leave_if(spent, Goal::Exit(node.address), path);
        }
        self.advance_clock(path.uncounted - node.uncounted);
        self.move_slots(path, node.live, self.graph.is_busy(node));
        let junction = self.junctions[number].unwrap_or_else(|| {
            self.waiting.push((node.postorder, number));
            self.new_junction(0)
        });
        self.junctions[number] = Some(junction);
        self.block().end = End::Jump(junction);
    }

    /// Turns off to the goal if the condition is not zero, which it seldom is.
    pub(super) fn leave_if(&mut self, condition: Value, goal: Goal, path: &Path) {
        if self.function.values.as_constant(condition) != Some(0) {
            let aside = self.defer(goal, path.with_count(0));
            self.branch_aside(condition, aside);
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

    fn exit_at(&mut self, address: u32, path: &mut Path) {
        let address = self.word(address);
        self.exit(address, path);
    }

    fn exit(&mut self, address: Value, path: &mut Path) {
        path.set(PC, address);
        self.commit(path);
        self.move_slots(path, EVERY_SLOT, path.in_registers);
        self.advance_clock(path.uncounted);
        self.block().end = End::Jump(self.exits[usize::from(path.in_registers)]);
    }
}
