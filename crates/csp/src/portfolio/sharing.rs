//! Lets a counter of components take turns with listing. Whichever finishes first has the count.
//!
//! The counter gets a small share of the work, until it has counted a component that listing would have
//! taken longer for. So a model without such structure loses little.

use crate::counting::{Counter, Ending, Job};
use crate::engine::propagate::Engine;
use crate::load::Compiled;
use crate::model::Error;
use crate::parameters::counting::{LEAD, LEAST_TURN, LONGEST_TURN, SETUP_PASSES, TRIAL_DIVISOR};
use crate::search::Statistics;

pub(super) struct Sharing {
    /// The job waits here until listing has paid for making the counter.
    job: Option<Job>,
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
    pub(super) fn new(job: Job) -> Self {
        Self { job: Some(job), counter: None, credited: 0, allowance: 0 }
    }

    /// Gives the counter the work that it has earned.
    pub(super) fn take_turn(
        &mut self,
        listing: Listing,
        model: &Compiled,
        engine: &Engine,
        statistics: &mut Statistics,
    ) -> Result<Ending, Error> {
        let (bits, spent) =
            self.counter.as_ref().map_or((0, 0), |it| (it.greatest_bits, it.work()));
        let leads =
            bits > 0 && (bits as f64 - 1.0).exp2() * listing.work_per_solution > spent as f64;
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
        if let Some(job) = self.job.take() {
            self.counter = Counter::new(job, model, engine);
        }
        let Some(counter) = &mut self.counter else { return Ok(Ending::Abandoned) };
        match counter.advance((self.allowance - setup).min(spent + LONGEST_TURN), statistics) {
            // Listing meets the same limit, and says how far it has come.
            Err(Error::Stopped(_)) => Ok(Ending::Abandoned),
            ending => ending,
        }
    }
}
