//! The propagators, a folder for each family, with their reasons.
//!
//! Each constraint has an `install` function, which picks the cheapest means for what is left of it
//! in the current domains: masks, clauses or a propagator. It may assume that each operand has only
//! values for which the constraint is defined; see `presolve::definitions`.

pub(crate) mod all_different;
pub(crate) mod arithmetic;
mod builder;
pub(crate) mod counting;
pub(crate) mod element;
pub(crate) mod graph;
pub(crate) mod linear;
pub(crate) mod logic;
pub(crate) mod packing;
pub(crate) mod regular;
pub(crate) mod routes;
pub(crate) mod scheduling;
pub(crate) mod sequencing;
mod sets;
pub(crate) mod table;

pub(crate) use builder::Builder;

/// Sorts a list that was sorted before a few keys moved. Insertion is fastest for a short one.
#[inline]
fn resort<T: Copy>(items: &mut [T], key: impl Fn(T) -> i64) {
    if items.len() > 128 {
        return items.sort_by_key(|&item| key(item));
    }
    for next in 1..items.len() {
        let (item, mut place) = (items[next], next);
        while place > 0 && key(items[place - 1]) > key(item) {
            items[place] = items[place - 1];
            place -= 1;
        }
        items[place] = item;
    }
}
