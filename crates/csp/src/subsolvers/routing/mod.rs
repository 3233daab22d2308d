//! The subsolvers for the routes of a fleet, and for a tour whose arcs the objective pays for.

mod instance;
pub(super) mod lin_kernighan;
mod offers;
pub(super) mod route_lns;
pub(super) mod route_subsets;
pub(super) mod ruin_recreate;
mod source;

use crate::load::Compiled;
use crate::model::{Global, Item, Kind};

/// Whether the model has routes or a circuit.
pub(super) fn opens(model: &Compiled) -> bool {
    let is_route = |item: &Item| match &item.kind {
        Kind::Global(global) => matches!(**global, Global::Routes(_) | Global::Circuit { .. }),
        _ => false,
    };
    model.items.active().any(|(_, item)| is_route(item))
}
