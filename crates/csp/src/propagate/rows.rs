//! The linear rows that a model implies, kept for its relaxation.

use super::Lists;
use crate::store::{State, Var, View};

/// A model with more terms has no relaxation, since solving it would take too long.
const MAX_TERMS: usize = 1 << 18;

/// Weights and values beyond this would be lost in floating point.
const MAX_MAGNITUDE: i64 = 1 << 31;

/// Each row says that a weighted sum of variables is at most, or exactly, its bound.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    pub terms: Lists<(Var, i64)>,
    /// For each row, the least and the greatest value of its sum.
    pub bounds: Vec<[i64; 2]>,
    is_overgrown: bool,
}

impl Rows {
    /// Adds the row of views of different variables, unless its numbers are too large.
    pub(crate) fn add(
        &mut self,
        state: &State,
        views: impl Iterator<Item = View> + Clone,
        is_equation: bool,
        bound: i64,
    ) {
        if self.is_overgrown {
            return;
        }
        let is_small = |view: View| {
            view.scale.max(state.slot(view.var()).max()).max(view.offset.abs()) < MAX_MAGNITUDE
        };
        let magnitude = |view: View| i128::from(state.min(view).abs().max(state.max(view).abs()));
        if !views.clone().all(is_small) || views.clone().map(magnitude).sum::<i128>() > 1 << 50 {
            return;
        }
        let offset: i64 = views.clone().map(|view| view.offset).sum();
        let least =
            if is_equation { bound } else { views.clone().map(|view| state.min(view)).sum() };
        self.bounds.push([least.min(bound) - offset, bound - offset]);
        self.terms.push(views.map(|view| (view.var(), view.side.orient(view.scale))));
        if self.terms.total() > MAX_TERMS {
            *self = Self { is_overgrown: true, ..Self::default() };
        }
    }
}
