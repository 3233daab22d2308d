//! Simulated annealing over ruined and recreated plans.

use super::cooling::Cooling;
use super::guide::Guide;
use super::plan::Plan;
use super::recreate::Inserter;
use crate::parameters::routing::{
    EAGER_ODDS, FLEET_REDUCTION, JOINED_NEIGHBOURS, JOINS, STEPS_PER_STOP,
};
use crate::random::Random;
use crate::subsolvers::routing::instance::{FORBIDDEN, Instance};

/// A plan, with what the side constraints add to its cost.
#[derive(Clone)]
pub(super) struct Rated {
    pub plan: Plan,
    pub value: i64,
}

pub(super) struct Annealing {
    pub instance: Instance,
    pub guide: Option<Guide>,
    /// The best plan that breaks no rule.
    pub best: Option<Rated>,
    current: Rated,
    /// The copy of the current plan that is changed.
    candidate: Plan,
    cooling: Cooling,
    /// The most routes for now, which are fewer than the best plan has while the fleet is reduced.
    vehicles: usize,
    /// For each stop, in how many iterations it has been missing.
    absences: Vec<u64>,
    /// Scratch: the stops to insert.
    loose: Vec<usize>,
    random: Random,
}

impl Annealing {
    pub(super) fn new(instance: Instance, seed: u64) -> Self {
        let plan = Plan::new(&instance, &[]);
        Self {
            guide: None,
            best: None,
            current: Rated { value: plan.cost(&instance), plan: plan.clone() },
            candidate: plan,
            cooling: Cooling::default(),
            vehicles: instance.limits.vehicles.1,
            absences: vec![0; instance.places()],
            loose: Vec::new(),
            random: Random::new(seed),
            instance,
        }
    }

    /// Makes `plan` the best if it is, and returns its value unless it breaks a rule.
    pub(super) fn consider(&mut self, plan: Plan) -> Option<i64> {
        let surcharge = self.guide.as_mut().map_or(0, |guide| guide.judge(&self.instance, &plan));
        let value = plan.cost(&self.instance) + surcharge;
        let is_allowed =
            plan.is_valid(&self.instance) && self.guide.as_ref().is_none_or(Guide::approves);
        if is_allowed && self.best.as_ref().is_none_or(|best| value < best.value) {
            self.best = Some(Rated { plan, value });
        }
        is_allowed.then_some(value)
    }

    /// Has every plan from now on use at most so many routes.
    pub(super) fn limit_fleet(&mut self, most: usize) {
        (self.instance.limits.vehicles.1, self.vehicles) = (most, self.vehicles.min(most));
        self.best = self.best.take().filter(|best| best.plan.used <= most);
        self.reconsider();
    }

    /// Goes on from `plan`, which becomes the best if it is.
    fn go_to(&mut self, plan: Plan) {
        let surcharge = self.guide.as_mut().map_or(0, |guide| guide.judge(&self.instance, &plan));
        self.current = Rated { value: plan.cost(&self.instance) + surcharge, plan: plan.clone() };
        self.candidate = plan;
        self.note_current();
    }

    /// Judges the current plan afresh, after the rules have changed. It gives up its shortest routes
    /// if it has too many.
    pub(super) fn reconsider(&mut self) {
        let mut routes = self.current.plan.to_routes();
        routes.sort_by_key(|route| std::cmp::Reverse(route.len()));
        routes.truncate(self.vehicles);
        self.go_to(Plan::new(&self.instance, &routes));
    }

    /// Makes one iteration, and returns the steps that it has taken.
    pub(super) fn iterate(&mut self) -> u64 {
        let is_stuck = self.vehicles < self.instance.limits.vehicles.1
            && self.cooling.elapsed() > FLEET_REDUCTION
            && self.current.plan.missing(&self.instance).next().is_some();
        if self.cooling.cycles == 0 {
            self.construct();
        }
        if self.cooling.elapsed() >= 1.0 {
            self.begin_cycle();
        } else if is_stuck {
            self.return_to_best();
        }
        self.cooling.cool();
        self.ruin_and_recreate();
        // Reversing or cutting a route would break its pairs.
        if self.instance.limits.pairs.is_empty() {
            (0..JOINS).for_each(|_| self.join_neighbours());
        }
        std::mem::take(&mut self.candidate.steps)
    }

    /// Makes the first plan by insertion.
    fn construct(&mut self) {
        self.loose.clone_from(&self.candidate.absent);
        self.recreate(false);
        self.decide(i64::MAX / 2);
    }

    fn begin_cycle(&mut self) {
        self.return_to_best();
        self.cooling.reheat(&self.instance, &self.current.plan);
        // Small changes never empty a route, however much its vehicle costs.
        let (limits, plan) = (&self.instance.limits, &self.current.plan);
        if limits.vehicle_cost > 0 && self.best.is_some() && plan.used > limits.vehicles.0.max(1) {
            self.vehicles = plan.used - 1;
            self.reconsider();
        }
    }

    fn return_to_best(&mut self) {
        self.vehicles = self.instance.limits.vehicles.1;
        if let Some(best) = &self.best {
            self.go_to(best.plan.clone());
        }
    }

    fn ruin_and_recreate(&mut self) {
        let Self { instance, candidate, loose, random, .. } = self;
        loose.clear();
        let mut seed = instance.stops().start + random.place(instance.stops().len());
        let missing: Vec<usize> = candidate.missing(instance).collect();
        if !missing.is_empty() && random.below(2) == 0 {
            seed = missing[random.place(missing.len())];
        }
        let was_absent = candidate.absent.len();
        candidate.ruin(instance, seed, loose, random);
        let is_steered =
            self.guide.as_mut().is_some_and(|guide| guide.steer(instance, candidate, random));
        let mut done = was_absent;
        while let Some(&stop) = candidate.absent.get(done) {
            for other in instance.pairs_of[stop].iter().flat_map(|pair| pair.stops) {
                candidate.remove_stop(instance, other);
            }
            done += 1;
        }
        loose.extend(missing.iter().chain(&candidate.absent[was_absent..]));
        if let Some(guide) = self.guide.as_ref().filter(|_| is_steered) {
            loose.extend(guide.loose_stops());
        }
        self.recreate(is_steered);
        missing.iter().for_each(|&stop| self.absences[stop] += 1);
        let allowance = self.cooling.allowance(&mut self.random);
        self.decide(allowance);
    }

    fn recreate(&mut self, is_steered: bool) {
        let mut inserter = Inserter {
            instance: &self.instance,
            steering: self.guide.as_ref().filter(|_| is_steered).map(Guide::steering),
            vehicles: self.vehicles,
            is_eager: self.random.below(EAGER_ODDS) == 0,
            random: &mut self.random,
            pending: Vec::new(),
        };
        inserter.sort(&mut self.loose);
        self.loose.iter().for_each(|&stop| inserter.insert(&mut self.candidate, stop));
        self.candidate.steps += STEPS_PER_STOP * (1 + self.loose.len() as u64);
    }

    fn join_neighbours(&mut self) {
        let Self { instance, random, .. } = self;
        let stop = instance.stops().start + random.place(instance.stops().len());
        let Some(&other) = instance.neighbours[stop].get(random.place(JOINED_NEIGHBOURS)) else {
            return;
        };
        let allowance = self.cooling.allowance(random);
        if self.candidate.join(instance, [stop, other], allowance) {
            self.decide(allowance);
        }
    }

    /// Keeps the candidate if it is less than `allowance` worse than the current plan.
    fn decide(&mut self, allowance: i64) {
        let value = self.accepted_value(allowance);
        self.candidate.settle(&self.instance, &mut self.current.plan, value.is_some());
        if let Some(value) = value {
            self.current.value = value;
            self.note_current();
        }
    }

    fn accepted_value(&mut self, allowance: i64) -> Option<i64> {
        let Self { instance, candidate, current, guide, .. } = self;
        // With a tight fleet, it is progress to miss stops that have been easier to place.
        let hardness =
            |plan: &Plan| plan.missing(instance).map(|stop| self.absences[stop]).sum::<u64>();
        let is_easier = current.value > FORBIDDEN && hardness(candidate) < hardness(&current.plan);
        let is_accepted = |value: i64| is_easier || value < current.value + allowance;
        let cost = candidate.cost(instance);
        let Some(guide) = guide else { return Some(cost).filter(|&cost| is_accepted(cost)) };
        let value = is_accepted(cost).then(|| cost + guide.judge(instance, candidate));
        value.filter(|&value| is_accepted(value))
    }

    /// Follows a change of the current plan, which the guide has just judged.
    fn note_current(&mut self) {
        self.guide.iter_mut().for_each(Guide::accept);
        if self.guide.as_ref().is_none_or(Guide::approves)
            && self.best.as_ref().is_none_or(|best| self.current.value < best.value)
            && self.current.plan.is_valid(&self.instance)
        {
            self.best = Some(self.current.clone());
            self.candidate.steps += 4 * self.instance.places() as u64;
        }
    }
}
