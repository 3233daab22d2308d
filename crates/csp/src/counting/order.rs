//! The order in which variables are decided: maximum cardinality search (Tarjan and Yannakakis, 1984).
//!
//! The next variable is the one that brings the constraints which are begun nearest to their ends. So
//! the search sweeps through the model, and few decisions bear on what is left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::propagate::Lists;
use crate::engine::store::Var;
use crate::parameters::counting::MAX_FOLLOWED_SCOPE;

/// What a constraint shares among its variables that are not decided yet.
const WEIGHT: u64 = 1 << 32;

/// The variables in order. `scopes` has those of each constraint, and `uses` the constraints of each variable.
pub(super) fn sweep(scopes: &Lists<Var>, uses: &Lists<u32>) -> Vec<Var> {
    let mut left = Vec::from_iter(scopes.iter().map(|scope| scope.len() as u64));
    let (mut scores, mut is_taken) = (vec![0; uses.len()], vec![false; uses.len()]);
    let mut heap = BinaryHeap::from_iter((0..uses.len() as u32).map(|var| (0, Reverse(Var(var)))));
    let mut order = Vec::new();
    while let Some((_, Reverse(var))) = heap.pop() {
        if std::mem::replace(&mut is_taken[var.index()], true) {
            continue;
        }
        order.push(var);
        for &constraint in &uses[var.index()] {
            let (scope, left) = (&scopes[constraint as usize], &mut left[constraint as usize]);
            let is_new = *left == scope.len() as u64;
            let before = if is_new { 0 } else { WEIGHT / *left };
            *left -= 1;
            for &other in scope.iter().take_while(|_| is_new || scope.len() <= MAX_FOLLOWED_SCOPE) {
                if !is_taken[other.index()] {
                    scores[other.index()] += WEIGHT / *left - before;
                    heap.push((scores[other.index()], Reverse(other)));
                }
            }
        }
    }
    order
}
