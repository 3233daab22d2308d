//! Choosing what to try for a variable.

use crate::ValueOrder;
use crate::search::Random;
use crate::store::{Atom, State, View};

/// The default search halves larger domains, rather than refute their values one by one.
const MAX_ENUMERATED: u64 = 4096;

/// The decision for `view`, which is not fixed.
#[inline]
pub(super) fn decide(
    choice: Option<ValueOrder>,
    state: &State,
    view: View,
    random: &mut Random,
) -> Atom {
    let (min, max) = state.bounds(view);
    let middle = (min + max) >> 1;
    match choice {
        None if state.size(view) > MAX_ENUMERATED => view.at_most(middle),
        None | Some(ValueOrder::Min) => view.is(min),
        Some(ValueOrder::Max) => view.is(max),
        Some(ValueOrder::Median) => view.is(nth_value(state, view, (state.size(view) - 1) / 2)),
        Some(ValueOrder::Middle) => {
            let below = state.next_value(-view, -middle).map_or(min, |negated| -negated);
            let above = state.next_value(view, middle + 1).unwrap_or(max);
            view.is(if below + above >= min + max { below } else { above })
        }
        Some(ValueOrder::Split) => view.at_most(middle),
        Some(ValueOrder::ReverseSplit) => view.at_least(middle + 1),
        Some(ValueOrder::ExcludeMin) => view.at_least(min + 1),
        Some(ValueOrder::ExcludeMax) => view.at_most(max - 1),
        Some(ValueOrder::Random) => view.is(nth_value(state, view, random.below(state.size(view)))),
    }
}

/// The value of `view` that has `rank` lesser ones.
fn nth_value(state: &State, view: View, rank: u64) -> i64 {
    let slot = state.slot(view.var());
    let mut rank = if view.side.is_negated() { slot.size() - 1 - rank } else { rank } as i64;
    if slot.is_word() {
        return view
            .of_var(crate::store::ones(slot.word()).nth(rank as usize).unwrap_or_default() as i64);
    }
    for range in state.domain(view.var()).ranges() {
        if rank <= range.end() - range.start() {
            return view.of_var(range.start() + rank);
        }
        rank -= range.end() - range.start() + 1;
    }
    unreachable!("the rank is less than the size")
}
