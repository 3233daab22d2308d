//! What a user has asked of the searches.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::shards::MAX_SHARDS;
use crate::counting::{Counting, Cube};
use crate::engine::store::{Atom, Bindings, Cancel, Stop};
use crate::model::{Error, Fact, IntVar};
use crate::search::{Audit, Branching, Learning, Restarts};
use crate::subsolvers::{Enough, Listener};
use crate::sync::Instant;

const MAX_THREADS: usize = 4096;

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub branching: Branching,
    pub is_hint: bool,
    pub learning: Learning,
    /// Whether to ignore the propagators' reasons, as the harness does to test the default one.
    pub default_reasons: bool,
    pub audit: Option<Arc<Mutex<Audit>>>,
    /// The place in `METHODS` of the one method that a test wants to run.
    pub forced: Option<usize>,
    pub counting: Counting,
    /// What a count takes in place of the assumptions, if it is one part of a divided count.
    pub cube: Option<Cube>,
    pub restarts: Option<Restarts>,
    pub seed: u64,
    pub threads: Option<usize>,
    pub time_limit: Option<Duration>,
    pub node_limit: Option<u64>,
    pub solution_limit: Option<u64>,
    pub stall_limit: Option<Duration>,
    /// Its target is in the user's direction.
    pub enough: Enough,
    pub cancel: Option<Cancel>,
    pub listener: Option<Listener>,
    pub warm_start: Vec<Fact>,
    /// The number of variables that a solution shows, if the model has more than the user knows.
    pub visible: Option<usize>,
    pub assumptions: Vec<Fact>,
    pub projection: Option<Vec<IntVar>>,
    pub shard: Option<(usize, usize)>,
}

impl Settings {
    /// Reports a mistake even if the search would end before it mattered.
    pub(crate) fn check(&self, bindings: &Bindings) -> Result<(), Error> {
        let mentioned = self.assumptions.iter().chain(&self.warm_start).map(|fact| &fact.var);
        let mut vars = mentioned.chain(self.projection.iter().flatten());
        vars.try_for_each(|&var| bindings.view(var).map(drop))?;
        match self.shard {
            Some((index, count)) if index >= count => Err(Error::InvalidShard { index, count }),
            Some((_, count)) if count > MAX_SHARDS => {
                Err(Error::TooLarge { what: "shards", limit: MAX_SHARDS, origin: None })
            }
            _ if self.threads > Some(MAX_THREADS) => {
                Err(Error::TooLarge { what: "threads", limit: MAX_THREADS, origin: None })
            }
            _ => Ok(()),
        }
    }

    /// When a search that has `begun` must stop.
    pub(crate) fn stop(&self, begun: Instant) -> Stop {
        let deadline = self.time_limit.and_then(|limit| begun.checked_add(limit));
        Stop { deadline, cancels: self.cancel.iter().cloned().collect(), stall: None }
    }

    /// The assumptions as atoms.
    pub(super) fn assumed(&self, bindings: &Bindings) -> Result<Vec<Atom>, Error> {
        match &self.cube {
            Some(cube) => Ok(cube.atoms.clone()),
            None => self.assumptions.iter().map(|&fact| bindings.atom(fact)).collect(),
        }
    }

    pub(super) fn thread_count(&self) -> usize {
        match self.threads {
            Some(0) => std::thread::available_parallelism().map_or(1, Into::into),
            chosen => chosen.unwrap_or(1),
        }
    }
}
