//! Lets the ways of counting without listing take turns with it.
//!
//! The counter of components gets a small share of the work, until it has accounted for more solutions than
//! listing would have with that work. Whichever finishes first has the count. A like share goes to a search
//! for symmetries. So a model without such structure loses little.

use std::time::Duration;

use super::Settings;
use crate::counting::{
    Cache, Counter, Counting, Cube, Division, Ending, Job, Orbits, UNIT_WEIGHT, divide,
};
use crate::engine::propagate::Engine;
use crate::load::Compiled;
use crate::model::{Count, Error};
use crate::parameters::counting::{
    LEAD, LEAST_TURN, LISTING_COST, LONGEST_TURN, LUCKY_SOLUTIONS, NODES_BETWEEN_TURNS, PATIENCE,
    SETUP_PASSES, TRIAL_DIVISOR, WORK_PER_SECOND,
};
use crate::parameters::symmetry::{FIRST_LOOK, FORCED_LOOK, LOOK_DIVISOR, SHARD_LOOK};
use crate::search::Statistics;
use crate::sync::Instant;

/// How long threads list between two turns.
pub(super) const TURN_INTERVAL: Duration = Duration::from_millis(2);

pub(super) struct Sharing {
    job: Job,
    /// The node at which listing on the caller's thread gives it the next turn.
    pub next_turn: u64,
    /// The work of listing and counting at which symmetries are next sought, if they are.
    next_look: Option<u64>,
    /// It is made once listing has paid for that.
    counter: Option<Counter>,
    /// What earlier cubes have counted, until there is a counter.
    cache: Cache,
    /// The work of listing that the allowance has been raised for.
    credited: u64,
    /// The work that the counter may reach.
    allowance: u64,
}

/// What listing has done so far.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    work: u64,
    work_per_solution: f64,
}

impl Listing {
    pub(super) fn on_engine(engine: &Engine, solutions: u64) -> Self {
        let work = engine.budget.spent();
        Self { work, work_per_solution: work as f64 / solutions.max(1) as f64 }
    }

    /// Threads tell their effort only at their end, so it is estimated from when they `began`.
    pub(super) fn on_threads(began: Instant, threads: usize) -> Self {
        let work = (began.elapsed().as_secs_f64() * WORK_PER_SECOND) as u64;
        Self { work, work_per_solution: LISTING_COST / threads as f64 }
    }
}

/// What has come of a turn.
pub(super) enum Finding {
    NotYet,
    /// Listing is to finish alone.
    Nothing,
    Count(Count),
    /// These are to be counted in place of the job.
    Cubes(Vec<Cube>),
}

impl From<Ending> for Finding {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Paused => Self::NotYet,
            Ending::Abandoned => Self::Nothing,
            Ending::Counted(count) => Self::Count(count),
        }
    }
}

impl Sharing {
    pub(super) fn new(job: Job, settings: &Settings, cache: Cache) -> Self {
        let is_whole = settings.shard.is_none() && settings.cube.is_none();
        Self {
            job,
            next_turn: NODES_BETWEEN_TURNS,
            next_look: is_whole.then_some(FIRST_LOOK),
            counter: None,
            cache,
            credited: 0,
            allowance: 0,
        }
    }

    pub(super) fn into_cache(self) -> Cache {
        self.counter.map_or(self.cache, |counter| counter.cache)
    }

    fn counter(&mut self, model: &Compiled, engine: &Engine) -> &mut Counter {
        self.counter.get_or_insert_with(|| {
            let mut counter = Counter::new(self.job.clone(), model, engine, false);
            counter.cache = std::mem::take(&mut self.cache);
            counter
        })
    }

    /// Does what must come before listing: all that the user has asked for, and the division of a shard.
    pub(super) fn open(
        &mut self,
        settings: &Settings,
        model: &Compiled,
        engine: &Engine,
        statistics: &mut Statistics,
    ) -> Result<Finding, Error> {
        let work = match settings.counting {
            Counting::Symmetry | Counting::Both => Some(FORCED_LOOK),
            Counting::Auto if settings.cube.is_none() => settings.shard.map(|_| SHARD_LOOK),
            _ => None,
        };
        // The count of a shard must be whole, which the weights of joint orbits are not.
        let division = work.map(|work| self.look(model, engine, work, settings.shard.is_none()));
        if let Some(Division::Cubes(cubes)) = division.transpose()? {
            return Ok(Finding::Cubes(cubes));
        }
        match settings.counting {
            Counting::Auto => Ok(Finding::NotYet),
            Counting::Listing | Counting::Symmetry => Ok(Finding::Nothing),
            Counting::Components | Counting::Both => {
                let counter = self.counter(model, engine);
                let ending = counter.advance(u64::MAX);
                statistics.absorb(&counter.statistics);
                ending.map(Finding::from)
            }
        }
    }

    fn look(
        &self,
        model: &Compiled,
        engine: &Engine,
        work: [u64; 2],
        may_join: bool,
    ) -> Result<Division, Error> {
        let mut orbits = Orbits::new(model, engine, self.job.projected(&engine.state), work);
        orbits.may_join = may_join;
        divide(orbits, &self.job.assumptions)
    }

    /// Does the work that listing has earned it, and adds that to `statistics`.
    pub(super) fn take_turn(
        &mut self,
        listing: Listing,
        model: &Compiled,
        engine: &Engine,
        statistics: &mut Statistics,
    ) -> Result<Finding, Error> {
        self.next_turn += NODES_BETWEEN_TURNS;
        let finding = self.divide(listing, model, engine).and_then(|cubes| match cubes {
            Some(cubes) => Ok(Finding::Cubes(cubes)),
            None => self.count(listing, model, engine),
        });
        self.counter
            .iter_mut()
            .for_each(|counter| statistics.absorb(&std::mem::take(&mut counter.statistics)));
        match finding {
            // Listing meets the same limit, and says how far it has come.
            Err(Error::Stopped(_)) => Ok(Finding::Nothing),
            finding => finding,
        }
    }

    fn counter_work(&self) -> u64 {
        self.counter.as_ref().map_or(0, Counter::work)
    }

    /// How many times as fast as listing the counter has been.
    fn speedup(&self, listing: Listing) -> f64 {
        let covered = self
            .counter
            .as_ref()
            .map_or(0, |counter| counter.covered.saturating_sub(LUCKY_SOLUTIONS));
        covered as f64 * listing.work_per_solution / self.counter_work().max(1) as f64
    }

    /// The cubes of the symmetries, if a look is due and they promise more than the counter does.
    fn divide(
        &mut self,
        listing: Listing,
        model: &Compiled,
        engine: &Engine,
    ) -> Result<Option<Vec<Cube>>, Error> {
        let work = listing.work + self.counter_work();
        if self.next_look.take_if(|due| work >= *due).is_none() {
            return Ok(None);
        }
        let pays = |cubes: &Vec<Cube>| {
            let weight = cubes.iter().map(|cube| cube.weight / UNIT_WEIGHT).max();
            weight.is_none_or(|weight| weight as f64 >= self.speedup(listing))
        };
        match self.look(model, engine, [work / LOOK_DIVISOR, listing.work], true)? {
            Division::Cubes(cubes) => return Ok(Some(cubes).filter(pays)),
            Division::Unknown => self.next_look = work.checked_mul(2),
            Division::NoSymmetry => {}
        }
        Ok(None)
    }

    fn count(
        &mut self,
        listing: Listing,
        model: &Compiled,
        engine: &Engine,
    ) -> Result<Finding, Error> {
        let (leads, spent) = (self.speedup(listing) > 1.0, self.counter_work());
        if !leads && spent > PATIENCE {
            return Ok(Finding::Nothing);
        }
        let new_work =
            listing.work.saturating_sub(std::mem::replace(&mut self.credited, listing.work));
        let earned = if leads { new_work.saturating_mul(LEAD) } else { new_work / TRIAL_DIVISOR };
        self.allowance = self.allowance.saturating_add(earned);

        let setup = SETUP_PASSES * (engine.size() + 8 * model.original.constraint_count()) as u64;
        if self.allowance < setup + spent + LEAST_TURN {
            return Ok(Finding::NotYet);
        }
        let pause = (self.allowance - setup).min(spent + LONGEST_TURN);
        self.counter(model, engine).advance(pause).map(Finding::from)
    }
}
