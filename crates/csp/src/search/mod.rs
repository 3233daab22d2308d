//! The one tree search, and the parts that its decisions are made of.
//!
//! A [`TreeSearch`] asks a [`Strategy`] for each decision. The searches of one thread take turns on
//! one engine, and keep what they have in common in a [`Workspace`].

mod branching;
mod chooser;
mod conflict_driven;
mod learning;
mod nogoods;
mod objective_stepping;
mod observer;
mod path;
mod phases;
mod progress;
mod restarts;
mod statistics;
mod strategy;
mod tree;
mod vsids;
mod workspace;

pub(crate) use branching::Stage;
pub use branching::{Brancher, Branching, ValueOrder, VarOrder};
pub(crate) use chooser::{Chooser, Cursor, Wishes};
pub(crate) use conflict_driven::ConflictDriven;
pub use learning::Learning;
pub(crate) use learning::{Counters, LearningPolicy};
pub(crate) use nogoods::{Audit, Nogoods};
pub(crate) use objective_stepping::ObjectiveStepping;
pub(crate) use observer::ObserverAdapter;
pub use observer::{Decision, Observer};
pub(crate) use phases::Phases;
pub use progress::{Milestone, Progress, Size};
pub use restarts::Restarts;
pub use statistics::Statistics;
pub(crate) use strategy::{Analysis, Strategy};
pub(crate) use tree::{Pause, Report, TreeSearch};
pub(crate) use vsids::Vsids;
pub(crate) use workspace::Workspace;

use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, Reason};
use crate::model::Error;

/// The level that holds a search's assumptions. Level 0 is the solver's, and outlasts the search.
pub(crate) const ROOT_LEVEL: usize = 1;

/// Makes `atom` true as a decision or its like.
#[inline]
pub(crate) fn assume(engine: &mut Engine, atom: Atom) -> Result<(), Halt> {
    engine.state.assert(atom, Reason::Decision).map_err(|_| Halt::Conflict)
}

/// Assumes `atoms`, and propagates them.
#[inline]
pub(crate) fn impose(
    engine: &mut Engine,
    atoms: impl IntoIterator<Item = Atom>,
) -> Result<(), Halt> {
    atoms.into_iter().try_for_each(|atom| assume(engine, atom))?;
    engine.propagate()
}

/// Like [`impose`], but it returns whether that leaves any hope of a solution.
pub(crate) fn admits(
    engine: &mut Engine,
    atoms: impl IntoIterator<Item = Atom>,
) -> Result<bool, Error> {
    match impose(engine, atoms) {
        Err(Halt::Interrupted) => Err(engine.take_interruption()),
        outcome => Ok(outcome.is_ok()),
    }
}
