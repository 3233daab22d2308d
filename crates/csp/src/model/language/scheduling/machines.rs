//! Machines, which run one task at a time.

use std::borrow::Borrow;
use std::sync::Arc;

use super::{Interval, Scheduling, check_amount};
use crate::model::language::exprs;
use crate::model::{Constraint, Error, Expr, Global, Setups};

/// Of any two present `tasks`, one ends before the other starts, or just then. So a task of length
/// zero may not lie inside another, which [`disjunctive`](crate::disjunctive) allows.
///
/// ```
/// use ferz_csp::{Model, no_overlap};
///
/// let mut model = Model::new();
/// let (exam, lecture) = (model.interval(9..=12, 2), model.optional_interval(9..=12, 1));
/// model.post(no_overlap([exam, lecture]));
/// // The lecture comes first or last, or the exam has the room to itself at 9 or at 10.
/// assert_eq!(model.solver()?.count()?, 4);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn no_overlap(tasks: impl IntoIterator<Item: Into<Interval>>) -> Constraint {
    let tasks = tasks.into_iter().map(Into::into).collect();
    Constraint::scheduling(Scheduling::NoOverlap { tasks, setups: None })
}

/// Like [`no_overlap`], with a pause between each present task and the next that depends on their
/// families. Each of `tasks` is an interval with its family, counted from 0.
///
/// The pause does not bind tasks that have another between them. Tasks of length zero at the same
/// moment follow each other in the order of `tasks`.
///
/// ```
/// use ferz_csp::{Model, SetupTimes, max, no_overlap_with_setups};
///
/// // It takes longer to clean the mixer after black paint than after white.
/// let cleaning = SetupTimes::new([[0, 1], [5, 0]]);
/// let mut model = Model::new();
/// let [white, black] = [3, 2].map(|length| model.interval(0..=20, length));
/// model.post(no_overlap_with_setups([(white, 0), (black, 1)], &cleaning));
/// let best = model.solver()?.minimize(max([white.end(), black.end()]))?.expect("both fit");
/// assert_eq!(best.interval(black), Some(4..6));
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn no_overlap_with_setups(
    tasks: impl IntoIterator<Item = (impl Into<Interval>, usize)>,
    times: &SetupTimes,
) -> Constraint {
    let (tasks, families) = tasks.into_iter().map(|(task, family)| (task.into(), family)).unzip();
    match times.for_families(families) {
        Ok(setups) => Constraint::scheduling(Scheduling::NoOverlap { tasks, setups: Some(setups) }),
        Err(mistake) => Constraint::mistaken(mistake),
    }
}

/// A [`disjunctive`](crate::disjunctive) with the pauses of [`no_overlap_with_setups`]. A task of
/// duration zero never runs, and so needs none. The three lists must be equally long.
pub fn disjunctive_with_setups(
    starts: impl IntoIterator<Item: Into<Expr>>,
    durations: impl IntoIterator<Item: Into<Expr>>,
    families: impl IntoIterator<Item = usize>,
    times: &SetupTimes,
) -> Constraint {
    let (starts, durations, families) = (exprs(starts), exprs(durations), Vec::from_iter(families));
    let [tasks, with_duration, with_family] = [starts.len(), durations.len(), families.len()];
    let global = |setups| Global::Disjunctive { starts, durations, setups: Some(Arc::new(setups)) };
    times
        .for_families(families)
        .map(global)
        .map_or_else(Constraint::mistaken, Constraint::global)
        .with_length("the families of a disjunctive", tasks, with_family)
        .with_length("the durations of a disjunctive", tasks, with_duration)
}

/// The pauses between families of tasks, for [`no_overlap_with_setups`]. Machines can share them.
#[derive(Clone, Debug)]
pub struct SetupTimes {
    family_count: usize,
    times: Arc<[i64]>,
    mistake: Option<Error>,
}

impl SetupTimes {
    /// `rows[a][b]` is the least pause after a task of family `a`, if the next is of family `b`.
    /// The matrix must be square, with no negative entry. The triangle inequality need not hold.
    pub fn new(rows: impl IntoIterator<Item: IntoIterator<Item: Borrow<i64>>>) -> Self {
        let (mut times, mut widths) = (Vec::new(), Vec::new());
        for row in rows {
            let start = times.len();
            times.extend(row.into_iter().map(|time| *time.borrow()));
            widths.push(times.len() - start);
        }
        let expected = widths.len();
        let ragged = widths.into_iter().find(|&width| width != expected).map(|found| {
            Error::LengthMismatch { what: "a row of set-up times", expected, found, origin: None }
        });
        let invalid = times.iter().find_map(|&time| check_amount("the set-up time", time).err());
        Self { family_count: expected, times: times.into(), mistake: ragged.or(invalid) }
    }

    fn for_families(&self, families: Vec<usize>) -> Result<Setups, Error> {
        self.mistake.clone().map_or(Ok(()), Err)?;
        if let Some(&family) = families.iter().find(|&&family| family >= self.family_count) {
            let value = family.try_into().unwrap_or(i64::MAX);
            return Err(Error::OutOfRange { what: "the set-up family", value, origin: None });
        }
        Ok(Setups { families, family_count: self.family_count, times: Arc::clone(&self.times) })
    }
}
