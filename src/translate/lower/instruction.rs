//! One instruction: its accesses, and the tests that hand it back to the interpreter.

use super::operations::Results;
use super::{Lowering, Path};
use crate::translate::code::Value;
use crate::translate::graph::{Edge, Node};
use crate::translate::ir::{Op, Operator, Relation, Slot};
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

impl<'a> Lowering<'a> {
    /// Gives the edge to go on with, if there is one.
    pub(super) fn lower_instruction(
        &mut self,
        node: &'a Node<'a>,
        path: &mut Path,
    ) -> Option<Edge> {
        let mut step = Step {
            node,
            results: Results::default(),
            before: path.clone(),
            confirmations: Vec::new(),
        };
        for &op in &node.instruction.ops {
            let result = self.lower_operation(op, &mut step, path);
            step.results.push(result);
        }
        self.leave_unless_confirmed(&step, path);
        let Some(target) = node.instruction.computed_target() else {
            return node.edges.iter().find(|edge| !edge.from_fork).copied();
        };
        self.jump_computed(node, step.results[target], path);
        None
    }

    fn lower_operation(&mut self, op: Op, step: &mut Step, path: &mut Path) -> Option<Value> {
        match op {
            Op::Load(..) | Op::LoadSigned(_) | Op::Store(..) => {
                return self.lower_access(op, step, path);
            }
            Op::Require(id) => {
                let fails = self.function.values.is_zero(step.results[id]);
                self.hand_back_if(fails, step);
            }
            Op::Confirm {
                slot,
                value,
                assumed,
            } => {
                let value = step.results[value];
                let differs = self.compare(Relation::NotEqual, value, assumed as i64);
                if step.node.instruction.is_straight() {
                    step.confirmations.push((slot, value, differs));
                } else {
                    self.hand_back_if(differs, step);
                }
            }
            Op::Fork(id) => self.fork(step.node, step.results[id], path),
            _ => return self.evaluate(op, &step.results, path),
        }
        None
    }

    fn lower_access(&mut self, op: Op, step: &Step, path: &mut Path) -> Option<Value> {
        let (access, address, width) = Access::of(&op)?;
        let place = self.locate(address, width, &step.results);
        // The graph has kept the slots ready for an exit only where the region expects a test.
        if self.region.needs_test(&op) && self.region.is_obstructed(access, place.span.clone()) {
            let obstacles = self.obstacles(access, &place, width);
            self.hand_back_if(obstacles, step);
        }
        match op {
            Op::Store(_, value, _) => {
                path.stores.push((place.bytes(), step.results[value]));
                None
            }
            Op::LoadSigned(_) => Some(self.load_signed(&place)),
            _ => Some(self.load(&place, width)),
        }
    }

    fn hand_back_if(&mut self, condition: Value, step: &Step) {
        let node = step.node;
        self.exit_if(condition, node.address, &step.before, node.uncounted);
    }

    /// Leaves after the instruction, if it has changed a slot that is assumed constant.
    fn leave_unless_confirmed(&mut self, step: &Step, path: &Path) {
        let unexpected = step.confirmations.iter().map(|&(.., differs)| differs);
        let values = &mut self.function.values;
        let Some(broken) = unexpected.reduce(|one, other| values.binary(Operator::Or, one, other))
        else {
            return;
        };
        let mut after = path.clone();
        for &(slot, value, _) in &step.confirmations {
            after.set(slot, value);
        }
        let instruction = step.node.instruction;
        let uncounted = step.node.uncounted + instruction.ticks;
        self.exit_if(broken, instruction.next, &after, uncounted);
    }
}
