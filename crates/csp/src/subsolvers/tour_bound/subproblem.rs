//! The tours that take some edges and avoid others.

use super::graph::{Graph, Link, Matrix, Prices, Sparse};
use super::one_tree::{Edge, OneTree};

/// The edges that were left when branching began.
pub(super) struct Edges {
    /// The ends of each edge, and the cost of going from each end to the other.
    ends: Vec<([usize; 2], [i64; 2])>,
    /// For each node, its neighbours, each with the number of the edge between them.
    at: Vec<Vec<(usize, usize)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Open,
    Required,
    Removed,
}

impl Edges {
    pub(super) fn new(matrix: &Matrix) -> Self {
        let mut edges = Self { ends: Vec::new(), at: vec![Vec::new(); matrix.nodes] };
        for node in 0..matrix.nodes {
            for Link { other, costs, .. } in matrix.links(node).filter(|link| link.other > node) {
                edges.at[node].push((other, edges.ends.len()));
                edges.at[other].push((node, edges.ends.len()));
                edges.ends.push(([node, other], costs));
            }
        }
        edges
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The numbers of the edges of `tree`.
    pub(super) fn of(&self, tree: &OneTree) -> impl Iterator<Item = usize> {
        tree.arcs().filter_map(|[from, to]| Some(self.at[from].iter().find(|at| at.0 == to)?.1))
    }

    /// Gives each node two edges, where that leaves no choice. It returns whether each can have two.
    pub(super) fn propagate(&self, statuses: &mut [Status]) -> bool {
        let mut waiting = Vec::from_iter(0..self.at.len());
        while let Some(node) = waiting.pop() {
            let count = |status| self.at[node].iter().filter(|at| statuses[at.1] == status).count();
            let status = match (count(Status::Required), count(Status::Open)) {
                (required, open) if required > 2 || required + open < 2 => return false,
                (2, _) => Status::Removed,
                (required, open) if required + open == 2 => Status::Required,
                _ => continue,
            };
            for &(other, edge) in &self.at[node] {
                if statuses[edge] == Status::Open {
                    statuses[edge] = status;
                    waiting.push(other);
                }
            }
        }
        true
    }

    /// The graph of the edges that are not removed.
    pub(super) fn graph(&self, statuses: &[Status]) -> Sparse {
        let links = |node: usize| {
            self.at[node]
                .iter()
                .filter(|at| statuses[at.1] != Status::Removed)
                .map(move |&at| self.link(node, at, statuses))
        };
        (0..self.at.len()).map(|node| links(node).collect()).collect()
    }

    fn link(&self, node: usize, (other, edge): (usize, usize), statuses: &[Status]) -> Link {
        let ([first, _], [out, back]) = self.ends[edge];
        let costs = if node == first { [out, back] } else { [back, out] };
        Link { other, costs, is_required: statuses[edge] == Status::Required }
    }

    /// Removes each open edge that would raise the bound of `tree` by more than `slack`.
    pub(super) fn remove_dear(
        &self,
        statuses: &mut [Status],
        tree: &OneTree,
        prices: &Prices,
        slack: i128,
    ) {
        for (node, neighbours) in self.at.iter().enumerate() {
            let mut displaced = None;
            for &(other, edge) in neighbours.iter().filter(|at| at.0 > node) {
                if statuses[edge] == Status::Open {
                    let weight =
                        Edge::new(node, self.link(node, (other, edge), statuses), prices).weight;
                    let shed = displaced.get_or_insert_with(|| tree.displaced(node))[other];
                    if i128::from(weight) - i128::from(shed) > slack {
                        statuses[edge] = Status::Removed;
                    }
                }
            }
        }
    }
}
