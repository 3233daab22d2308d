//! Keeping each operand to the values for which its constraint is defined.
//!
//! This is no optional pass, since the propagators rely on it.

use super::Variables;
use crate::engine::store::{Conflict, Outcome};
use crate::model::{Domain, FlatModel, Global, IntVar, Kind, MAX_VALUE};

pub(super) fn restrict(model: &FlatModel, variables: &mut Variables) -> Outcome {
    if model.domains().any(Domain::is_empty) {
        return Err(Conflict(()));
    }
    model.items.active().try_for_each(|(_, item)| match &item.kind {
        Kind::Function(function, _) => match function.restriction() {
            Some((&argument, allowed)) => variables.restrict(argument, &allowed),
            None => Ok(()),
        },
        Kind::Global(global) => restrict_operands(global, variables),
        _ => Ok(()),
    })
}

fn restrict_operands(global: &Global<IntVar>, variables: &mut Variables) -> Outcome {
    let mut narrow = |lists: &[&[IntVar]], max: i64| {
        lists.iter().copied().flatten().try_for_each(|&var| variables.narrow(var, 0, max))
    };
    match global {
        Global::BinPacking(packing) => narrow(&[&packing.bins], packing.loads.len() as i64 - 1),
        Global::Graph(graph) => narrow(&[&graph.terminals], graph.nodes.len() as i64 - 1),
        Global::Rectangles(whole) => narrow(&[&whole.sizes(0), &whole.sizes(1)], MAX_VALUE),
        Global::Circuit { successors, may_skip } => {
            narrow(&[successors], successors.len() as i64 - 1)?;
            let mut loops = successors.iter().zip(0..).filter(|_| !may_skip);
            loops.try_for_each(|(next, node)| variables.enforce(next.is_not(node).into()))
        }
        Global::Inverse { forward, backward } => {
            narrow(&[forward, backward], forward.len() as i64 - 1)
        }
        Global::Cumulative { durations, demands, capacity, .. } => {
            narrow(&[durations, demands, &[*capacity]], MAX_VALUE)
        }
        Global::Disjunctive { durations, .. } => narrow(&[durations], MAX_VALUE),
        Global::Regular { items, automaton } => {
            let symbols: Domain =
                automaton.transitions.iter().map(|transition| transition.1).collect();
            items.iter().try_for_each(|&var| variables.restrict(var, &symbols))
        }
        _ => Ok(()),
    }
}
