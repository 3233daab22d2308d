//! A graph as lists of neighbours, and the search through them.

use crate::engine::store::{Atom, View};
use crate::model::Graph;

/// A step along an edge, or against it, to `node`.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub edge: usize,
    pub node: usize,
}

/// For each node, the links from it.
pub(super) type Links = [Vec<Link>];

pub(super) struct Adjacency {
    pub is_directed: bool,
    /// For each node, the atom that chooses it.
    pub nodes: Vec<Atom>,
    /// For each edge, the atom that chooses it.
    pub edges: Vec<Atom>,
    pub ends: Vec<[usize; 2]>,
    pub forward: Vec<Vec<Link>>,
    pub backward: Vec<Vec<Link>>,
}

impl Adjacency {
    pub(super) fn new(graph: &Graph<View>, is_directed: bool) -> Self {
        let mut forward = vec![Vec::new(); graph.nodes.len()];
        let mut backward = forward.clone();
        for (edge, &[a, b]) in graph.ends.iter().enumerate() {
            for (from, to) in [(a, b)].into_iter().chain((!is_directed).then_some((b, a))) {
                forward[from].push(Link { edge, node: to });
                backward[to].push(Link { edge, node: from });
            }
        }
        let truths = |flags: &[View]| flags.iter().map(|flag| flag.truth()).collect();
        let (nodes, edges, ends) =
            (truths(&graph.nodes), truths(&graph.edges), graph.ends.to_vec());
        Self { is_directed, nodes, edges, ends, forward, backward }
    }

    /// The work of a search through the whole graph.
    pub(super) fn size(&self) -> usize {
        self.nodes.len() + 2 * self.edges.len()
    }
}

/// The nodes that a breadth-first search has reached.
#[derive(Clone)]
pub(super) struct Region {
    /// The nodes in the order in which they were reached.
    pub nodes: Vec<usize>,
    /// For each node, whether it was reached.
    pub has: Vec<bool>,
    /// For each node that was reached, but is no start, the link back.
    pub way_back: Vec<Link>,
}

impl Region {
    pub(super) fn new(nodes: usize) -> Self {
        let way_back = vec![Link { edge: 0, node: 0 }; nodes];
        Self { nodes: Vec::new(), has: vec![false; nodes], way_back }
    }

    pub(super) fn clear(&mut self) {
        self.nodes.drain(..).for_each(|node| self.has[node] = false);
    }

    /// Adds `start`, which must be new, and what it reaches by the links that are `usable`.
    pub(super) fn grow(&mut self, start: usize, links: &Links, usable: impl Fn(Link) -> bool) {
        let mut next = self.nodes.len();
        self.nodes.push(start);
        self.has[start] = true;
        while let Some(&node) = self.nodes.get(next) {
            next += 1;
            for &link in &links[node] {
                if !self.has[link.node] && usable(link) {
                    self.nodes.push(link.node);
                    self.has[link.node] = true;
                    self.way_back[link.node] = Link { edge: link.edge, node };
                }
            }
        }
    }

    /// The links that lead out of the region.
    pub(super) fn cut<'a>(&'a self, links: &'a Links) -> impl Iterator<Item = Link> + 'a {
        self.nodes
            .iter()
            .flat_map(|&node| &links[node])
            .copied()
            .filter(|link| !self.has[link.node])
    }
}
