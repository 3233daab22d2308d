//! Posting the routes of a fleet.

use super::Flattener;
use crate::model::{DEPOT, Domain, Error, FlatModel, Fleet, Global, IntVar, Routing};

impl FlatModel {
    /// Declares the variables of `fleet`.
    pub(crate) fn declare_routing(&mut self, fleet: Fleet) -> Result<Routing<IntVar>, Error> {
        fleet.check()?;
        let mut for_each_place = |at_depot: i64, domain: &dyn Fn(usize) -> Domain| {
            let at_stops = fleet.stops().map(|stop| self.declare_var(domain(stop)));
            [Ok(at_depot.into())].into_iter().chain(at_stops).collect::<Result<Vec<_>, _>>()
        };
        let places = Domain::indices(fleet.places());
        let next = for_each_place(DEPOT as i64, &|stop| match fleet.penalties[stop] {
            Some(_) => places.clone(),
            None => places.without(&[stop as i64].into()),
        })?;
        let is_first = for_each_place(0, &|_| (0..=1).into())?;
        let arrivals = fleet.windows.as_ref().map_or(Ok(Vec::new()), |windows| {
            for_each_place(windows[DEPOT].0, &|stop| (windows[stop].0..=windows[stop].1).into())
        })?;
        let used = self.declare_var((0..=fleet.vehicles.min(fleet.stops().len()) as i64).into())?;
        let cost = self.declare_var((0..=fleet.greatest_cost()).into())?;
        Ok(Routing { next, is_first, arrivals, used, cost, fleet: fleet.into() })
    }
}

impl Flattener<'_> {
    pub(crate) fn post_routing(mut self, routing: &Routing<IntVar>) -> Result<(), Error> {
        self.add_global(Global::Routes(routing.clone()));
        let fleet = &routing.fleet;
        if fleet.vehicles != 1 || fleet.stops().is_empty() {
            return Ok(());
        }
        // A single route is also a circuit, for which there are strong bounds.
        let mut successors = routing.next.clone();
        successors[DEPOT] = self.model.new_var(Domain::indices(fleet.places()))?;
        for stop in fleet.stops() {
            let is_entered = successors[DEPOT].is(stop as i64);
            self.require(None, &routing.is_first[stop].is(1).iff(is_entered), true)?;
        }
        let may_skip = fleet.penalties.iter().any(Option::is_some);
        self.add_global(Global::Circuit { successors, may_skip });
        Ok(())
    }
}
