//! Learning: from a conflict to a nogood, and which nogoods to keep.

mod analysis;
mod blame;
mod reduction;
mod shorten;
mod vivify;

pub(crate) use analysis::{Analyser, Nogood};
pub(crate) use reduction::Reduction;
