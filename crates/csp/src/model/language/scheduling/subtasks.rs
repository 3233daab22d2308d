//! Tasks that stand for other tasks.

use super::{Interval, Scheduling};
use crate::model::{Condition, Constraint, all, sum};

/// If `task` is present, exactly one of `options` is, at the same times. Otherwise none is.
///
/// For options that differ only in length and in the resources that they use,
/// [`Model::modes`](crate::Model::modes) makes a smaller model.
///
/// ```
/// use ferz_csp::{Model, alternative};
///
/// let mut model = Model::new();
/// let trip = model.interval(0..=24, 1..=9);
/// let [train, plane] = [(8..=14, 5), (18..=21, 2)]
///     .map(|(window, length)| model.optional_interval(window, length));
/// model.post(alternative(trip, [train, plane]));
/// assert_eq!(model.solver()?.count()?, 2 + 2);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn alternative(task: Interval, options: impl IntoIterator<Item: Into<Interval>>) -> Condition {
    let options: Vec<Interval> = options.into_iter().map(Into::into).collect();
    let one_is_chosen = sum(options.iter().map(|option| option.presence)).eq(task.presence);
    let agreements = options.iter().flat_map(|option| {
        // The ends follow from the rest, but their bounds do not while the length is open.
        let ends = option.length.constant().is_none().then_some((option.end, task.end));
        let pairs = [(option.start, task.start), (option.length, task.length)].into_iter();
        pairs.chain(ends).map(|(own, shared)| option.if_present(own.eq(shared)))
    });
    all(std::iter::once(one_is_chosen).chain(agreements))
}

/// `task` is present exactly if one of `parts` is, and then runs from the first start to the last
/// end of those that are.
///
/// ```
/// use ferz_csp::{Model, no_overlap, span};
///
/// let mut model = Model::new();
/// let lease = model.interval(0..=30, 0..);
/// let lifts = [4, 2].map(|length| model.interval(0..=30, length));
/// model.post(no_overlap(lifts));
/// model.post(span(lease, lifts));
/// let best = model.solver()?.minimize(lease.length())?.expect("a month is enough");
/// assert_eq!(best.value(lease.length()), 6);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn span(task: Interval, parts: impl IntoIterator<Item: Into<Interval>>) -> Constraint {
    let parts = parts.into_iter().map(Into::into).collect();
    Constraint::scheduling(Scheduling::Span { task, parts })
}
