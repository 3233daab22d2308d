//! The learning floor: from a conflict to a clause, and which clauses to keep.

mod analysis;
mod blame;
mod memory;
mod shorten;

pub(crate) use analysis::{Analyser, Lesson};
pub(crate) use memory::Memory;
