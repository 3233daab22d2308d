//! Steering insertion towards what the side constraints allow.
//!
//! The watched places that a ruin has not reached keep their successors. Each of the others is told
//! what is allowed, given those.

use super::{Guide, Sight, assume};
use crate::engine::store::Atom;
use crate::model::DEPOT;
use crate::parameters::routing::{LONGEST_STRING, LOOSENING_ODDS, UNSTEERED_ODDS};
use crate::random::Random;
use crate::subsolvers::routing::instance::Instance;
use crate::subsolvers::routing::ruin_recreate::plan::Plan;
use crate::subsolvers::routing::ruin_recreate::steering::{Steering, Successors};

impl Guide {
    /// Prepares the steering for the ruined `plan`, from which it may remove more. It returns whether
    /// there is any, for some iterations try their luck.
    pub(in crate::subsolvers::routing::ruin_recreate) fn steer(
        &mut self,
        instance: &Instance,
        plan: &mut Plan,
        random: &mut Random,
    ) -> bool {
        if random.below(UNSTEERED_ODDS) == 0 {
            return false;
        }
        let Some(sight) = self.current.sight.take() else { return false };
        self.loosen(&sight, plan, random);
        for &(from, to) in &sight.arcs {
            self.steering.successors[from] = Successors::Only(to);
        }
        if let Some(timing) = &instance.limits.timing {
            self.steering.windows.clone_from(&timing.windows);
        }
        if !self.loose.is_empty() {
            let loose = self.loose.clone();
            // The totals change with any insertion, and are said to be about the depot.
            let is_firm = |fact: &(usize, Atom)| fact.0 != DEPOT && !loose.contains(&fact.0);
            assume(&mut self.side, sight.all_facts(&self.source).filter(is_firm));
            let mut arcs: Vec<_> = sight.arcs.iter().filter(|arc| loose.contains(&arc.0)).collect();
            while !arcs.is_empty() {
                let &(from, to) = arcs.swap_remove(random.place(arcs.len()));
                self.steering.successors[from] = if arcs.is_empty() && random.below(2) == 0 {
                    self.allowed_successors(instance, from)
                } else {
                    self.choose_successor(instance, plan, (from, to), random)
                };
            }
            loose.iter().for_each(|&stop| self.narrow_window(stop));
            loose.iter().for_each(|&stop| plan.remove_stop(instance, stop));
            self.side.backtrack(0);
        }
        self.current.sight = Some(sight);
        true
    }

    pub(in crate::subsolvers::routing::ruin_recreate) fn steering(&self) -> &Steering {
        &self.steering
    }

    /// The stops that the steering wants inserted afresh.
    pub(in crate::subsolvers::routing::ruin_recreate) fn loose_stops(
        &self,
    ) -> impl Iterator<Item = usize> {
        self.loose.iter().copied().filter(|&place| place != DEPOT)
    }

    /// Finds the watched places that the ruin has reached, and adds some that were refused. Since a
    /// constraint may need two to change at once, it sometimes adds another.
    fn loosen(&mut self, sight: &Sight, plan: &Plan, random: &mut Random) {
        let is_absent = |place: usize| place != DEPOT && plan.route_of(place).is_none();
        let is_broken =
            |&&(from, to): &&(usize, usize)| from != to && (is_absent(from) || is_absent(to));
        let timed = sight.visits.iter().map(|visit| visit.stop);
        let loose = &mut self.loose;
        loose.clear();
        loose.extend(sight.arcs.iter().filter(is_broken).map(|arc| arc.0));
        loose.extend(timed.clone().filter(|&stop| is_absent(stop)));
        loose.extend(self.current.faults.get(random.place(self.current.faults.len())));
        let mut watched = sight.arcs.iter().map(|arc| arc.0).chain(timed);
        if !loose.is_empty() && random.below(LOOSENING_ODDS) == 0 {
            loose.extend(watched.nth(random.place(sight.arcs.len() + sight.visits.len())));
        }
    }

    fn allowed_successors(&mut self, instance: &Instance, from: usize) -> Successors {
        let is_allowed = |&to: &usize| self.source.allows(self.side.state(), from, to);
        self.work += instance.places() as u64;
        Successors::Among((0..instance.places()).filter(is_allowed).collect())
    }

    /// Assumes a successor of `from`: perhaps the `old` one, or else one of the nearest that are
    /// allowed, or else any. It makes room in the route of a new one.
    fn choose_successor(
        &mut self,
        instance: &Instance,
        plan: &mut Plan,
        (from, old): (usize, usize),
        random: &mut Random,
    ) -> Successors {
        let (places, offset) = (instance.places(), random.place(instance.places()));
        let near = [old].into_iter().chain(instance.neighbours[from].iter().copied());
        let mut options = near.chain((0..2 * places).map(|count| (offset + count) % places));
        let chosen = options.find(|&to| {
            self.work += 1;
            self.source.allows(self.side.state(), from, to)
                && random.below(2) == 0
                && self.side.assume([self.source.arc(from, to)])
        });
        if let Some(to) = chosen.filter(|&to| to != old) {
            plan.remove_string(instance, to, LONGEST_STRING, random);
        }
        chosen.map_or(Successors::Any, Successors::Only)
    }

    fn narrow_window(&mut self, stop: usize) {
        let arrival = self.source.routing().and_then(|routing| routing.arrivals.get(stop));
        if let Some(&arrival) = arrival.filter(|_| stop != DEPOT) {
            let ((min, max), window) =
                (self.side.state().bounds(arrival), &mut self.steering.windows[stop]);
            *window = (window.0.max(min), window.1.min(max));
        }
    }
}
