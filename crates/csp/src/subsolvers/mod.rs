//! The search methods. Each is resumable, and knows the others only by the solutions, bounds and
//! nogoods that they share.

mod bisection;
mod core_guided;
mod feasibility_jump;
mod fixed;
mod free;
mod lns;
mod log;
mod plan;
mod problem;
mod shared;
mod side_constraints;
mod stagnation;
mod trend;
mod turn;
mod warm_start;

pub(crate) use fixed::Fixed;
pub(crate) use log::{Listener, Log};
pub(crate) use problem::{Goal, Problem};
pub(crate) use shared::{Enough, Shared};
pub(crate) use turn::Turn;
pub(crate) use warm_start::repair;

use crate::load::Compiled;
use crate::model::Error;

/// A method of search.
pub(crate) trait Subsolver: Send {
    /// Works until the turn's pause, or until it has something to report.
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error>;

    /// After a time slice: how much of the remaining job it is doing, from 0 to 1. The scheduler
    /// rewards solutions by itself, so this is about proofs and other signs of promise.
    fn progress(&mut self, _turn: &Turn) -> f64 {
        0.0
    }
}

/// How a step has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Paused,
    /// The thread's engine holds a solution, which is better than the best if there is an objective.
    Found,
    /// There is no further solution, or no better one.
    Finished,
    /// The subsolver can do no more.
    Retired,
}

/// A subsolver that a portfolio can start.
pub(crate) struct Method {
    pub name: &'static str,
    /// Makes the subsolver if it suits the problem. The engine is at a fixpoint of the root.
    pub start: Start,
    /// Whether it is a heuristic that seems to know the model's structure. It then runs before the
    /// others, for a first solution. This is asked in every search that is not over at once, so it
    /// only looks at the kinds of the items.
    pub opens: fn(&Compiled) -> bool,
}

type Start = fn(&mut Turn) -> Option<Box<dyn Subsolver>>;

impl Method {
    const fn new(name: &'static str, start: Start) -> Self {
        Self { name, start, opens: |_| false }
    }
}

/// The first method opens each search, and is the last resort. The second is the main search.
pub(crate) const METHODS: &[Method] = &[
    Method::new("fixed", fixed::start),
    Method::new("free", free::start),
    Method::new("free_lp", free::start_with_lp),
    Method::new("lns", lns::start),
    Method::new("core_guided", core_guided::start),
    Method::new("feasibility_jump", feasibility_jump::start),
    Method::new("bisection", bisection::start),
];
