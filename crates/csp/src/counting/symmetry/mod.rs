//! Dividing a count by its symmetries, through orbital branching (Ostrowski et al., 2011).
//!
//! Take an orbit of values. The solutions with just `m` of them have each equally often, so their number
//! is that of those with the first value, times the size of the orbit, over `m`. The solutions with none
//! of the values are divided further. No orbit of solutions is assumed to be full, so the sum is exact.

mod automorphisms;
mod graph;

use std::collections::VecDeque;

use automorphisms::Search;
use fixedbitset::FixedBitSet;
use graph::Graph;

use super::{Job, enter};
use crate::engine::propagate::Engine;
use crate::engine::store::Atom;
use crate::load::Compiled;
use crate::model::Error;
use crate::parameters::symmetry::{
    EDGE_COST, FEWEST_VALUES, MAX_CUBES, MAX_EDGES, TRIED_VARIABLES,
};

/// The largest orbit whose values may be taken together.
const MAX_JOINT_ORBIT: usize = 8;

/// The weight that stands for 1. Each number up to [`MAX_JOINT_ORBIT`] divides it.
pub(crate) const UNIT_WEIGHT: u128 = 840;

/// A part of the search space, and for how many solutions each of its own stands.
pub(crate) struct Cube {
    pub atoms: Vec<Atom>,
    pub weight: u128,
}

impl Cube {
    fn with(&self, atoms: impl IntoIterator<Item = Atom>, weight: u128) -> Self {
        Self { atoms: self.atoms.iter().copied().chain(atoms).collect(), weight }
    }
}

pub(crate) enum Division {
    /// The count is the weighted sum of these counts.
    Cubes(Vec<Cube>),
    NoSymmetry,
    /// The work has run out before any symmetry was found.
    Unknown,
}

struct Divider<'a> {
    model: &'a Compiled,
    engine: Engine,
    projected: FixedBitSet,
    last_work: u64,
    promised_work: u64,
}

/// Divides `job`, whose one subtree must be the whole tree. It may do the first amount of `work`, or
/// the second once it has found a symmetry.
pub(crate) fn divide(
    job: &Job,
    model: &Compiled,
    engine: &Engine,
    work: [u64; 2],
) -> Result<Division, Error> {
    let mut divider = Divider {
        model,
        engine: engine.blank_copy(),
        projected: job.projected(&engine.state),
        last_work: work[0],
        promised_work: work[1],
    };
    let mut open = VecDeque::from([Cube { atoms: job.assumptions.clone(), weight: UNIT_WEIGHT }]);
    let (mut cubes, mut is_divided) = (Vec::new(), false);
    while let Some(cube) = open.pop_front() {
        if !divider.enter(&cube)? {
            continue;
        }
        let has_room = cubes.len() + open.len() < MAX_CUBES && cube.weight < u128::MAX >> 8;
        let Some(orbit) = has_room.then(|| divider.orbit()).flatten() else {
            cubes.push(cube);
            continue;
        };
        is_divided = true;
        open.push_front(cube.with(orbit.iter().map(|&atom| !atom), cube.weight));
        let with_first = cube.with([orbit[0]], cube.weight * orbit.len() as u128);
        if orbit.iter().all(|atom| atom.var() == orbit[0].var()) {
            open.push_back(with_first);
            continue;
        }
        for taken in 0..1_u32 << (orbit.len() - 1) {
            let others = orbit[1..]
                .iter()
                .zip(0..)
                .map(|(&atom, bit)| if taken >> bit & 1 == 1 { atom } else { !atom });
            let part =
                with_first.with(others, with_first.weight / u128::from(1 + taken.count_ones()));
            cubes.extend(divider.enter(&part)?.then_some(part));
        }
    }
    Ok(match is_divided {
        true => Division::Cubes(cubes),
        false if divider.engine.budget.spent() > divider.last_work => Division::Unknown,
        false => Division::NoSymmetry,
    })
}

impl Divider<'_> {
    /// Propagates `cube`, and returns whether it may have a solution.
    fn enter(&mut self, cube: &Cube) -> Result<bool, Error> {
        self.engine.backtrack(0);
        enter(&mut self.engine, &cube.atoms)
    }

    /// An orbit of several values within the current domains, if one of the first variables has one.
    fn orbit(&mut self) -> Option<Vec<Atom>> {
        let room =
            (self.last_work.checked_sub(self.engine.budget.spent())? / EDGE_COST).min(MAX_EDGES);
        let graph = Graph::new(self.model, &self.engine, &self.projected, room);
        let edges = graph.as_ref().map_or(room + 1, |graph| graph.edges.total() as u64 / 2);
        self.engine.budget.spend_much(EDGE_COST * edges);
        let graph = &graph?;
        let mut search = Search {
            graph,
            budget: &mut self.engine.budget,
            last_work: &mut self.last_work,
            promised_work: self.promised_work,
        };
        let colouring = search.first_colouring();
        let alike =
            |vertex: usize| colouring.iter().filter(|&&colour| colour == colouring[vertex]).count();
        let variables = graph.vertices.iter().filter(|found| self.projected[found.0.index()]);
        for (_, values) in variables.take(TRIED_VARIABLES) {
            let mut own = None;
            for vertex in values.clone().filter(|&vertex| alike(vertex) > 1) {
                // Values that are often taken together would give many parts, with weights near 1.
                let is_joint = alike(vertex) <= MAX_JOINT_ORBIT && values.len() >= FEWEST_VALUES;
                let kept = if is_joint {
                    &colouring
                } else {
                    &*own.get_or_insert_with(|| search.marked(&colouring, values.clone()))
                };
                let orbit = search.orbit(kept, vertex);
                let fits = orbit.len() <= MAX_JOINT_ORBIT
                    || orbit.iter().all(|other| values.contains(other));
                // Branching on a part of an orbit would break the symmetries that join it to the rest.
                if search.is_over() {
                    return None;
                } else if orbit.len() > 1 && fits {
                    return Some(orbit.into_iter().map(|vertex| graph.atoms[vertex]).collect());
                }
            }
        }
        None
    }
}
