//! The pivot row: how much a basic variable falls as each other rises.

use super::{NEGLIGIBLE, Simplex};

/// The cost of an entry in row-wise pricing, relative to its cost in column-wise pricing.
const SCATTER_COST: usize = 3;

impl Simplex {
    /// Works out the pivot row from a row of the basis inverse, in the cheaper way.
    pub(super) fn fill_pivot_row(&mut self, inverse: &[f64]) {
        self.touched.drain(..).for_each(|var| self.pivot_row[var as usize] = 0.0);
        let mut entries = 0;
        for (&row, &factor) in self.active.iter().zip(inverse) {
            if factor.abs() > NEGLIGIBLE {
                let slack = self.costs.len() + row as usize;
                self.pivot_row[slack] = -factor;
                self.touched.push(slack as u32);
                entries += self.by_row[row as usize].len();
            }
        }
        if self.open_entries < SCATTER_COST * entries {
            self.add_up_open_columns();
        } else {
            self.add_up_rows();
        }
        self.work +=
            (self.open_entries.min(SCATTER_COST * entries) + 4 * self.touched.len()) as u64;
    }

    fn add_up_rows(&mut self) {
        for place in 0..self.touched.len() {
            let slack = self.touched[place] as usize;
            let factor = -self.pivot_row[slack];
            for &(column, weight) in &self.by_row[slack - self.costs.len()] {
                let entry = &mut self.pivot_row[column as usize];
                if *entry == 0.0 {
                    self.touched.push(column);
                }
                // A listed entry must never be exactly zero, or its variable would be listed twice.
                *entry = Some(*entry + factor * weight)
                    .filter(|&sum| sum != 0.0)
                    .unwrap_or(f64::MIN_POSITIVE);
            }
        }
    }

    /// Deep in the tree most columns are fixed. They cannot enter, and their reduced costs can wait.
    fn add_up_open_columns(&mut self) {
        let (columns, slacks) = self.pivot_row.split_at_mut(self.costs.len());
        for &column in &self.open {
            let weights = self.by_column[column as usize].iter();
            columns[column as usize] =
                -weights.map(|&(row, weight)| slacks[row as usize] * weight).sum::<f64>();
        }
        self.touched.extend(&self.open);
        self.has_stale_costs = true;
    }

    /// Prepares for pivots within new bounds.
    pub(super) fn open_columns(&mut self) {
        let columns = self.columns();
        if std::mem::take(&mut self.has_stale_costs) {
            let (reduced, duals) = self.reduced_costs.split_at_mut(columns);
            reduced.copy_from_slice(&self.costs);
            for row in self.active.iter().map(|&row| row as usize).filter(|&row| duals[row] != 0.0)
            {
                for &(column, weight) in &self.by_row[row] {
                    reduced[column as usize] -= duals[row] * weight;
                }
                self.work += self.by_row[row].len() as u64;
            }
        }
        self.open.clear();
        self.open.extend((0..columns as u32).filter(|&column| {
            let [low, high] = self.bounds[column as usize];
            low < high
        }));
        self.open_entries =
            self.open.iter().map(|&column| 4 + self.by_column[column as usize].len()).sum();
    }
}
