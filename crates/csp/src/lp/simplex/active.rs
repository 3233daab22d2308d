//! The active rows, which take part in the simplex method, and the basis over them.

use super::factors::Factors;
use super::{Basic, Ending, NOWHERE, Simplex};
use crate::engine::propagate::Lists;
use crate::parameters::lp::ROW_BATCH;

impl Simplex {
    /// Lets the most violated rows take part. The solve ends if there is none.
    pub(super) fn add_violated_rows(&mut self) -> Option<Ending> {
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
        for &(_, row, sum) in violated.iter().take(ROW_BATCH + self.active.len() / 2) {
            let slack = self.columns() + row;
            self.basis.push(Basic { var: slack as u32, norm: 1.0 });
            (self.values[slack], self.reduced_costs[slack], self.is_basic[slack]) =
                (sum, 0.0, true);
            self.active.push(row as u32);
        }
        if !self.factorise() {
            self.refresh();
        }
        None
    }

    /// Drops the rows whose slack is basic, once there are many, since such rows bind nothing.
    fn drop_slack_rows(&mut self) {
        let columns = self.columns();
        let idle = self.basis.iter().filter(|basic| basic.var as usize >= columns).count();
        if idle >= ROW_BATCH + self.active.len() / 2 {
            self.basis.retain(|basic| (basic.var as usize) < columns);
            self.active.retain(|&row| {
                self.places[row as usize] = NOWHERE;
                !std::mem::take(&mut self.is_basic[columns + row as usize])
            });
        }
    }

    /// Factorises the basis, and puts each basic variable at the place of its row. Slacks take over
    /// from any columns that depend on the others, and it returns whether there were none.
    pub(super) fn factorise(&mut self) -> bool {
        let columns = self.columns();
        self.active.iter().zip(0..).for_each(|(&row, place)| self.places[row as usize] = place);
        let (own, slacks): (Vec<Basic>, Vec<Basic>) =
            self.basis.iter().partition(|basic| (basic.var as usize) < columns);
        let mut entries = Lists::default();
        let mut column = Vec::new();
        for basic in &own {
            self.work += self.for_column(basic.var as usize, |place, weight| {
                column.push((place as u32, -weight));
            });
            entries.push(column.drain(..));
        }
        let slack_of = |&row: &u32| columns + row as usize;
        let is_open = self.active.iter().map(|row| !self.is_basic[slack_of(row)]).collect();
        let (factors, places, work) = Factors::new(&entries, is_open);
        (self.factors, self.work) =
            (factors, self.work + (4 * work + 16 * self.active.len()) as u64);

        self.basis =
            self.active.iter().map(|row| Basic { var: slack_of(row) as u32, norm: 1.0 }).collect();
        for slack in slacks {
            self.basis[self.places[slack.var as usize - columns] as usize] = slack;
        }
        for (&basic, place) in own.iter().zip(&places) {
            match *place {
                Some(place) => self.basis[place as usize] = basic,
                None => self.is_basic[basic.var as usize] = false,
            }
        }
        self.basis.iter().for_each(|basic| self.is_basic[basic.var as usize] = true);
        places.iter().all(Option::is_some)
    }

    /// Works out the reduced costs and the values from the factors, which sheds rounding errors.
    pub(super) fn refresh(&mut self) {
        let cost = |basic: &Basic| -self.costs.get(basic.var as usize).copied().unwrap_or(0.0);
        let mut duals: Vec<f64> = self.basis.iter().map(cost).collect();
        self.factors.solve_transposed(&mut duals);
        for (&row, dual) in self.active.iter().zip(duals) {
            let slack = self.costs.len() + row as usize;
            self.reduced_costs[slack] = if self.is_basic[slack] { 0.0 } else { dual };
        }
        self.has_stale_costs = true;
        self.open_columns();
        self.place_variables();
    }

    /// Multiplies `column` by the inverse of the basis. The factors are those of its negation, in
    /// which a slack has a unit column.
    pub(super) fn solve_column(&mut self, column: &mut [f64]) {
        column.iter_mut().for_each(|entry| *entry = -*entry);
        self.work += (self.factors.solve(column) + column.len()) as u64;
    }

    /// The row of the inverse of the basis for the variable at `place`, and the work.
    pub(super) fn inverse_row(&self, place: usize) -> (Vec<f64>, usize) {
        let mut row = vec![0.0; self.active.len()];
        row[place] = -1.0;
        let work = self.factors.solve_transposed(&mut row);
        (row, work)
    }
}
