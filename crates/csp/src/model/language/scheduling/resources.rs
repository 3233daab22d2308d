//! Resources that tasks borrow, and reservoirs that events fill and drain.

use std::ops::{Bound, RangeBounds};

use super::{Interval, Scheduling, check_amount};
use crate::model::{BoolVar, Constraint, Error, Expr, IntVar, cumulative};

/// At no time do the present tasks demand more than `capacity`: a [`cumulative`] over intervals.
/// Each of `uses` is an interval with its demand, which is not negative.
///
/// ```
/// use ferz_csp::{Model, resource, sum};
///
/// let mut model = Model::new();
/// let orders = [3, 2, 2].map(|length| model.optional_interval(0..=4, length));
/// model.post(resource(orders.into_iter().zip([2, 3, 1]), 3));
/// let taken = model.define(sum(orders.map(|order| order.presence())));
/// assert_eq!(model.solver()?.maximize(taken)?.map(|best| best.value(taken)), Some(2));
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn resource(
    uses: impl IntoIterator<Item = (impl Into<Interval>, impl Into<Expr>)>,
    capacity: impl Into<Expr>,
) -> Constraint {
    let uses = demanding(uses);
    let tasks = || uses.iter().map(|(task, _)| task);
    cumulative(
        tasks().map(|task| task.start),
        tasks().map(|task| task.length),
        uses.iter().map(|(task, demand)| task.or_zero(demand)),
        capacity,
    )
}

/// Like [`resource`], with a capacity that changes over time. Each of `steps` is a time and the
/// capacity from then on, in increasing order of time. Before the first, the capacity is 0.
///
/// ```
/// use ferz_csp::{Model, varying_resource};
///
/// let mut model = Model::new();
/// let lift = model.interval(0..=24, 3);
/// // Two workers come at 6 and three more at 14, and all leave at 22.
/// model.post(varying_resource([(lift, 4)], [(6, 2), (14, 5), (22, 0)]));
/// assert_eq!(model.solver()?.count()?, 6);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn varying_resource(
    uses: impl IntoIterator<Item = (impl Into<Interval>, impl Into<Expr>)>,
    steps: impl IntoIterator<Item = (i64, i64)>,
) -> Constraint {
    let steps = Vec::from_iter(steps);
    let are_amounts = steps.iter().try_for_each(|step| check_amount("the capacity", step.1));
    let is_sorted = steps.is_sorted_by(|earlier, later| earlier.0 < later.0);
    Constraint::scheduling(Scheduling::VaryingResource { uses: demanding(uses), steps })
        .provided(are_amounts)
        .provided(if is_sorted { Ok(()) } else { Err(Error::UnorderedSteps { origin: None }) })
}

/// Leaves out the tasks whose demand is the constant zero.
fn demanding(
    uses: impl IntoIterator<Item = (impl Into<Interval>, impl Into<Expr>)>,
) -> Vec<(Interval, Expr)> {
    let uses = uses.into_iter().map(|(task, demand)| (task.into(), demand.into()));
    uses.filter(|(_, demand)| demand.as_var().and_then(IntVar::constant) != Some(0)).collect()
}

/// An event of a reservoir.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub time: IntVar,
    pub amount: i64,
    pub presence: BoolVar,
}

/// A level that starts at `initial` is always within `levels`. Each of `events` is a time, the
/// amount that is added then, which is negative for a withdrawal, and whether the event happens.
/// The events of one moment count together.
///
/// Each bound is propagated as a [`cumulative`] (Simonis and Cornelissens, 1995).
///
/// ```
/// use ferz_csp::{Model, reservoir};
///
/// let mut model = Model::new();
/// let (brew, bottle) = (model.interval(0..=9, 4), model.interval(0..=9, 2));
/// let events = [(brew.end(), 50, brew.presence()), (bottle.start(), -60, bottle.presence())];
/// model.post(reservoir(events, 20, 0..=100));
/// let best = model.solver()?.minimize(bottle.end())?.expect("one brew is enough");
/// assert_eq!(best.interval(bottle), Some(4..6));
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn reservoir(
    events: impl IntoIterator<Item = (impl Into<IntVar>, i64, impl Into<BoolVar>)>,
    initial: i64,
    levels: impl RangeBounds<i64>,
) -> Constraint {
    let changes = events.into_iter().map(|(time, amount, presence)| Change {
        time: time.into(),
        amount,
        presence: presence.into(),
    });
    let room = |bound: Bound<&i64>, sign: i128| match bound {
        Bound::Included(&level) => Some(sign * (i128::from(level) - i128::from(initial))),
        Bound::Excluded(&level) => Some(sign * (i128::from(level) - i128::from(initial)) - 1),
        Bound::Unbounded => None,
    };
    Constraint::scheduling(Scheduling::Reservoir {
        changes: changes.filter(|change| change.amount != 0).collect(),
        most_rise: room(levels.end_bound(), 1),
        most_fall: room(levels.start_bound(), -1),
    })
}
