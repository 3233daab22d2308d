//! One step of the dual simplex method.

use super::{Basic, FEASIBILITY, NEGLIGIBLE, Simplex};

const SMALLEST_PIVOT: f64 = 1e-7;
const LEAST_NORM: f64 = 1e-4;

/// By what share a pivot may differ between its row and its column.
const AGREEMENT: f64 = 1e-4;

impl Simplex {
    /// Moves the basic variable at `place` to the bound that it violates, unless nothing can.
    pub(super) fn pivot(&mut self, place: usize) -> bool {
        let leaving = self.basis[place].var as usize;
        let excess = self.excess(leaving, self.values[leaving]);
        let (mut inverse, work) = self.inverse_row(place);
        self.work += (work + 8 * inverse.len()) as u64;
        self.fill_pivot_row(&inverse);
        let Some(flips) = self.ratio_test(excess) else {
            let weights = self.active.iter().zip(&inverse);
            self.multipliers.clear();
            self.multipliers.extend(
                weights
                    .filter(|found| found.1.abs() > NEGLIGIBLE)
                    .map(|(&row, weight)| (row, weight * excess.signum())),
            );
            return false;
        };
        let entering = self.candidates[flips].1 as usize;
        let mut column = vec![0.0; inverse.len()];
        self.for_column(entering, |place, weight| column[place] = weight);
        self.solve_column(&mut column);
        let pivot = column[place];
        if (pivot - self.pivot_row[entering]).abs() > AGREEMENT * pivot.abs() {
            self.recover();
            return true;
        }
        self.flip(flips);

        let step = self.reduced_costs[entering] / self.pivot_row[entering];
        for var in self.touched.iter().map(|&var| var as usize).filter(|&var| !self.is_basic[var]) {
            self.reduced_costs[var] -= step * self.pivot_row[var];
        }
        (self.reduced_costs[entering], self.reduced_costs[leaving]) = (0.0, -step);

        let target = self.bounds[leaving][usize::from(excess > 0.0)];
        let movement = (self.values[leaving] - target) / pivot;
        // The norms follow as Forrest and Goldfarb (1992) show.
        let norm = inverse.iter().map(|entry| entry * entry).sum::<f64>();
        self.solve_column(&mut inverse);
        for ((basic, &factor), overlap) in
            self.basis.iter_mut().zip(&column).zip(inverse).filter(|it| *it.0.1 != 0.0)
        {
            let ratio = factor / pivot;
            self.values[basic.var as usize] -= factor * movement;
            basic.norm = (basic.norm + ratio * (ratio * norm - 2.0 * overlap)).max(LEAST_NORM);
        }
        self.factors.update(place, &column);
        self.basis[place] =
            Basic { var: entering as u32, norm: (norm / (pivot * pivot)).max(LEAST_NORM) };
        self.values[entering] += movement;
        self.values[leaving] = target;
        (self.is_basic[entering], self.is_basic[leaving]) = (true, false);
        true
    }

    /// Sheds rounding errors: by fresh factors, or if these were fresh, by a fresh basis.
    fn recover(&mut self) {
        if self.factors.is_fresh() {
            self.start_afresh();
        }
        self.factorise();
        self.refresh();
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

    /// Moves the first `count` candidates to their other bound.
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
        self.absorb(shift);
    }
}
