//! The edges between instructions, and the exits to the interpreter.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Emitter, Goal, Path, Task};
use crate::translate::graph::{EVERY_SLOT, Edge, Node};
use crate::translate::ir::{PC, Ticks, UNEXPECTED_JUMP, Width};

impl<'a> Emitter<'a> {
    pub(super) fn emit_body(&mut self) {
        for (number, node) in self.graph.nodes.iter().enumerate() {
            if let Some(block) = self.junctions[number] {
                self.enter_afresh(block, node.executions == 0);
                self.emit_run(node, Path::at_junction(self.graph.is_busy(node)));
            }
            self.emit_tasks();
        }
    }

    fn emit_tasks(&mut self) {
        while let Some(task) = self.tasks.pop() {
            let (mut path, uncounted) = (task.path, task.uncounted);
            self.mapping = task.mapping;
            self.function.seal_block(task.block);
            match task.goal {
                Goal::Follow(edge) if edge.count > 0 => self.enter(task.block, false),
                _ => self.enter_afresh(task.block, true),
            }
            match task.goal {
                Goal::Exit(address) => self.emit_exit_at(address, &mut path, uncounted),
                Goal::Follow(edge) => {
                    if let Some(node) = self.follow(edge, &mut path, uncounted) {
                        self.emit_run(node, path);
                    }
                }
            }
        }
    }

    pub(super) fn enter_afresh(&mut self, block: Block, is_cold: bool) {
        self.enter(block, is_cold);
        self.mapping.refresh(&mut self.function);
    }

    fn enter(&mut self, block: Block, is_cold: bool) {
        self.function.switch_to_block(block);
        if is_cold {
            self.function.set_cold_block(block);
        }
    }

    /// A block that will be filled later. Nothing must branch to it after the next task starts.
    pub(super) fn defer(&mut self, goal: Goal, path: &Path, uncounted: Ticks) -> Block {
        let block = self.function.create_block();
        self.tasks.push(Task {
            block,
            path: path.clone(),
            uncounted,
            goal,
            mapping: self.mapping,
        });
        block
    }

    /// Emits instructions until the path ends at a junction or an exit.
    fn emit_run(&mut self, mut node: &'a Node<'a>, mut path: Path) {
        while let Some(edge) = self.emit_instruction(node, &mut path) {
            match self.follow(edge, &mut path, node.uncounted) {
                Some(next) => node = next,
                None => break,
            }
        }
    }

    /// Cranelift lays a branch's second block straight after it, so the likelier side goes there.
    pub(super) fn emit_fork(&mut self, node: &Node, condition: Value, path: &Path) {
        let edge = *(node.edges.iter().find(|edge| edge.from_fork)).expect("a fork has an edge");
        let aside = self.defer(Goal::Follow(edge), path, node.uncounted);
        let onward = self.function.create_block();
        let taken = node.executions - edge.count;
        if taken > edge.count {
            let fails = self.compare(IntCC::Equal, condition, 0);
            self.function.ins().brif(fails, aside, &[], onward, &[]);
        } else {
            self.function.ins().brif(condition, onward, &[], aside, &[]);
        }
        self.function.seal_block(onward);
        self.enter(onward, taken == 0);
    }

    /// Compares the target with each address that it is expected to be.
    pub(super) fn emit_computed_jump(&mut self, node: &Node, target: Value, path: &mut Path) {
        self.commit(path);
        let target = self.resize(target, Width::Word, false);
        let mut edges = node.edges.iter().filter(|edge| !edge.from_fork).peekable();
        while let Some(&edge) = edges.next() {
            let differs = self.compare(IntCC::NotEqual, target, edge.address.into());
            let found = self.defer(Goal::Follow(edge), path, node.uncounted);
            let onward = self.function.create_block();
            self.function.ins().brif(differs, onward, &[], found, &[]);
            self.function.seal_block(onward);
            self.enter(onward, edges.peek().is_none_or(|next| next.count == 0));
        }
        path.set(UNEXPECTED_JUMP, self.word(node.address + 1));
        self.emit_exit(target, path, node.uncounted + node.instruction.ticks);
    }

    /// Gives the node that the path goes on to, unless it ends with this edge.
    fn follow(&mut self, edge: Edge, path: &mut Path, uncounted: Ticks) -> Option<&'a Node<'a>> {
        let uncounted = uncounted + edge.ticks;
        let Some(number) = edge.node else {
            self.emit_exit_at(edge.address, path, uncounted);
            return None;
        };
        let node = &self.graph.nodes[number];
        self.commit(path);
        if edge.tests_budget {
            let clock = self.function.use_var(self.clock);
            let spent = self.compare(IntCC::SignedGreaterThan, clock, -uncounted);
            let exit = self.defer(Goal::Exit(node.address), path, uncounted);
            self.branch_aside(spent, exit);
        }
        self.advance_clock(uncounted - node.uncounted);
        let Some(junction) = self.junctions[number] else {
            return Some(node);
        };
        self.move_slots(path, node.live, self.graph.is_busy(node));
        self.function.ins().jump(junction, &[]);
        None
    }

    pub(super) fn branch_aside(&mut self, condition: Value, aside: Block) {
        let here = self
            .function
            .current_block()
            .expect("a block is being filled");
        let onward = self.function.create_block();
        self.function.ins().brif(condition, aside, &[], onward, &[]);
        self.function.seal_block(onward);
        self.enter(onward, self.function.func.layout.is_cold(here));
    }

    fn emit_exit_at(&mut self, address: u32, path: &mut Path, uncounted: Ticks) {
        let address = self.word(address);
        self.emit_exit(address, path, uncounted);
    }

    fn emit_exit(&mut self, address: Value, path: &mut Path, uncounted: Ticks) {
        path.set(PC, address);
        self.commit(path);

        self.move_slots(path, EVERY_SLOT, path.in_registers);
        self.advance_clock(uncounted);
        self.function
            .ins()
            .jump(self.exits[usize::from(path.in_registers)], &[]);
    }
}
