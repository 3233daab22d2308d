//! What greed tells of a graph: a colouring, a clique, and which vertices cannot be a problem.

use std::cmp::Reverse;

use super::Graph;
use crate::search::Run;

/// The tests of an edge that finding a clique may take.
const CLIQUE_WORK: usize = 20_000_000;

/// The vertices in the reverse of the order in which taking the one of least degree removes them
/// (Matula and Beck, 1983).
pub(super) struct Peeling {
    order: Vec<usize>,
    /// For each, the greatest degree that a vertex has had when removed, up to its own removal.
    cores: Vec<usize>,
}

impl Peeling {
    pub(super) fn new(graph: &Graph) -> Self {
        let mut degrees: Vec<usize> = graph.neighbours.iter().map(Vec::len).collect();
        let mut buckets = vec![Vec::new(); degrees.iter().max().map_or(0, |most| most + 1)];
        degrees.iter().enumerate().for_each(|(vertex, &degree)| buckets[degree].push(vertex));
        let (mut order, mut cores, mut least) = (Vec::new(), Vec::new(), 0);
        while order.len() < graph.vertex_count() {
            match buckets[least].pop() {
                None => least += 1,
                Some(vertex) if degrees[vertex] == least => {
                    degrees[vertex] = usize::MAX;
                    order.push(vertex);
                    cores.push(least.max(cores.last().copied().unwrap_or(0)));
                    for other in graph.around(vertex) {
                        if degrees[other] != usize::MAX {
                            degrees[other] -= 1;
                            buckets[degrees[other]].push(other);
                        }
                    }
                    least = least.saturating_sub(1);
                }
                Some(_) => {}
            }
        }
        order.reverse();
        cores.reverse();
        Self { order, cores }
    }

    /// The vertices that may run out of so many colours. Any colouring of these extends to the others.
    pub(super) fn core(&self, colours: usize) -> &[usize] {
        &self.order[..self.cores.partition_point(|&core| core >= colours)]
    }

    /// Gives each vertex without a colour the least that no neighbour has.
    pub(super) fn extend(&self, graph: &Graph, mut colours: Vec<Option<usize>>) -> Vec<usize> {
        let mut taken_for = vec![usize::MAX; graph.vertex_count() + 1];
        for &vertex in &self.order {
            if colours[vertex].is_none() {
                graph
                    .around(vertex)
                    .filter_map(|other| colours[other])
                    .for_each(|colour| taken_for[colour] = vertex);
                colours[vertex] = taken_for.iter().position(|&taker| taker != vertex);
            }
        }
        colours.into_iter().flatten().collect()
    }
}

/// The largest of the cliques that grow from each of `starts`, by the candidate with the most others.
/// Among equals, the one with the most edges out of it.
pub(super) fn clique(graph: &Graph, starts: &[usize], run: &Run) -> Vec<usize> {
    let worth = |clique: &[usize]| {
        (clique.len(), clique.iter().map(|&vertex| graph.around(vertex).len()).sum::<usize>())
    };
    let (mut best, mut work) = (Vec::new(), 0);
    for &start in starts {
        let mut candidates: Vec<usize> = graph.around(start).collect();
        let mut clique = vec![start];
        while clique.len() + candidates.len() >= best.len() {
            // Among very many, a sample tells enough.
            let sample = &candidates[..candidates.len().min(128)];
            let links = |&&vertex: &&usize| {
                (
                    sample.iter().filter(|&&other| graph.joins(vertex, other)).count(),
                    graph.around(vertex).len(),
                    Reverse(vertex),
                )
            };
            let Some(&next) = sample.iter().max_by_key(links) else { break };
            work += sample.len() * sample.len() + candidates.len();
            clique.push(next);
            candidates.retain(|&other| graph.joins(next, other));
        }
        if worth(&clique) > worth(&best) {
            best = clique;
        }
        if work > CLIQUE_WORK || run.check().is_err() {
            break;
        }
    }
    best
}
