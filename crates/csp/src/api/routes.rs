//! Routing a fleet of vehicles.

use super::Model;
use crate::model::{BoolVar, Fact, Fleet, IntVar, Routing, Solution, Subject};

impl Model {
    /// Adds the routes of `fleet`: each stop is visited once, unless it is optional and skipped.
    /// Further constraints may speak of any variable of the result.
    ///
    /// ```
    /// use ferz_csp::{Fleet, Model};
    ///
    /// let distances = [[0, 4, 5, 6], [4, 0, 2, 9], [5, 2, 0, 8], [6, 9, 8, 0]];
    /// let mut model = Model::new();
    /// let routes = model.routes(Fleet::new(distances).vehicles(2).capacity([0, 3, 4, 5], 8));
    /// model.post(!routes.is_first(2));
    ///
    /// let best = model.solver()?.minimize(routes.cost())?.expect("two vehicles are enough");
    /// assert_eq!(routes.of(&best), [vec![1, 2], vec![3]]);
    /// assert_eq!(best.value(routes.cost()), 23);
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    #[track_caller]
    pub fn routes(&mut self, fleet: Fleet) -> Routes {
        let (declared, flattener) = (self.flat.declare_routing(fleet), self.flattener());
        let posted =
            declared.and_then(|routing| flattener.post_routing(&routing).map(|()| routing));
        let number = self.flat.constraint_count();
        Routes(self.record(posted, || Subject::Numbered(number)))
    }
}

/// The variables of the routes that [`Model::routes`] has added.
///
/// A method that takes a stop panics if there is no such place, as indexing a slice does. If the
/// fleet had a mistake, every variable is a dummy, so that [`Model::solver`] can report it.
#[derive(Clone, Debug)]
pub struct Routes(Option<Routing<IntVar>>);

impl Routes {
    /// The sum of the distances, of the costs of the vehicles that are used, and of the penalties of
    /// the stops that are skipped.
    pub fn cost(&self) -> IntVar {
        self.var(|routing| routing.cost)
    }

    /// The number of routes. None is empty.
    pub fn vehicles_used(&self) -> IntVar {
        self.var(|routing| routing.used)
    }

    /// The place after `stop`: another stop, 0 for the depot, or `stop` itself if that is skipped.
    pub fn next(&self, stop: usize) -> IntVar {
        self.var(|routing| routing.next[stop])
    }

    /// Whether a route begins with `stop`.
    pub fn is_first(&self, stop: usize) -> BoolVar {
        BoolVar(self.var(|routing| routing.is_first[stop]))
    }

    /// Whether `stop` is on a route.
    pub fn is_visited(&self, stop: usize) -> Fact {
        self.next(stop).is_not(stop as i64)
    }

    /// When the service at `stop` begins. A vehicle may wait, so the routes alone do not fix this. A
    /// skipped stop has the opening of its window.
    ///
    /// # Panics
    ///
    /// If the fleet has no [time windows](Fleet::time_windows).
    pub fn arrival(&self, stop: usize) -> IntVar {
        self.var(|routing| {
            assert!(routing.fleet.windows.is_some(), "arrivals need `Fleet::time_windows`");
            routing.arrivals[stop]
        })
    }

    /// The routes of `solution`, each without the depot, in the order of their first stops.
    ///
    /// # Panics
    ///
    /// If `solution` is of another model.
    pub fn of(&self, solution: &Solution) -> Vec<Vec<usize>> {
        let values = self.0.as_ref().map(|routing| routing.map(|&var| solution.value(var)));
        values.map_or_else(Vec::new, |values| values.routes())
    }

    fn var(&self, pick: impl FnOnce(&Routing<IntVar>) -> IntVar) -> IntVar {
        self.0.as_ref().map(pick).unwrap_or_default()
    }
}
