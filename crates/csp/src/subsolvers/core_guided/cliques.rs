//! Finds the terms of the objective of which at most one can be at its least (Ignatiev, Morgado and
//! Marques-Silva, 2019). One such clique is worth a chain of cores as long as itself.

use std::collections::HashMap;

use fixedbitset::FixedBitSet;

use super::assumptions::MAX_WIDTH;
use super::objective::Objective;
use crate::engine::propagate::{Engine, Halt};
use crate::parameters::subsolvers::{CORE_FIRST_PASSES, MAX_PROBED_TERMS};
use crate::search::ROOT_LEVEL;

/// Gives `objective` a core for each clique. The engine must be at a fixpoint of the root.
pub(super) fn add_cliques(objective: &mut Objective, engine: &mut Engine) -> Result<(), Halt> {
    let rivals = rivals(objective, engine)?;
    let mut order: Vec<usize> = (0..rivals.len()).collect();
    // A term with few rivals has few cliques to join, so it chooses first.
    order.sort_by_key(|&term| rivals[term].count_ones(..));
    for &first in &order {
        loop {
            let (mut clique, mut candidates) = (Vec::new(), rivals[first].clone());
            let mut next = Some(first).filter(|&first| objective.terms[first].weight > 0);
            while let Some(term) = next {
                clique.push(term);
                candidates.intersect_with(&rivals[term]);
                let left = candidates.ones().filter(|&other| objective.terms[other].weight > 0);
                next = left.max_by_key(|&other| rivals[other].intersection_count(&candidates));
                engine.budget.spend((candidates.count_ones(..) * rivals.len() / 64) as u32);
            }
            if clique.len() < 2 {
                break;
            }
            objective.add_core(&engine.state, &clique, clique.len() - 1);
            engine.budget.check_if_due().map_err(|limit| engine.interrupt(limit.error()))?;
        }
    }
    Ok(())
}

/// For each of the first terms, those that cannot be at their least together with it.
fn rivals(objective: &Objective, engine: &mut Engine) -> Result<Vec<FixedBitSet>, Halt> {
    let terms = &objective.terms[..objective.terms.len().min(MAX_PROBED_TERMS)];
    let is_narrow = |place: &usize| engine.state.slot(terms[*place].side.var()).max() <= MAX_WIDTH;
    let narrow: Vec<usize> = (0..terms.len()).filter(is_narrow).collect();
    let places: HashMap<_, _> = narrow.iter().map(|&place| (terms[place].side, place)).collect();
    let mut rivals = vec![FixedBitSet::with_capacity(terms.len()); terms.len()];
    let last_work = engine.budget.spent() + CORE_FIRST_PASSES * engine.size() as u64;
    for place in narrow {
        let assumption = objective.assumption(&engine.state, place);
        if engine.state.truth(assumption).is_some() || engine.budget.spent() > last_work {
            continue;
        }
        let outcome = engine.try_out(assumption);
        let state = &engine.state;
        for var in state.entries().iter().filter(|_| outcome.is_ok()).map(|entry| entry.atom.var())
        {
            let risen = [var.side(), -var.side()]
                .into_iter()
                .filter(|&side| state.lower(side) > state.given_lower(side));
            for &other in
                risen.filter_map(|side| places.get(&side)).filter(|&&other| other != place)
            {
                rivals[place].insert(other);
                rivals[other].insert(place);
            }
        }
        engine.backtrack(ROOT_LEVEL);
        if outcome == Err(Halt::Interrupted) {
            return Err(Halt::Interrupted);
        }
    }
    Ok(rivals)
}
