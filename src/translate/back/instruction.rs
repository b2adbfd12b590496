//! One instruction: its accesses, and the tests that hand it back to the interpreter.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::operations::Results;
use super::{Emitter, Goal, Path};
use crate::translate::graph::{Edge, Node};
use crate::translate::ir::{Op, Slot};
use crate::translate::region::Access;

/// The instruction in hand.
struct Step<'a> {
    node: &'a Node<'a>,
    results: Results,
    /// The path as the instruction found it, for handing the instruction back.
    before: Path,
    /// What it gives the slots that are assumed constant, and whether each is unexpected.
    confirmations: Vec<(Slot, Value, Value)>,
}

impl<'a> Emitter<'a> {
    /// Gives the edge to go on with, if there is one.
    pub(super) fn emit_instruction(&mut self, node: &'a Node<'a>, path: &mut Path) -> Option<Edge> {
        let mut step = Step {
            node,
            results: Results::default(),
            before: path.clone(),
            confirmations: Vec::new(),
        };
        for &op in &node.instruction.ops {
            let result = self.emit_operation(op, &mut step, path);
            step.results.push(result);
        }
        self.leave_unless_confirmed(&step, path);
        let Some(target) = node.instruction.computed_target() else {
            return node.edges.iter().find(|edge| !edge.from_fork).copied();
        };
        self.emit_computed_jump(node, step.results[target], path);
        None
    }

    fn emit_operation(&mut self, op: Op, step: &mut Step, path: &mut Path) -> Option<Value> {
        match op {
            Op::Load(..) | Op::LoadSigned(_) | Op::Store(..) => {
                return self.emit_access(op, step, path);
            }
            Op::Require(id) => {
                let fails = self.compare(IntCC::Equal, step.results[id], 0);
                self.hand_back_if(fails, step);
            }
            Op::Confirm {
                slot,
                value,
                assumed,
            } => {
                let differs = self.compare(IntCC::NotEqual, step.results[value], assumed as i64);
                if step.node.instruction.is_straight() {
                    step.confirmations
                        .push((slot, step.results[value], differs));
                } else {
                    self.hand_back_if(differs, step);
                }
            }
            Op::Fork(id) => self.emit_fork(step.node, step.results[id], path),
            _ => return self.evaluate(op, &step.results, path),
        }
        None
    }

    fn emit_access(&mut self, op: Op, step: &Step, path: &mut Path) -> Option<Value> {
        let (access, address, width) = Access::of(&op)?;
        let address = self.simplify(address, &step.results);
        let location = self.locate(address, width, &step.results);
        if self.region.is_obstructed(access, address, width) {
            let obstacles = self.obstacles(access, location, width);
            self.hand_back_if(obstacles, step);
        }
        match op {
            Op::Store(_, value, _) => {
                path.stores.push((location, step.results[value]));
                None
            }
            Op::LoadSigned(_) => Some(self.load_guest_signed(location)),
            _ => Some(self.load_guest(location, width)),
        }
    }

    fn hand_back_if(&mut self, condition: Value, step: &Step) {
        let exit = self.defer(
            Goal::Exit(step.node.address),
            &step.before,
            step.node.uncounted,
        );
        self.branch_aside(condition, exit);
    }

    /// Leaves after the instruction, if it has changed a slot that is assumed constant.
    fn leave_unless_confirmed(&mut self, step: &Step, path: &Path) {
        let unexpected = step.confirmations.iter().map(|&(.., differs)| differs);
        let Some(broken) = unexpected.reduce(|one, other| self.function.ins().bor(one, other))
        else {
            return;
        };
        let mut after = path.clone();
        for &(slot, value, _) in &step.confirmations {
            after.set(slot, value);
        }
        let Node {
            instruction,
            uncounted,
            ..
        } = step.node;
        let exit = self.defer(
            Goal::Exit(instruction.next),
            &after,
            uncounted + instruction.ticks,
        );
        self.branch_aside(broken, exit);
    }
}
