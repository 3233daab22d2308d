//! Lets the ways of counting without listing take turns with it.
//!
//! The counter of components gets a small share of the work, until it has counted a component that listing
//! would have taken longer for. Whichever finishes first has the count. While listing stays ahead, a like
//! share goes to a search for symmetries. So a model without such structure loses little.

use crate::counting::{Counter, Cube, Division, Ending, Job, divide};
use crate::engine::propagate::Engine;
use crate::load::Compiled;
use crate::model::Error;
use crate::parameters::counting::{
    LEAD, LEAST_TURN, LONGEST_TURN, PATIENCE, SETUP_PASSES, TRIAL_DIVISOR,
};
use crate::parameters::symmetry::{FIRST_LOOK, LOOK_DIVISOR};
use crate::search::Statistics;

pub(super) struct Sharing {
    job: Job,
    /// The work of listing at which symmetries are next sought, if they are.
    next_look: Option<u64>,
    /// It is made once listing has paid for that.
    counter: Option<Counter>,
    /// The work of listing that the allowance has been raised for.
    credited: u64,
    /// The work that the counter may reach.
    allowance: u64,
}

/// What listing has done so far.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    pub work: u64,
    pub work_per_solution: f64,
}

impl Sharing {
    pub(super) fn new(job: Job, may_divide: bool) -> Self {
        Self {
            job,
            next_look: may_divide.then_some(FIRST_LOOK),
            counter: None,
            credited: 0,
            allowance: 0,
        }
    }

    fn leads(&self, listing: Listing) -> bool {
        self.counter.as_ref().is_some_and(|counter| {
            let bits = counter.greatest_bits as f64;
            bits > 0.0 && (bits - 1.0).exp2() * listing.work_per_solution > counter.work() as f64
        })
    }

    /// The cubes to count in place of the job, if it is time to look for symmetries and there are some.
    pub(super) fn divide(
        &mut self,
        listing: Listing,
        model: &Compiled,
        engine: &Engine,
    ) -> Result<Option<Vec<Cube>>, Error> {
        if self.leads(listing) || self.next_look.take_if(|due| listing.work >= *due).is_none() {
            return Ok(None);
        }
        match divide(&self.job, model, engine, [listing.work / LOOK_DIVISOR, listing.work / 2]) {
            Ok(Division::Cubes(cubes)) => return Ok(Some(cubes)),
            Ok(Division::Unknown) => self.next_look = listing.work.checked_mul(2),
            Ok(Division::NoSymmetry) | Err(Error::Stopped(_)) => {}
            Err(mistake) => return Err(mistake),
        }
        Ok(None)
    }

    /// Gives the counter the work that it has earned.
    pub(super) fn take_turn(
        &mut self,
        listing: Listing,
        model: &Compiled,
        engine: &Engine,
        statistics: &mut Statistics,
    ) -> Result<Ending, Error> {
        let (leads, spent) = (self.leads(listing), self.counter.as_ref().map_or(0, Counter::work));
        if !leads && spent > PATIENCE {
            return Ok(Ending::Abandoned);
        }
        let new_work =
            listing.work.saturating_sub(std::mem::replace(&mut self.credited, listing.work));
        self.allowance = self.allowance.saturating_add(if leads {
            new_work.saturating_mul(LEAD)
        } else {
            new_work / TRIAL_DIVISOR
        });

        let setup = SETUP_PASSES * (engine.size() + 8 * model.original.constraint_count()) as u64;
        if self.allowance < setup + spent + LEAST_TURN {
            return Ok(Ending::Paused);
        }
        if self.counter.is_none() {
            self.counter = Counter::new(self.job.clone(), model, engine);
        }
        let Some(counter) = &mut self.counter else { return Ok(Ending::Abandoned) };
        match counter.advance((self.allowance - setup).min(spent + LONGEST_TURN), statistics) {
            // Listing meets the same limit, and says how far it has come.
            Err(Error::Stopped(_)) => Ok(Ending::Abandoned),
            ending => ending,
        }
    }
}
