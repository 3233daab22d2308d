//! The order in which variables are decided: maximum cardinality search (Tarjan and Yannakakis, 1984).
//!
//! The next variable is the one that brings the constraints which are begun nearest to their ends. So
//! the search sweeps through the model, and few decisions bear on what is left. A long and narrow sweep
//! is then cut in halves, by nested dissection (George, 1973).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::engine::propagate::Lists;
use crate::engine::store::{State, Var};
use crate::parameters::counting::{DISSECTION_COST, MAX_FOLLOWED_SCOPE};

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

/// Each step of a sweep reads all that is left, so its time is quadratic. This moves the variables that join the
/// two halves to the front where they have few values, and does the same within each half.
pub(super) fn dissect(sweep: &[Var], scopes: &Lists<Var>, state: &State) -> Vec<Var> {
    let mut places = vec![0; sweep.len()];
    sweep.iter().enumerate().for_each(|(place, var)| places[var.index()] = place);
    // For each place, the last one with which it shares a constraint.
    let mut reaches = vec![0; sweep.len()];
    for scope in scopes.iter() {
        let places = scope.iter().map(|var| places[var.index()]);
        let last = places.clone().max().unwrap_or(0);
        places.for_each(|place| reaches[place] = reaches[place].max(last));
    }
    let (mut order, mut is_taken) = (Vec::new(), vec![false; sweep.len()]);
    let mut spans = Vec::from_iter(std::iter::once(0..sweep.len()));
    while let Some(Range { start, end }) = spans.pop() {
        let (length, middle) = ((end - start) as f64, start.midpoint(end));
        let cuts = |&place: &usize| !is_taken[place] && reaches[place] >= middle;
        let cases = |places: Range<usize>| {
            places.filter(cuts).map(|place| state.slot(sweep[place]).size() as f64).product::<f64>()
        };
        // A sweep would carry the early ones too. The late ones are multiplied by those of the next cuts.
        let (early, late) = (start..start.midpoint(middle), start.midpoint(middle)..middle);
        let taken = if cases(early) <= length && DISSECTION_COST * cases(late).powi(2) <= length {
            spans.extend([middle..end, start..middle]);
            Vec::from_iter((start..middle).filter(cuts))
        } else {
            Vec::from_iter((start..end).filter(|&place| !is_taken[place]))
        };
        taken.iter().for_each(|&place| is_taken[place] = true);
        order.extend(taken.into_iter().map(|place| sweep[place]));
    }
    order
}
