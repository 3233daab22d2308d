//! The nodes and edges that lie on every way from some sources to a node, by the algorithm
//! Semi-NCA (Georgiadis, 2005).

use super::adjacency::Adjacency;

/// The number of a made-up node above the sources, and the mark of a node that was not reached.
const TOP: usize = 0;

/// A reached node. Its links are numbers in the order of a depth-first search.
#[derive(Clone, Copy, Default)]
struct Visit {
    node: usize,
    /// The parent in the search, until it becomes the immediate dominator.
    dominator: usize,
    semidominator: usize,
    /// A shortcut up the tree of the search, and the least semidominator that it skips.
    ancestor: usize,
    least: usize,
    /// The nodes that this one dominates have the `size` ranks from `rank` on.
    rank: usize,
    size: usize,
}

#[derive(Clone)]
pub(super) struct Dominators {
    /// For each node, its place in `visits`.
    numbers: Vec<usize>,
    is_source: Vec<bool>,
    visits: Vec<Visit>,
    stack: Vec<(usize, usize)>,
}

impl Dominators {
    pub(super) fn new(nodes: usize) -> Self {
        let (numbers, is_source) = (vec![TOP; nodes], vec![false; nodes]);
        Self { numbers, is_source, visits: Vec::new(), stack: Vec::new() }
    }

    /// Works on what `sources` reach by the edges that `is_open` marks.
    pub(super) fn find(&mut self, graph: &Adjacency, is_open: &[bool], sources: &[usize]) {
        self.search(graph, is_open, sources);
        for number in (1..self.visits.len()).rev() {
            let Visit { node, dominator: parent, .. } = self.visits[number];
            let mut least = if self.is_source[node] { TOP } else { parent };
            for link in graph.backward[node].iter().filter(|link| is_open[link.edge]) {
                match self.numbers[link.node] {
                    TOP => {}
                    earlier if earlier <= number => least = least.min(earlier),
                    later => least = least.min(self.compress(later, number)),
                }
            }
            (self.visits[number].semidominator, self.visits[number].least) = (least, least);
        }
        for number in 1..self.visits.len() {
            while self.visits[number].dominator > self.visits[number].semidominator {
                self.visits[number].dominator =
                    self.visits[self.visits[number].dominator].dominator;
            }
        }
        self.rank();
    }

    fn search(&mut self, graph: &Adjacency, is_open: &[bool], sources: &[usize]) {
        self.numbers.fill(TOP);
        self.is_source.fill(false);
        sources.iter().for_each(|&source| self.is_source[source] = true);
        self.visits.clear();
        self.visits.push(Visit::default());
        self.stack.extend(sources.iter().map(|&source| (source, TOP)));
        while let Some((node, parent)) = self.stack.pop() {
            if self.numbers[node] == TOP {
                let number = self.visits.len();
                self.numbers[node] = number;
                let visit = Visit { node, dominator: parent, ancestor: parent, ..Visit::default() };
                self.visits.push(visit);
                let links = graph.forward[node].iter().filter(|link| is_open[link.edge]);
                let new = links.filter(|link| self.numbers[link.node] == TOP);
                self.stack.extend(new.map(|link| (link.node, number)));
            }
        }
    }

    /// The least semidominator of `start` and of its ancestors after `limit`.
    fn compress(&mut self, start: usize, limit: usize) -> usize {
        let mut number = start;
        while self.visits[number].ancestor > limit {
            self.stack.push((number, self.visits[number].ancestor));
            number = self.visits[number].ancestor;
        }
        while let Some((below, above)) = self.stack.pop() {
            let Visit { ancestor, least, .. } = self.visits[above];
            let visit = &mut self.visits[below];
            (visit.ancestor, visit.least) = (ancestor, visit.least.min(least));
        }
        self.visits[start].least
    }

    /// Ranks the tree of dominators in preorder. A rank is first counted from the dominator's.
    fn rank(&mut self) {
        self.visits.iter_mut().for_each(|visit| visit.size = 1);
        for number in (1..self.visits.len()).rev() {
            let Visit { dominator, size, .. } = self.visits[number];
            self.visits[number].rank = self.visits[dominator].size;
            self.visits[dominator].size += size;
        }
        for number in 1..self.visits.len() {
            self.visits[number].rank += self.visits[self.visits[number].dominator].rank;
        }
    }

    pub(super) fn is_reached(&self, node: usize) -> bool {
        self.numbers[node] != TOP
    }

    /// Each reached node with its immediate dominator. A node comes before its dominators.
    pub(super) fn upwards(&self) -> impl Iterator<Item = (usize, Option<usize>)> {
        let node_of = |number: usize| (number != TOP).then(|| self.visits[number].node);
        self.visits[1..].iter().rev().map(move |visit| (visit.node, node_of(visit.dominator)))
    }

    /// The edge by which every way from the sources first enters `node`, if there is just one.
    pub(super) fn bridge(&self, graph: &Adjacency, is_open: &[bool], node: usize) -> Option<usize> {
        let Visit { rank, size, .. } = self.visits[self.numbers[node]];
        let is_outside = |other: usize| {
            self.is_reached(other)
                && !(rank..rank + size).contains(&self.visits[self.numbers[other]].rank)
        };
        let links = graph.backward[node].iter();
        let mut entries = links.filter(|link| is_open[link.edge] && is_outside(link.node));
        let first = entries.next().filter(|_| !self.is_source[node])?;
        entries.next().is_none().then_some(first.edge)
    }
}
