//! One round trip through all nodes.

use std::sync::Arc;

use super::all_different::AllDifferent;
use super::{Builder, Constraint, Expr, Presolve, Rule};
use crate::propagate::{Filter, Priority, Progress, Wiring};
use crate::store::{IntVar, Outcome, State, View, Why};

/// Following `successors` from any node, counted from 0, visits every node and then returns. No
/// node is its own successor, so a single node has no circuit.
///
/// It is an [`all_different`](crate::all_different) at the level that is asked for, and it
/// removes each successor that would close a shorter cycle of fixed ones.
///
/// ```
/// use ferz_csp::{Model, circuit};
///
/// let mut model = Model::new();
/// let next = model.int_vars(5, 0..5);
/// model.post(circuit(&next));
/// assert_eq!(model.solver()?.count()?, 24);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn circuit(successors: impl IntoIterator<Item: Into<Expr>>) -> Constraint {
    Constraint::global(Circuit, successors)
}

struct Circuit;

impl Rule for Circuit {
    fn presolve(&self, operands: &[IntVar], presolve: &mut Presolve) -> Outcome {
        operands.iter().zip(0..).try_for_each(|(&next, node)| {
            presolve.narrow(next, 0, operands.len() as i64 - 1)?;
            presolve.enforce(next.is_not(node))
        })
    }

    fn install(&self, operands: &[View], builder: &mut Builder) -> Outcome {
        AllDifferent.install(operands, builder)?;
        builder.filter(NoShortCycle {
            successors: operands.into(),
            is_entered: vec![false; operands.len()],
        })
    }
}

#[derive(Clone)]
struct NoShortCycle {
    successors: Arc<[View]>,
    /// Scratch: the nodes that a fixed successor leads to, and that no walk has passed yet.
    is_entered: Vec<bool>,
}

impl NoShortCycle {
    /// Follows the fixed successors from `start`. Returns where that ends and after how many steps.
    fn walk(&mut self, state: &State, start: usize) -> (usize, usize) {
        let (mut node, mut steps) = (start, 0);
        while let Some(next) = state.value(self.successors[node])
            && std::mem::take(&mut self.is_entered[next as usize])
        {
            (node, steps) = (next as usize, steps + 1);
        }
        (node, steps)
    }

    fn cite_walk(&self, mut node: usize, steps: usize, why: &mut Why) {
        for _ in 0..steps {
            why.cite_value(self.successors[node]);
            node = why.min(self.successors[node]) as usize;
        }
    }
}

impl Filter for NoShortCycle {
    fn wire(&self, wiring: &mut Wiring) -> Priority {
        wiring.on_fixed(self.successors.iter());
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let nodes = self.successors.len();
        self.is_entered.fill(false);
        self.successors
            .iter()
            .filter_map(|&next| state.value(next))
            .for_each(|next| self.is_entered[next as usize] = true);
        let starts: smallvec::SmallVec<[usize; 32]> = (0..nodes)
            .filter(|&node| !self.is_entered[node] && state.is_fixed(self.successors[node]))
            .collect();
        for start in starts {
            let (end, steps) = self.walk(state, start);
            if steps + 1 < nodes {
                state.remove(self.successors[end], start as i64, |why| {
                    self.cite_walk(start, steps, why);
                })?;
            }
        }
        // A node that no path has passed is on a cycle.
        if let Some(start) = self.is_entered.iter().position(|&is_entered| is_entered) {
            let (end, steps) = self.walk(state, start);
            if end == start && steps < nodes {
                return state.fail(|why| self.cite_walk(start, steps, why));
            }
        }
        Ok(Progress::Pruned)
    }
}
