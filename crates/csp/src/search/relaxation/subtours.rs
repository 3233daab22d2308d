//! Cuts against the short cycles that a relaxed circuit falls into (Dantzig, Fulkerson and Johnson,
//! 1954). If a set has a node on the circuit, and so has its complement, some step leaves the set.

use super::sum::Sum;
use super::system::System;
use crate::store::View;

/// By how much a cut must be broken.
const LEAST_VIOLATION: f64 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct Tour {
    nodes: usize,
    /// For each node and each successor, what is 1 if that step is taken.
    steps: Vec<Sum>,
}

/// The share of a step that the relaxation takes.
#[derive(Clone, Copy)]
struct Flow {
    from: usize,
    to: usize,
    share: f64,
}

impl Tour {
    /// `None` unless the successors' values have columns.
    pub(super) fn new(system: &System, successors: &[View]) -> Option<Self> {
        let nodes = successors.len();
        let atoms = successors.iter().flat_map(|next| (0..nodes as i64).map(|to| next.is(to)));
        Some(Self {
            nodes,
            steps: atoms.map(|atom| system.indicator(atom)).collect::<Option<_>>()?,
        })
    }

    /// The work of looking for cuts.
    pub(super) fn cost(&self) -> u32 {
        self.steps.len() as u32
    }

    /// The cuts that the columns' `values` break, each after how far. It tries each set that forms
    /// as nodes are joined along the greatest flows.
    pub(super) fn cuts(&self, values: &[f64]) -> Vec<(f64, Sum)> {
        let flow = |(step, place): (&Sum, usize)| Flow {
            from: place / self.nodes,
            to: place % self.nodes,
            share: step.value(values),
        };
        let mut flows: Vec<Flow> = self.steps.iter().zip(0..).map(flow).collect();
        let visits: Vec<f64> =
            flows.iter().step_by(self.nodes + 1).map(|skip| 1.0 - skip.share).collect();
        flows.retain(|flow| flow.share > 1e-6 && flow.from != flow.to);
        flows.sort_by(|a, b| b.share.total_cmp(&a.share));

        let (mut sets, mut cuts): (Vec<usize>, _) = ((0..self.nodes).collect(), Vec::new());
        for flow in &flows {
            let (own, joined) = (sets[flow.from], sets[flow.to]);
            if own == joined {
                continue;
            }
            sets.iter_mut().filter(|set| **set == joined).for_each(|set| *set = own);
            let (inside, outside): (Vec<_>, Vec<_>) =
                (0..self.nodes).partition(|&node| sets[node] == own);
            let busiest = |side: &[usize]| {
                side.iter().copied().max_by(|&a, &b| visits[a].total_cmp(&visits[b]))
            };
            let (Some(a), Some(b)) = (busiest(&inside), busiest(&outside)) else { break };
            let leaving =
                flows.iter().filter(|flow| sets[flow.from] == own && sets[flow.to] != own);
            let violation =
                visits[a] + visits[b] - 1.0 - leaving.map(|flow| flow.share).sum::<f64>();
            if violation > LEAST_VIOLATION {
                cuts.push((
                    violation,
                    self.cut(if inside.len() < outside.len() { &inside } else { &outside }, [a, b]),
                ));
            }
        }
        cuts
    }

    /// Fewer steps stay within `set` than it has nodes, unless one of two `witnesses` is skipped, of
    /// which just one is in the set.
    fn cut(&self, set: &[usize], witnesses: [usize; 2]) -> Sum {
        let mut sum = Sum::constant(1 - set.len() as i128);
        let within = set.iter().flat_map(|from| set.iter().map(move |to| from * self.nodes + to));
        within.for_each(|place| sum.add(1, &self.steps[place]));
        witnesses.iter().for_each(|node| sum.add(-1, &self.steps[node * (self.nodes + 1)]));
        sum
    }
}
