//! Ruin and recreate: slack induction by string removals (Christiaens and Vanden Berghe, 2020).
//!
//! Each iteration removes a few strings of visits near one stop, and inserts them again greedily.
//! Simulated annealing decides whether to keep the result. The side constraints are consulted only
//! once the engine has refused a plan, since most of them hold anyway.

mod annealing;
mod cooling;
mod guide;
mod plan;
mod recreate;
mod ruin;
mod steering;
mod two_opt;

use std::sync::Arc;

use annealing::Annealing;
use guide::Guide;
use plan::Plan;

use super::offers::Offers;
use super::source::Source;
use crate::engine::store::Atom;
use crate::model::{DEPOT, Error};
use crate::parameters::routing::STEPS_PER_UNIT;
use crate::subsolvers::stagnation::Stagnation;
use crate::subsolvers::{Step, Subsolver, Turn};

struct RuinRecreate {
    source: Arc<Source>,
    annealing: Annealing,
    offers: Offers,
    /// The objective of the best solution that it has seen.
    seen: Option<i64>,
    stagnation: Stagnation,
}

pub(crate) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let source = Arc::new(Source::read(turn)?);
    let mut annealing = Annealing::new(source.instance(turn), turn.problem.seed);
    if turn.problem.objective().is_some_and(|objective| !source.determines(objective)) {
        annealing.guide = Some(Guide::new(turn, &source, &annealing.instance)?);
    }
    let (offers, stagnation) = (Offers::new(source.places()), Stagnation::default());
    Some(Box::new(RuinRecreate { source, annealing, offers, seen: None, stagnation }))
}

impl Subsolver for RuinRecreate {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        if turn.is_new_slice {
            self.follow_fleet_size(turn);
        }
        if self.seen != turn.shared.cost() {
            self.adopt_best(turn);
        }
        let annealing = &mut self.annealing;
        let is_due = self.offers.wait(turn, || {
            let steps = annealing.iterate();
            let advice = annealing.guide.as_mut().map_or(0, Guide::take_work);
            (steps + STEPS_PER_UNIT * advice, annealing.best.as_ref().map(|best| best.value))
        })?;
        let step = if is_due { self.offer(turn)? } else { Step::Paused };
        self.stagnation.note(turn, step == Step::Found);
        Ok(step)
    }

    fn progress(&mut self, turn: &Turn) -> f64 {
        self.stagnation.progress(turn)
    }
}

impl RuinRecreate {
    /// Gives up the vehicles that a better solution cannot afford. The engine must be at the root.
    fn follow_fleet_size(&mut self, turn: &Turn) {
        let Some(routing) = self.source.routing() else { return };
        let most = turn.engine.state.max(routing.used) as usize;
        if most < self.annealing.instance.limits.vehicles.1 {
            self.annealing.limit_fleet(most);
            self.offers.value = self.offers.value.filter(|_| self.annealing.best.is_some());
        }
    }

    /// Takes the best solution for the best plan, unless it knows a better one.
    fn adopt_best(&mut self, turn: &Turn) {
        self.seen = turn.shared.cost();
        let Some(solution) = turn.shared.best() else { return };
        let plan = Plan::new(&self.annealing.instance, &self.source.routes(&solution));
        self.offers.value = self.annealing.consider(plan).or(self.offers.value);
    }

    fn offer(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let Some(best) = self.annealing.best.clone() else { return Ok(Step::Paused) };
        let mut atoms = self.source.atoms(&turn.engine.state, &best.plan.to_routes());
        atoms.extend(self.times(&best.plan));
        self.offers.value = Some(best.value);
        let step = turn.try_candidate(&atoms)?;
        if step != Step::Paused {
            return Ok(step);
        }
        if self.annealing.guide.is_none() {
            self.annealing.guide = Guide::new(turn, &self.source, &self.annealing.instance);
            self.annealing.reconsider();
        }
        // The refused plan must not stand in the way of dearer ones.
        (self.annealing.best, self.offers.value) = (None, None);
        self.adopt_best(turn);
        Ok(if self.annealing.guide.is_some() { Step::Paused } else { Step::Retired })
    }

    /// The earliest arrivals on the routes of `plan` that the side constraints allow.
    fn times(&mut self, plan: &Plan) -> Vec<Atom> {
        let Annealing { instance, guide, .. } = &mut self.annealing;
        let (Some(routing), Some(timing)) = (self.source.routing(), &instance.limits.timing) else {
            return Vec::new();
        };
        let mut times: Vec<i64> = timing.windows.iter().map(|window| window.0).collect();
        for (stop, time) in guide.iter_mut().flat_map(|guide| guide.arrivals(instance, plan)) {
            times[stop] = time;
        }
        let mut atoms = Vec::new();
        for route in &plan.routes {
            let mut before = DEPOT;
            for stop in route.stops() {
                times[stop] = times[stop].max(times[before] + timing.durations.get(before, stop));
                atoms.push(routing.arrivals[stop].is(times[stop]));
                before = stop;
            }
        }
        atoms
    }
}
