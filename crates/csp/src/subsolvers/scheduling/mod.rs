//! What the heuristics for schedules share: the instance, list scheduling, a population, and the
//! exchange of candidates with the engine.

mod candidate;
mod instance;
mod modes;
mod oracle;
mod pools;
mod population;
mod serial;
mod timelines;

pub(super) use candidate::{Candidate, Cost};
pub(super) use instance::Instance;
pub(super) use modes::Seat;
pub(super) use oracle::Oracle;
pub(super) use population::Population;
use serial::Serial;
pub(super) use serial::Wish;

use super::side_constraints::SideConstraints;
use super::stagnation::Stagnation;
use super::{Step, Subsolver, Turn};
use crate::engine::store::{Atom, View};
use crate::model::{Error, Limit, MAX_VALUE};
use crate::parameters::scheduling::RELEASE_ODDS;
use crate::random::Random;
use crate::structure::schedule::Schedule;

/// A heuristic for schedules.
pub(super) trait Heuristic: Send {
    /// Works for a moment, and shows good candidates to the workbench. It returns the work, or `None`
    /// if the heuristic does not suit the model after all.
    fn advance(&mut self, bench: &mut Workbench) -> Option<u64>;

    /// Is given a better solution that was found elsewhere.
    fn adopt(&mut self, solution: Candidate);
}

/// All that a heuristic works with.
pub(super) struct Workbench {
    pub instance: Instance,
    pub oracle: Oracle,
    pub serial: Serial,
    pub random: Random,
    /// The objective, if there is one and it is not the makespan.
    other_objective: Option<View>,
    /// Only a candidate of a lesser value is wanted.
    pub record: i64,
    /// The candidate that has set the record, if the engine has not seen it yet.
    pending: Option<Candidate>,
}

impl Workbench {
    pub(super) fn new(turn: &mut Turn) -> Option<Self> {
        let schedule = Schedule::read(&turn.problem.model)?;
        let mut side = SideConstraints::new(turn, |place| schedule.resource_items.contains(place))?;
        let instance = Instance::new(&schedule, &mut side, turn.problem.objective())?;
        Some(Self {
            oracle: Oracle::new(side, &instance),
            serial: Serial::new(&instance),
            random: Random::new(turn.problem.seed),
            other_objective: turn.problem.objective().filter(|_| instance.makespan.is_none()),
            record: MAX_VALUE,
            pending: None,
            instance,
        })
    }

    /// Whether the value of a candidate is its makespan.
    pub(super) fn seeks_makespan(&self) -> bool {
        self.other_objective.is_none()
    }

    /// A new schedule, by the usual rule with some noise.
    pub(super) fn construct(&mut self) -> Candidate {
        let mut keys = self.random_keys();
        let wishes = vec![Wish::default(); keys.len()];
        self.decode(&mut keys, &wishes)
    }

    /// The wish that `task` has its mode in `parent`, and if its start is watched, often that too.
    pub(super) fn inherit(&mut self, parent: &Candidate, task: usize) -> Wish {
        let is_held = self.oracle.watched_starts[task] && self.random.below(RELEASE_ODDS) != 0;
        Wish { mode: Some(parent.modes[task]), floor: is_held.then_some(parent.starts[task]) }
    }

    /// Keys for list scheduling that prefer the tasks with the most work after them, with noise.
    fn random_keys(&mut self) -> Vec<i64> {
        let Instance { tasks, successors, .. } = &self.instance;
        let mut keys = vec![0; tasks.len()];
        let noise = self.random.fraction();
        for (number, task) in tasks.iter().enumerate().rev() {
            let duration = task.modes[0].duration;
            let latest_end = successors[number].iter().map(|link| keys[link.other] - link.delay);
            let latest_end = latest_end.fold(task.modes[0].deadline, i64::min);
            keys[number] = latest_end
                - (duration as f64 * (1.0 + 2.0 * noise * self.random.fraction())) as i64;
        }
        keys
    }

    /// Schedules the tasks forwards in the order of `keys`.
    pub(super) fn decode(&mut self, keys: &mut [i64], wishes: &[Wish]) -> Candidate {
        let Self { instance, oracle, serial, .. } = self;
        let (order, mut candidate) = (instance.order_by(keys), Candidate::blank(instance));
        let violation = serial.forward(instance, &order, wishes, oracle, &mut candidate);
        candidate.cost = Cost { violation, value: candidate.makespan(instance) };
        if let Some(objective) = self.other_objective.filter(|_| violation == 0) {
            match oracle.evaluate(instance, &candidate, objective) {
                Some(value) => candidate.cost.value = value,
                None => self.reject(&mut candidate),
            }
        }
        candidate
    }

    /// Keeps `candidate` for the engine if it sets a record. It is marked as broken instead if the
    /// side constraints refute it.
    pub(super) fn show(&mut self, candidate: &mut Candidate) {
        if candidate.cost >= (Cost { violation: 0, value: self.record }) {
            return;
        }
        if self.oracle.is_alert && !self.oracle.side.allows(self.atoms(candidate)) {
            return self.reject(candidate);
        }
        (self.record, self.pending) = (candidate.cost.value, Some(candidate.clone()));
    }

    fn reject(&mut self, candidate: &mut Candidate) {
        self.oracle.blame(&self.instance, candidate);
        candidate.cost.violation = 1;
    }

    fn atoms(&self, candidate: &Candidate) -> Vec<Atom> {
        let value = self.instance.makespan.or(self.other_objective);
        let bound = value.map(|value| {
            value.at_most(candidate.cost.value.max(self.oracle.side.state().min(value)))
        });
        candidate.atoms(&self.instance).chain(bound).collect()
    }
}

/// Runs a heuristic as a subsolver.
pub(super) struct Driver<H> {
    heuristic: H,
    bench: Workbench,
    /// The objective of the best solution that the heuristic knows of.
    known: Option<i64>,
    /// The workbench's record at that solution.
    confirmed: i64,
    /// A heuristic that is not favoured has none until it has found a solution.
    stagnation: Option<Stagnation>,
}

impl<H: Heuristic + 'static> Driver<H> {
    pub(super) fn boxed(heuristic: H, bench: Workbench, is_favoured: bool) -> Box<dyn Subsolver> {
        let (confirmed, stagnation) = (bench.record, is_favoured.then(Stagnation::default));
        Box::new(Self { heuristic, bench, known: None, confirmed, stagnation })
    }
}

impl<H: Heuristic> Driver<H> {
    /// Takes the best solution, if another method has found it.
    fn catch_up(&mut self, turn: &Turn) {
        let Workbench { instance, other_objective, .. } = &self.bench;
        if std::mem::replace(&mut self.known, turn.shared.cost()) != self.known
            && let Some((best, value)) =
                turn.shared.best().zip(instance.makespan.or(*other_objective))
        {
            self.confirmed = best.of_view(value);
            if self.confirmed < self.bench.record {
                self.heuristic.adopt(Candidate::of(instance, &best, self.confirmed));
                (self.bench.record, self.bench.pending) = (self.confirmed, None);
            }
        }
    }

    /// Hands the pending candidate to the engine.
    fn offer(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let Some(mut candidate) = self.bench.pending.take() else { return Ok(Step::Paused) };
        let step = turn.try_candidate(&self.bench.atoms(&candidate))?;
        if step == Step::Paused {
            self.bench.reject(&mut candidate);
            self.bench.record = self.confirmed;
        }
        Ok(step)
    }
}

impl<H: Heuristic> Subsolver for Driver<H> {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        self.catch_up(turn);
        // The first solution is offered at once, and later ones at the end of each time slice.
        while turn.work_left() > 0 && (self.known.is_some() || self.bench.pending.is_none()) {
            let Some(work) = self.heuristic.advance(&mut self.bench) else {
                return Ok(Step::Retired);
            };
            let placing = std::mem::take(&mut self.bench.serial.work);
            turn.engine.budget.spend_much(work + placing + self.bench.oracle.side.take_work());
            turn.engine.budget.check_if_due().map_err(Limit::error)?;
        }
        let step = self.offer(turn)?;
        if step == Step::Found || self.stagnation.is_some() {
            self.stagnation.get_or_insert_default().note(turn, step == Step::Found);
        }
        Ok(step)
    }

    fn progress(&mut self, turn: &Turn) -> f64 {
        self.stagnation.as_ref().map_or(0.0, |stagnation| stagnation.progress(turn))
    }
}
