//! A root reaches every chosen node. What it cannot reach is dropped, and what lies on every way to
//! a chosen node is chosen. Each reason is a cut of dropped edges (de Uña et al., 2016).

use std::sync::Arc;

use super::adjacency::{Adjacency, Link, Region};
use super::dominators::Dominators;
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, State, View, Why};

/// What is known of where the root is.
#[derive(Clone, Copy)]
enum Origin {
    /// This node can serve as the root, because the atom is true.
    At(usize, Atom),
    /// The root is one of the nodes that may reach this chosen one.
    Behind(usize),
}

/// What a pruning says of the way to its target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    NoWay,
    ThroughNode(usize),
    ThroughEdge(usize),
}

#[derive(Clone, Copy)]
struct Pruning {
    origin: Origin,
    target: usize,
    finding: Finding,
}

#[derive(Clone)]
pub(super) struct Reachability {
    graph: Arc<Adjacency>,
    /// The root of a directed graph, if it is given. In an undirected one, any chosen node will do.
    root: Option<View>,
    /// The last pruning of each kind for each node and edge, kept for its reason.
    prunings: Vec<Option<Pruning>>,
    dominators: Dominators,
    /// Scratch: for each edge, whether it may be chosen.
    is_open: Vec<bool>,
    /// Scratch: for each node, a chosen one that it dominates.
    targets: Vec<Option<usize>>,
    /// Scratch: what lies behind the origin.
    behind_origin: Region,
    /// Scratch: what lies behind a target.
    behind_target: Region,
}

impl Reachability {
    pub(super) fn new(graph: Arc<Adjacency>, root: Option<View>) -> Self {
        let (nodes, edges) = (graph.nodes.len(), graph.edges.len());
        Self {
            root: root.filter(|_| graph.is_directed),
            graph,
            prunings: vec![None; 2 * nodes + edges],
            dominators: Dominators::new(nodes),
            is_open: vec![true; edges],
            targets: vec![None; nodes],
            behind_origin: Region::new(nodes),
            behind_target: Region::new(nodes),
        }
    }

    /// There is no origin while no node is chosen.
    fn origin(&mut self, state: &State) -> Option<Origin> {
        if let Some(root) = self.root
            && let Some(node) = state.value(root)
        {
            return Some(Origin::At(node as usize, root.is(node)));
        }
        let nodes = &self.graph.nodes;
        let mut chosen = (0..nodes.len()).filter(|&node| state.holds(nodes[node]));
        if !self.graph.is_directed {
            return chosen.next().map(|node| Origin::At(node, nodes[node]));
        }
        // If a chosen node reaches all the others, so does the last that no earlier one reaches.
        let (reached, mut last) = (&mut self.behind_origin, None);
        reached.clear();
        for node in chosen {
            if !reached.has[node] {
                reached.grow(node, &self.graph.forward, |link| self.is_open[link.edge]);
                last = Some(node);
            }
        }
        last.map(Origin::Behind)
    }

    fn sources(&mut self, state: &State, origin: Origin) -> Vec<usize> {
        match origin {
            Origin::At(node, _) => vec![node],
            Origin::Behind(node) => {
                self.behind_origin.clear();
                self.behind_origin.grow(node, &self.graph.backward, |link| self.is_open[link.edge]);
                let may_be_root =
                    |&node: &usize| self.root.is_none_or(|root| state.contains(root, node as i64));
                self.behind_origin.nodes.iter().copied().filter(may_be_root).collect()
            }
        }
    }
}

/// Makes `pruning`, and keeps it in `prunings` until the same one is made again.
fn prune(
    state: &mut State,
    graph: &Adjacency,
    prunings: &mut [Option<Pruning>],
    pruning: Pruning,
) -> Outcome {
    let nodes = graph.nodes.len();
    let (place, atom) = match pruning.finding {
        Finding::NoWay => (pruning.target, !graph.nodes[pruning.target]),
        Finding::ThroughNode(node) => (nodes + node, graph.nodes[node]),
        Finding::ThroughEdge(edge) => (2 * nodes + edge, graph.edges[edge]),
    };
    state.enforce(atom, |why| {
        prunings[place] = Some(pruning);
        why.later(place);
    })
}

impl Propagator for Reachability {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        self.graph.nodes.iter().for_each(|&node| subscriber.on_true(node));
        self.graph.edges.iter().for_each(|&edge| subscriber.on_true(!edge));
        subscriber.on_domain(&self.root);
        subscriber.costs(6 * self.graph.size());
        Priority::Slow
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        for (is_open, &edge) in self.is_open.iter_mut().zip(&self.graph.edges) {
            *is_open = !state.holds(!edge);
        }
        let Some(origin) = self.origin(state) else { return Ok(Progress::Stable) };
        let sources = self.sources(state, origin);
        let Self { graph, prunings, dominators, is_open, targets, .. } = self;
        dominators.find(graph, is_open, &sources);
        for (node, target) in targets.iter_mut().enumerate() {
            *target = state.holds(graph.nodes[node]).then_some(node);
        }
        let mut conclude =
            |target, finding| prune(state, graph, prunings, Pruning { origin, target, finding });
        for node in (0..graph.nodes.len()).filter(|&node| !dominators.is_reached(node)) {
            conclude(node, Finding::NoWay)?;
        }
        for (node, dominator) in dominators.upwards() {
            let Some(target) = targets[node] else { continue };
            if let Some(edge) = dominators.bridge(graph, is_open, node) {
                conclude(target, Finding::ThroughEdge(edge))?;
            }
            if let Some(dominator) = dominator.filter(|&above| targets[above].is_none()) {
                conclude(target, Finding::ThroughNode(dominator))?;
                targets[dominator] = Some(target);
            }
        }
        Ok(Progress::Pruned)
    }

    /// The root is outside the region behind the target, which has no other entry than the finding.
    fn explain(&mut self, hint: usize, _: Atom, why: &mut Why) {
        let Pruning { origin, target, finding } = self.prunings[hint].expect("it was kept");
        let graph = &*self.graph;
        let is_found = |link: Link| {
            finding == Finding::ThroughNode(link.node) || finding == Finding::ThroughEdge(link.edge)
        };
        if finding != Finding::NoWay {
            why.cite(graph.nodes[target]);
        }
        cite_cut(graph, &mut self.behind_target, target, is_found, why);
        match origin {
            Origin::At(_, atom) => why.cite(atom),
            Origin::Behind(node) => {
                why.cite(graph.nodes[node]);
                cite_cut(graph, &mut self.behind_origin, node, |_| false, why);
                let nodes = self.behind_target.nodes.iter();
                for &node in nodes.filter(|&&node| self.behind_origin.has[node]) {
                    why.cite_all(self.root.map(|root| root.is_not(node as i64)));
                }
            }
        }
    }

    fn reason_cost(&self) -> Option<u32> {
        self.graph.size().try_into().ok()
    }
}

/// Makes `region` the nodes that may reach `node` without a link that `is_avoided`, and cites the
/// other edges into it.
fn cite_cut(
    graph: &Adjacency,
    region: &mut Region,
    node: usize,
    is_avoided: impl Fn(Link) -> bool,
    why: &mut Why,
) {
    let is_dropped = |link: Link| !graph.edges[link.edge];
    region.clear();
    region.grow(node, &graph.backward, |link| !is_avoided(link) && !why.holds(is_dropped(link)));
    why.cite_all(region.cut(&graph.backward).filter(|&link| !is_avoided(link)).map(is_dropped));
}
