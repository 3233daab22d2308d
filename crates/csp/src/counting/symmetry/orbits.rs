//! Finding an orbit of values within the current domains.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::automorphisms::Search;
use super::graph::Graph;
use crate::counting::enter;
use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, Var};
use crate::load::Compiled;
use crate::model::Error;
use crate::parameters::symmetry::{EDGE_COST, FEWEST_VALUES, MAX_EDGES, TRIED_VARIABLES};

/// The largest orbit that may have the values of several variables.
pub(super) const MAX_JOINT_ORBIT: usize = 8;

pub(crate) struct Orbit {
    pub atoms: Vec<Atom>,
    /// The images of the first atom's variable that are no variable, such as the columns of a board whose rows
    /// are. Exactly one atom of each holds.
    pub lines: Vec<Vec<Atom>>,
}

pub(crate) struct Orbits<'a> {
    model: &'a Compiled,
    pub engine: Engine,
    projected: FixedBitSet,
    /// No symmetry may change its value.
    pub objective: Option<Var>,
    /// Whether an orbit may have the values of several variables.
    pub may_join: bool,
    last_work: u64,
    promised_work: u64,
}

impl<'a> Orbits<'a> {
    /// A search on a copy of `engine`, for orbits of the `projected` variables. It may do the first amount of
    /// `work`, or the second once it has found a symmetry.
    pub(crate) fn new(
        model: &'a Compiled,
        engine: &Engine,
        projected: FixedBitSet,
        work: [u64; 2],
    ) -> Self {
        let [last_work, promised_work] = work;
        Self {
            model,
            engine: engine.blank_copy(),
            projected,
            objective: None,
            may_join: false,
            last_work,
            promised_work,
        }
    }

    /// Propagates `atoms` in place of the last ones, and returns whether they may have a solution.
    pub(crate) fn enter(&mut self, atoms: &[Atom]) -> Result<bool, Error> {
        self.engine.backtrack(0);
        enter(&mut self.engine, atoms)
    }

    pub(crate) fn is_out_of_work(&self) -> bool {
        self.engine.budget.spent() > self.last_work
    }

    /// An orbit of several values, if one of the most constrained variables has one.
    pub(crate) fn find(&mut self) -> Option<Orbit> {
        let room =
            (self.last_work.checked_sub(self.engine.budget.spent())? / EDGE_COST).min(MAX_EDGES);
        let graph = Graph::new(self.model, &self.engine, &self.projected, self.objective, room);
        let edges = graph.as_ref().map_or(room + 1, |graph| graph.edges.total() as u64 / 2);
        self.engine.budget.spend_much(EDGE_COST * edges);
        let graph = &graph?;
        let mut search = Search {
            graph,
            budget: &mut self.engine.budget,
            last_work: &mut self.last_work,
            promised_work: self.promised_work,
        };
        let (colouring, mut cell_sizes) = (search.first_colouring(), HashMap::<u64, usize>::new());
        colouring.iter().for_each(|&colour| *cell_sizes.entry(colour).or_default() += 1);
        let alike = |vertex: usize| cell_sizes[&colouring[vertex]];
        let projected = graph.vertices.iter().filter(|found| self.projected[found.0.index()]);
        let mut variables = Vec::from_iter(
            projected
                .map(|found| found.1)
                .filter(|&values| values.clone().any(|vertex| alike(vertex) > 1)),
        );
        // As in any branching, few values that each exclude much make a small tree.
        let degree =
            |values: Range<usize>| values.map(|vertex| graph.edges[vertex].len()).sum::<usize>();
        variables.sort_by_cached_key(|&values| (values.len(), Reverse(degree(values.clone()))));

        // Booleans that follow from wider variables must not use up the tries.
        let ranked = variables.chunk_by(|a, b| (a.len() > 2) == (b.len() > 2));
        for &values in ranked.rev().flat_map(|kind| kind.iter().take(TRIED_VARIABLES)) {
            let mut own = None;
            for vertex in values.clone().filter(|&vertex| alike(vertex) > 1) {
                // Values that are often taken together would give many parts, with weights near 1.
                let is_joint = self.may_join
                    && alike(vertex) <= MAX_JOINT_ORBIT
                    && values.len() >= FEWEST_VALUES;
                let is_alone = || {
                    values.clone().filter(|&other| colouring[other] == colouring[vertex]).count()
                        == 1
                };
                let kept = match is_joint {
                    true => &colouring,
                    false if is_alone() => continue,
                    false => &*own.get_or_insert_with(|| search.marked(&colouring, values.clone())),
                };
                let (orbit, generators) = search.orbit(kept, vertex);
                let fits = is_joint && orbit.len() <= MAX_JOINT_ORBIT
                    || orbit.iter().all(|other| values.contains(other));
                // Branching on a part of an orbit would break the symmetries that join it to the rest.
                if search.is_over() {
                    return None;
                } else if orbit.len() > 1 && fits {
                    let atoms = |vertices: Vec<usize>| {
                        Vec::from_iter(vertices.into_iter().map(|vertex| graph.atoms[vertex]))
                    };
                    let mut lines =
                        Vec::from_iter(images(values.clone(), &generators).into_iter().map(atoms));
                    lines.retain(|line| line.iter().any(|atom| atom.var() != line[0].var()));
                    return Some(Orbit { atoms: atoms(orbit), lines });
                }
            }
        }
        None
    }
}

/// Some of the sets that `generators` take `vertices` to.
fn images(vertices: Range<usize>, generators: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut sets = vec![Vec::from_iter(vertices)];
    for next in 0..MAX_JOINT_ORBIT {
        for generator in generators {
            let Some(set) = sets.get(next) else { return sets };
            let mut image = Vec::from_iter(set.iter().map(|&vertex| generator[vertex]));
            image.sort_unstable();
            sets.extend((!sets.contains(&image)).then_some(image));
        }
    }
    sets
}
