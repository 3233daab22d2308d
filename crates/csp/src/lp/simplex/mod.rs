//! The dual simplex method, with bound flipping and steepest-edge pricing (Koberstein, 2005).
//!
//! Each row has a slack variable that equals its sum. Every variable has two bounds, so any basis
//! is dual feasible, and the last one is a good start however the search has moved. Only rows that
//! were violated take part, which keeps the basis small.

mod active;
mod factors;
mod pivot;
mod pricing;

use factors::Factors;

use crate::engine::propagate::Lists;

const FEASIBILITY: f64 = 1e-6;
const NEGLIGIBLE: f64 = 1e-11;
const ROUNDING: f64 = 1e-14;

const NOWHERE: u32 = u32::MAX;

/// How a solve has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Optimal,
    Infeasible,
    /// The work ran out, so the bound on the costs may not be the best.
    Unfinished,
}

/// Variables are numbered with the columns first, and then the slack of each row.
#[derive(Clone, Debug, Default)]
pub(super) struct Simplex {
    by_row: Lists<(u32, f64)>,
    by_column: Lists<(u32, f64)>,
    costs: Vec<f64>,
    pub bounds: Vec<[f64; 2]>,
    pub values: Vec<f64>,
    pub reduced_costs: Vec<f64>,
    /// Whether pivots have left the reduced costs of fixed columns out of date.
    has_stale_costs: bool,
    /// The columns that are not fixed, and the work of a pass over them.
    open: Vec<u32>,
    open_entries: usize,
    /// The rows that take part, and for each row its place among them.
    active: Vec<u32>,
    places: Vec<u32>,
    basis: Vec<Basic>,
    factors: Factors,
    is_basic: Vec<bool>,
    /// After a solve: each row with its multiplier, in the proof of the ending.
    pub multipliers: Vec<(u32, f64)>,
    /// All the work so far, in multiplications.
    pub work: u64,
    /// Scratch: the pivot row, its variables, and the candidates to enter with their ratios.
    pivot_row: Vec<f64>,
    touched: Vec<u32>,
    candidates: Vec<(f64, u32)>,
}

#[derive(Clone, Copy, Debug)]
struct Basic {
    var: u32,
    /// An estimate of the squared norm of the variable's row of the basis inverse.
    norm: f64,
}

impl Simplex {
    /// Makes a problem with a column for each cost, and no row yet.
    pub(super) fn new(costs: Vec<f64>) -> Self {
        let columns = costs.len();
        Self {
            bounds: vec![[0.0; 2]; columns],
            values: vec![0.0; columns],
            reduced_costs: costs.clone(),
            costs,
            is_basic: vec![false; columns],
            pivot_row: vec![0.0; columns],
            ..Self::default()
        }
    }

    /// Adds rows, each with its bounds.
    pub(super) fn extend(
        &mut self,
        rows: impl Iterator<Item = (impl Iterator<Item = (u32, f64)>, [f64; 2])>,
    ) {
        for (terms, bounds) in rows {
            self.by_row.push(terms);
            self.bounds.push(bounds);
            self.places.push(NOWHERE);
            self.is_basic.push(false);
            for numbers in [&mut self.values, &mut self.reduced_costs, &mut self.pivot_row] {
                numbers.push(0.0);
            }
        }
        let entries = self.by_row.iter().zip(0..).flat_map(|(terms, row)| {
            terms.iter().map(move |&(column, weight)| (column as usize, (row, weight)))
        });
        self.by_column = Lists::grouped(self.columns(), entries);
    }

    /// For each column whose value is not whole, the sum of rows that has no other basic variable. Those
    /// nearest to a half come first.
    pub(super) fn isolating_sums(&self) -> impl Iterator<Item = Vec<(u32, f64)>> {
        let vars = self
            .basis
            .iter()
            .map(|basic| basic.var as usize)
            .enumerate()
            .filter(|found| found.1 < self.columns());
        let doubts = vars.map(|(place, var)| ((self.values[var].fract() - 0.5).abs(), place));
        let mut doubts = Vec::from_iter(doubts.filter(|found| found.0 < 0.45));
        doubts.sort_by(|a, b| a.0.total_cmp(&b.0));
        doubts.into_iter().map(|(_, place)| {
            let multipliers = self.active.iter().copied().zip(self.inverse_row(place).0);
            multipliers.filter(|found| found.1.abs() > NEGLIGIBLE).collect()
        })
    }

    pub(super) fn binding_rows(&self) -> impl Iterator<Item = u32> {
        self.active.iter().copied().filter(|&row| !self.is_basic[self.columns() + row as usize])
    }

    pub(super) fn basic_columns(&self) -> impl Iterator<Item = usize> {
        self.basis.iter().map(|basic| basic.var as usize).filter(|&var| var < self.columns())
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
        self.factors = Factors::default();
    }

    /// Minimises the costs within the current bounds, with about `allowance` work at most.
    pub(super) fn solve(&mut self, allowance: u64) -> Ending {
        let last_work = self.work + allowance;
        self.open_columns();
        self.place_variables();
        let ending = loop {
            match self.most_infeasible() {
                _ if self.work > last_work => break Ending::Unfinished,
                Some(_) if self.factors.is_stale(self.active.len()) => {
                    self.factorise();
                    self.refresh();
                }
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
                // A cost that is only a rounding error must not move a variable.
                let ([_, high], cost) = (self.bounds[var], self.reduced_costs[var]);
                self.bounds[var][usize::from(if cost.abs() < ROUNDING {
                    self.values[var] >= high
                } else {
                    cost < 0.0
                })]
            };
            self.values[var] = value;
            if value != 0.0 {
                self.work += self.for_column(var, |place, weight| shift[place] += weight * value);
            }
        }
        self.work += columns as u64;
        self.absorb(shift);
    }

    /// Has the basic variables make up for a `shift` in the sums of the active rows.
    fn absorb(&mut self, mut shift: Vec<f64>) {
        self.solve_column(&mut shift);
        self.basis
            .iter()
            .zip(shift)
            .for_each(|(basic, change)| self.values[basic.var as usize] -= change);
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
}
