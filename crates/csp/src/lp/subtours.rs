//! Cuts against the short cycles that a relaxed circuit falls into (Dantzig, Fulkerson and Johnson,
//! 1954). If a set has a node on the circuit, and so has its complement, some step leaves the set.

use super::flow::Network;
use super::sum::Sum;
use super::system::System;
use crate::engine::store::{State, View};
use crate::parameters::lp::LEAST_VIOLATION;

#[derive(Clone, Debug)]
pub(super) struct Circuit {
    nodes: usize,
    /// The steps that were left when the relaxation was made.
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    from: usize,
    to: usize,
    /// Its 0/1 indicator.
    is_taken: Sum,
}

impl Circuit {
    /// Returns `None` unless the successors' values have columns.
    pub(super) fn new(system: &System, state: &State, successors: &[View]) -> Option<Self> {
        let mut steps = Vec::new();
        for (from, &next) in successors.iter().enumerate() {
            for to in state.values(next) {
                steps.push(Step {
                    from,
                    to: to as usize,
                    is_taken: system.indicator(next.is(to))?,
                });
            }
        }
        Some(Self { nodes: successors.len(), steps })
    }

    /// The cuts that the columns' `values` violate, each with its violation, and the work. The flow
    /// from each node to the most visited one must be at least the sum of their visits, less 1.
    pub(super) fn cuts(&self, values: &[f64]) -> (Vec<(f64, Sum)>, u64) {
        let (mut network, mut visits) = (Network::new(self.nodes), vec![1.0; self.nodes]);
        for Step { from, to, is_taken } in &self.steps {
            match is_taken.value(values) {
                share if from == to => visits[*from] -= share,
                share => network.add(*from, *to, share),
            }
        }
        let mut nodes: Vec<usize> = (0..self.nodes).collect();
        nodes.sort_by(|&a, &b| visits[b].total_cmp(&visits[a]));
        let (mut is_tried, mut cuts) = (vec![false; self.nodes], Vec::new());
        for &node in &nodes {
            if is_tried[node] {
                continue;
            }
            // Some least cut keeps a path of whole edges together (Padberg and Rinaldi, 1990).
            network.mark_whole_path(node, &mut is_tried);
            let (hub, wanted) = (nodes[0], visits[node] + visits[nodes[0]] - 1.0);
            if node != hub
                && let Some((violation, is_inside)) =
                    network.bottleneck(node, hub, wanted, LEAST_VIOLATION)
            {
                is_tried
                    .iter_mut()
                    .zip(&is_inside)
                    .for_each(|(is_tried, is_inside)| *is_tried |= is_inside);
                cuts.push((violation, self.cut(&is_inside, [node, hub])));
            }
        }
        let work = network.work + (2 * (1 + cuts.len()) * self.steps.len()) as u64;
        (cuts, work)
    }

    /// The cut that says a step leaves the set, unless one of the `witnesses` is skipped. Exactly one
    /// witness is in the set. Each node takes one step, so the cut can count the steps within the set,
    /// or within the rest, instead. It counts those that are fewest.
    fn cut(&self, is_inside: &[bool], witnesses: [usize; 2]) -> Sum {
        let between = |sides: [bool; 2]| {
            self.steps
                .iter()
                .filter(move |step| [is_inside[step.from], is_inside[step.to]] == sides)
        };
        let kinds = [[true, false], [true, true], [false, false]];
        let sides =
            kinds.into_iter().min_by_key(|&sides| between(sides).count()).unwrap_or(kinds[0]);
        let size = is_inside.iter().filter(|&&side| side == sides[0]).count() as i128;
        let (sign, constant) = if sides[0] == sides[1] { (1, 1 - size) } else { (-1, 1) };
        let mut sum = Sum::constant(constant);
        between(sides).for_each(|step| sum.add(sign, &step.is_taken));
        let skips =
            self.steps.iter().filter(|step| step.from == step.to && witnesses.contains(&step.from));
        skips.for_each(|skip| sum.add(-1, &skip.is_taken));
        sum
    }
}
