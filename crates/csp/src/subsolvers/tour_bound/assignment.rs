//! The assignment bound: each node gets a successor of its own, but there may be many cycles. This
//! is the Hungarian method by shortest augmenting paths (Tomizawa, 1971).

use super::graph::{Matrix, Prices};

pub(super) struct Assignment {
    /// No arc has a negative reduced cost, so their total is a bound at all times.
    pub prices: Prices,
    predecessors: Vec<Option<usize>>,
    /// The nodes before this one have a successor.
    assigned: usize,
}

impl Assignment {
    pub(super) fn new(matrix: &Matrix) -> Self {
        let cheapest = |from| [matrix.arcs(from).map(|arc| arc.1).min().unwrap_or(0), 0];
        let prices = Prices((0..matrix.nodes).map(cheapest).collect());
        Self { prices, predecessors: vec![None; matrix.nodes], assigned: 0 }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.assigned == self.predecessors.len()
    }

    /// Gives one more node a successor. It returns the work, or `None` if there is no assignment.
    pub(super) fn augment(&mut self, matrix: &Matrix) -> Option<usize> {
        let nodes = matrix.nodes;
        // For each successor: its distance, and the settled successor whose holder it was reached from.
        let mut labels: Vec<(i64, Option<usize>)> = vec![(i64::MAX, None); nodes];
        let (mut open, mut settled) = (Vec::from_iter(0..nodes), Vec::new());
        let (mut holder, mut reached) = (Some(self.assigned), 0);
        while let Some(from) = holder {
            for (to, cost) in matrix.arcs(from) {
                let distance = reached + self.prices.reduce(from, to, cost);
                if distance < labels[to].0 {
                    labels[to] = (distance, settled.last().copied());
                }
            }
            // Among equally near successors, a free one ends the path.
            let key =
                |&place: &usize| (labels[open[place]].0, self.predecessors[open[place]].is_some());
            let nearest = open.swap_remove((0..open.len()).min_by_key(key)?);
            reached = Some(labels[nearest].0).filter(|&distance| distance < i64::MAX)?;
            holder = self.predecessors[nearest];
            settled.push(nearest);
        }
        self.prices.0[self.assigned][0] += reached;
        for &to in &settled {
            let gain = reached - labels[to].0;
            self.prices.0[to][1] -= gain;
            self.predecessors[to].inspect(|&from| self.prices.0[from][0] += gain);
        }
        for to in std::iter::successors(settled.last().copied(), |&to| labels[to].1) {
            self.predecessors[to] =
                labels[to].1.map_or(Some(self.assigned), |before| self.predecessors[before]);
        }
        self.assigned += 1;
        Some(settled.len() * nodes)
    }
}
