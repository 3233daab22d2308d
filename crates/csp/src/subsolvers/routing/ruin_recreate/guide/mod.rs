//! Searching under side constraints, which only their own small engine understands.
//!
//! The guide judges a plan by what the side constraints can see of it, and charges for each part
//! that they refuse. It also steers insertion, since few plans would satisfy them by chance.

mod advice;
mod objective;
mod sight;

use std::sync::Arc;

use objective::Objective;
use sight::{Sight, Watched};

use super::plan::Plan;
use super::steering::{Steering, Successors};
use crate::engine::store::Atom;
use crate::subsolvers::Turn;
use crate::subsolvers::routing::instance::{FORBIDDEN, Instance};
use crate::subsolvers::routing::source::Source;
use crate::subsolvers::side_constraints::SideConstraints;

pub(super) struct Guide {
    side: SideConstraints,
    source: Arc<Source>,
    watched: Watched,
    objective: Objective,
    /// The verdicts on the current plan, and on the one that was judged last.
    current: Verdict,
    latest: Verdict,
    steering: Steering,
    /// The places whose successors or arrivals the steering lets change.
    loose: Vec<usize>,
    /// Its own work, besides that of the side constraints.
    work: u64,
}

#[derive(Clone, Default)]
struct Verdict {
    sight: Option<Sight>,
    /// The place of each part that was refused.
    faults: Vec<usize>,
    /// When each watched stop is to be reached.
    arrivals: Vec<(usize, i64)>,
    surcharge: i64,
}

impl Guide {
    /// It fails if the side constraints have no solution.
    pub(super) fn new(turn: &mut Turn, source: &Arc<Source>, instance: &Instance) -> Option<Self> {
        let mut side = SideConstraints::new(turn, |item| source.understands(item))?;
        let goal = turn.problem.objective().filter(|&objective| !source.determines(objective));
        let is_watched = |var| side.touches(var) || goal.is_some_and(|goal| goal.var() == var);
        let timing = instance.limits.timing.as_ref();
        Some(Self {
            watched: Watched::new(source, |view| is_watched(view.var())),
            objective: Objective::new(goal, source, &mut side),
            side,
            source: Arc::clone(source),
            current: Verdict::default(),
            latest: Verdict::default(),
            steering: Steering {
                successors: vec![Successors::Any; instance.places()],
                windows: timing.map_or(Vec::new(), |timing| timing.windows.clone()),
            },
            loose: Vec::new(),
            work: 0,
        })
    }

    /// What to add to the cost of `plan`, for what is refused and for the rest of the objective.
    pub(super) fn judge(&mut self, instance: &Instance, plan: &Plan) -> i64 {
        let sight = self.watched.look(&self.source, self.side.state(), instance, plan);
        self.work += (instance.places() / 2 + 8 * (sight.facts.len() + sight.visits.len())) as u64;
        if self.current.sight.as_ref() == Some(&sight) {
            self.latest.clone_from(&self.current);
            return self.latest.surcharge;
        }
        let mut faults = assume(&mut self.side, sight.all_facts(&self.source));
        let arrivals = self.settle_arrivals(&sight, &mut faults);
        let rest = self.objective.surcharge(&self.source, self.side.state(), plan.cost(instance));
        self.side.backtrack(0);
        let surcharge = FORBIDDEN * faults.len() as i64 + rest;
        self.latest = Verdict { sight: Some(sight), faults, arrivals, surcharge };
        surcharge
    }

    /// Whether the plan that was judged last is allowed.
    pub(super) fn approves(&self) -> bool {
        self.latest.faults.is_empty()
    }

    /// Notes that the plan that was judged last has become the current one.
    pub(super) fn accept(&mut self) {
        self.current.clone_from(&self.latest);
    }

    /// When the watched stops of `plan` are to be reached.
    pub(super) fn arrivals(&mut self, instance: &Instance, plan: &Plan) -> Vec<(usize, i64)> {
        self.judge(instance, plan);
        self.latest.arrivals.clone()
    }

    pub(super) fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work) + self.side.take_work()
    }

    /// Gives each watched visit the earliest time that is allowed. Waiting delays the later ones.
    fn settle_arrivals(&mut self, sight: &Sight, faults: &mut Vec<usize>) -> Vec<(usize, i64)> {
        let Some(routing) = self.source.routing() else { return Vec::new() };
        let at_earliest = sight.visits.iter().map(|visit| (visit.stop, visit.earliest));
        if self.side.assume(at_earliest.clone().map(|(stop, time)| routing.arrivals[stop].is(time)))
        {
            return at_earliest.collect();
        }
        let mut visits = sight.visits.clone();
        visits.retain(|visit| !faults.contains(&visit.stop));
        visits.sort_by_key(|visit| (visit.earliest, visit.rank));
        let (mut arrivals, mut departures) = (Vec::new(), std::collections::HashMap::new());
        for visit in visits {
            let arrival = routing.arrivals[visit.stop];
            let delayed = departures.get(&visit.route).map_or(i64::MIN, |at| at + visit.travel);
            let time = self.side.next_allowed(arrival, visit.earliest.max(delayed));
            match time.filter(|&time| self.side.assume([arrival.is(time)])) {
                Some(time) => {
                    departures.insert(visit.route, time - visit.travel);
                    arrivals.push((visit.stop, time));
                }
                None => faults.push(visit.stop),
            }
        }
        arrivals
    }
}

/// Assumes as many of `facts` as it can, in order, and returns the places of the others.
fn assume(
    side: &mut SideConstraints,
    facts: impl Iterator<Item = (usize, Atom)> + Clone,
) -> Vec<usize> {
    if side.assume(facts.clone().map(|fact| fact.1)) {
        return Vec::new();
    }
    facts.filter(|fact| !side.assume([fact.1])).map(|fact| fact.0).collect()
}
