//! The variables that a plan is about, whether they are those of a fleet or of a tour.

use super::instance::{FORBIDDEN, Instance, Limits, MISSING, Matrix, Timing};
use crate::engine::store::{Assignment, Atom, State, View};
use crate::model::{DEPOT, Global, Kind, MAX_AMOUNT, MAX_PLACES, Routing};
use crate::structure::tour::{Encoding, Tour};
use crate::subsolvers::Turn;

pub(super) enum Source {
    /// `items` are the sorted places of the items that posting the fleet has made.
    Fleet { routing: Routing<View>, items: Vec<usize> },
    /// The places are the nodes counted from `depot`, which is one that is visited.
    Tour { tour: Tour, depot: usize },
}

impl Source {
    /// Finds the fleet with the most stops, or else a tour.
    pub(super) fn read(turn: &mut Turn) -> Option<Self> {
        let source = Self::read_fleet(turn).or_else(|| Self::read_tour(turn))?;
        (source.places() > 1).then_some(source)
    }

    pub(super) fn read_fleet(turn: &Turn) -> Option<Self> {
        let model = &turn.problem.model;
        let fleets = model.items.active().filter_map(|(_, item)| {
            let Kind::Global(global) = &item.kind else { return None };
            if let Global::Routes(routing) = &**global { Some((item.id, routing)) } else { None }
        });
        let (id, routing) = fleets.max_by_key(|(_, routing)| routing.next.len())?;
        let items = model.items.active().filter(|(_, item)| item.id == id).map(|found| found.0);
        let routing = routing.map(|&var| model.bindings.operand(var));
        Some(Self::Fleet { routing, items: items.collect() })
    }

    fn read_tour(turn: &Turn) -> Option<Self> {
        let state = &turn.engine.state;
        let tour = Tour::read(&turn.problem.model, state, turn.problem.objective()?)?;
        let depot = (0..tour.nodes()).find(|&node| !tour.allows(state, node, node)).unwrap_or(0);
        let is_small = tour.costs.iter().all(|cost| cost.abs() <= MAX_AMOUNT);
        (is_small && tour.nodes() <= MAX_PLACES).then_some(Self::Tour { tour, depot })
    }

    pub(super) fn places(&self) -> usize {
        match self {
            Self::Fleet { routing, .. } => routing.next.len(),
            Self::Tour { tour, .. } => tour.nodes(),
        }
    }

    pub(super) fn routing(&self) -> Option<&Routing<View>> {
        if let Self::Fleet { routing, .. } = self { Some(routing) } else { None }
    }

    /// Whether every plan that is valid for the [instance](Self::instance) satisfies this item.
    pub(super) fn understands(&self, item: usize) -> bool {
        let (Self::Fleet { items, .. } | Self::Tour { tour: Tour { understood: items, .. }, .. }) =
            self;
        items.binary_search(&item).is_ok()
    }

    /// Whether a cheaper plan always has a lesser `objective`.
    pub(super) fn determines(&self, objective: View) -> bool {
        match self {
            Self::Fleet { routing, .. } => routing.cost.side == objective.side,
            Self::Tour { tour, .. } => tour.rest.terms.is_empty(),
        }
    }

    /// The value by which a successor names `place`.
    pub(super) fn node(&self, place: usize) -> usize {
        match self {
            Self::Fleet { .. } => place,
            Self::Tour { tour, depot } => (place + depot) % tour.nodes(),
        }
    }

    /// The variable for what follows `place`, unless a tour is given by the order of its visits.
    pub(super) fn successor(&self, place: usize) -> Option<View> {
        match self {
            Self::Fleet { routing, .. } => Some(routing.next[place]),
            Self::Tour { tour, .. } => Some(tour.successors()?[self.node(place)]),
        }
    }

    /// The atom that `to` follows `from`, or else one that is true.
    pub(super) fn arc(&self, from: usize, to: usize) -> Atom {
        match self {
            Self::Fleet { routing, .. } if (from, to) != (DEPOT, DEPOT) => routing.arc(from, to),
            _ => self.successor(from).map_or(Atom::TRUE, |next| next.is(self.node(to) as i64)),
        }
    }

    pub(super) fn cost(&self, from: usize, to: usize) -> i64 {
        match self {
            Self::Fleet { routing, .. } => routing.fleet.cost(from, to),
            Self::Tour { tour, .. } => tour.arc_cost(self.node(from), self.node(to)),
        }
    }

    pub(super) fn allows(&self, state: &State, from: usize, to: usize) -> bool {
        match self {
            Self::Fleet { .. } => !state.holds(!self.arc(from, to)),
            Self::Tour { tour, .. } => tour.allows(state, self.node(from), self.node(to)),
        }
    }

    /// The problem within the domains of the engine, which is at the root.
    pub(super) fn instance(&self, turn: &mut Turn) -> Instance {
        let state = &turn.engine.state;
        let costs = Matrix::new(self.places(), |from, to| match self.allows(state, from, to) {
            true => self.cost(from, to),
            false if from == to && from != DEPOT => MISSING,
            false => self.cost(from, to) + FORBIDDEN,
        });
        let instance = Instance::new(costs, self.limits(state));
        turn.engine.budget.spend_much(2 * self.places().pow(2) as u64);
        instance
    }

    fn limits(&self, state: &State) -> Limits {
        let Some(Routing { arrivals, used, fleet, .. }) = self.routing() else {
            return Limits::of_tour(self.places());
        };
        let timing = fleet.windows.as_ref().map(|windows| {
            let at_stops = fleet.stops().map(|stop| state.bounds(arrivals[stop]));
            let duration = |from, to| if from == to { 0 } else { fleet.duration(from, to) };
            Timing {
                windows: [windows[DEPOT]].into_iter().chain(at_stops).collect(),
                durations: Matrix::new(fleet.places(), duration),
            }
        });
        Limits {
            vehicles: (state.min(*used) as usize, state.max(*used) as usize),
            vehicle_cost: fleet.vehicle_cost,
            capacity: fleet.capacity,
            demands: [&[0], &fleet.demands[fleet.stops()]].concat(),
            timing,
            pairs: fleet.pairs.clone(),
        }
    }

    /// The atoms that say where `routes` go. They leave the times open.
    pub(super) fn atoms(&self, state: &State, routes: &[Vec<usize>]) -> Vec<Atom> {
        let routing = match self {
            Self::Fleet { routing, .. } => routing,
            Self::Tour { tour, .. } => {
                let visits = [DEPOT].iter().chain(routes.iter().flatten());
                return tour.atoms(state, &visits.map(|&at| self.node(at)).collect::<Vec<_>>());
            }
        };
        let mut arcs: Vec<_> = (0..self.places()).map(|stop| (stop, false)).collect();
        for route in routes {
            for (rank, &stop) in route.iter().enumerate() {
                arcs[stop] = (route.get(rank + 1).copied().unwrap_or(DEPOT), rank == 0);
            }
        }
        let atoms_at = |stop: usize| {
            let (next, is_first) = arcs[stop];
            [routing.arc(stop, next), routing.is_first[stop].is(is_first.into())]
        };
        routing.fleet.stops().flat_map(atoms_at).collect()
    }

    /// The routes of a solution. There are none if it skips the depot of a tour.
    pub(super) fn routes(&self, solution: &Assignment) -> Vec<Vec<usize>> {
        let (tour, depot) = match self {
            Self::Fleet { routing, .. } => return routing.map(|&at| solution.of_view(at)).routes(),
            Self::Tour { tour, depot } => (tour, *depot),
        };
        let value = |view: &View| solution.of_view(*view) as usize;
        let nodes: Vec<usize> = match &tour.encoding {
            Encoding::Successors(next) => {
                let after = |&node: &usize| Some(value(&next[node])).filter(|&next| next != depot);
                std::iter::successors(after(&depot), after).collect()
            }
            Encoding::Order(order) => {
                let from_depot = order.iter().cycle().map(value).skip_while(|&node| node != depot);
                from_depot.skip(1).take(order.len() - 1).collect()
            }
        };
        let place = |node: &usize| (node + tour.nodes() - depot) % tour.nodes();
        Vec::from_iter((!nodes.is_empty()).then(|| nodes.iter().map(place).collect()))
    }
}
