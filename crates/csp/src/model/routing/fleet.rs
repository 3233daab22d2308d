//! The data of a routing problem, as a user builds it.

use std::borrow::Borrow;
use std::fmt;

use super::{DEPOT, MAX_AMOUNT, MAX_PLACES};
use crate::model::{Error, MAX_VALUE, MIN_VALUE};

/// Vehicles that leave a depot, visit stops and return, for [`Model::routes`](crate::Model::routes).
///
/// Places are counted from 0. Place 0 is the depot, and the others are the *stops*. Each list has
/// an entry for every place, the depot included. Distances, durations, loads and penalties range
/// from 0 to 2<sup>40</sup>. A mistake is reported by [`Model::solver`](crate::Model::solver).
#[derive(Clone)]
#[must_use = "a fleet does nothing until it is given to `Model::routes`"]
pub struct Fleet {
    distances: Rows,
    travel_times: Option<Rows>,
    pub(crate) vehicles: usize,
    pub(crate) vehicle_cost: i64,
    pub(crate) capacity: i64,
    pub(crate) demands: Vec<i64>,
    /// The earliest and the latest arrival at each place, if time matters.
    pub(crate) windows: Option<Vec<(i64, i64)>>,
    service: Vec<i64>,
    /// For each place, the cost of skipping it, if that is allowed.
    pub(crate) penalties: Vec<Option<i64>>,
    pub(crate) pairs: Vec<Pair>,
    /// The first place that was named as a stop but is none.
    stray: Option<usize>,
}

type Rows = Vec<Vec<i64>>;

/// Two stops that one vehicle visits, or else none visits either.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub stops: [usize; 2],
    /// What is carried from the first to the second. Without that, either may come first.
    pub shipment: Option<i64>,
}

fn numbers(list: impl IntoIterator<Item: Borrow<i64>>) -> Vec<i64> {
    list.into_iter().map(|number| *number.borrow()).collect()
}

impl Fleet {
    /// One vehicle that visits every stop. Going from `a` to `b` costs `distances[a][b]`. The matrix
    /// need not be symmetric or obey the triangle inequality, and its diagonal is ignored.
    pub fn new(distances: impl IntoIterator<Item: IntoIterator<Item: Borrow<i64>>>) -> Self {
        let distances: Rows = distances.into_iter().map(numbers).collect();
        let places = distances.len();
        Self {
            distances,
            travel_times: None,
            vehicles: 1,
            vehicle_cost: 0,
            capacity: MAX_VALUE,
            demands: vec![0; places],
            windows: None,
            service: vec![0; places],
            penalties: vec![None; places],
            pairs: Vec::new(),
            stray: None,
        }
    }

    /// There are at most so many routes.
    pub fn vehicles(self, count: usize) -> Self {
        Self { vehicles: count, ..self }
    }

    /// Each vehicle that leaves the depot costs this much.
    pub fn vehicle_cost(self, cost: i64) -> Self {
        Self { vehicle_cost: cost, ..self }
    }

    /// A vehicle leaves the depot with the `demands` of all its stops, and never carries more than
    /// `limit`. The depot's demand is ignored.
    pub fn capacity(self, demands: impl IntoIterator<Item: Borrow<i64>>, limit: i64) -> Self {
        Self { demands: numbers(demands), capacity: limit, ..self }
    }

    /// Each stop is reached within its `(earliest, latest)` window, and left after its `service`
    /// time. A vehicle may wait on its way. It leaves the depot no sooner than that opens and its
    /// service is over, and is back when that closes.
    pub fn time_windows(
        self,
        windows: impl IntoIterator<Item: Borrow<(i64, i64)>>,
        service: impl IntoIterator<Item: Borrow<i64>>,
    ) -> Self {
        // The ends of `i64` are a natural way to leave a window open.
        let within_range = |(open, close): (i64, i64)| (open.max(MIN_VALUE), close.min(MAX_VALUE));
        let windows = windows.into_iter().map(|window| within_range(*window.borrow()));
        Self { windows: Some(windows.collect()), service: numbers(service), ..self }
    }

    /// Going from `a` to `b` takes `times[a][b]`, and not its distance. This matters only with
    /// [`Self::time_windows`].
    pub fn travel_times(
        self,
        times: impl IntoIterator<Item: IntoIterator<Item: Borrow<i64>>>,
    ) -> Self {
        Self { travel_times: Some(times.into_iter().map(numbers).collect()), ..self }
    }

    /// `stop` may be skipped, which costs `penalty`.
    pub fn optional(mut self, stop: usize, penalty: i64) -> Self {
        if self.accepts(stop) {
            self.penalties[stop] = Some(penalty);
        }
        self
    }

    /// One vehicle visits `from` and later `to`, and carries `amount` between them. If both are
    /// [optional](Self::optional), both may be skipped.
    pub fn pickup_and_delivery(self, from: usize, to: usize, amount: i64) -> Self {
        self.with_pair(Pair { stops: [from, to], shipment: Some(amount) })
    }

    /// One vehicle visits both stops, in either order. If both are [optional](Self::optional), both
    /// may be skipped.
    pub fn same_route(self, stop: usize, other: usize) -> Self {
        self.with_pair(Pair { stops: [stop, other], shipment: None })
    }

    fn with_pair(mut self, pair: Pair) -> Self {
        if pair.stops.iter().all(|&stop| self.accepts(stop)) {
            self.pairs.push(pair);
        }
        self
    }

    /// Whether `place` is a stop. If not, that is kept as a mistake.
    fn accepts(&mut self, place: usize) -> bool {
        let is_stop = self.stops().contains(&place);
        self.stray = self.stray.or((!is_stop).then_some(place));
        is_stop
    }
}

impl Fleet {
    pub(crate) fn places(&self) -> usize {
        self.distances.len()
    }

    pub(crate) fn stops(&self) -> std::ops::Range<usize> {
        DEPOT + 1..self.places()
    }

    /// What it costs that `to` follows `from`. That includes the vehicle if `from` is the depot, and
    /// a stop that follows itself is skipped.
    #[inline]
    pub(crate) fn cost(&self, from: usize, to: usize) -> i64 {
        match from {
            _ if from == to => self.penalties[from].unwrap_or(0),
            DEPOT => self.vehicle_cost + self.distances[from][to],
            _ => self.distances[from][to],
        }
    }

    /// The least time from the arrival at `from` to that at `to`, which is the next place.
    #[inline]
    pub(crate) fn duration(&self, from: usize, to: usize) -> i64 {
        self.service[from] + self.travel_times.as_ref().unwrap_or(&self.distances)[from][to]
    }

    /// No routes cost more than this.
    pub(crate) fn greatest_cost(&self) -> i64 {
        let dearest = |stop| (0..self.places()).map(|to| self.cost(stop, to)).max().unwrap_or(0);
        self.stops().map(|stop| self.cost(DEPOT, stop) + dearest(stop)).sum()
    }

    /// Reports the first mistake. Without one, no sum over the places or the pairs overflows.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let places = self.places();
        if places == 0 {
            return invalid("the distances are empty, so there is no depot".into());
        }
        for (what, count) in [("places", places), ("pairs of stops", self.pairs.len())] {
            if count > MAX_PLACES {
                return Err(Error::TooLarge { what, limit: MAX_PLACES, origin: None });
            }
        }
        if let Some(place) = self.stray {
            return invalid(format!("place {place} is not one of its {} stops", places - 1));
        }
        self.check_lengths()?;
        self.check_amounts()?;
        if let Some(pair) = self.pairs.iter().find(|pair| pair.stops[0] == pair.stops[1]) {
            return invalid(format!("stop {} is paired with itself", pair.stops[0]));
        }
        match self.windows.iter().flatten().position(|(open, close)| open > close) {
            Some(place) => invalid(format!("the window of place {place} closes before it opens")),
            None => Ok(()),
        }
    }

    fn check_lengths(&self) -> Result<(), Error> {
        let expected = self.places();
        let check = |what, found| {
            let mismatch = Error::LengthMismatch { what, expected, found, origin: None };
            if found == expected { Ok(()) } else { Err(mismatch) }
        };
        self.distances.iter().try_for_each(|row| check("a row of the distances", row.len()))?;
        if let Some(times) = &self.travel_times {
            check("the travel times", times.len())?;
            times.iter().try_for_each(|row| check("a row of the travel times", row.len()))?;
        }
        check("the demands", self.demands.len())?;
        self.windows.iter().try_for_each(|windows| check("the time windows", windows.len()))?;
        check("the service times", self.service.len())
    }

    fn check_amounts(&self) -> Result<(), Error> {
        let check = |amount: i64, what: fmt::Arguments| match amount {
            0..=MAX_AMOUNT => Ok(()),
            _ => invalid(format!("{what} is {amount}, but must be from 0 to 2^40")),
        };
        let times = self.travel_times.iter().map(|times| ("travel time", times));
        for (name, rows) in times.chain([("distance", &self.distances)]) {
            for (from, row) in rows.iter().enumerate() {
                for (to, &amount) in row.iter().enumerate().filter(|&(to, _)| to != from) {
                    check(amount, format_args!("the {name} from {from} to {to}"))?;
                }
            }
        }
        check(self.vehicle_cost, format_args!("the cost of a vehicle"))?;
        check(self.capacity.min(0), format_args!("the capacity"))?;
        for (place, &time) in self.service.iter().enumerate() {
            check(time, format_args!("the service time of place {place}"))?;
        }
        for stop in self.stops() {
            check(self.demands[stop], format_args!("the demand of stop {stop}"))?;
            check(self.cost(stop, stop), format_args!("the penalty of stop {stop}"))?;
        }
        self.pairs.iter().try_for_each(|&Pair { stops: [from, to], shipment }| {
            check(shipment.unwrap_or(0), format_args!("the shipment from {from} to {to}"))
        })
    }
}

fn invalid(fault: String) -> Result<(), Error> {
    Err(Error::InvalidFleet { fault, origin: None })
}

impl fmt::Debug for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fleet")
            .field("places", &self.places())
            .field("vehicles", &self.vehicles)
            .finish_non_exhaustive()
    }
}
