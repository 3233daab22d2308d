//! The progress of a heuristic, which proves nothing.

use super::{Step, Subsolver, Turn};
use crate::model::{Error, Limit};
use crate::parameters::heuristics::FADING;
use crate::parameters::packing::MAX_REJECTIONS;

/// A heuristic deserves the more time the more recently it has improved, as a share of all the work.
/// So it dominates a large problem, and soon leaves a small one to the proof.
#[derive(Default)]
pub(super) struct Stagnation {
    improved_at: u64,
}

impl Stagnation {
    /// Notes the end of a step, which may have found a better solution.
    pub(super) fn note(&mut self, turn: &Turn, has_improved: bool) {
        if has_improved || self.improved_at == 0 {
            self.improved_at = turn.engine.budget.spent();
        }
    }

    pub(super) fn progress(&self, turn: &Turn) -> f64 {
        (self.improved_at as f64 / turn.engine.budget.spent().max(1) as f64).powf(FADING)
    }
}

/// A heuristic whose candidates the engine may reject.
pub(super) trait Heuristic: Send + Sized + 'static {
    fn advance(&mut self, turn: &mut Turn) -> Result<Step, Error>;

    /// How many of its candidates in a row have come to nothing.
    fn rejections(&self) -> u32;

    /// The heuristic as a subsolver, which fades while it finds nothing and retires if it is rejected.
    fn subsolver(self) -> Box<dyn Subsolver> {
        Box::new((self, Stagnation::default()))
    }
}

impl<H: Heuristic> Subsolver for (H, Stagnation) {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let (heuristic, stagnation) = self;
        if heuristic.rejections() > MAX_REJECTIONS {
            return Ok(Step::Retired);
        }
        turn.shared.is_settled().map_err(Limit::error)?;
        let step = heuristic.advance(turn)?;
        stagnation.note(turn, step == Step::Found);
        Ok(step)
    }

    fn progress(&mut self, turn: &Turn) -> f64 {
        self.1.progress(turn)
    }
}
