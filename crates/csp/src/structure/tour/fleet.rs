//! The tour of a fleet of one vehicle, which is posted with a circuit through the depot.

use super::{Encoding, Rest, Tour};
use crate::engine::store::View;
use crate::load::Compiled;
use crate::model::{Global, Kind};

/// Finds such a fleet whose cost is `objective`.
pub(super) fn read(model: &Compiled, objective: View) -> Option<Tour> {
    let globals = model.items.active().filter_map(|(place, item)| match &item.kind {
        Kind::Global(global) => Some((place, item.id, &**global)),
        _ => None,
    });
    let (id, fleet) = globals.clone().find_map(|(_, id, global)| match global {
        Global::Routes(routing) if model.bindings.operand(routing.cost) == objective => {
            Some((id, &routing.fleet))
        }
        _ => None,
    })?;
    globals.filter(|global| global.1 == id).find_map(|(place, _, global)| {
        let &Global::Circuit { ref successors, may_skip } = global else { return None };
        let views = successors.iter().map(|&next| model.bindings.operand(next));
        let row = |from| (0..fleet.places()).map(move |to| fleet.cost(from, to));
        (successors.len() > 2).then(|| Tour {
            encoding: Encoding::Successors(views.collect()),
            may_skip,
            costs: (0..fleet.places()).flat_map(row).collect(),
            cost: objective,
            rest: Rest::default(),
            understood: vec![place],
        })
    })
}
