//! A linear expression, from which rows are made.

use std::collections::BTreeMap;

/// A weighted sum of columns, plus a constant.
#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    pub weights: BTreeMap<u32, i128>,
    pub constant: i128,
}

impl Sum {
    pub(super) fn constant(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }

    pub(super) fn of(column: u32) -> Self {
        Self { weights: [(column, 1)].into(), constant: 0 }
    }

    pub(super) fn add(&mut self, factor: i128, other: &Self) {
        self.constant += factor * other.constant;
        for (&number, weight) in &other.weights {
            *self.weights.entry(number).or_default() += factor * weight;
        }
    }

    /// The value of the sum, given the values of the columns.
    pub(super) fn value(&self, values: &[f64]) -> f64 {
        let terms =
            self.weights.iter().map(|(&number, &weight)| weight as f64 * values[number as usize]);
        self.constant as f64 + terms.sum::<f64>()
    }
}
