//! The arcs that a better tour may take, and the prices of the nodes' degrees.

use fixedbitset::FixedBitSet;

use crate::parameters::tours::PRICE_STEPS;

/// The cost of an arc that is not there. It stays above all others, whatever the prices.
pub(super) const ABSENT: i64 = 5 << 60;

/// The greatest sum of one cost for each node.
const MAX_LENGTH: i64 = 1 << 60;

/// The greatest price in a one-tree, with which no reduced cost overflows.
const MAX_PRICE: i64 = 1 << 59;

/// The arcs between a node and one of its neighbours.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub other: usize,
    /// The cost of going to the neighbour, and that of coming from it.
    pub costs: [i64; 2],
    /// Whether the tour must take one of the arcs.
    pub is_required: bool,
}

pub(super) trait Graph {
    /// The links of `node` that have at least one arc.
    fn links(&self, node: usize) -> impl Iterator<Item = Link>;
}

/// The cost of every arc. The unit is a fraction of the model's, so that prices can be integers.
pub(super) struct Matrix {
    pub nodes: usize,
    /// How many of its units make one of the model's.
    pub scale: i64,
    /// Whether no two arcs in opposite directions differ in cost.
    pub is_symmetric: bool,
    costs: Vec<i64>,
    is_present: FixedBitSet,
}

impl Matrix {
    /// Takes the costs row by row, and keeps the arcs that `allows` accepts.
    pub(super) fn new(
        nodes: usize,
        mut costs: Vec<i64>,
        allows: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let mut is_present = FixedBitSet::with_capacity(costs.len());
        is_present.extend((0..costs.len()).filter(|arc| allows(arc / nodes, arc % nodes)));
        let dearest = is_present.ones().map(|arc| costs[arc].abs()).fold(1, i64::max);
        let scale = (MAX_LENGTH / nodes as i64 / dearest).clamp(1, PRICE_STEPS);
        is_present.ones().for_each(|arc| costs[arc] *= scale);
        let is_symmetric = is_present.ones().all(|arc| {
            let reverse = arc % nodes * nodes + arc / nodes;
            !is_present[reverse] || costs[arc] == costs[reverse]
        });
        Self { nodes, scale, is_symmetric, costs, is_present }
    }

    pub(super) fn cost(&self, from: usize, to: usize) -> i64 {
        let arc = from * self.nodes + to;
        if self.is_present[arc] { self.costs[arc] } else { ABSENT }
    }

    /// The nodes that `from` has an arc to, each with its cost.
    pub(super) fn arcs(&self, from: usize) -> impl Iterator<Item = (usize, i64)> {
        (0..self.nodes).map(move |to| (to, self.cost(from, to))).filter(|arc| arc.1 != ABSENT)
    }

    pub(super) fn arc_count(&self) -> usize {
        self.is_present.count_ones(..)
    }

    /// The cost of the round trip through `visits`, if it has all its arcs.
    pub(super) fn length(&self, visits: &[usize]) -> Option<i128> {
        let costs = visits
            .iter()
            .zip(visits.iter().cycle().skip(1))
            .map(|(&from, &to)| self.cost(from, to));
        costs.map(|cost| (cost != ABSENT).then_some(i128::from(cost))).sum()
    }

    pub(super) fn remove(&mut self, from: usize, to: usize) {
        self.is_present.remove(from * self.nodes + to);
    }

    pub(super) fn link(&self, node: usize, other: usize) -> Link {
        let out = self.cost(node, other);
        // Reading a column misses the cache at every step.
        let is_same = self.is_symmetric && out != ABSENT;
        Link {
            other,
            costs: [out, if is_same { out } else { self.cost(other, node) }],
            is_required: false,
        }
    }
}

impl Graph for Matrix {
    fn links(&self, node: usize) -> impl Iterator<Item = Link> {
        let others = (0..self.nodes).filter(move |&other| other != node);
        others.map(move |other| self.link(node, other)).filter(|link| link.costs != [ABSENT; 2])
    }
}

/// The links of each node.
pub(super) type Sparse = Vec<Vec<Link>>;

impl Graph for Sparse {
    fn links(&self, node: usize) -> impl Iterator<Item = Link> {
        self[node].iter().copied()
    }
}

/// For each node, what is taken off the cost of each arc that leaves it, and of each that enters it.
/// A tour does both once at each node, so all tours get cheaper by the same [`Self::total`].
#[derive(Clone, Debug)]
pub(super) struct Prices(pub Vec<[i64; 2]>);

impl Prices {
    pub(super) fn clamped(mut self) -> Self {
        self.0
            .iter_mut()
            .flatten()
            .for_each(|price| *price = (*price).clamp(-MAX_PRICE, MAX_PRICE));
        self
    }

    pub(super) fn total(&self) -> i128 {
        self.0.iter().flatten().map(|&price| i128::from(price)).sum()
    }

    #[inline]
    pub(super) fn reduce(&self, from: usize, to: usize, cost: i64) -> i64 {
        cost - self.0[from][0] - self.0[to][1]
    }
}
