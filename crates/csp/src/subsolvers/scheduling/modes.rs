//! The ways in which a task can run, such as on one machine or another.
//!
//! Models state that choice in many ways. So it is not read but tried: each setting of the task's
//! durations and demands that the side constraints allow is a mode.

use smallvec::SmallVec;

use super::pools::Pools;
use crate::engine::store::{Atom, State, View};
use crate::model::clamp;
use crate::parameters::scheduling::{MAX_TRIED_VALUES, SPARE_MODES};
use crate::structure::schedule::{Claim, Precedence, Task};
use crate::subsolvers::side_constraints::SideConstraints;

pub(crate) struct Mode {
    /// What chooses this mode.
    pub atoms: Vec<Atom>,
    pub duration: i64,
    /// The earliest start.
    pub release: i64,
    /// The latest end.
    pub deadline: i64,
    /// The resources that it uses, each with its demand. The lists below say the same, for speed.
    pub claims: Vec<(usize, i64)>,
    pub machines: SmallVec<[Seat; 1]>,
    /// For each pool that it uses, its packed demands.
    pub demands: SmallVec<[(usize, u64); 1]>,
}

/// A machine, and the place of a task among those that can run on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Seat {
    pub machine: usize,
    pub place: usize,
}

/// The modes of `task`, if it has any, and for each of the precedences that leave it, a delay after
/// its end that is enough in every mode.
pub(super) fn modes(
    task: &Task,
    leaving: &[&Precedence],
    pools: &Pools,
    side: &mut SideConstraints,
) -> Option<(Vec<Mode>, Vec<i64>)> {
    let amounts: Vec<View> =
        task.claims.iter().flat_map(|claim| [claim.duration, claim.demand]).collect();
    let (mut modes, mut delays) = (Vec::new(), vec![i64::MIN; leaving.len()]);
    for mut atoms in settings(&amounts, side, task.claims.len() + SPARE_MODES) {
        // The last decision usually implies the others, which rule out the earlier modes.
        let last = atoms.len().saturating_sub(1);
        let is_decisive = side.assume(atoms[last..].iter().copied())
            && amounts.iter().all(|&amount| side.state().is_fixed(amount));
        if is_decisive {
            atoms.drain(..last);
        }
        if side.assume(atoms.iter().copied())
            && let Some(mode) = Mode::new(task, atoms, pools, side.state())
        {
            for (delay, precedence) in delays.iter_mut().zip(leaving) {
                let lag =
                    precedence.lag.iter().map(|&term| least(side.state(), term)).sum::<i128>();
                *delay = clamp(lag - i128::from(mode.duration)).max(*delay);
            }
            modes.push(mode);
        }
        side.backtrack(0);
    }
    (!modes.is_empty()).then_some((modes, delays))
}

/// The least value of a term, which need not be in range.
fn least(state: &State, term: View) -> i128 {
    i128::from(term.scale) * i128::from(state.lower(term.side)) + i128::from(term.offset)
}

/// Up to `most` lists of decisions that each fix all of `amounts`. A wide amount takes only its least values.
fn settings(amounts: &[View], side: &mut SideConstraints, most: usize) -> Vec<Vec<Atom>> {
    let (mut found, mut path, mut untried) = (Vec::new(), Vec::new(), vec![(0, None)]);
    while let Some((depth, decision)) = untried.pop().filter(|_| found.len() < most) {
        side.backtrack(depth);
        path.truncate(depth);
        if decision.is_some() && !side.assume(decision) {
            continue;
        }
        path.extend(decision);
        match amounts.iter().find(|&&amount| !side.state().is_fixed(amount)) {
            Some(&open) => {
                let values = side.state().values(open).take(MAX_TRIED_VALUES);
                untried.extend(values.map(|value| (path.len(), Some(open.is(value)))));
            }
            None => found.push(path.clone()),
        }
    }
    side.backtrack(0);
    found
}

impl Mode {
    /// The mode that `state` has fixed, unless it demands more than there is.
    fn new(task: &Task, atoms: Vec<Atom>, pools: &Pools, state: &State) -> Option<Self> {
        let is_used = |claim: &&Claim| state.min(claim.duration) > 0 && state.min(claim.demand) > 0;
        let longest = |claims: &mut dyn Iterator<Item = &Claim>| {
            claims.map(|claim| state.min(claim.duration)).max()
        };
        let duration = longest(&mut task.claims.iter().filter(is_used))
            .or(longest(&mut task.claims.iter()))
            .unwrap_or(0);
        let (release, latest) = state.bounds(task.start);
        let (machines, demands) = (SmallVec::new(), SmallVec::new());
        let mut mode = Self {
            atoms,
            duration,
            release,
            deadline: latest + duration,
            claims: Vec::new(),
            machines,
            demands,
        };
        for &Claim { resource, place, demand, .. } in task.claims.iter().filter(is_used) {
            mode.claims.push((resource, state.min(demand)));
            if pools.is_machine(resource) {
                mode.machines.push(Seat { machine: resource, place });
            } else {
                pools.add(resource, state.min(demand), &mut mode.demands)?;
            }
        }
        Some(mode)
    }
}
