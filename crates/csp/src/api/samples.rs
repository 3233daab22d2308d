//! Random solutions as an iterator.

use std::fmt;
use std::sync::Arc;

use crate::counting::Sampler;
use crate::load::Compiled;
use crate::model::{Error, Solution};
use crate::portfolio::{Root, Settings, check, job};
use crate::sync::Instant;

/// An endless stream of solutions, each drawn uniformly at random, for
/// [`Solver::samples`](crate::Solver::samples). It is empty if there is no solution, and ends after an error.
#[must_use = "a search does nothing until it is iterated"]
pub struct Samples {
    model: Arc<Compiled>,
    /// It is absent once the stream has ended, and a mistake until that has been reported.
    sampler: Option<Result<Sampler, Error>>,
    drawn: u64,
}

impl Samples {
    pub(super) fn new(root: &mut Root, model: &Arc<Compiled>, settings: &Settings) -> Self {
        let sampler = job(model, settings).and_then(|job| {
            let engine = root.prepare(settings.stop(Instant::now()))?;
            Ok(engine.map(|engine| Sampler::new(job, model, engine, settings.seed)))
        });
        Self { model: Arc::clone(model), sampler: sampler.transpose(), drawn: 0 }
    }

    fn draw(&mut self, mut sampler: Sampler) -> Result<Option<Solution>, Error> {
        let Some(values) = sampler.sample(&self.model)? else { return Ok(None) };
        let solution = self.model.bindings.solution(&values);
        check(&self.model.original, &solution)?;
        (self.sampler, self.drawn) = (Some(Ok(sampler)), self.drawn + 1);
        Ok(Some(solution))
    }
}

impl Iterator for Samples {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut drawn = self.sampler.take()?.and_then(|sampler| self.draw(sampler));
        if let Err(Error::Stopped(stopped)) = &mut drawn {
            stopped.solutions = self.drawn;
        }
        drawn.transpose()
    }
}

impl fmt::Debug for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Samples").field("drawn", &self.drawn).finish_non_exhaustive()
    }
}
