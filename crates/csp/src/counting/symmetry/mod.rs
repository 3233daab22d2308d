//! Dividing a count by its symmetries, through orbital branching (Ostrowski et al., 2011).
//!
//! Take an orbit of values. The solutions with just `m` of them have each equally often, so their number
//! is that of those with the first value, times the size of the orbit, over `m`. The solutions with none
//! of the values are divided further. No orbit of solutions is assumed to be full, so the sum is exact.

mod automorphisms;
mod graph;
mod orbits;

use std::collections::VecDeque;

use orbits::Orbit;
pub(crate) use orbits::Orbits;

use crate::engine::store::{Atom, State};
use crate::model::{Error, Limit};
use crate::parameters::symmetry::{MAX_CUBES, MAX_SUBTREES};

/// The weight that stands for 1. Each number up to [`orbits::MAX_JOINT_ORBIT`] divides it.
pub(crate) const UNIT_WEIGHT: u128 = 840;

/// A part of the search space, and for how many solutions each of its own stands.
#[derive(Clone)]
pub(crate) struct Cube {
    pub atoms: Vec<Atom>,
    pub weight: u128,
    /// Sets of which exactly one atom holds, and from which orbits have been taken.
    lines: Vec<Vec<Atom>>,
}

impl Cube {
    fn with(&self, atoms: impl IntoIterator<Item = Atom>, weight: u128) -> Self {
        Self {
            atoms: self.atoms.iter().copied().chain(atoms).collect(),
            weight,
            lines: self.lines.clone(),
        }
    }

    /// Its disjoint subtrees within the domains of `state`. The lines have few atoms left, which a branching on
    /// variables would notice only deep in the tree.
    pub(crate) fn subtrees(&self, state: &State) -> VecDeque<Vec<Atom>> {
        let mut subtrees = VecDeque::from([Vec::new()]);
        for line in self.lines.iter().filter(|line| !line.iter().any(|&atom| state.holds(atom))) {
            let open = Vec::from_iter(line.iter().copied().filter(|&atom| !state.holds(!atom)));
            if subtrees.len() * open.len() <= MAX_SUBTREES {
                let paths = subtrees
                    .iter()
                    .flat_map(|path| open.iter().map(move |&atom| [path, &[atom][..]].concat()));
                subtrees = paths.collect();
            }
        }
        subtrees
    }
}

pub(crate) enum Division {
    /// The count is the weighted sum of these counts.
    Cubes(Vec<Cube>),
    NoSymmetry,
    /// The work has run out before any symmetry was found.
    Unknown,
}

/// Divides the solutions in which `assumptions` hold. The weights are whole unless the orbits may join variables.
pub(crate) fn divide(mut orbits: Orbits, assumptions: &[Atom]) -> Result<Division, Error> {
    let mut open = VecDeque::from([Cube {
        atoms: assumptions.to_vec(),
        weight: UNIT_WEIGHT,
        lines: Vec::new(),
    }]);
    let (mut cubes, mut is_divided) = (Vec::new(), false);
    while let Some(cube) = open.pop_front() {
        if !orbits.enter(&cube.atoms)? {
            continue;
        }
        let has_room = cubes.len() + open.len() < MAX_CUBES && cube.weight < u128::MAX >> 8;
        let Some(Orbit { atoms: orbit, lines }) = has_room.then(|| orbits.find()).flatten() else {
            cubes.push(cube);
            continue;
        };
        is_divided = true;
        open.push_front(cube.with(orbit.iter().map(|&atom| !atom), cube.weight));
        let mut with_first = cube.with([orbit[0]], cube.weight * orbit.len() as u128);
        with_first.lines.extend(lines);
        let others =
            Vec::from_iter(orbit[1..].iter().copied().filter(|atom| atom.var() != orbit[0].var()));
        open.push_back(with_first.with(others.iter().map(|&atom| !atom), with_first.weight));
        for taken in 1..1_u32 << others.len() {
            let atoms = others
                .iter()
                .zip(0..)
                .map(|(&atom, bit)| if taken >> bit & 1 == 1 { atom } else { !atom });
            let part =
                with_first.with(atoms, with_first.weight / u128::from(1 + taken.count_ones()));
            cubes.extend(orbits.enter(&part.atoms)?.then_some(part));
        }
    }
    // Every shard must divide alike, so a limit must not pass for the end of the symmetries.
    orbits.engine.budget.check().map_err(Limit::error)?;
    Ok(match is_divided {
        true => Division::Cubes(cubes),
        false if orbits.is_out_of_work() => Division::Unknown,
        false => Division::NoSymmetry,
    })
}
