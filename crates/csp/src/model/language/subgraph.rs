//! Constraints on a part of a graph, as users state them.

use std::sync::Arc;

use crate::model::{Condition, Constraint, Error, Expr, Global, Graph, Shape};

/// The part of a fixed graph that some conditions choose. Its methods make constraints on its shape.
///
/// Nodes are counted from 0. Each of the constraints also says that both ends of a chosen edge are
/// chosen. There may be loops, and several edges between the same two nodes.
///
/// ```
/// use ferz_csp::{Model, Subgraph};
///
/// // A square with one diagonal has eight spanning trees.
/// let mut model = Model::new();
/// let roads = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)].map(|(a, b)| (a, b, model.bool_var()));
/// model.post(Subgraph::undirected([true; 4], roads).tree());
/// assert_eq!(model.solver()?.count()?, 8);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Subgraph {
    is_directed: bool,
    nodes: Vec<Expr>,
    edges: Vec<Expr>,
    ends: Arc<[[usize; 2]]>,
}

impl Subgraph {
    /// A graph with a condition for each node, and with two nodes and a condition for each edge.
    pub fn undirected(
        nodes: impl IntoIterator<Item: Into<Condition>>,
        edges: impl IntoIterator<Item = (usize, usize, impl Into<Condition>)>,
    ) -> Self {
        let nodes = nodes.into_iter().map(|is_chosen| is_chosen.into().into()).collect();
        let edges = edges.into_iter().map(|(from, to, is_chosen)| {
            let is_chosen: Condition = is_chosen.into();
            ([from, to], Expr::from(is_chosen))
        });
        let (ends, edges): (Vec<_>, _) = edges.unzip();
        Self { is_directed: false, nodes, edges, ends: ends.into() }
    }

    /// Like [`Self::undirected`], but each edge leads only from its first node to its second.
    pub fn directed(
        nodes: impl IntoIterator<Item: Into<Condition>>,
        edges: impl IntoIterator<Item = (usize, usize, impl Into<Condition>)>,
    ) -> Self {
        Self { is_directed: true, ..Self::undirected(nodes, edges) }
    }

    /// Some chosen node reaches all the others by chosen edges. So at least one is chosen.
    ///
    /// It drops the nodes that cannot be reached, and chooses each node and edge that lies on every
    /// way to a chosen node.
    pub fn connected(&self) -> Constraint {
        self.shaped(Shape::Connected, Vec::new())
    }

    /// The node `root` is chosen, and reaches all the other chosen nodes by chosen edges.
    pub fn reachable_from(&self, root: impl Into<Expr>) -> Constraint {
        self.shaped(Shape::Connected, vec![root.into()])
    }

    /// It is [connected](Self::connected), and would not be with an edge less. The edges of a
    /// directed tree lead away from its root.
    pub fn tree(&self) -> Constraint {
        self.shaped(Shape::Tree, Vec::new())
    }

    /// It is a [tree](Self::tree) whose root is the node `root`.
    pub fn rooted_tree(&self, root: impl Into<Expr>) -> Constraint {
        self.shaped(Shape::Tree, vec![root.into()])
    }

    /// It is a path from the node `source` to the node `sink`, which visits no node twice. If the
    /// two are the same, it is that node alone.
    pub fn path(&self, source: impl Into<Expr>, sink: impl Into<Expr>) -> Constraint {
        self.shaped(Shape::Path, vec![source.into(), sink.into()])
    }

    /// The chosen edges have no cycle: they are a forest or, if directed, a DAG. It may be empty.
    ///
    /// It drops each edge that would close a cycle of chosen ones.
    pub fn acyclic(&self) -> Constraint {
        self.shaped(Shape::Acyclic, Vec::new())
    }

    fn shaped(&self, shape: Shape, terminals: Vec<Expr>) -> Constraint {
        let Self { is_directed, nodes, edges, ends } = self.clone();
        let check = match ends.iter().flatten().find(|&&node| node >= nodes.len()) {
            Some(&node) => Err(Error::UnknownNode { node, nodes: nodes.len(), origin: None }),
            None => Ok(()),
        };
        let graph = Graph { shape, is_directed, nodes, edges, ends, terminals };
        Constraint::global(Global::Graph(graph)).provided(check)
    }
}
