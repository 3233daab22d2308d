//! The cheapest one-tree: a spanning tree of all nodes but the first, and two edges at that one. Every
//! tour is a one-tree, so this bounds its cost (Held and Karp, 1970).
//!
//! An edge stands for the cheaper of its two arcs. With separate prices for leaving and entering a
//! node, that serves asymmetric costs too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Link, Prices};

/// An edge of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    /// Edges are chosen by this. It is the weight, or less than any for a required edge.
    rank: i64,
    /// Its reduced cost.
    pub weight: i64,
    pub other: usize,
    /// Whether its cheaper arc enters the node.
    is_inward: bool,
}

impl Edge {
    const NONE: Self = Self { rank: i64::MAX, weight: 0, other: 0, is_inward: false };

    #[inline]
    pub(super) fn new(
        node: usize,
        Link { other, costs, is_required }: Link,
        prices: &Prices,
    ) -> Self {
        let (out, back) =
            (prices.reduce(node, other, costs[0]), prices.reduce(other, node, costs[1]));
        let weight = out.min(back);
        Self {
            rank: if is_required { i64::MIN } else { weight },
            weight,
            other,
            is_inward: back < out,
        }
    }
}

pub(super) struct OneTree {
    /// No tour costs less than this.
    pub bound: i128,
    /// Each node from 2 on has the edge to its parent. The first two places have the edges of node 0,
    /// the cheaper first.
    edges: Vec<Edge>,
    /// The nodes from 2 on, each after its parent.
    order: Vec<usize>,
}

impl OneTree {
    /// Prim's method. It returns `None` if the graph has no one-tree.
    pub(super) fn new(graph: &impl Graph, prices: &Prices) -> Option<Self> {
        let nodes = prices.0.len();
        let (mut edges, mut order) = (vec![Edge::NONE; nodes], Vec::with_capacity(nodes));
        let mut is_open = vec![true; nodes];
        is_open[0] = false;
        let mut queue = BinaryHeap::from([(Reverse(0), 1)]);
        while let Some((_, node)) = queue.pop() {
            if !std::mem::take(&mut is_open[node]) {
                continue;
            }
            order.extend((node > 1).then_some(node));
            for link in graph.links(node).filter(|link| is_open[link.other]) {
                let edge = Edge::new(node, link, prices);
                if edge.rank < edges[link.other].rank {
                    edges[link.other] = Edge { other: node, is_inward: !edge.is_inward, ..edge };
                    queue.push((Reverse(edge.rank), link.other));
                }
            }
        }
        for edge in graph.links(0).map(|link| Edge::new(0, link, prices)) {
            (edges[0], edges[1]) = (edges[0].min(edge), edges[0].max(edge).min(edges[1]));
        }
        let weight: i128 = edges.iter().map(|edge| i128::from(edge.weight)).sum();
        (!edges.contains(&Edge::NONE)).then(|| Self {
            bound: weight + prices.total(),
            edges,
            order,
        })
    }

    /// Its arcs, each from one node to another.
    pub(super) fn arcs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.edges.iter().enumerate().map(|(place, edge)| {
            let node = if place < 2 { 0 } else { place };
            if edge.is_inward { [edge.other, node] } else { [node, edge.other] }
        })
    }

    /// The nodes along it, if it is a cycle.
    pub(super) fn visits(&self) -> Option<Vec<usize>> {
        // Each node has its degree, and the exclusive or of its neighbours.
        let mut around = vec![(0, 0); self.edges.len()];
        for (node, other) in self.arcs().flat_map(|[from, to]| [(from, to), (to, from)]) {
            around[node] =
                Some((around[node].0 + 1, around[node].1 ^ other)).filter(|new| new.0 <= 2)?;
        }
        let onward = |&(before, node): &(usize, usize)| Some((node, around[node].1 ^ before));
        let steps = std::iter::successors(Some((0, self.edges[0].other)), onward);
        Some(steps.take(around.len()).map(|step| step.0).collect())
    }

    /// For each node, the weight that the one-tree sheds if it must have the edge between that one and
    /// `node`: that of the dearest edge on the path between them (Helsgaun, 2000). Required edges stay.
    pub(super) fn displaced(&self, node: usize) -> Vec<i64> {
        let (edges, nodes) = (&self.edges, self.edges.len());
        let at_first = |other| edges[usize::from(edges[0].other != other)].rank;
        if node == 0 {
            return (0..nodes).map(at_first).collect();
        }
        let mut dearest = vec![i64::MAX; nodes];
        (dearest[0], dearest[node]) = (at_first(node), i64::MIN);
        let mut below = node;
        while below != 1 {
            dearest[edges[below].other] = dearest[below].max(edges[below].rank);
            below = edges[below].other;
        }
        for &child in &self.order {
            if dearest[child] == i64::MAX {
                dearest[child] = dearest[edges[child].other].max(edges[child].rank);
            }
        }
        dearest
    }
}
