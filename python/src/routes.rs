//! Fleets and their routes.

use ferz_csp as csp;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::arguments::{Int, List};
use crate::errors::invalid;
use crate::term::{Node, Term};

/// The arguments of `Model.routes`, which documents them.
#[derive(FromPyObject)]
pub(crate) struct Fleet<'py>(Bound<'py, pyo3::types::PyDict>);

impl<'py> Fleet<'py> {
    fn get<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<T> {
        let value = self.0.as_any().get_item(key)?.extract().map_err(Into::<PyErr>::into);
        value.inspect_err(|error| {
            _ = error.add_note(
                self.0.py(),
                format!("in `{key}`, whose form `help(ferz.Model.routes)` describes"),
            );
        })
    }

    pub(crate) fn read(&self) -> PyResult<impl FnOnce(&mut csp::Model) -> Routes + use<>> {
        let distances = self.get::<List<List<Int>>>("distances")?.rows();
        let mut fleet = csp::Fleet::new(&distances)
            .vehicles(self.get("vehicles")?)
            .vehicle_cost(self.get::<Int>("vehicle_cost")?.0);
        for (demands, limit) in self.get::<List<(List<Int>, Int)>>("capacities")?.0 {
            fleet = fleet.capacity(demands.numbers(), limit.0);
        }
        let windows = self.get::<Option<List<[Int; 2]>>>("windows")?;
        if let Some(List(windows)) = &windows {
            let service = self.get::<Option<List<Int>>>("service")?;
            let service = service.map_or_else(|| vec![0; windows.len()], |times| times.numbers());
            fleet = fleet
                .time_windows(windows.iter().map(|[opens, closes]| (opens.0, closes.0)), service);
        }
        if let Some(times) = self.get::<Option<List<List<Int>>>>("travel_times")? {
            fleet = fleet.travel_times(times.rows());
        }
        for (stop, penalty) in self.get::<List<(usize, Int)>>("penalties")?.0 {
            fleet = fleet.optional(stop, penalty.0);
        }
        for (from, to, amount) in self.get::<List<(usize, usize, Int)>>("deliveries")?.0 {
            fleet = fleet.pickup_and_delivery(from, to, amount.0);
        }
        for [stop, other] in self.get::<List<[usize; 2]>>("same_route")?.0 {
            fleet = fleet.same_route(stop, other);
        }
        let (places, has_windows) = (distances.len(), windows.is_some());
        Ok(move |model: &mut csp::Model| Routes {
            routes: model.routes(fleet),
            places,
            has_windows,
        })
    }
}

/// The variables of the routes that `Model.routes` has added. `solution[routes]` lists each route's stops.
#[pyclass(frozen, module = "ferz")]
pub(crate) struct Routes {
    pub routes: csp::Routes,
    /// The number of places, with the depot.
    #[pyo3(get)]
    places: usize,
    has_windows: bool,
}

impl Routes {
    fn at(&self, stop: usize, node: impl FnOnce(&csp::Routes) -> Node) -> PyResult<Term> {
        match stop < self.places {
            true => Ok(Term::leaf(node(&self.routes), false)),
            false => Err(PyIndexError::new_err(format!(
                "there is no place {stop} among {}",
                self.places
            ))),
        }
    }
}

#[pymethods]
impl Routes {
    /// The sum of the distances, the costs of the vehicles that are used, and the penalties of the skipped stops.
    #[getter]
    pub(crate) fn cost(&self) -> Term {
        Term::leaf(Node::Var(self.routes.cost()), false)
    }

    /// The number of routes.
    #[getter]
    fn vehicles_used(&self) -> Term {
        Term::leaf(Node::Var(self.routes.vehicles_used()), true)
    }

    /// The place after `stop`: another stop, 0 for the depot, or `stop` itself if that is skipped.
    fn next(&self, stop: usize) -> PyResult<Term> {
        self.at(stop, |routes| Node::Var(routes.next(stop)))
    }

    /// Whether a route begins with `stop`.
    fn is_first(&self, stop: usize) -> PyResult<Term> {
        self.at(stop, |routes| Node::Flag(routes.is_first(stop)))
    }

    /// Whether `stop` is on a route.
    fn is_visited(&self, stop: usize) -> PyResult<Term> {
        self.at(stop, |routes| Node::Fact(routes.is_visited(stop)))
    }

    /// When the service at `stop` begins.
    fn arrival(&self, stop: usize) -> PyResult<Term> {
        match self.has_windows {
            true => self.at(stop, |routes| Node::Var(routes.arrival(stop))),
            false => Err(invalid("arrivals need `windows`")),
        }
    }
}
