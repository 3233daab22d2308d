//! Subgradient ascent: the prices move so as to give each node of the one-tree one arc out and one
//! in (Held and Karp, 1971). It steps from the best prices so far along an average of the recent
//! subgradients, as the volume algorithm does (Barahona and Anbil, 2000).

use super::graph::{Prices, Sparse};
use super::one_tree::OneTree;
use crate::engine::propagate::Budget;
use crate::parameters::tours::{NODE_COST, STEP_GROWTH, STEP_SHRINKAGE};

#[derive(Clone)]
pub(super) struct Ascent {
    /// The best prices so far, and their bound.
    pub prices: Prices,
    pub bound: i128,
    /// For each node, by how much it has lately had too few arcs out and in.
    direction: Vec<[f64; 2]>,
    pub step: f64,
    /// About how many subgradients the direction is an average of.
    pub memory: u32,
    /// Whether the directions of the arcs mean nothing, so that a node's two prices move together.
    is_symmetric: bool,
}

impl Ascent {
    pub(super) fn new(prices: Prices, step: f64, memory: u32, is_symmetric: bool) -> Self {
        let direction = vec![[0.0; 2]; prices.0.len()];
        Self { prices, bound: i128::MIN, direction, step, memory, is_symmetric }
    }

    /// Tries one step, and returns its one-tree, unless the graph has none.
    pub(super) fn climb(&mut self, graph: &Sparse, budget: &mut Budget) -> Option<OneTree> {
        budget.spend_much(graph.iter().map(|links| NODE_COST + links.len() as u64).sum());
        let moved = |(prices, direction): (&[i64; 2], &[f64; 2])| {
            [0, 1].map(|way| prices[way].saturating_add((self.step * direction[way]) as i64))
        };
        let prices =
            Prices(self.prices.0.iter().zip(&self.direction).map(moved).collect()).clamped();
        let tree = OneTree::new(graph, &prices)?;

        let mut lacks = vec![[1.0; 2]; prices.0.len()];
        for [from, to] in tree.arcs() {
            lacks[from][0] -= 1.0;
            lacks[to][1] -= 1.0;
        }
        let (mut slope, share) = (0.0, 1.0 / f64::from(self.memory));
        for (direction, [out, into]) in self.direction.iter_mut().zip(lacks) {
            let lack = if self.is_symmetric { [(out + into) / 2.0; 2] } else { [out, into] };
            for way in 0..2 {
                slope += lack[way] * direction[way];
                direction[way] += share * (lack[way] - direction[way]);
            }
        }
        if tree.bound > self.bound {
            (self.prices, self.bound) = (prices, tree.bound);
            self.step *= if slope > 0.0 { STEP_GROWTH } else { 1.0 };
        } else {
            self.step *= 1.0 - STEP_SHRINKAGE * share;
        }
        Some(tree)
    }
}
