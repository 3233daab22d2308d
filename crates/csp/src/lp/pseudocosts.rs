//! Branching by pseudo-costs (Bénichou et al., 1971): on the column whose rounding has raised the
//! relaxed objective most, in both directions.

use super::{Relaxation, WHOLE};
use crate::engine::store::{Atom, State};

/// The least gain that a direction counts with, so that the other still decides.
const LEAST_GAIN: f64 = 1e-6;

/// The gains for each unit of rounding.
#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

/// A decision whose gain is not known yet.
#[derive(Clone, Copy, Debug)]
struct Trial {
    column: usize,
    is_up: bool,
    rounding: f64,
    objective: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Pseudocosts {
    /// For each column, the gains of rounding it down and up.
    means: Vec<[Mean; 2]>,
    overall: Mean,
    trial: Option<Trial>,
}

impl Pseudocosts {
    /// The decision that promises most. It goes the way that costs less.
    pub(crate) fn choose(&mut self, lp: &Relaxation, state: &State) -> Option<Atom> {
        let objective = lp.objective_value()?;
        self.means.resize(lp.system.columns.len(), Default::default());
        // The overall mean counts as one observation of each column.
        let prior = (self.overall.sum / self.overall.count.max(1.0)).max(LEAST_GAIN);
        let candidates = lp.fractional(state).map(|(column, value)| {
            let roundings = [value - value.floor(), value.ceil() - value];
            let gains = [0, 1].map(|way| {
                let Mean { sum, count } = self.means[column][way];
                (roundings[way] * (sum + prior) / (count + 1.0)).max(LEAST_GAIN * WHOLE)
            });
            let is_up = gains[1] <= gains[0];
            (
                gains[0] * gains[1],
                value,
                Trial { column, is_up, rounding: roundings[usize::from(is_up)], objective },
            )
        });
        let (_, value, trial) = candidates.max_by(|a, b| a.0.total_cmp(&b.0))?;
        self.trial = Some(trial);
        let up = lp.system.columns[trial.column].at_least(value.ceil() as i64);
        Some(if trial.is_up { up } else { !up })
    }

    /// Notes the relaxation's solution after the last decision, if that was one of these.
    pub(crate) fn note_solve(&mut self, lp: &Relaxation) {
        self.note(lp.objective_value());
    }

    /// A conflict is as good as a gain of the whole gap.
    pub(crate) fn note_conflict(&mut self, lp: &Relaxation) {
        self.note(lp.ceiling());
    }

    pub(crate) fn backtrack(&mut self) {
        self.trial = None;
    }

    fn note(&mut self, objective: Option<f64>) {
        if let Some((trial, objective)) = self.trial.take().zip(objective) {
            let gain = (objective - trial.objective).max(0.0) / trial.rounding;
            for mean in [&mut self.means[trial.column][usize::from(trial.is_up)], &mut self.overall]
            {
                *mean = Mean { sum: mean.sum + gain, count: mean.count + 1.0 };
            }
        }
    }
}
