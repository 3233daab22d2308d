//! Inserting stops one by one where they cost least. Now and then a *blink* overlooks a position.

use super::plan::{Plan, Route, Visit};
use super::steering::Steering;
use crate::model::{DEPOT, Pair};
use crate::parameters::routing::{BLINK_ODDS, ORDER_WEIGHTS};
use crate::random::Random;
use crate::subsolvers::routing::instance::{FORBIDDEN, Instance, MISSING};

pub(super) struct Inserter<'a> {
    pub instance: &'a Instance,
    pub steering: Option<&'a Steering>,
    /// The most routes.
    pub vehicles: usize,
    /// Whether an optional stop is inserted even at a loss, which may pay once its neighbours follow.
    pub is_eager: bool,
    pub random: &'a mut Random,
    /// The stops of a group that are still to be inserted. Their shipments are not carried yet.
    pub pending: Vec<usize>,
}

/// Where to insert a stop, and what that costs.
#[derive(Clone, Copy)]
struct Position {
    cost: i64,
    rank: usize,
}

impl Inserter<'_> {
    /// Puts `stops` into one of several orders, each of which suits some instances.
    pub(super) fn sort(&mut self, stops: &mut [usize]) {
        let Instance { costs, limits, .. } = self.instance;
        (1..stops.len()).for_each(|last| stops.swap(last, self.random.place(last + 1)));
        let reach = |stop: usize| costs.get(DEPOT, stop);
        let [random, heavy, far, near, urgent] = ORDER_WEIGHTS;
        let urgent = if limits.timing.is_some() { urgent } else { 0 };
        let draw = self.random.below(random + heavy + far + near + urgent);
        match &limits.timing {
            _ if draw < random => {}
            _ if draw < random + heavy => stops.sort_by_key(|&stop| -limits.demands[stop]),
            _ if draw < random + heavy + far => stops.sort_by_key(|&stop| -reach(stop)),
            Some(timing) if draw >= random + heavy + far + near => {
                stops.sort_by_key(|&stop| timing.windows[stop].1 - timing.windows[stop].0);
            }
            _ => stops.sort_by_key(|&stop| reach(stop)),
        }
    }

    /// Inserts `stop` with all that pairs tie to it, if it is absent, fits and is worth its cost.
    pub(super) fn insert(&mut self, plan: &mut Plan, stop: usize) {
        if plan.route_of(stop).is_some() {
            return;
        }
        if !self.instance.pairs_of[stop].is_empty() {
            return self.insert_group(plan, &self.instance.group_of(stop));
        }
        let room = self.instance.limits.capacity - self.instance.limits.demands[stop];
        let (mut best, mut least, mut steps) = (None, self.worth(stop), 0);
        for (number, route) in plan.routes.iter().enumerate() {
            steps += 1;
            if route.load <= room
                && let Some(bonus) = self.opening_bonus(plan, route)
            {
                steps += route.visits.len();
                if let Some(position) = self.cheapest(route, stop, least + bonus) {
                    (best, least) = (Some((number, position)), position.cost - bonus);
                }
            }
        }
        plan.steps += steps as u64;
        if let Some((number, position)) = best {
            plan.insert(self.instance, stop, number, position.rank);
        }
    }

    /// Tries the stops of `group` one after the other in each route, and keeps the cheapest result.
    fn insert_group(&mut self, plan: &mut Plan, group: &[usize]) {
        let instance = self.instance;
        let (mut best, mut least) = (None, group.iter().map(|&stop| self.worth(stop)).sum::<i64>());
        for number in 0..plan.routes.len() {
            let Some(bonus) = self.opening_bonus(plan, &plan.routes[number]) else { continue };
            let (mut ranks, mut cost) = (Vec::new(), -bonus);
            for (done, &stop) in group.iter().enumerate() {
                let route = &plan.routes[number];
                group[done + 1..].clone_into(&mut self.pending);
                // A later stop may replace a forbidden arc of an earlier one.
                let limit = least - if cost > FORBIDDEN / 2 { 0 } else { cost };
                let position = self.cheapest(route, stop, limit);
                plan.steps += route.visits.len() as u64;
                let Some(position) = position else { break };
                plan.insert(instance, stop, number, position.rank);
                ranks.push(position.rank);
                cost += position.cost;
            }
            if !ranks.is_empty() {
                plan.remove(instance, number, |_, stop| group.contains(&stop));
            }
            if ranks.len() == group.len() && cost < least {
                (best, least) = (Some((number, ranks)), cost);
            }
        }
        self.pending.clear();
        if let Some((number, ranks)) = best {
            group
                .iter()
                .zip(ranks)
                .for_each(|(&stop, rank)| plan.insert(instance, stop, number, rank));
        }
    }

    /// An insertion of `stop` must cost less than this.
    fn worth(&self, stop: usize) -> i64 {
        let bias = self.steering.map_or(0, |steering| steering.bias(stop, stop));
        let cost = self.instance.skipping_cost(stop) + bias;
        if self.is_eager { cost.max(FORBIDDEN / 4) } else { cost.min(MISSING) }
    }

    /// What a plan with too few routes gains by using `route`, unless the fleet has no vehicle for it.
    fn opening_bonus(&self, plan: &Plan, route: &Route) -> Option<i64> {
        if !route.is_empty() {
            return Some(0);
        }
        let is_needed = plan.used < self.instance.limits.vehicles.0;
        (plan.used < self.vehicles).then_some(if is_needed { FORBIDDEN } else { 0 })
    }

    /// The cheapest position for `stop` in `route`, of those that cost less than `limit`.
    #[inline]
    fn cheapest(&mut self, route: &Route, stop: usize, limit: i64) -> Option<Position> {
        let Some(steering) = self.steering else { return self.scan(route, stop, limit, |_, _| 0) };
        self.scan(route, stop, limit, |before, after| {
            steering.bias(before, stop) + steering.bias(stop, after) - steering.bias(before, after)
        })
    }

    #[inline]
    fn scan(
        &mut self,
        route: &Route,
        stop: usize,
        limit: i64,
        bias: impl Fn(usize, usize) -> i64,
    ) -> Option<Position> {
        let (into, out_of) = (self.instance.costs_into(stop), self.instance.costs.row(stop));
        let mut best = Position { cost: limit, rank: 0 };
        let timely = self.timely(route, stop);
        for (rank, arc) in (timely.start + 1..).zip(route.visits[timely].windows(2)) {
            let (before, after) = (arc[0].place, arc[1].place);
            let cost = into[before] + out_of[after] - arc[1].leg + bias(before, after);
            if cost < best.cost
                && self.has_time(route, stop, rank)
                && self.random.below(BLINK_ODDS) != 0
                && (self.instance.limits.pairs.is_empty() || self.has_room(route, stop, rank))
            {
                best = Position { cost, rank };
            }
        }
        (best.rank > 0).then_some(best)
    }

    /// The visits of `route` between which the window of `stop` may lie.
    #[inline]
    fn timely(&self, route: &Route, stop: usize) -> std::ops::Range<usize> {
        let Some(timing) = &self.instance.limits.timing else { return 0..route.visits.len() };
        let (open, close) = timing.windows[stop];
        let start = route.visits[1..].iter().take_while(|after| after.latest < open).count();
        let early = route.visits[start..].iter().take_while(|before| before.earliest <= close);
        start..route.visits.len().min(start + early.count() + 1)
    }

    #[inline]
    fn has_time(&self, route: &Route, stop: usize, rank: usize) -> bool {
        let Some(timing) = &self.instance.limits.timing else { return true };
        let (before, after) = (&route.visits[rank - 1], &route.visits[rank]);
        let (open, close) = self.steering.map_or(timing.windows[stop], |it| it.windows[stop]);
        let arrival = open.max(before.earliest + timing.durations.get(before.place, stop));
        arrival <= close && arrival + timing.durations.get(stop, after.place) <= after.latest
    }

    /// Whether the shipments stay in order and within the capacity.
    fn has_room(&self, route: &Route, stop: usize, rank: usize) -> bool {
        let Instance { limits, pairs_of, .. } = self.instance;
        let (early, late) = route.visits.split_at(rank);
        let is_out_of_order = |&Pair { stops: [from, to], shipment }: &Pair| {
            let (other, wrong_side) = if from == stop { (to, early) } else { (from, late) };
            shipment.is_some() && wrong_side.iter().any(|visit| visit.place == other)
        };
        let place = |visit: &Visit| visit.place;
        let mut places = early.iter().map(place).chain([stop]).chain(late.iter().map(place));
        let mut load = route.load + limits.demands[stop];
        !pairs_of[stop].iter().any(is_out_of_order)
            && places.all(|place| {
                let is_carried =
                    |pair: &&Pair| !pair.stops.iter().any(|end| self.pending.contains(end));
                for pair in pairs_of[place].iter().filter(is_carried) {
                    let amount = pair.shipment.unwrap_or(0);
                    load += if pair.stops[0] == place { amount } else { -amount };
                }
                load -= limits.demands[place];
                load <= limits.capacity
            })
    }
}
