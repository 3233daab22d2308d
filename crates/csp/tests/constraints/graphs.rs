//! The shapes of a chosen part of a graph.

use ferz_csp::testing::Harness;
use ferz_csp::{BoolVar, Constraint, Error, IntVar, Model, Subgraph};

use super::{Checked, same};

#[derive(Clone, Copy, Debug)]
enum Shape {
    Connected,
    Reachable,
    Tree,
    RootedTree,
    Path,
    Acyclic,
}

const SHAPES: [Shape; 6] = {
    use Shape::{Acyclic, Connected, Path, Reachable, RootedTree, Tree};
    [Connected, Reachable, Tree, RootedTree, Path, Acyclic]
};

/// The operands are a flag for each node, a flag for each edge, and then the terminals.
#[derive(Debug)]
struct Case<'a> {
    nodes: usize,
    edges: &'a [(usize, usize)],
    is_directed: bool,
    shape: Shape,
}

impl<'a> Case<'a> {
    fn each(nodes: usize, edges: &'a [(usize, usize)]) -> impl Iterator<Item = Self> {
        let both =
            move |shape| [false, true].map(|is_directed| Self { nodes, edges, is_directed, shape });
        SHAPES.into_iter().flat_map(both)
    }

    fn flags(&self) -> usize {
        self.nodes + self.edges.len()
    }

    fn terminals(&self) -> usize {
        match self.shape {
            Shape::Reachable | Shape::RootedTree => 1,
            Shape::Path => 2,
            _ => 0,
        }
    }

    fn constraint(&self, x: &[IntVar]) -> Constraint {
        let nodes = x[..self.nodes].iter().map(|flag| flag.is(1));
        let edges = self.edges.iter().zip(&x[self.nodes..]).map(|(e, flag)| (e.0, e.1, flag.is(1)));
        let graph = if self.is_directed {
            Subgraph::directed(nodes, edges)
        } else {
            Subgraph::undirected(nodes, edges)
        };
        let terminals = &x[self.flags()..];
        match self.shape {
            Shape::Connected => graph.connected(),
            Shape::Reachable => graph.reachable_from(terminals[0]),
            Shape::Tree => graph.tree(),
            Shape::RootedTree => graph.rooted_tree(terminals[0]),
            Shape::Path => graph.path(terminals[0], terminals[1]),
            Shape::Acyclic => graph.acyclic(),
        }
    }

    /// The nodes that `start` reaches by the edges that `is_used` accepts, as bits.
    fn reach(&self, start: usize, is_used: impl Fn(usize) -> bool) -> u64 {
        let mut reached = 1 << start;
        for _ in 0..self.nodes {
            for (_, &(a, b)) in self.edges.iter().enumerate().filter(|edge| is_used(edge.0)) {
                reached |= (reached >> a & 1) << b;
                reached |= (reached >> b & u64::from(!self.is_directed)) << a;
            }
        }
        reached
    }

    fn holds(&self, x: &[i64]) -> bool {
        let chosen = (0..self.nodes).filter(|&node| x[node] == 1).fold(0, |bits, n| bits | 1 << n);
        let has = |node: i64| (0..64).contains(&node) && chosen >> node & 1 == 1_u64;
        let is_used = |edge: usize| x[self.nodes + edge] == 1;
        let mut used = (0..self.edges.len()).filter(|&edge| is_used(edge));
        let terminals = &x[self.flags()..];
        let mut ends = used.clone().flat_map(|edge| <[usize; 2]>::from(self.edges[edge]));
        if !ends.all(|end| has(end as i64)) || !terminals.iter().all(|&node| has(node)) {
            return false;
        }
        let without = |start, edge| self.reach(start, |other| other != edge && is_used(other));
        let mut roots = (0..self.nodes).filter(|&root| {
            terminals.first().is_none_or(|&given| given == root as i64)
                && self.reach(root, is_used) == chosen
        });
        match self.shape {
            Shape::Connected | Shape::Reachable => roots.next().is_some(),
            Shape::Tree | Shape::RootedTree => {
                roots.any(|root| used.clone().all(|edge| without(root, edge) != chosen))
            }
            Shape::Path => {
                roots.any(|root| used.all(|edge| without(root, edge) >> terminals[1] & 1 == 0))
            }
            Shape::Acyclic => {
                used.all(|edge| without(self.edges[edge].1, edge) >> self.edges[edge].0 & 1 == 0)
            }
        }
    }

    fn harness(&self, terminals: std::ops::Range<i64>) -> Harness {
        Harness::new([same(self.flags(), 0..2), same(self.terminals(), terminals)].concat())
    }

    fn check(&self, seed: u64) -> Checked {
        let harness = self.harness(0..self.nodes.min(3) as i64).seed(seed);
        let checked = harness.check(|model, x| model.post(self.constraint(x)), |x| self.holds(x));
        checked.inspect_err(|_| eprintln!("{self:?}"))
    }
}

#[test]
fn every_shape_of_a_small_graph() -> Checked {
    Case::each(4, &[(0, 1), (1, 2), (2, 0), (3, 2), (1, 3)]).try_for_each(|case| case.check(0))
}

#[test]
fn loops_and_parallel_edges() -> Checked {
    Case::each(2, &[(0, 1), (1, 1), (0, 1), (1, 0)]).try_for_each(|case| case.check(0))
}

#[test]
fn graphs_in_all_forms() -> Checked {
    Case::each(0, &[]).chain(Case::each(2, &[(1, 0)])).try_for_each(|case| {
        case.harness(0..3).check_constraint(|x| case.constraint(x), |x| case.holds(x))
    })
}

/// Random graphs have deeper trees of dominators than brute force could check with all their nodes.
#[test]
fn random_graphs_with_some_flags_fixed() -> Checked {
    let mut word = 1_u64;
    let mut below = |bound: usize| {
        word = word.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (word >> 33) as usize % bound
    };
    let rounds = std::env::var("FERZ_SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    for seed in 0..rounds {
        let mut edges: Vec<_> = (1..7).map(|node| (below(node), node)).collect();
        edges.extend((0..4).map(|_| (below(7), below(7))));
        let mut domains = same(17, 1..2);
        (0..2).for_each(|_| domains[below(7)] = (0..2).into());
        (0..8).for_each(|_| domains[7 + below(10)] = (0..2).into());
        for (shape, is_directed) in
            [(Shape::Connected, false), (Shape::Connected, true), (Shape::Reachable, true)]
        {
            let case = Case { nodes: 7, edges: &edges, is_directed, shape };
            let harness = Harness::new([domains.clone(), same(case.terminals(), 0..3)].concat());
            harness
                .seed(seed)
                .check(|model, x| model.post(case.constraint(x)), |x| case.holds(x))?;
        }
    }
    Ok(())
}

/// A long chain is all bridges, and would overflow the stack of a recursive search.
#[test]
fn bridges_are_chosen_without_search() -> Result<(), Error> {
    const NODES: usize = 20_000;
    let mut model = Model::new();
    let (nodes, edges) = (model.bool_vars(NODES), model.bool_vars(NODES - 1));
    let chain = edges.iter().enumerate().map(|(node, &edge)| (node, node + 1, edge));
    model.post(Subgraph::undirected(nodes.iter().copied(), chain).connected());
    model.post(nodes[0] & nodes[NODES - 1]);
    assert_eq!(model.solver()?.node_limit(1).count()?, 1);
    Ok(())
}

#[test]
fn a_graph_is_printed_and_its_edges_are_checked() {
    let mut model = Model::new();
    model.post(Subgraph::directed([true; 2], [(0, 1, true)]).path(0, 1));
    assert!(model.to_string().contains("path([_1, _2], [0 -> 1: _3], 0, 1)"), "{model}");
    model.post(Subgraph::undirected([true; 2], [(0, 2, BoolVar::from(true))]).tree());
    assert!(matches!(model.solver(), Err(Error::UnknownNode { node: 2, nodes: 2, .. })));
}
