//! Finds the variables that all differ where a model only says so of each pair.
//!
//! If they have no value to spare, every value is taken, which no pair can see.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::store::Outcome;
use crate::model::{Domain, Global, Item, Items, Kind, Linear, Role, Sense, VarId};
use crate::parameters::presolve::{FEWEST_DIFFERENT, MAX_PAIR_LOOKS};
use crate::presolve::Rewriter;

pub(super) fn run(items: &Items, rewriter: &mut Rewriter) -> Outcome {
    let (mut neighbours, mut edges) = (BTreeMap::<VarId, BTreeSet<VarId>>::new(), Vec::new());
    for (_, item) in items.active().take(MAX_PAIR_LOOKS) {
        if let Some([a, b]) = disequality(item, rewriter) {
            neighbours.entry(a).or_default().insert(b);
            neighbours.entry(b).or_default().insert(a);
            edges.push((a, b, item));
        }
    }
    let (mut covered, mut looks) = (BTreeSet::new(), 0);
    for (a, b, origin) in edges {
        if looks > MAX_PAIR_LOOKS || covered.contains(&(a, b)) {
            continue;
        }
        let mut clique = vec![a, b];
        for candidate in neighbours[&a].intersection(&neighbours[&b]) {
            let joins = clique[2..].iter().all(|member| neighbours[candidate].contains(member));
            looks += clique.len();
            clique.extend(joins.then_some(candidate));
        }
        looks += neighbours[&a].len();
        covered.extend(clique.iter().flat_map(|&a| clique.iter().map(move |&b| (a, b))));
        let bounds = clique.iter().map(|&var| rewriter.variables.root_bounds(var));
        let values: Domain = bounds.map(|(min, max)| min..=max).collect();
        if clique.len() >= FEWEST_DIFFERENT && values.size() <= clique.len() as u64 {
            let items = clique.into_iter().map(|var| rewriter.variables.handle(var)).collect();
            let all = Global::AllDifferent { items, exempt: Domain::default() };
            rewriter.add(origin.derive(Role::Implied, Kind::Global(Box::new(all))));
        }
    }
    Ok(())
}

/// The two variables that `item` keeps apart, if that is what it says.
fn disequality(item: &Item, rewriter: &mut Rewriter) -> Option<[VarId; 2]> {
    let Kind::Linear(Linear { sense: Sense::NotEqual, .. }) = item.kind else { return None };
    let sum = rewriter.enforced_sum(item)?;
    match sum.terms[..] {
        [(a, one), (b, other)] if one + other == 0 && sum.bound == 0 => Some([a, b]),
        _ => None,
    }
}
