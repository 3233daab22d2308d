//! The ascent of the one-tree bound in a complete graph.
//!
//! Its steps see only a few candidate edges at each node, so their bounds may be false. After each
//! round of steps, a one-tree of the whole graph gives a true bound, and more candidates.

use super::Dual;
use super::ascent::Ascent;
use super::graph::{Graph, Matrix, Prices, Sparse};
use super::one_tree::{Edge, OneTree};
use crate::engine::propagate::Budget;
use crate::model::Limit;
use crate::parameters::tours::{
    CANDIDATES, FIRST_MEMORY, FIRST_STEP, LAST_MEMORY, LAST_STEP, LEAST_GAIN, ROUND_MEMORIES,
};

pub(super) struct HeldKarp {
    ascent: Ascent,
    candidates: Sparse,
    /// The steps that are left of this round.
    steps: u32,
    /// The step with which each descent of the step begins, and the bound at which the last one ended.
    pub first_step: f64,
    last_bound: i128,
    pub is_over: bool,
}

impl HeldKarp {
    pub(super) fn new(matrix: &Matrix, prices: Prices) -> Self {
        // The prices must move by about the difference between a node's nearest neighbours.
        let spread = |from| {
            let mut costs: Vec<_> =
                matrix.arcs(from).map(|(to, cost)| prices.reduce(from, to, cost)).collect();
            costs.sort_unstable();
            costs.dedup();
            costs.get(1).map_or(0, |second| second - costs[0])
        };
        let mut spreads: Vec<_> =
            (0..matrix.nodes).step_by(1 + matrix.nodes / 64).map(spread).collect();
        spreads.sort_unstable();
        let first_step = FIRST_STEP * spreads[spreads.len() / 2].max(matrix.scale) as f64;
        Self {
            last_bound: i128::MIN,
            ascent: Ascent::new(prices, first_step, FIRST_MEMORY, matrix.is_symmetric),
            candidates: vec![Vec::new(); matrix.nodes],
            steps: 0,
            first_step,
            is_over: false,
        }
    }

    /// Takes a step, unless the round is over. It returns whether it has.
    pub(super) fn climb(&mut self, budget: &mut Budget) -> bool {
        let has_steps = self.steps > 0;
        if has_steps {
            self.steps -= 1;
            self.ascent.climb(&self.candidates, budget);
        }
        has_steps
    }

    /// Gives the true bound of the best prices, unless there is no tour, and begins another round.
    pub(super) fn end_round(
        &mut self,
        matrix: &Matrix,
        budget: &mut Budget,
    ) -> Result<Option<Dual>, Limit> {
        let prices = self.ascent.prices.clone();
        let Some(tree) = OneTree::new(matrix, &prices) else { return Ok(None) };
        tree.arcs().for_each(|[from, to]| self.add_candidate(matrix, from, to));
        for node in 0..matrix.nodes {
            budget.spend_much(2 * matrix.nodes as u64);
            budget.check_if_due()?;
            let displaced = tree.displaced(node);
            let surcharge =
                |link| (Edge::new(node, link, &prices).weight - displaced[link.other], link.other);
            let mut nearest: Vec<_> = matrix.links(node).map(surcharge).collect();
            if nearest.len() > CANDIDATES {
                nearest.select_nth_unstable(CANDIDATES);
            }
            nearest
                .iter()
                .take(CANDIDATES)
                .for_each(|&(_, other)| self.add_candidate(matrix, node, other));
        }
        self.ascent.bound = tree.bound;
        if self.ascent.step < LAST_STEP * self.first_step {
            self.begin_descent(matrix);
        }
        self.steps = ROUND_MEMORIES * self.ascent.memory;
        Ok(Some(Dual { bound: tree.bound, prices, tree: Some(tree) }))
    }

    /// Takes long steps again and with a longer memory, if the last descent has gained enough. Clusters
    /// need that, since the prices of all their nodes must move far, and together.
    fn begin_descent(&mut self, matrix: &Matrix) {
        let Ascent { bound, memory, .. } = self.ascent;
        let gain = bound.saturating_sub(std::mem::replace(&mut self.last_bound, bound));
        self.is_over = memory >= LAST_MEMORY
            || (gain as f64) < LEAST_GAIN * self.first_step * matrix.nodes as f64;
        (self.ascent.step, self.ascent.memory) = (self.first_step, 2 * memory);
    }

    fn add_candidate(&mut self, matrix: &Matrix, node: usize, other: usize) {
        if self.candidates[node].iter().all(|link| link.other != other) {
            self.candidates[node].push(matrix.link(node, other));
            self.candidates[other].push(matrix.link(other, node));
        }
    }
}
