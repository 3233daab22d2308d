//! Counting without listing: symmetric parts are counted once, independent components are counted apart,
//! and the count of each is cached (Bacchus, Dalmao and Pitassi, 2003; Thurley, 2006).
//!
//! The engine propagates. The presolved items say which open variables still depend on each other, and
//! what the fixed ones have left of each constraint. Nothing is learned, so a count never rests on a
//! nogood from another component.

mod cache;
mod circuit;
mod components;
mod counter;
mod order;
mod renaming;
mod residual;
mod sampler;
mod symmetry;

use std::collections::VecDeque;

pub(crate) use cache::Cache;
pub(crate) use circuit::tally;
pub(crate) use counter::{Counter, Ending};
use fixedbitset::FixedBitSet;
pub(crate) use sampler::Sampler;
pub(crate) use symmetry::{Cube, Division, Orbits, UNIT_WEIGHT, divide};

use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, State, Var, View};
use crate::load::Compiled;
use crate::model::{Error, Item, Kind};
use crate::parameters::search::NODE_COST;
use crate::search::admits;

/// How [`Solver::count`](crate::Solver::count) works. It changes the time, never the number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Counting {
    /// It begins by listing, and turns to symmetry or to components where they pay.
    #[default]
    Auto,
    /// It visits every solution.
    Listing,
    /// It lists only one of the parts that the model's symmetries exchange.
    Symmetry,
    /// It counts independent parts apart, and remembers the counts of subproblems.
    Components,
    /// It counts one of the symmetric parts, by components.
    Both,
}

/// What to count.
#[derive(Clone)]
pub(crate) struct Job {
    pub assumptions: Vec<Atom>,
    /// The views in which solutions must differ, if those are not all.
    pub projection: Option<Vec<View>>,
    /// The disjoint parts of the search space, each as the atoms that hold in it.
    pub subtrees: VecDeque<Vec<Atom>>,
}

impl Job {
    /// A bit for each variable in which solutions must differ.
    pub(crate) fn projected(&self, state: &State) -> FixedBitSet {
        let mut projected = FixedBitSet::with_capacity(state.var_count());
        match &self.projection {
            Some(views) => projected.extend(views.iter().map(|view| view.var().index())),
            None => projected.insert_range(..),
        }
        projected
    }
}

/// Each active item with its place and its variables, in order.
fn scopes<'a>(
    model: &'a Compiled,
    engine: &Engine,
) -> impl Iterator<Item = (usize, &'a Item, Vec<Var>)> {
    // The users' propagators are the engine's first.
    let mut customs = 0;
    model.items.active().map(move |(place, item)| {
        let mut scope = Vec::new();
        item.for_each_var(|var| scope.push(model.bindings.of(var).var()));
        if let Kind::Custom(_) = item.kind {
            scope.extend(engine.scope(customs));
            customs += 1;
        }
        scope.retain(|&var| var != Var::ZERO);
        scope.sort_unstable();
        scope.dedup();
        (place, item, scope)
    })
}

/// Propagates `atoms` on a new level, and returns whether that leaves any hope of a solution.
fn enter(engine: &mut Engine, atoms: &[Atom]) -> Result<bool, Error> {
    engine.budget.spend(NODE_COST);
    engine.push_level();
    admits(engine, atoms.iter().copied())
}
