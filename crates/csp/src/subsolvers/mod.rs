//! The search methods. Each is resumable, and knows the others only by the solutions, bounds and
//! nogoods that they share.

mod adaptive_size;
mod bin_lns;
mod bins;
mod bisection;
mod boxes;
mod core_guided;
mod failed_literals;
mod feasibility_jump;
mod fixed;
mod free;
mod list_scheduling;
mod lns;
mod local_search;
mod log;
mod plan;
mod probing;
mod problem;
mod repairing;
mod routing;
mod sandbox;
mod schedule_lns;
mod scheduling;
mod shared;
mod side_constraints;
mod skyline;
mod stagnation;
mod tabu_search;
mod tour_bound;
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
use crate::structure::packing::{Bins, Tile};
use crate::structure::schedule::has_resources;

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
    /// The subsolver has nothing to do until others find more, and gives up the rest of its time slice.
    Idle,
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
        Self::opener(name, start, |_| false)
    }

    const fn opener(name: &'static str, start: Start, opens: fn(&Compiled) -> bool) -> Self {
        Self { name, start, opens }
    }
}

/// The first method opens each search, and is the last resort. The second is the main search.
pub(crate) const METHODS: &[Method] = &[
    Method::new("fixed", fixed::start),
    Method::new("free", free::start),
    Method::new("free_lp", free::start_with_lp),
    Method::new("lns", lns::ordered::start),
    Method::new("core_guided", core_guided::start),
    Method::new("feasibility_jump", feasibility_jump::start),
    Method::new("bisection", bisection::start),
    Method::new("full_lp", free::start_with_full_lp),
    Method::new("walking_lns", lns::walking::start),
    Method::new("local_search", local_search::start),
    Method::new("failed_literals", failed_literals::start),
    Method::new("symmetric", free::symmetric::start),
    Method::opener("boxes", boxes::start, |model| model.bindings.has_unbounded()),
    Method::new("probing", probing::start),
    Method::opener("tabu_search", tabu_search::start, has_resources),
    Method::opener("list_scheduling", list_scheduling::start, has_resources),
    Method::new("schedule_lns", schedule_lns::start),
    Method::opener("lin_kernighan", routing::lin_kernighan::start, routing::opens),
    Method::opener("ruin_recreate", routing::ruin_recreate::start, routing::opens),
    Method::opener("route_subsets", routing::route_subsets::start, routing::opens),
    Method::new("route_lns", routing::route_lns::start),
    Method::new("tour_bound", tour_bound::start),
    Method::opener("bins", bins::start, Bins::occur_in),
    Method::new("bin_lns", bin_lns::start),
    Method::opener("skyline", skyline::start, Tile::occur_in),
];
