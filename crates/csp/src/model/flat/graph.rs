//! The shape of a chosen part of a graph: the data, and what it means.

use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Some node, the root, reaches every node.
    Connected,
    /// The root reaches every node in just one way.
    Tree,
    /// A tree without branches, from the root to the sink.
    Path,
    Acyclic,
}

/// The chosen edges join chosen nodes, and together they have a shape.
#[derive(Clone, Debug)]
pub(crate) struct Graph<V> {
    pub shape: Shape,
    pub is_directed: bool,
    /// For each node, 1 if it is chosen and otherwise 0.
    pub nodes: Vec<V>,
    /// For each edge, 1 if it is chosen and otherwise 0.
    pub edges: Vec<V>,
    /// For each edge, the node that it leaves and the node that it enters.
    pub ends: Arc<[[usize; 2]]>,
    /// The root, unless any will do, and then the sink of a path.
    pub terminals: Vec<V>,
}

impl<V> Graph<V> {
    pub(crate) fn name(&self) -> &'static str {
        match self.shape {
            Shape::Connected => "connected",
            Shape::Tree => "tree",
            Shape::Path => "path",
            Shape::Acyclic => "acyclic",
        }
    }

    pub(crate) fn map<'a, W>(&'a self, mut change: impl FnMut(&'a V) -> W) -> Graph<W> {
        let [nodes, edges, terminals] = [&self.nodes, &self.edges, &self.terminals]
            .map(|list| list.iter().map(&mut change).collect());
        let (shape, is_directed, ends) = (self.shape, self.is_directed, Arc::clone(&self.ends));
        Graph { shape, is_directed, nodes, edges, ends, terminals }
    }
}

impl Graph<i64> {
    pub(crate) fn holds(&self) -> bool {
        let is_chosen = |node: usize| self.nodes.get(node) == Some(&1);
        let index = |&node: &i64| usize::try_from(node).unwrap_or(usize::MAX);
        let terminals: Vec<usize> = self.terminals.iter().map(index).collect();
        let chosen = self.ends.iter().zip(&self.edges).filter(|edge| *edge.1 == 1);
        let edges: Vec<[usize; 2]> = chosen.map(|edge| *edge.0).collect();
        if !edges.iter().flatten().chain(&terminals).all(|&node| is_chosen(node)) {
            return false;
        }
        let nodes: Vec<usize> = (0..self.nodes.len()).filter(|&node| is_chosen(node)).collect();
        let mut next = vec![Vec::new(); self.nodes.len()];
        for &[from, to] in &edges {
            next[from].push(to);
            next[to].extend((!self.is_directed).then_some(from));
        }
        // If any node reaches all the others, the last start does.
        let starts = needed_starts(&next, &nodes);
        let root = terminals.first().or(starts.last());
        let is_connected = root
            .is_some_and(|&root| needed_starts(&next, &[&[root], &nodes[..]].concat()).len() == 1);
        let is_tree = is_connected && edges.len() + 1 == nodes.len();
        match self.shape {
            Shape::Connected => is_connected,
            Shape::Tree => is_tree,
            Shape::Path => {
                let has_way_back = |node: usize| !self.is_directed && node != terminals[0];
                let children = |node: usize| next[node].len() - usize::from(has_way_back(node));
                is_tree && nodes.iter().all(|&node| children(node) == (node != terminals[1]).into())
            }
            Shape::Acyclic if self.is_directed => has_topological_order(&next),
            Shape::Acyclic => edges.len() + starts.len() == nodes.len(),
        }
    }
}

/// Those of `nodes` that no earlier one reaches.
fn needed_starts(next: &[Vec<usize>], nodes: &[usize]) -> Vec<usize> {
    let (mut is_reached, mut starts) = (vec![false; next.len()], Vec::new());
    for &start in nodes {
        starts.extend((!is_reached[start]).then_some(start));
        let mut waiting = vec![start];
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[node], true) {
                waiting.extend(&next[node]);
            }
        }
    }
    starts
}

fn has_topological_order(next: &[Vec<usize>]) -> bool {
    let mut entries = vec![0; next.len()];
    next.iter().flatten().for_each(|&node| entries[node] += 1);
    let mut ready: Vec<usize> = (0..next.len()).filter(|&node| entries[node] == 0).collect();
    while let Some(node) = ready.pop() {
        for &later in &next[node] {
            entries[later] -= 1;
            ready.extend((entries[later] == 0).then_some(later));
        }
    }
    entries.iter().all(|&left| left == 0)
}
