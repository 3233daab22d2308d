//! Uniform sampling: each branch is taken with a chance in proportion to its count.
//!
//! The first sample counts everything. The later ones find their counts in the cache.

use super::components::{Component, Split};
use super::{Counter, Ending, Job, enter};
use crate::engine::propagate::Engine;
use crate::engine::store::{Assignment, Var};
use crate::load::Compiled;
use crate::model::{Count, Error};
use crate::parameters::counting::CACHE_BYTES;
use crate::random::Random;

pub(crate) struct Sampler {
    counter: Counter,
    random: Random,
}

/// Why a draw has no solution to give.
enum Miss {
    NoSolution,
    Abandoned,
    Error(Error),
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Sampler {
    /// A sampler for `job`, which must have no subtree.
    pub(crate) fn new(job: Job, model: &Compiled, engine: &Engine, seed: u64) -> Self {
        Self { counter: Counter::new(job, model, engine, false), random: Random::new(seed) }
    }

    /// A random solution, unless there is none.
    pub(crate) fn sample(&mut self, model: &Compiled) -> Result<Option<Assignment>, Error> {
        let mut drawn = self.draw();
        if let Err(Miss::Abandoned) = drawn {
            self.counter =
                Counter::new(self.counter.job.clone(), model, &self.counter.engine, true);
            drawn = self.draw();
        }
        match drawn {
            Ok(values) => Ok(Some(values)),
            Err(Miss::NoSolution) => Ok(None),
            Err(Miss::Abandoned) => Err(Error::TooLarge {
                what: "bytes of subproblems to sample from",
                limit: CACHE_BYTES,
                origin: None,
            }),
            Err(Miss::Error(error)) => Err(error),
        }
    }

    fn draw(&mut self) -> Result<Assignment, Miss> {
        let mut left = self.counter.open_root(&[])?.ok_or(Miss::NoSolution)?;
        if self.count(left.clone())?.is_zero() {
            return Err(Miss::NoSolution);
        }
        while let Some(component) = left.components.pop() {
            let Split { free, components } = self.branch(&component)?;
            left.free.extend(free);
            left.components.extend(components);
        }
        let values =
            Vec::from_iter(left.free.into_iter().map(|var| var.is(self.random_value(var))));
        enter(&mut self.counter.engine, &values)?;
        Ok(Assignment::of(&self.counter.engine.state))
    }

    /// Enters a random branch of `component`, which has a solution.
    fn branch(&mut self, component: &Component) -> Result<Split, Miss> {
        let ((branches, _), level) =
            (self.counter.branches(component), self.counter.engine.state.level());
        let total = self.count(Split { free: Vec::new(), components: vec![component.clone()] })?;
        let (rank, mut passed) = (self.random_below(&total), Count::default());
        for atom in branches {
            if let Some(split) = self.counter.open(&[atom], &component.vars)? {
                passed += &self.count(split.clone())?;
                if passed > rank {
                    return Ok(split);
                }
            }
            self.counter.engine.backtrack(level);
        }
        // The branches add up to their component, unless a user's code has changed its mind.
        let constraint = "a propagator or predicate that gives varying answers".to_owned();
        Err(Error::WrongSolution { constraint }.into())
    }

    fn count(&mut self, split: Split) -> Result<Count, Miss> {
        self.counter.add(split);
        match self.counter.advance(u64::MAX)? {
            Ending::Counted(count) => Ok(count),
            Ending::Paused | Ending::Abandoned => Err(Miss::Abandoned),
        }
    }

    /// Drawing as many bits as `bound` has succeeds at least every other time.
    fn random_below(&mut self, bound: &Count) -> Count {
        loop {
            let mut bytes =
                Vec::from_iter((0..bound.bits().div_ceil(8)).map(|_| self.random.word() as u8));
            bytes.last_mut().into_iter().for_each(|top| *top >>= (8 - bound.bits() % 8) % 8);
            let number = Count::from_bytes(&bytes);
            if number < *bound {
                return number;
            }
        }
    }

    fn random_value(&mut self, var: Var) -> i64 {
        let domain = self.counter.engine.state.domain(var);
        let mut rank = self.random_below(&domain.size().into()).to_u64().unwrap_or(0) as i64;
        let within = domain.ranges().find_map(|range| {
            let value = range.start() + rank;
            rank = value - range.end() - 1;
            (rank < 0).then_some(value)
        });
        within.expect("the rank is below the size")
    }
}
