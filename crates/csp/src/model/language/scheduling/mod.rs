//! The vocabulary of scheduling: intervals, and the constraints over them.

mod calendar;
mod interval;
mod machines;
mod resources;
mod subtasks;

pub use calendar::Calendar;
pub(crate) use interval::check_amount;
pub use interval::{Interval, Lengths};
pub use machines::{SetupTimes, disjunctive_with_setups, no_overlap, no_overlap_with_setups};
pub(crate) use resources::Change;
pub use resources::{reservoir, resource, varying_resource};
pub use subtasks::{alternative, span};

use crate::model::{Expr, Setups};

/// A constraint over intervals whose flat form depends on the bounds of its variables.
pub(crate) enum Scheduling {
    NoOverlap {
        tasks: Vec<Interval>,
        setups: Option<Setups>,
    },
    /// The level may leave its initial value by so much, if it is bounded.
    Reservoir {
        changes: Vec<Change>,
        most_rise: Option<i128>,
        most_fall: Option<i128>,
    },
    Span {
        task: Interval,
        parts: Vec<Interval>,
    },
    /// Each step is a time and the capacity from then on, in order of time.
    VaryingResource {
        uses: Vec<(Interval, Expr)>,
        steps: Vec<(i64, i64)>,
    },
}
