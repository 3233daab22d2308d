//! A routing problem as plain numbers, for the heuristics.

use crate::model::{DEPOT, Pair};
use crate::parameters::routing::NEIGHBOURS;

/// What a heuristic pays for breaking a rule. It is several times the greatest cost of an arc.
pub(super) const FORBIDDEN: i64 = 1 << 44;

/// What it pays for skipping a stop that it must visit. Two forbidden arcs are less.
pub(super) const MISSING: i64 = 3 * FORBIDDEN;

#[derive(Clone, Default)]
pub(super) struct Matrix {
    size: usize,
    cells: Vec<i64>,
}

impl Matrix {
    pub(super) fn new(size: usize, cell: impl Fn(usize, usize) -> i64) -> Self {
        let mut cells = Vec::with_capacity(size * size);
        (0..size).for_each(|from| cells.extend((0..size).map(|to| cell(from, to))));
        Self { size, cells }
    }

    #[inline]
    pub(super) fn get(&self, from: usize, to: usize) -> i64 {
        self.cells[from * self.size + to]
    }

    #[inline]
    pub(super) fn row(&self, from: usize) -> &[i64] {
        &self.cells[from * self.size..][..self.size]
    }

    pub(super) fn is_symmetric(&self) -> bool {
        (0..self.size).all(|from| (0..from).all(|to| self.get(from, to) == self.get(to, from)))
    }

    /// For each place, the others `among` those given that are nearest to it.
    pub(super) fn neighbours(&self, among: std::ops::Range<usize>) -> Vec<Vec<usize>> {
        let nearest = |place: usize| {
            // An arc may be forbidden in one direction only because of the time windows.
            let key = |other: usize| (self.get(place, other).min(self.get(other, place)), other);
            let mut keys: Vec<_> = among.clone().filter(|&other| other != place).map(key).collect();
            if keys.len() > NEIGHBOURS {
                keys.select_nth_unstable(NEIGHBOURS);
                keys.truncate(NEIGHBOURS);
            }
            keys.sort_unstable();
            keys.iter().map(|key| key.1).collect()
        };
        (0..self.size).map(nearest).collect()
    }
}

/// What makes a route possible, besides its arcs.
#[derive(Clone)]
pub(super) struct Limits {
    /// The fewest and the most routes.
    pub vehicles: (usize, usize),
    pub vehicle_cost: i64,
    pub capacity: i64,
    pub demands: Vec<i64>,
    pub timing: Option<Timing>,
    pub pairs: Vec<Pair>,
}

#[derive(Clone)]
pub(super) struct Timing {
    pub windows: Vec<(i64, i64)>,
    /// The least time from the arrival at one place to that at the next.
    pub durations: Matrix,
}

impl Limits {
    /// Those of one vehicle that carries nothing and has all the time.
    pub(super) fn of_tour(places: usize) -> Self {
        let demands = vec![0; places];
        Self {
            vehicles: (0, 1),
            vehicle_cost: 0,
            capacity: 0,
            demands,
            timing: None,
            pairs: vec![],
        }
    }
}

pub(super) struct Instance {
    /// The cost of each arc, or [`FORBIDDEN`] more. That from a stop to itself is for skipping it.
    pub costs: Matrix,
    /// The transpose of `costs`, if it differs. Insertion reads a whole column.
    entering: Option<Matrix>,
    pub limits: Limits,
    pub neighbours: Vec<Vec<usize>>,
    /// For each stop, the pairs that it is in.
    pub pairs_of: Vec<Vec<Pair>>,
}

impl Instance {
    pub(super) fn new(costs: Matrix, limits: Limits) -> Self {
        let transpose = || Matrix::new(costs.size, |to, from| costs.get(from, to));
        let mut pairs_of = vec![Vec::new(); costs.size];
        for &pair in &limits.pairs {
            pair.stops.iter().for_each(|&stop| pairs_of[stop].push(pair));
        }
        Self {
            entering: (!costs.is_symmetric()).then(transpose),
            neighbours: costs.neighbours(DEPOT + 1..costs.size),
            costs,
            limits,
            pairs_of,
        }
    }

    pub(super) fn places(&self) -> usize {
        self.costs.size
    }

    pub(super) fn stops(&self) -> std::ops::Range<usize> {
        DEPOT + 1..self.places()
    }

    /// The cost from each place to `stop`.
    pub(super) fn costs_into(&self, stop: usize) -> &[i64] {
        self.entering.as_ref().unwrap_or(&self.costs).row(stop)
    }

    pub(super) fn skipping_cost(&self, stop: usize) -> i64 {
        self.costs.get(stop, stop)
    }

    pub(super) fn is_required(&self, stop: usize) -> bool {
        self.skipping_cost(stop) >= MISSING
    }

    /// `stop`, and then all that pairs tie to its route.
    pub(super) fn group_of(&self, stop: usize) -> Vec<usize> {
        let (mut group, mut done) = (vec![stop], 0);
        while let Some(&member) = group.get(done) {
            for other in self.pairs_of[member].iter().flat_map(|pair| pair.stops) {
                group.extend((!group.contains(&other)).then_some(other));
            }
            done += 1;
        }
        group
    }
}
