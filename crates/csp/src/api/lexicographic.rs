//! Optimising several objectives in turn.

use std::time::Duration;

use super::{Objective, Outcome, Solver, Verdict};
use crate::model::{Error, Fact, IntVar, Limit, Quality, Solution};
use crate::portfolio::Settings;
use crate::search::Statistics;
use crate::sync::Instant;

/// A solver that is lent for a series of searches. It gets its settings back at the end, and the sum
/// of their statistics.
pub(super) struct Lexicographic<'a> {
    pub solver: &'a mut Solver,
    pub saved: Settings,
    objectives: Vec<Objective>,
    /// The value of each objective, in the user's direction.
    vars: Vec<IntVar>,
    began: Instant,
    statistics: Statistics,
}

impl<'a> Lexicographic<'a> {
    pub(super) fn new(solver: &'a mut Solver, objectives: Vec<Objective>) -> Result<Self, Error> {
        let began = Instant::now();
        if objectives.is_empty() {
            return Err(Error::LengthMismatch {
                what: "the objectives",
                expected: 1,
                found: 0,
                origin: None,
            });
        }
        let vars = solver
            .define(&objectives.iter().map(|objective| &objective.expr).collect::<Vec<_>>())?;
        let solver = solver.in_charge();
        solver.model.bindings.views(&vars)?;
        let saved = solver.settings.clone();
        solver.settings.visible = None;
        Ok(Self { solver, saved, objectives, vars, began, statistics: Statistics::default() })
    }

    /// Each objective as a cost, of which less is better.
    pub(super) fn costs(&self) -> impl Iterator<Item = IntVar> {
        self.vars.iter().zip(&self.objectives).map(|(&var, objective)| var * objective.sign)
    }

    /// Optimises among all the solutions.
    pub(super) fn solve(&mut self) -> Result<Outcome, Error> {
        let mut outcome = self.solve_within([])?;
        if let (Some(best), Some(&bound)) = (&mut outcome.solution, outcome.bounds.first()) {
            let quality = Some(Quality { objective: best.value(self.vars[0]), bound });
            outcome.values = best.values(&self.vars);
            self.publish(best);
            best.quality = quality;
        }
        Ok(outcome)
    }

    /// Optimises where `facts` are true. The solution is yet to be [published](Self::publish).
    pub(super) fn solve_within(
        &mut self,
        facts: impl IntoIterator<Item = Fact>,
    ) -> Result<Outcome, Error> {
        self.solver.assume(self.saved.assumptions.iter().copied().chain(facts));
        let mut outcome = Outcome {
            verdict: Verdict::Unknown,
            solution: None,
            values: Vec::new(),
            bounds: Vec::new(),
            limit: None,
        };
        for (&var, objective) in self.vars.iter().zip(&self.objectives) {
            let time_limit = self.time_left().into_iter().chain(objective.time_limit).min();
            let ending =
                self.solver.time_limit(time_limit).improving(&var.into(), objective.sign).optimum();
            let effort = self.solver.statistics();
            self.statistics.absorb(&effort);
            self.statistics.solutions += effort.solutions;
            match ending {
                Ok(None) => return Ok(Outcome { verdict: Verdict::Infeasible, ..outcome }),
                Ok(Some(best)) => {
                    outcome.bounds.push(best.value(var));
                    outcome.solution = Some(best);
                }
                Err(Error::Stopped(stopped)) => {
                    outcome.bounds.extend(stopped.bound);
                    outcome.limit = Some(stopped.limit);
                    outcome.solution = stopped.best.or(outcome.solution);
                }
                Err(mistake) => return Err(mistake),
            }
            let Some(best) = &outcome.solution else { break };
            outcome.verdict =
                if outcome.limit.is_some() { Verdict::Feasible } else { Verdict::Optimal };
            if outcome.limit == Some(Limit::Cancelled)
                || (outcome.limit.is_some() && self.time_left() == Some(Duration::ZERO))
            {
                break;
            }
            let cost = var * objective.sign;
            self.solver
                .settings
                .assumptions
                .push(cost.at_most(objective.tolerated(best.value(cost))));
            let model = &self.solver.model.original;
            let values: Vec<_> = model
                .legend
                .declared()
                .map(|var| IntVar::new(model.id, var).is(best.of(var)))
                .collect();
            self.solver.target(None).warm_start(values);
        }
        Ok(outcome)
    }

    fn time_left(&self) -> Option<Duration> {
        self.saved.time_limit.map(|limit| limit.saturating_sub(self.began.elapsed()))
    }

    /// Takes from `solution` what only these searches know.
    pub(super) fn publish(&self, solution: &mut Solution) {
        self.saved.visible.inspect(|&count| solution.truncate(count));
        solution.quality = None;
    }
}

impl Drop for Lexicographic<'_> {
    fn drop(&mut self) {
        self.solver.settings = std::mem::take(&mut self.saved);
        self.solver.run.statistics = Statistics { time: self.began.elapsed(), ..self.statistics };
    }
}
