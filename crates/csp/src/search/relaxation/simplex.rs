//! The dual simplex method, with bound flipping and steepest-edge pricing (Koberstein, 2005).
//!
//! Each row has a slack variable that equals its sum. Every variable has two bounds, so any basis
//! is dual feasible, and the last one is a good start however the search has moved. Only rows that
//! were violated take part, which keeps the basis small enough for an explicit inverse.

use crate::propagate::Lists;

/// The most rows that take part.
const MAX_ACTIVE: usize = 1000;

/// The most rows that join at once.
const BATCH: usize = 40;

/// After so many pivots, rounding errors are shed by starting afresh.
const LIFETIME: u64 = 20_000;

const FEASIBILITY: f64 = 1e-6;
const SMALLEST_PIVOT: f64 = 1e-7;
const NEGLIGIBLE: f64 = 1e-11;

pub(super) const NOWHERE: u32 = u32::MAX;

/// How a solve has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Optimal,
    Infeasible,
    /// The costs are bounded as far as the work sufficed.
    Unfinished,
}

/// Variables are numbered with the columns first, and then the slack of each row.
#[derive(Clone, Debug)]
pub(super) struct Simplex {
    by_row: Lists<(u32, f64)>,
    by_column: Lists<(u32, f64)>,
    costs: Vec<f64>,
    pub bounds: Vec<[f64; 2]>,
    pub values: Vec<f64>,
    reduced_costs: Vec<f64>,
    /// The rows that take part, and for each row its place among them.
    active: Vec<u32>,
    places: Vec<u32>,
    basis: Vec<Basic>,
    is_basic: Vec<bool>,
    /// After a solve: each row with its multiplier, in the proof of the ending.
    pub multipliers: Vec<(u32, f64)>,
    pivots: u64,
    /// All the work so far, in multiplications.
    pub work: u64,
    /// Scratch: the pivot row, its variables, and the candidates to enter with their ratios.
    pivot_row: Vec<f64>,
    touched: Vec<u32>,
    candidates: Vec<(f64, u32)>,
}

#[derive(Clone, Debug)]
struct Basic {
    var: u32,
    /// Its row of the inverse, with an entry for each active row, and the square of its length.
    inverse: Vec<f64>,
    norm: f64,
}

impl Simplex {
    /// `bounds` has those of the columns, and then those of the rows.
    pub(super) fn new(by_row: Lists<(u32, f64)>, costs: Vec<f64>, bounds: Vec<[f64; 2]>) -> Self {
        let entries = by_row.iter().zip(0..).flat_map(|(terms, row)| {
            terms.iter().map(move |&(column, weight)| (column as usize, (row, weight)))
        });
        let vars = bounds.len();
        let mut simplex = Self {
            by_column: Lists::grouped(costs.len(), entries),
            places: vec![NOWHERE; by_row.len()],
            by_row,
            costs,
            bounds,
            values: vec![0.0; vars],
            reduced_costs: vec![0.0; vars],
            active: Vec::new(),
            basis: Vec::new(),
            is_basic: vec![false; vars],
            multipliers: Vec::new(),
            pivots: 0,
            work: 0,
            pivot_row: vec![0.0; vars],
            touched: Vec::new(),
            candidates: Vec::new(),
        };
        simplex.start_afresh();
        simplex
    }

    fn columns(&self) -> usize {
        self.costs.len()
    }

    pub(super) fn start_afresh(&mut self) {
        self.active.clear();
        self.places.fill(NOWHERE);
        self.basis.clear();
        self.is_basic.fill(false);
        self.reduced_costs.fill(0.0);
        self.reduced_costs[..self.costs.len()].copy_from_slice(&self.costs);
        self.pivots = 0;
    }

    /// Minimises the costs within the current bounds, with about so much work at most.
    pub(super) fn solve(&mut self, allowance: u64) -> Ending {
        if self.pivots > LIFETIME {
            self.start_afresh();
        }
        let last_work = self.work + allowance;
        self.place_variables();
        let ending = loop {
            match self.most_infeasible() {
                _ if self.work > last_work => break Ending::Unfinished,
                Some(place) if !self.pivot(place) => return Ending::Infeasible,
                Some(_) => {}
                None => {
                    if let Some(ending) = self.add_violated_rows() {
                        break ending;
                    }
                }
            }
        };
        let duals = self
            .active
            .iter()
            .map(|&row| (row, self.reduced_costs[self.costs.len() + row as usize]));
        self.multipliers.clear();
        self.multipliers.extend(duals.filter(|dual| dual.1.abs() > NEGLIGIBLE));
        ending
    }

    /// Puts each variable outside the basis on its cheaper bound, and works out the others.
    fn place_variables(&mut self) {
        let (columns, mut shift) = (self.columns(), vec![0.0; self.active.len()]);
        for var in (0..columns).chain(self.active.iter().map(|&row| columns + row as usize)) {
            let value = if self.is_basic[var] {
                0.0
            } else {
                self.bounds[var][usize::from(self.reduced_costs[var] < 0.0)]
            };
            self.values[var] = value;
            if value != 0.0 {
                self.work += self.for_column(var, |place, weight| shift[place] += weight * value);
            }
        }
        self.work += columns as u64;
        self.absorb(&shift);
    }

    /// Has the basic variables make up for a `shift` in the sums of the active rows.
    fn absorb(&mut self, shift: &[f64]) {
        for basic in &self.basis {
            self.values[basic.var as usize] -= dot(&basic.inverse, shift);
        }
        self.work += (shift.len() * shift.len() / 4) as u64;
    }

    /// Visits the weights of `var` in the active rows, and returns the work.
    #[inline]
    fn for_column(&self, var: usize, mut visit: impl FnMut(usize, f64)) -> u64 {
        if var >= self.columns() {
            visit(self.places[var - self.columns()] as usize, -1.0);
            return 1;
        }
        for &(row, weight) in &self.by_column[var] {
            if self.places[row as usize] != NOWHERE {
                visit(self.places[row as usize] as usize, weight);
            }
        }
        self.by_column[var].len() as u64
    }

    /// How far `value` is above the bounds of `var`, or if negative, below.
    #[inline]
    fn excess(&self, var: usize, value: f64) -> f64 {
        let [low, high] = self.bounds[var];
        let excess = (value - high).max(0.0) + (value - low).min(0.0);
        if excess.abs() > FEASIBILITY + value.abs() * 1e-10 { excess } else { 0.0 }
    }

    fn most_infeasible(&self) -> Option<usize> {
        let score = |basic: &Basic| {
            self.excess(basic.var as usize, self.values[basic.var as usize]).powi(2) / basic.norm
        };
        let scores = self.basis.iter().map(score).enumerate().filter(|found| found.1 > 0.0);
        scores.max_by(|a, b| a.1.total_cmp(&b.1)).map(|found| found.0)
    }

    /// Moves the basic variable at `place` to the bound that it violates, unless nothing can.
    fn pivot(&mut self, place: usize) -> bool {
        let leaving = self.basis[place].var as usize;
        let excess = self.excess(leaving, self.values[leaving]);
        self.fill_pivot_row(place);
        let Some(flips) = self.ratio_test(excess) else {
            let weights = self.active.iter().zip(&self.basis[place].inverse);
            self.multipliers.clear();
            self.multipliers.extend(
                weights
                    .filter(|found| found.1.abs() > NEGLIGIBLE)
                    .map(|(&row, weight)| (row, weight * excess.signum())),
            );
            return false;
        };
        let entering = self.candidates[flips].1 as usize;
        self.flip(flips);

        let step = self.reduced_costs[entering] / self.pivot_row[entering];
        for var in self.touched.iter().map(|&var| var as usize).filter(|&var| !self.is_basic[var]) {
            self.reduced_costs[var] -= step * self.pivot_row[var];
        }
        (self.reduced_costs[entering], self.reduced_costs[leaving]) = (0.0, -step);

        let mut weights = Vec::new();
        self.for_column(entering, |place, weight| weights.push((place, weight)));
        let target = self.bounds[leaving][usize::from(excess > 0.0)];
        let (pivot, mut own) =
            (self.pivot_row[entering], std::mem::take(&mut self.basis[place].inverse));
        let movement = (self.values[leaving] - target) / pivot;
        own.iter_mut().for_each(|entry| *entry /= pivot);
        for basic in self.basis.iter_mut().filter(|basic| !basic.inverse.is_empty()) {
            let factor: f64 =
                weights.iter().map(|&(place, weight)| basic.inverse[place] * weight).sum();
            if factor.abs() > NEGLIGIBLE {
                self.values[basic.var as usize] -= factor * movement;
                basic
                    .inverse
                    .iter_mut()
                    .zip(&own)
                    .for_each(|(entry, other)| *entry -= factor * other);
                basic.norm = dot(&basic.inverse, &basic.inverse);
                self.work += own.len() as u64 / 2;
            }
        }
        self.work += (own.len() * (weights.len() + 4)) as u64;
        self.basis[place] = Basic { var: entering as u32, norm: dot(&own, &own), inverse: own };
        self.values[entering] += movement;
        self.values[leaving] = target;
        (self.is_basic[entering], self.is_basic[leaving]) = (true, false);
        self.pivots += 1;
        true
    }

    /// How much the basic variable at `place` falls as each other rises.
    fn fill_pivot_row(&mut self, place: usize) {
        self.touched.drain(..).for_each(|var| self.pivot_row[var as usize] = 0.0);
        for (&row, &factor) in self.active.iter().zip(&self.basis[place].inverse) {
            if factor.abs() > NEGLIGIBLE {
                let slack = (self.costs.len() as u32 + row, -1.0);
                for (var, weight) in self.by_row[row as usize].iter().copied().chain([slack]) {
                    let entry = &mut self.pivot_row[var as usize];
                    if *entry == 0.0 {
                        self.touched.push(var);
                    }
                    // Never exactly zero again, so that no variable is listed twice.
                    *entry = Some(*entry + factor * weight)
                        .filter(|&sum| sum != 0.0)
                        .unwrap_or(f64::MIN_POSITIVE);
                }
                self.work += 2 * self.by_row[row as usize].len() as u64;
            }
        }
        self.work += 4 * self.touched.len() as u64;
    }

    /// Orders the first candidates, and returns how many flip to their other bound before the one that
    /// enters. It is `None` if all together cannot remove the `excess`.
    fn ratio_test(&mut self, excess: f64) -> Option<usize> {
        self.candidates.clear();
        for &var in &self.touched {
            let (index, [low, high]) = (var as usize, self.bounds[var as usize]);
            let direction = if self.values[index] == low { 1.0 } else { -1.0 };
            let help = self.pivot_row[index] * excess.signum() * direction;
            if help > SMALLEST_PIVOT && low < high && !self.is_basic[index] {
                self.candidates.push((
                    ((self.reduced_costs[index] * direction).max(0.0) + NEGLIGIBLE) / help,
                    var,
                ));
            }
        }
        let (mut left, mut sorted) = (excess.abs(), 0);
        for place in 0..self.candidates.len() {
            if place == sorted {
                sorted = self.candidates.len().min(4 * sorted + 4);
                let by_ratio = |a: &(f64, u32), b: &(f64, u32)| a.0.total_cmp(&b.0);
                self.candidates[place..].select_nth_unstable_by(sorted - place - 1, by_ratio);
                self.candidates[place..sorted].sort_unstable_by(by_ratio);
                self.work += 4 * self.candidates.len() as u64;
            }
            let var = self.candidates[place].1 as usize;
            left -= self.pivot_row[var].abs() * (self.bounds[var][1] - self.bounds[var][0]);
            if left <= FEASIBILITY {
                return Some(place);
            }
        }
        None
    }

    /// Moves so many candidates to their other bound.
    fn flip(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let mut shift = vec![0.0; self.active.len()];
        for place in 0..count {
            let var = self.candidates[place].1 as usize;
            let (old, [low, high]) = (self.values[var], self.bounds[var]);
            let new = if old == low { high } else { low };
            self.values[var] = new;
            self.work += self.for_column(var, |place, weight| shift[place] += weight * (new - old));
        }
        self.absorb(&shift);
    }

    /// Lets the most violated rows take part. The solve ends if there is none, or no room for one.
    fn add_violated_rows(&mut self) -> Option<Ending> {
        let mut violated = Vec::new();
        for (row, terms) in
            self.by_row.iter().enumerate().filter(|(row, _)| self.places[*row] == NOWHERE)
        {
            let sum =
                terms.iter().map(|&(column, weight)| weight * self.values[column as usize]).sum();
            let excess = self.excess(self.columns() + row, sum).abs();
            violated.extend((excess > 0.0).then_some((excess, row, sum)));
            self.work += terms.len() as u64 + 4;
        }
        if violated.is_empty() {
            return Some(Ending::Optimal);
        }
        self.drop_slack_rows();
        violated.sort_by(|a, b| b.0.total_cmp(&a.0));
        violated.truncate(BATCH.min(MAX_ACTIVE - self.active.len()));
        violated.iter().for_each(|&(_, row, sum)| self.add_row(row, sum));
        violated.is_empty().then_some(Ending::Unfinished)
    }

    fn add_row(&mut self, row: usize, sum: f64) {
        self.touched.drain(..).for_each(|var| self.pivot_row[var as usize] = 0.0);
        for &(column, weight) in &self.by_row[row] {
            self.pivot_row[column as usize] = weight;
            self.touched.push(column);
        }
        let mut inverse = vec![0.0; self.active.len()];
        for basic in &mut self.basis {
            let weight = self.pivot_row[basic.var as usize];
            if weight != 0.0 {
                inverse
                    .iter_mut()
                    .zip(&basic.inverse)
                    .for_each(|(entry, other)| *entry += weight * other);
                self.work += inverse.len() as u64 / 4;
            }
            basic.inverse.push(0.0);
        }
        inverse.push(-1.0);
        self.work += 4 * inverse.len() as u64;
        let slack = self.columns() + row;
        self.basis.push(Basic { var: slack as u32, norm: dot(&inverse, &inverse), inverse });
        (self.values[slack], self.reduced_costs[slack], self.is_basic[slack]) = (sum, 0.0, true);
        self.places[row] = self.active.len() as u32;
        self.active.push(row as u32);
    }

    /// A row whose slack is basic binds nothing. They go once they are many.
    fn drop_slack_rows(&mut self) {
        let columns = self.columns() as u32;
        let idle = self.basis.iter().filter(|basic| basic.var >= columns).count();
        if idle < BATCH + self.active.len() / 3 && self.active.len() < MAX_ACTIVE {
            return;
        }
        while let Some(idle) = self.basis.iter().rposition(|basic| basic.var >= columns) {
            let slack = self.basis.swap_remove(idle).var;
            self.is_basic[slack as usize] = false;
            let place = std::mem::replace(&mut self.places[(slack - columns) as usize], NOWHERE);
            self.active.swap_remove(place as usize);
            if let Some(&moved) = self.active.get(place as usize) {
                self.places[moved as usize] = place;
            }
            for basic in &mut self.basis {
                basic.inverse.swap_remove(place as usize);
            }
            self.work += 4 * self.active.len() as u64;
        }
    }
}

/// Several sums at once let the compiler use vectors.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let sums = a
        .iter()
        .zip(b)
        .fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
