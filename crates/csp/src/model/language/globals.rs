//! The global constraints, as users state them.

use std::borrow::Borrow;
use std::sync::Arc;

use super::exprs;
use crate::model::{Closure, Constraint, Domain, Expr, Global, clamp};

/// No two of `items` are equal.
///
/// | [`Consistency`](crate::Consistency) | what it removes |
/// |---|---|
/// | `Value` | the value of a fixed item from all others |
/// | `Default` | also, if there are as many values as items, all but a value that only one item can take |
/// | `Bounds` | the bounds that are in no solution (López-Ortiz et al., 2003) |
/// | `Domain` | every value that is in no solution (Régin, 1994), if they fit 64 runs of 64 numbers; otherwise as `Bounds` |
///
/// With more than 2,048 items, `Default` only moves bounds past the values that are taken, so that its
/// memory stays linear. It is as in the table if two such lists share a variable.
pub fn all_different(items: impl IntoIterator<Item: Into<Expr>>) -> Constraint {
    all_different_except(items, Domain::default())
}

/// No two of `items` are equal, unless they are zero. It is value consistent.
pub fn all_different_except_0(items: impl IntoIterator<Item: Into<Expr>>) -> Constraint {
    all_different_except(items, [0])
}

/// No two of `items` are equal, unless their value is one of `exempt`. It is value consistent.
///
/// ```
/// use ferz_csp::{Model, all_different_except};
///
/// // Desks 0 and 1 are shared.
/// let mut model = Model::new();
/// let desks = model.int_vars(2, 0..4);
/// model.post(all_different_except(&desks, 0..2));
/// assert_eq!(model.solver()?.count()?, 14);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn all_different_except(
    items: impl IntoIterator<Item: Into<Expr>>,
    exempt: impl Into<Domain>,
) -> Constraint {
    Constraint::global(Global::AllDifferent { items: exprs(items), exempt: exempt.into() })
}

/// Each of `values` is taken by as many of `items` as the count in the same place says. Items may
/// also take other values.
///
/// Each value is propagated as a [`count`](crate::count), and the counts add up to at most the
/// number of items, or to exactly that if the items have no other values.
///
/// ```
/// use ferz_csp::{Model, global_cardinality};
///
/// let mut model = Model::new();
/// let shifts = model.int_vars(4, 0..3);
/// model.post(global_cardinality(&shifts, [1, 2], [2, 1]));
/// assert_eq!(model.solver()?.count()?, 12);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn global_cardinality(
    items: impl IntoIterator<Item: Into<Expr>>,
    values: impl IntoIterator<Item: Borrow<i64>>,
    counts: impl IntoIterator<Item: Into<Expr>>,
) -> Constraint {
    let values: Arc<[i64]> = values.into_iter().map(|value| clamp(*value.borrow())).collect();
    let (counts, items) = (exprs(counts), exprs(items));
    let (expected, found) = (values.len(), counts.len());
    Constraint::global(Global::Cardinality { counts, items, values }).with_length(
        "the counts of a global cardinality",
        expected,
        found,
    )
}

/// Following `successors` from any node, counted from 0, visits every node and then returns. No
/// node is its own successor, so a single node has no circuit.
///
/// It is an [`all_different`] at the level that is asked for, and it
/// removes each successor that would close a shorter cycle of fixed ones.
///
/// ```
/// use ferz_csp::{Model, circuit};
///
/// let mut model = Model::new();
/// let next = model.int_vars(5, 0..5);
/// model.post(circuit(&next));
/// assert_eq!(model.solver()?.count()?, 24);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn circuit(successors: impl IntoIterator<Item: Into<Expr>>) -> Constraint {
    Constraint::global(Global::Circuit { successors: exprs(successors), may_skip: false })
}

/// A [`circuit`] through those nodes that are not their own successors. It may skip them all.
///
/// ```
/// use ferz_csp::{Model, subcircuit};
///
/// let mut model = Model::new();
/// let next = model.int_vars(4, 0..4);
/// model.post(subcircuit(&next));
/// model.post(next[0].is(0));
/// assert_eq!(model.solver()?.count()?, 1 + 3 + 2);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn subcircuit(successors: impl IntoIterator<Item: Into<Expr>>) -> Constraint {
    Constraint::global(Global::Circuit { successors: exprs(successors), may_skip: true })
}

/// `forward[i] == j` exactly when `backward[j] == i`, counted from 0. The lists must be equally long.
///
/// Each of these equivalences is domain consistent, so a value that only one item can take is
/// placed, and the value of a fixed item is removed from the others.
///
/// ```
/// use ferz_csp::{Model, inverse};
///
/// let mut model = Model::new();
/// let (desk_of, person_at) = (model.int_vars(3, 0..3), model.int_vars(3, 0..3));
/// model.post(inverse(&desk_of, &person_at));
/// model.post(person_at[0].ne(2));
/// assert_eq!(model.solver()?.count()?, 4);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn inverse(
    forward: impl IntoIterator<Item: Into<Expr>>,
    backward: impl IntoIterator<Item: Into<Expr>>,
) -> Constraint {
    let (forward, backward) = (exprs(forward), exprs(backward));
    let (expected, found) = (forward.len(), backward.len());
    Constraint::global(Global::Inverse { forward, backward }).with_length(
        "the second list of an inverse",
        expected,
        found,
    )
}

/// `left` comes before `right` in dictionary order, as slices compare: a list comes before a
/// longer one that starts with it. It is domain consistent (Frisch et al., 2002).
pub fn lex_lt(
    left: impl IntoIterator<Item: Into<Expr>>,
    right: impl IntoIterator<Item: Into<Expr>>,
) -> Constraint {
    Constraint::global(Global::Lex { left: exprs(left), right: exprs(right), is_strict: true })
}

/// Like [`lex_lt`], but the lists may also be equal.
pub fn lex_le(
    left: impl IntoIterator<Item: Into<Expr>>,
    right: impl IntoIterator<Item: Into<Expr>>,
) -> Constraint {
    Constraint::global(Global::Lex { left: exprs(left), right: exprs(right), is_strict: false })
}

/// At no time do the running tasks demand more than `capacity`. A task runs from its start for its
/// duration, so one of duration zero never runs. Durations, demands and the capacity are not
/// negative, and the three lists must be equally long.
///
/// It propagates by time-tabling: the part of a task that runs wherever it starts keeps other
/// tasks out.
///
/// ```
/// use ferz_csp::{Model, cumulative, max};
///
/// let mut model = Model::new();
/// let [a, b, c] = model.int_array(0..10);
/// model.post(cumulative([a, b, c], [3, 2, 2], [2, 1, 2], 3));
/// let end = model.define(max([a + 3, b + 2, c + 2]));
/// assert_eq!(model.solver()?.minimize(end)?.map(|best| best.value(end)), Some(5));
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn cumulative(
    starts: impl IntoIterator<Item: Into<Expr>>,
    durations: impl IntoIterator<Item: Into<Expr>>,
    demands: impl IntoIterator<Item: Into<Expr>>,
    capacity: impl Into<Expr>,
) -> Constraint {
    let (starts, durations, demands) = (exprs(starts), exprs(durations), exprs(demands));
    let [tasks, with_duration, with_demand] = [&starts, &durations, &demands].map(Vec::len);
    Constraint::global(Global::Cumulative { starts, durations, demands, capacity: capacity.into() })
        .with_length("the demands of a cumulative", tasks, with_demand)
        .with_length("the durations of a cumulative", tasks, with_duration)
}

/// No two tasks run at the same time. A task runs from its start for its duration, so one of
/// duration zero never runs. Durations are not negative, and the lists must be equally long.
///
/// It propagates by edge-finding (Carlier and Pinson, 1994) and, for up to 100 tasks, by the order
/// of each pair, on which the default search branches. More tasks are time-tabled.
///
/// ```
/// use ferz_csp::{Model, disjunctive};
///
/// let mut model = Model::new();
/// let starts = model.int_vars(3, 0..=5);
/// model.post(disjunctive(&starts, [2, 3, 3]));
/// assert_eq!(model.solver()?.count()?, 4);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn disjunctive(
    starts: impl IntoIterator<Item: Into<Expr>>,
    durations: impl IntoIterator<Item: Into<Expr>>,
) -> Constraint {
    let (starts, durations) = (exprs(starts), exprs(durations));
    let (expected, found) = (starts.len(), durations.len());
    Constraint::global(Global::Disjunctive { starts, durations, setups: None }).with_length(
        "the durations of a disjunctive",
        expected,
        found,
    )
}

/// The values of `items` are one of `rows`, each of which has a value for every item.
///
/// It is domain consistent, by compact-table (Demeulenaere et al., 2016). For two items of up to
/// 64 values, [`Consistency::Value`](crate::Consistency::Value) prunes only when one is fixed, which is much cheaper.
///
/// ```
/// use ferz_csp::{Model, table};
///
/// let mut model = Model::new();
/// let [winner, loser] = model.int_array(0..3);
/// model.post(table([winner, loser], [[0, 2], [1, 0], [2, 1]]));
/// assert_eq!(model.solver()?.count()?, 3);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn table(
    items: impl IntoIterator<Item: Into<Expr>>,
    rows: impl IntoIterator<Item: IntoIterator<Item: Borrow<i64>>>,
) -> Constraint {
    let items = exprs(items);
    let (arity, mut cells, mut odd_length, mut has_rows) = (items.len(), Vec::new(), None, false);
    for row in rows {
        let start = cells.len();
        cells.extend(row.into_iter().map(|value| *value.borrow()));
        odd_length = odd_length.or(Some(cells.len() - start).filter(|&length| length != arity));
        has_rows = true;
    }
    let constraint = if arity == 0 {
        has_rows.into()
    } else {
        Constraint::global(Global::Table { items, cells: Arc::new(cells) })
    };
    constraint.with_length("a row of a table", arity, odd_length.unwrap_or(arity))
}

/// The values of `items` are none of `rows`, each of which has a value for every item.
///
/// Each row becomes a clause, so it is value consistent and its size is that of the rows.
///
/// ```
/// use ferz_csp::{Model, forbidden};
///
/// let mut model = Model::new();
/// let [engine, gearbox] = model.int_array(0..3);
/// model.post(forbidden([engine, gearbox], [[0, 2], [2, 0]]));
/// assert_eq!(model.solver()?.count()?, 7);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn forbidden(
    items: impl IntoIterator<Item: Into<Expr>>,
    rows: impl IntoIterator<Item: IntoIterator<Item: Borrow<i64>>>,
) -> Constraint {
    table(items, rows).complement()
}

/// The values of `items` pass `test`, which must always give the same answer for the same values.
///
/// Up to 65,536 combinations become a [`table`] when the model is compiled. With
/// more, the constraint waits until 4,096 are left. Either way it is then domain consistent.
///
/// ```
/// use ferz_csp::{Model, predicate};
///
/// let mut model = Model::new();
/// let [a, b] = model.int_array(0..8);
/// model.post(predicate([a, b], |[a, b]| (a ^ b).count_ones() == 1));
/// assert_eq!(model.solver()?.count()?, 24);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn predicate<const N: usize>(
    items: [impl Into<Expr>; N],
    test: impl Fn([i64; N]) -> bool + Send + Sync + 'static,
) -> Constraint {
    predicate_over(items, move |values| test(std::array::from_fn(|at| values[at])))
}

/// Like [`predicate`], for a list whose length is not known when the program is compiled.
pub fn predicate_over(
    items: impl IntoIterator<Item: Into<Expr>>,
    test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> Constraint {
    Constraint::global(Global::Predicate { items: exprs(items), test: Closure(Arc::new(test)) })
}
