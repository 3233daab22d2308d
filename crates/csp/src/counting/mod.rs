//! Counting without listing: symmetric parts are counted once, independent components are counted apart,
//! and the count of each is cached (Bacchus, Dalmao and Pitassi, 2003; Thurley, 2006).
//!
//! The engine propagates. The presolved items say which open variables still depend on each other, and
//! what the fixed ones have left of each constraint. Nothing is learned, so a count never rests on a
//! nogood from another component.

mod cache;
mod components;
mod counter;
mod order;
mod residual;
mod sampler;
mod symmetry;

use std::collections::VecDeque;

pub(crate) use counter::{Counter, Ending};
use fixedbitset::FixedBitSet;
pub(crate) use sampler::Sampler;
pub(crate) use symmetry::{Cube, Division, UNIT_WEIGHT, divide};

use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, State, Var, View};
use crate::load::Compiled;
use crate::model::{Error, Item, Kind};
use crate::parameters::search::NODE_COST;
use crate::search::assume;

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
    fn projected(&self, state: &State) -> FixedBitSet {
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
    match atoms.iter().try_for_each(|&atom| assume(engine, atom)).and_then(|()| engine.propagate())
    {
        Err(Halt::Interrupted) => Err(engine.take_interruption()),
        outcome => Ok(outcome.is_ok()),
    }
}
