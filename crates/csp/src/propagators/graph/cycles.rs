//! Drops each edge that would close a cycle. The reason is a shortest way back by chosen edges.

use std::sync::Arc;

use super::adjacency::{Adjacency, Link, Region};
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, State, Why};

#[derive(Clone)]
pub(super) struct NoCycle {
    graph: Arc<Adjacency>,
    /// Scratch: for each edge, whether it was chosen at the start of the run.
    is_chosen: Vec<bool>,
    /// Scratch: what chosen edges reach.
    region: Region,
}

impl NoCycle {
    pub(super) fn new(graph: Arc<Adjacency>) -> Self {
        let (is_chosen, region) = (vec![false; graph.edges.len()], Region::new(graph.nodes.len()));
        Self { graph, is_chosen, region }
    }

    fn drop_edge(&self, state: &mut State, edge: usize) -> Outcome {
        state.enforce(!self.graph.edges[edge], |why| why.later(edge))
    }

    /// Spans each component by a tree. Any other edge within the component closes a cycle.
    fn keep_forest(&mut self, state: &mut State) -> Outcome {
        let graph = &*self.graph;
        let (mut roots, mut in_tree) = (vec![0; graph.nodes.len()], vec![false; graph.edges.len()]);
        self.region.clear();
        for root in 0..graph.nodes.len() {
            if !self.region.has[root] {
                let first_child = self.region.nodes.len() + 1;
                self.region.grow(root, &graph.forward, |link| self.is_chosen[link.edge]);
                roots[root] = root;
                for &node in &self.region.nodes[first_child..] {
                    (roots[node], in_tree[self.region.way_back[node].edge]) = (root, true);
                }
            }
        }
        let closes =
            |&(edge, &[a, b]): &(usize, &[usize; 2])| !in_tree[edge] && roots[a] == roots[b];
        graph.ends.iter().enumerate().filter(closes).try_for_each(|at| self.drop_edge(state, at.0))
    }

    fn chosen<'a>(&'a self, links: &'a [Link]) -> impl Iterator<Item = Link> + 'a {
        links.iter().copied().filter(|link| self.is_chosen[link.edge])
    }

    /// The nodes in an order that the chosen edges follow (Kahn, 1962), or else an edge of a cycle.
    fn topological_order(&self) -> Result<Vec<usize>, usize> {
        let Adjacency { forward, backward, .. } = &*self.graph;
        let mut entries: Vec<usize> =
            backward.iter().map(|links| self.chosen(links).count()).collect();
        let mut order: Vec<usize> = (0..entries.len()).filter(|&node| entries[node] == 0).collect();
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            next += 1;
            for link in self.chosen(&forward[node]) {
                entries[link.node] -= 1;
                order.extend((entries[link.node] == 0).then_some(link.node));
            }
        }
        let Some(mut node) = entries.iter().position(|&left| left > 0) else { return Ok(order) };
        // Each node that is left is entered from another, so a walk backwards must repeat one.
        let mut is_passed = vec![false; entries.len()];
        loop {
            is_passed[node] = true;
            let link = self.chosen(&backward[node]).find(|link| entries[link.node] > 0);
            let link = link.expect("a node that is left has an entry");
            if is_passed[link.node] {
                return Err(link.edge);
            }
            node = link.node;
        }
    }

    /// Finds what the heads of the open edges reach, for 64 of them at a time.
    fn keep_dag(&self, state: &mut State) -> Outcome {
        let graph = &*self.graph;
        let order = match self.topological_order() {
            Ok(order) => order,
            Err(edge) => return self.drop_edge(state, edge),
        };
        let is_open = |link: &Link| state.truth(graph.edges[link.edge]).is_none();
        let may_close = |&node: &usize| {
            let leads_on = self.chosen(&graph.forward[node]).next().is_some();
            graph.backward[node].iter().any(|link| (leads_on || link.node == node) && is_open(link))
        };
        let heads: Vec<usize> = order.iter().copied().filter(may_close).collect();
        for heads in heads.chunks(64) {
            state.watchdog.poll(graph.size())?;
            let mut reached_by = vec![0_u64; order.len()];
            heads.iter().enumerate().for_each(|(bit, &head)| reached_by[head] = 1 << bit);
            for &node in &order {
                let bits = reached_by[node];
                self.chosen(&graph.forward[node]).for_each(|link| reached_by[link.node] |= bits);
            }
            for (bit, &head) in heads.iter().enumerate() {
                let links = graph.backward[head].iter();
                let mut closing = links.filter(|link| reached_by[link.node] >> bit & 1 == 1);
                closing.try_for_each(|link| self.drop_edge(state, link.edge))?;
            }
        }
        Ok(())
    }
}

impl Propagator for NoCycle {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        self.graph.edges.iter().for_each(|&edge| subscriber.on_true(edge));
        subscriber.costs(2 * self.graph.size());
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        for (is_chosen, &edge) in self.is_chosen.iter_mut().zip(&self.graph.edges) {
            *is_chosen = state.holds(edge);
        }
        if self.graph.is_directed { self.keep_dag(state) } else { self.keep_forest(state) }?;
        Ok(Progress::Stable)
    }

    fn explain(&mut self, edge: usize, _: Atom, why: &mut Why) {
        let Adjacency { edges, ends, forward, .. } = &*self.graph;
        let [mut node, head] = ends[edge];
        self.region.clear();
        self.region.grow(head, forward, |link| link.edge != edge && why.holds(edges[link.edge]));
        while node != head {
            let link = self.region.way_back[node];
            why.cite(edges[link.edge]);
            node = link.node;
        }
    }
}
