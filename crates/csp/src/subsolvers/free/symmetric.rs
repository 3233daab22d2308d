//! Free search in a part of the tree that has an image of every solution, for shorter proofs.
//!
//! Of the values of a variable that symmetries exchange, only the first is kept, and that is repeated with the
//! symmetries that are left. These are assumptions of this search alone, so its nogoods hold for all the others.

use fixedbitset::FixedBitSet;

use super::Free;
use crate::counting::Orbits;
use crate::engine::store::Atom;
use crate::model::Error;
use crate::parameters::symmetry::{BROKEN_SCORES, PROOF_DIVISORS};
use crate::subsolvers::{Step, Subsolver, Turn};

#[derive(Default)]
struct Symmetric {
    removals: Vec<Atom>,
    /// The work at which it next looks for symmetries.
    next_look: u64,
    search: Option<Free>,
}

pub(in crate::subsolvers) fn start(_: &mut Turn) -> Option<Box<dyn Subsolver>> {
    Some(Box::new(Symmetric::default()))
}

impl Symmetric {
    /// Adds the removals that a share of the work so far can find.
    fn look(&mut self, turn: &mut Turn) -> Result<(), Error> {
        let (problem, spent) = (turn.problem, turn.engine.budget.spent());
        let work = PROOF_DIVISORS.map(|divisor| (spent / divisor).max(turn.work_left()));
        let all = FixedBitSet::from_iter(0..turn.engine.state.var_count());
        let mut orbits = Orbits::new(&problem.model, turn.engine, all, work);
        orbits.objective = problem.objective().map(|objective| objective.var());
        while orbits.enter(&[&problem.assumptions[..], &self.removals].concat())?
            && let Some(orbit) = orbits.find()
        {
            self.removals.extend(orbit.atoms[1..].iter().map(|&atom| !atom));
            self.search = None;
        }
        turn.engine.budget.spend_much(orbits.engine.budget.spent() + turn.engine.size() as u64);
        self.next_look =
            if orbits.is_out_of_work() { 2 * turn.engine.budget.spent() } else { u64::MAX };
        Ok(())
    }
}

impl Subsolver for Symmetric {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        if turn.is_new_slice && turn.engine.budget.spent() >= self.next_look {
            self.look(turn)?;
        }
        if self.removals.is_empty() {
            return Ok(if self.next_look == u64::MAX { Step::Retired } else { Step::Idle });
        }
        let search = self.search.get_or_insert_with(|| {
            let mut search = Free::new(turn, None);
            search.tree.assign(&self.removals);
            search
        });
        search.step(turn)
    }

    fn progress(&mut self, turn: &Turn) -> f64 {
        let score = BROKEN_SCORES[usize::from(turn.problem.objective().is_some())];
        if self.removals.is_empty() { 0.0 } else { score }
    }
}
