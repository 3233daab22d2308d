//! Finding automorphisms by individualising and refining colours, the method of nauty.
//!
//! Colours are hashes, which only guide the search. Each automorphism is verified edge by edge.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::graph::Graph;
use crate::engine::propagate::Budget;
use crate::random::Random;

pub(super) type Colouring = Vec<u64>;

pub(super) struct Search<'a> {
    pub graph: &'a Graph,
    pub budget: &'a mut Budget,
    /// The work at which it gives up, and so misses some automorphisms.
    pub last_work: &'a mut u64,
    /// What that rises to once it has found one.
    pub promised_work: u64,
}

fn mix(word: u64) -> u64 {
    Random::new(word).word()
}

/// The vertices by their colours.
fn sorted(colouring: &Colouring) -> Vec<(u64, usize)> {
    let mut vertices = Vec::from_iter(colouring.iter().copied().zip(0..));
    vertices.sort_unstable();
    vertices
}

impl Search<'_> {
    pub(super) fn first_colouring(&mut self) -> Colouring {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        self.refined(self.graph.colours.iter().map(|colour| hasher.hash_one(colour)).collect())
    }

    /// `colouring` with `vertices` told apart from the others.
    pub(super) fn marked(
        &mut self,
        colouring: &Colouring,
        vertices: impl IntoIterator<Item = usize>,
    ) -> Colouring {
        let mut marked = colouring.clone();
        vertices.into_iter().for_each(|vertex| marked[vertex] = !marked[vertex]);
        self.refined(marked)
    }

    /// Colours each vertex by its neighbours too, until that tells no more apart.
    fn refined(&mut self, mut colouring: Colouring) -> Colouring {
        let mut cells = 0;
        loop {
            let around = |edges: &[(usize, i128)]| {
                let hashes =
                    edges.iter().map(|&(other, label)| mix(colouring[other] ^ label as u64));
                hashes.fold(0, u64::wrapping_add)
            };
            colouring = colouring
                .iter()
                .zip(self.graph.edges.iter())
                .map(|(own, edges)| mix(own.rotate_left(1) ^ around(edges)))
                .collect();
            self.budget.spend_much((self.graph.edges.total() + 16 * colouring.len()) as u64);
            let count = sorted(&colouring).chunk_by(|a, b| a.0 == b.0).count();
            if std::mem::replace(&mut cells, count) >= count || self.is_over() {
                return colouring;
            }
        }
    }

    pub(super) fn is_over(&mut self) -> bool {
        self.budget.spent() > *self.last_work || self.budget.check_if_due().is_err()
    }

    /// The orbit of `first` under a group of automorphisms that keep `colouring`. It begins with `first`.
    /// The group's generators come with it.
    pub(super) fn orbit(
        &mut self,
        colouring: &Colouring,
        first: usize,
    ) -> (Vec<usize>, Vec<Vec<usize>>) {
        let (mut orbit, mut generators, mut from) = (vec![first], Vec::new(), None);
        for other in (0..colouring.len()).filter(|&other| colouring[other] == colouring[first]) {
            if orbit.contains(&other) || self.is_over() {
                continue;
            }
            let to = self.marked(colouring, [other]);
            let from = from.get_or_insert_with(|| self.marked(colouring, [first]));
            let Some(generator) = self.map(from, &to) else { continue };
            generators.push(generator);
            *self.last_work = self.promised_work;
            let mut next = 0;
            while let Some(&vertex) = orbit.get(next) {
                for image in generators.iter().map(|generator: &Vec<usize>| generator[vertex]) {
                    orbit.extend((!orbit.contains(&image)).then_some(image));
                }
                next += 1;
            }
        }
        (orbit, generators)
    }

    /// An automorphism that takes each colour of `from` to the same of `to`.
    fn map(&mut self, from: &Colouring, to: &Colouring) -> Option<Vec<usize>> {
        let (sources, targets) = (sorted(from), sorted(to));
        if self.is_over() || !sources.iter().zip(&targets).all(|(a, b)| a.0 == b.0) {
            return None;
        }
        // Matching each cell in order is often right long before the cells are single.
        let mut images = vec![0; from.len()];
        sources.iter().zip(&targets).for_each(|(source, target)| images[source.1] = target.1);
        if self.is_automorphism(&images) {
            return Some(images);
        }
        let cells = sources.chunk_by(|a, b| a.0 == b.0).filter(|cell| cell.len() > 1);
        let (colour, vertex) = cells.min_by_key(|cell| cell.len())?[0];
        let from = self.marked(from, [vertex]);
        targets.iter().filter(|target| target.0 == colour).find_map(|target| {
            let to = (!self.is_over()).then(|| self.marked(to, [target.1]))?;
            self.map(&from, &to)
        })
    }

    fn is_automorphism(&mut self, images: &[usize]) -> bool {
        let Graph { colours, edges, .. } = self.graph;
        images.iter().enumerate().all(|(vertex, &image)| {
            let mut mapped =
                Vec::from_iter(edges[vertex].iter().map(|&(other, label)| (images[other], label)));
            mapped.sort_unstable();
            self.budget.spend(4 * mapped.len() as u32);
            colours[vertex] == colours[image] && mapped == edges[image]
        })
    }
}
