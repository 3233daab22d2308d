//! Branch and bound on the edges of one-trees (Volgenant and Jonker, 1982), the least bound first.
//!
//! It knows no side constraint. So it ends with the cheapest round trip, which is the optimum if the
//! model accepts it, and otherwise a bound.

use std::collections::BTreeMap;

use super::Dual;
use super::ascent::Ascent;
use super::graph::{Matrix, Prices};
use super::one_tree::OneTree;
use super::pseudocosts::{Choice, Pseudocosts};
use super::subproblem::{Edges, Status};
use crate::engine::propagate::Budget;
use crate::parameters::tours::{BRANCH_MEMORY, BRANCH_STEP, BRANCH_STEPS, MAX_WAITING_BYTES};

pub(super) struct BranchAndBound {
    edges: Edges,
    /// The open subproblems, by their bounds and then by their numbers.
    waiting: BTreeMap<(i128, u64), Subproblem>,
    made: u64,
    pseudocosts: Pseudocosts,
    /// Only tours that cost at most this are wanted.
    ceiling: i128,
    longest_step: f64,
    /// The visits of the cheapest tour, until they are taken.
    pub found: Option<Vec<usize>>,
}

struct Subproblem {
    statuses: Vec<Status>,
    prices: Prices,
    /// What sets it apart from the one that it is a part of.
    choice: Option<Choice>,
}

impl BranchAndBound {
    pub(super) fn new(matrix: &Matrix, root: &Dual, ceiling: i128, longest_step: f64) -> Self {
        let (bound, prices) = (root.bound, root.prices.clone().clamped());
        let edges = Edges::new(matrix);
        let whole = Subproblem { statuses: vec![Status::Open; edges.len()], prices, choice: None };
        Self {
            pseudocosts: Pseudocosts::new(edges.len()),
            edges,
            waiting: BTreeMap::from([((bound, 0), whole)]),
            made: 0,
            ceiling,
            longest_step,
            found: None,
        }
    }

    pub(super) fn lower_ceiling(&mut self, ceiling: i128) {
        self.ceiling = self.ceiling.min(ceiling);
        self.waiting.split_off(&(self.ceiling + 1, 0));
    }

    /// No tour costs less, except for those that were above a ceiling from outside.
    pub(super) fn bound(&self) -> i128 {
        self.waiting.keys().next().map_or(self.ceiling + 1, |key| key.0)
    }

    pub(super) fn ceiling(&self) -> i128 {
        self.ceiling
    }

    /// The number of subproblems so far.
    pub(super) fn size(&self) -> u64 {
        self.made
    }

    /// Whether no subproblem is left, or no room for more.
    pub(super) fn is_over(&self) -> bool {
        let bytes = self.edges.len()
            + self.waiting.values().next().map_or(0, |first| size_of_val(&first.prices.0[..]));
        self.waiting.is_empty() || self.waiting.len() * bytes > MAX_WAITING_BYTES
    }

    /// Bounds the most promising subproblem, and splits it unless that settles it.
    pub(super) fn branch(&mut self, matrix: &Matrix, budget: &mut Budget) {
        let Some(((bound, _), subproblem)) = self.waiting.pop_first() else { return };
        let choice = subproblem.choice;
        let raised = self.explore(matrix, subproblem, bound, budget).unwrap_or(self.ceiling);
        choice.inspect(|&choice| self.pseudocosts.note(choice, raised - bound));
    }

    /// Returns the new bound of `subproblem` if it has been split, and `None` if it is settled.
    fn explore(
        &mut self,
        matrix: &Matrix,
        subproblem: Subproblem,
        bound: i128,
        budget: &mut Budget,
    ) -> Option<i128> {
        let Subproblem { mut statuses, prices, .. } = subproblem;
        budget.spend_much((4 * self.edges.len() + matrix.nodes * matrix.nodes) as u64);
        self.edges.propagate(&mut statuses).then_some(())?;
        let graph = self.edges.graph(&statuses);
        let step = self.longest_step.min(BRANCH_STEP * (self.ceiling + 1 - bound) as f64);
        let mut ascent = Ascent::new(prices, step, BRANCH_MEMORY, matrix.is_symmetric);
        let mut shares = vec![0.0; statuses.len()];
        for _ in 0..BRANCH_STEPS {
            let tree = ascent.climb(&graph, budget)?;
            self.keep_if_cheaper(matrix, &tree);
            (tree.bound <= self.ceiling).then_some(())?;
            self.edges.of(&tree).for_each(|edge| shares[edge] += 1.0 / f64::from(BRANCH_STEPS));
        }
        let tree = OneTree::new(&graph, &ascent.prices)?;
        self.edges.remove_dear(&mut statuses, &tree, &ascent.prices, self.ceiling - tree.bound);

        let promise = |&edge: &usize| self.pseudocosts.promise(edge, shares[edge].min(1.0));
        let open = (0..statuses.len()).filter(|&edge| statuses[edge] == Status::Open);
        let edge = open.max_by(|a, b| promise(a).total_cmp(&promise(b)))?;
        for is_required in [true, false] {
            statuses[edge] = if is_required { Status::Required } else { Status::Removed };
            self.made += 1;
            let choice = Some(Choice { edge, is_required });
            let part =
                Subproblem { statuses: statuses.clone(), prices: ascent.prices.clone(), choice };
            self.waiting.insert((bound.max(tree.bound), self.made), part);
        }
        Some(tree.bound)
    }

    /// Keeps `tree` if it is a tour that is below the ceiling in one direction.
    fn keep_if_cheaper(&mut self, matrix: &Matrix, tree: &OneTree) {
        let Some(forward) = tree.visits() else { return };
        for visits in [forward.iter().rev().copied().collect(), forward] {
            if let Some(length) = matrix.length(&visits).filter(|&length| length <= self.ceiling) {
                self.lower_ceiling(length - i128::from(matrix.scale));
                self.found = Some(visits);
            }
        }
    }
}
