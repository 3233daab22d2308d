//! The events of a search that a log shows.

use std::fmt;
use std::time::Duration;

use crate::model::{Limit, Quality};

/// One event of a search, for [`Solver::on_progress`](crate::Solver::on_progress). It prints as a
/// line of the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What has happened.
    pub milestone: Milestone,
    /// The time since the search began.
    pub time: Duration,
    /// The objective of the best solution so far.
    pub objective: Option<i64>,
    /// A value of the objective that no solution beats.
    pub bound: Option<i64>,
}

/// What has happened in a search. The names of methods may change between releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Milestone {
    /// The search begins, on a model that presolve took from the first size to the second.
    Began(Size, Size),
    /// The method of this name has found a solution, or when optimising, a better one.
    Solution(&'static str),
    /// The method of this name has proved a better bound.
    Bound(&'static str),
    /// So many of the parts that symmetry has divided a count into are counted, of so many.
    Counted(usize, usize),
    /// The search is complete.
    Finished,
    /// A limit has stopped the search.
    Stopped(Limit),
}

/// The size of a model, with the variables and constraints that stand for parts of expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// The number of variables.
    pub variables: usize,
    /// The number of constraints.
    pub constraints: usize,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} variables and {} constraints", self.variables, self.constraints)
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:8.3} s  ", self.time.as_secs_f64())?;
        if let Some(objective) = self.objective {
            write!(f, "objective {objective}  ")?;
        }
        if let Some(bound) = self.bound {
            write!(f, "bound {bound}  ")?;
        }
        let quality =
            self.objective.zip(self.bound).map(|(objective, bound)| Quality { objective, bound });
        // A gap of many times the objective says nothing.
        if let Some(gap) = quality.map(Quality::relative_gap).filter(|&gap| gap < 10.0) {
            write!(f, "gap {:.2}%  ", 100.0 * gap)?;
        }
        match self.milestone {
            Milestone::Began(before, after) => write!(f, "{before}; after presolve, {after}"),
            Milestone::Solution(method) => write!(f, "solution by {method}"),
            Milestone::Bound(method) => write!(f, "bound by {method}"),
            Milestone::Counted(done, parts) => write!(f, "counted {done} of {parts} parts"),
            Milestone::Finished => f.write_str("the search is complete"),
            Milestone::Stopped(limit) => write!(f, "the search {}", limit.cause()),
        }
    }
}
