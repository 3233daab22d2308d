//! What the constraint means, for given values. This shares no code with the propagators.

use super::{DEPOT, Pair, Routing};

impl Routing<i64> {
    /// The stops of each route, in order. No route is followed for more steps than there are places.
    pub(crate) fn routes(&self) -> Vec<Vec<usize>> {
        let after = |&stop: &usize| Some(self.next[stop] as usize).filter(|&next| next != DEPOT);
        let route = |first| std::iter::successors(Some(first), after).take(self.next.len());
        let firsts = self.fleet.stops().filter(|&stop| self.is_first[stop] == 1);
        firsts.map(|first| route(first).collect()).collect()
    }

    pub(crate) fn holds(&self) -> bool {
        let (fleet, routes) = (&self.fleet, self.routes());
        let skipped: Vec<usize> =
            fleet.stops().filter(|&stop| self.next[stop] == stop as i64).collect();
        let mut covered = [routes.concat(), skipped.clone()].concat();
        covered.sort_unstable();
        if !covered.into_iter().eq(fleet.stops()) {
            return false;
        }
        let legs = routes.iter().flat_map(|route| legs(route));
        let loops = skipped.iter().map(|&stop| (stop, stop));
        let cost: i64 = legs.chain(loops).map(|(from, to)| fleet.cost(from, to)).sum();
        (self.cost, self.used) == (cost, routes.len() as i64)
            && self.is_on_time(&routes, &skipped)
            && self.carries_loads(&routes)
    }

    fn is_on_time(&self, routes: &[Vec<usize>], skipped: &[usize]) -> bool {
        let Some(windows) = &self.fleet.windows else { return true };
        let has_time = |(from, to): (usize, usize)| {
            let due = if to == DEPOT { windows[DEPOT].1 } else { self.arrivals[to] };
            self.arrivals[from] + self.fleet.duration(from, to) <= due
        };
        routes.iter().flat_map(|route| legs(route)).all(has_time)
            && skipped.iter().all(|&stop| self.arrivals[stop] == windows[stop].0)
    }

    /// Whether each pair shares a route in its order, and no vehicle is overloaded.
    fn carries_loads(&self, routes: &[Vec<usize>]) -> bool {
        let fleet = &self.fleet;
        let mut visits = vec![None; fleet.places()];
        for (number, route) in routes.iter().enumerate() {
            route.iter().enumerate().for_each(|(rank, &stop)| visits[stop] = Some((number, rank)));
        }
        let mut unloaded = fleet.demands.clone();
        for &Pair { stops: [from, to], shipment } in &fleet.pairs {
            let route_of = |stop: usize| visits[stop].map(|(number, _)| number);
            if route_of(from) != route_of(to) || (shipment.is_some() && visits[from] > visits[to]) {
                return false;
            }
            unloaded[from] -= shipment.unwrap_or(0);
            unloaded[to] += shipment.unwrap_or(0);
        }
        // The vehicle returns empty, so it carries to each stop what is unloaded from there on.
        routes.iter().all(|route| {
            let mut load = 0;
            route.iter().rev().all(|&stop| {
                load += unloaded[stop];
                load <= fleet.capacity
            })
        })
    }
}

fn legs(route: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let stops = || route.iter().copied();
    [DEPOT].into_iter().chain(stops()).zip(stops().chain([DEPOT]))
}
