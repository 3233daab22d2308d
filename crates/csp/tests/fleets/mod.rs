//! Random routing problems with every feature, and their meaning by brute force.

// Each of the two test programs that include this uses only a part.
#![allow(dead_code)]

use ferz_csp::Fleet;

pub(crate) type Routes = Vec<Vec<usize>>;

#[derive(Debug)]
pub(crate) struct Case {
    pub distances: Vec<Vec<i64>>,
    pub times: Vec<Vec<i64>>,
    pub vehicles: usize,
    pub vehicle_cost: i64,
    pub demands: Vec<i64>,
    pub capacity: i64,
    /// This is empty if time does not matter.
    pub windows: Vec<(i64, i64)>,
    pub service: Vec<i64>,
    pub penalties: Vec<Option<i64>>,
    /// Two stops, and what is carried from one to the other if their order matters.
    pub pairs: Vec<(usize, usize, Option<i64>)>,
}

impl Case {
    /// The matrices are asymmetric and break the triangle inequality. A window has at most `width`
    /// values.
    pub(crate) fn random(seed: u64, stops: usize, width: Option<i64>) -> Self {
        let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut below = move |bound: i64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as i64 % bound
        };
        let (places, span) = (stops + 1, stops as i64);
        let mut list = |bound| (0..places).map(|_| below(bound)).collect::<Vec<_>>();
        let distances = (0..places).map(|_| list(30)).collect();
        let times = (0..places).map(|_| list(3)).collect();
        let (demands, service) = (list(4), list(2));
        let window = |width: i64, place| {
            let open = if place == 0 { 0 } else { 1 + below(2 * span) };
            (open, open + if place == 0 { 2 * span + width } else { width - 1 - below(2) })
        };
        let windows = width.map_or(Vec::new(), |width| {
            let mut window = window;
            (0..places).map(|place| window(width, place)).collect()
        });
        let penalties =
            (0..places).map(|at| (at > 0 && below(3) == 0).then(|| below(40))).collect();
        let mut pairs = Vec::new();
        for _ in 0..if stops < 2 { 0 } else { below(3) } {
            let from = below(span);
            let to = (from + 1 + below(span - 1)) % span;
            pairs.push((from as usize + 1, to as usize + 1, (below(3) > 0).then(|| below(4))));
        }
        let vehicles = 1 + seed as usize % 3;
        let capacity = 2 + 2 * span / vehicles as i64 + below(3);
        let vehicle_cost = below(2) * 7;
        Self {
            distances,
            times,
            vehicles,
            vehicle_cost,
            demands,
            capacity,
            windows,
            service,
            penalties,
            pairs,
        }
    }

    pub(crate) fn fleet(&self) -> Fleet {
        let mut fleet = Fleet::new(&self.distances)
            .vehicles(self.vehicles)
            .vehicle_cost(self.vehicle_cost)
            .capacity(&self.demands, self.capacity);
        if !self.windows.is_empty() {
            fleet = fleet.time_windows(&self.windows, &self.service).travel_times(&self.times);
        }
        for (stop, penalty) in self.penalties.iter().enumerate() {
            fleet = penalty.iter().fold(fleet, |fleet, &penalty| fleet.optional(stop, penalty));
        }
        self.pairs.iter().fold(fleet, |fleet, &(from, to, amount)| match amount {
            Some(amount) => fleet.pickup_and_delivery(from, to, amount),
            None => fleet.same_route(from, to),
        })
    }

    /// A cost that some plans exceed.
    pub(crate) fn budget(&self) -> i64 {
        20 * self.distances.len() as i64
    }

    /// The routes that the successors of the stops form, if they do.
    pub(crate) fn routes_of(&self, next: &[i64]) -> Option<Routes> {
        let stops = 1..=next.len();
        let after = |&stop: &usize| Some(next[stop - 1] as usize).filter(|&place| place != 0);
        let firsts = stops.clone().filter(|&stop| !next.contains(&(stop as i64)));
        let route = |first| std::iter::successors(Some(first), after).take(next.len() + 1);
        let routes: Routes = firsts.map(|first| route(first).collect()).collect();
        let mut covered = routes.concat();
        covered.extend(stops.clone().filter(|stop| after(stop) == Some(*stop)));
        covered.sort_unstable();
        covered.into_iter().eq(stops).then_some(routes)
    }

    /// The cost of `routes`, if they are allowed at their earliest times.
    pub(crate) fn cost_of(&self, routes: &Routes) -> Option<i64> {
        let visited = routes.concat();
        let skipped = (1..self.distances.len()).filter(|stop| !visited.contains(stop));
        let penalties: Option<i64> = skipped.map(|stop| self.penalties[stop]).sum();
        let costs: Option<i64> = routes.iter().map(|route| self.cost_of_route(route)).sum();
        Some(penalties? + costs?).filter(|_| routes.len() <= self.vehicles)
    }

    fn cost_of_route(&self, route: &[usize]) -> Option<i64> {
        let rank = |stop: usize| route.iter().position(|&other| other == stop);
        let mut loads: Vec<i64> = (0..=route.len())
            .map(|done| route[done..].iter().map(|&stop| self.demands[stop]).sum())
            .collect();
        for &(from, to, amount) in &self.pairs {
            match (rank(from), rank(to), amount) {
                (None, None, _) | (Some(_), Some(_), None) => {}
                (Some(from), Some(to), Some(amount)) if from < to => {
                    loads[from + 1..=to].iter_mut().for_each(|load| *load += amount);
                }
                _ => return None,
            }
        }
        let (mut cost, mut time) = (self.vehicle_cost, 0);
        for (from, to) in legs(route) {
            cost += self.distances[from][to];
            if let Some(&(open, close)) = self.windows.get(to) {
                time = open.max(time + self.service[from] + self.times[from][to]);
                (time <= close).then_some(())?;
            }
        }
        loads.iter().all(|&load| load <= self.capacity).then_some(cost)
    }

    /// Whether the stops of `routes` can have these arrivals, which are within their windows.
    pub(crate) fn allows_arrivals(&self, routes: &Routes, arrivals: &[i64]) -> bool {
        let Some(&(open, close)) = self.windows.first() else { return true };
        let at = |place: usize, depot: i64| if place == 0 { depot } else { arrivals[place - 1] };
        let has_time = |(from, to): (usize, usize)| {
            at(from, open) + self.service[from] + self.times[from][to] <= at(to, close)
        };
        let visited = routes.concat();
        let mut skipped = (1..=arrivals.len()).filter(|stop| !visited.contains(stop));
        routes.iter().flat_map(|route| legs(route)).all(has_time)
            && skipped.all(|stop| arrivals[stop - 1] == self.windows[stop].0)
    }

    /// Every way to put some of the stops on at most as many routes as there are vehicles.
    pub(crate) fn plans(&self) -> Vec<Routes> {
        (1..self.distances.len()).fold(vec![Routes::new()], |plans, stop| {
            let mut extended = Vec::new();
            for plan in plans {
                for (number, route) in plan.iter().enumerate() {
                    for rank in 0..=route.len() {
                        extended.push(plan.clone());
                        extended.last_mut().unwrap()[number].insert(rank, stop);
                    }
                }
                if plan.len() < self.vehicles {
                    extended.push([plan.clone(), vec![vec![stop]]].concat());
                }
                extended.extend(self.penalties[stop].map(|_| plan));
            }
            extended
        })
    }
}

fn legs(route: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    [0].iter().chain(route).copied().zip(route.iter().chain(&[0]).copied())
}
