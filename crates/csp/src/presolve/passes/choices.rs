//! Gives one variable to the Booleans of a sum of which at most one is true.
//!
//! `3a + 5b + 9c` then has only the values of its weights, and perhaps 0, where the bounds of its
//! terms allow up to 17. Models in the style of integer programming state every choice this way.

use std::collections::{BTreeMap, HashMap};

use crate::engine::store::Outcome;
use crate::model::{
    Consistency, Domain, FlatFact, Item, Items, Kind, Relation, Role, Sense, VarId,
};
use crate::parameters::presolve::{FEWEST_OPTIONS, MAX_DILUTION};
use crate::presolve::{Rewriter, Sum, Variables};

/// Heavier terms are left alone, so that the new variable's values are in range.
const MAX_WEIGHT: i128 = 1 << 31;

/// Facts about Booleans, of which at most one is true.
struct Choice {
    options: Vec<FlatFact>,
    /// Whether one of the facts must be true.
    is_exact: bool,
}

/// A term of a sum, with the option that its Boolean decides.
type Member = (FlatFact, i128);

pub(super) fn run(items: &Items, rewriter: &mut Rewriter) -> Outcome {
    let sums = items.active().filter(|(_, item)| {
        matches!(&item.kind, Kind::Linear(linear) if linear.sense != Sense::NotEqual && linear.terms.len() >= FEWEST_OPTIONS)
    });
    let stated = sums
        .clone()
        .filter_map(|(_, item)| as_choice(&rewriter.enforced_sum(item)?, &rewriter.variables));
    let mut choices: Vec<Choice> = stated.collect();
    // A Boolean in several choices goes with the best, which is the last.
    choices.sort_by_key(|choice| (choice.is_exact, choice.options.len()));
    let options = choices.iter().enumerate().flat_map(|(number, choice)| {
        choice.options.iter().map(move |&option| (option.var, (number, option)))
    });
    let homes: HashMap<VarId, (usize, FlatFact)> = options.collect();

    for (place, item) in sums.take_while(|_| !homes.is_empty()) {
        let Kind::Linear(linear) = &item.kind else { continue };
        let is_wanted = item.consistency != Consistency::Domain
            && item.enforced_by.is_none_or(|fact| rewriter.variables.truth(fact) != Some(false));
        let Some(mut sum) = Sum::new(linear, &mut rewriter.variables)
            .filter(|sum| is_wanted && weighs_booleans(sum, &rewriter.variables))
        else {
            continue;
        };
        let mut parts = BTreeMap::<usize, Vec<Member>>::new();
        for &(var, weight) in sum.terms.iter().filter(|term| term.1.abs() < MAX_WEIGHT) {
            homes.get(&var).inspect(|&&(number, option)| {
                parts.entry(number).or_default().push((option, weight));
            });
        }
        let mut merged = Vec::new();
        parts.retain(|&number, part| {
            let variable = merge(&choices[number], part, sum.sense, item, rewriter);
            merged.extend(variable);
            variable.is_some()
        });
        if !merged.is_empty() {
            let is_merged = |&(var, weight): &(VarId, i128)| {
                weight.abs() < MAX_WEIGHT
                    && homes.get(&var).is_some_and(|home| parts.contains_key(&home.0))
            };
            sum.terms.retain(|term| !is_merged(term));
            sum.terms.extend(merged.into_iter().map(|var| (var, 1)));
            sum.bound -= parts
                .values()
                .flatten()
                .map(|&(option, weight)| weight * i128::from((!option).value))
                .sum::<i128>();
            rewriter.reformulate(place, &sum);
        }
    }
    Ok(())
}

/// The choice that `sum` may state.
fn as_choice(sum: &Sum, variables: &Variables) -> Option<Choice> {
    let is_unit = |&(var, weight): &(VarId, i128)| weight.abs() == 1 && variables.is_boolean(var);
    if sum.terms.len() < FEWEST_OPTIONS || !sum.terms.iter().all(is_unit) {
        return None;
    }
    let room = sum.bound - sum.terms.iter().map(|&term| variables.extent(term).0).sum::<i128>();
    let is_exact = sum.sense == Sense::Equal;
    let raised = sum.terms.iter().map(|&(var, weight)| {
        let (min, max) = variables.root_bounds(var);
        if weight > 0 { var.at_least(max) } else { var.at_most(min) }
    });
    let is_one_lowered = is_exact && room == sum.terms.len() as i128 - 1;
    (room == 1 || is_one_lowered).then(|| Choice {
        options: raised.map(|fact| if room == 1 { fact } else { !fact }).collect(),
        is_exact,
    })
}

/// Whether `sum` has several Booleans, with different weights.
fn weighs_booleans(sum: &Sum, variables: &Variables) -> bool {
    let mut weights =
        sum.terms.iter().filter(|term| variables.is_boolean(term.0)).map(|term| term.1.abs());
    weights.clone().count() >= FEWEST_OPTIONS
        && weights.next().is_some_and(|first| weights.any(|weight| weight != first))
}

/// A variable for what the chosen option adds to the terms of `part`, if that prunes more.
fn merge(
    choice: &Choice,
    part: &[Member],
    sense: Sense,
    origin: &Item,
    rewriter: &mut Rewriter,
) -> Option<VarId> {
    let gain = |&(option, weight): &Member| {
        (if option.relation == Relation::AtLeast { weight } else { -weight }) as i64
    };
    let mut by_gain = BTreeMap::<i64, Vec<FlatFact>>::new();
    part.iter().for_each(|member| by_gain.entry(gain(member)).or_default().push(member.0));
    if part.len() < FEWEST_OPTIONS || by_gain.len() < 2 {
        return None;
    }
    let is_exact = choice.is_exact && choice.options.len() <= MAX_DILUTION * part.len();
    if is_exact && choice.options.len() > part.len() {
        // The part is in the order of its variables.
        let is_outside = |option: &FlatFact| {
            part.binary_search_by_key(&option.var, |member| member.0.var).is_err()
        };
        by_gain.insert(0, choice.options.iter().copied().filter(is_outside).collect());
    }
    let values: Domain = by_gain.keys().copied().chain((!is_exact).then_some(0)).collect();
    let least_by_bounds: i64 = part.iter().map(|member| gain(member).min(0)).sum();
    if sense == Sense::AtMost && values.bounds()?.0 == least_by_bounds {
        return None;
    }
    let merged = rewriter.variables.add(values);
    let mut add_clause = |facts: Box<[FlatFact]>| {
        rewriter.add(origin.derive(Role::Reformulation, Kind::Clause(facts)));
    };
    for (value, options) in by_gain {
        options.iter().for_each(|&option| add_clause([!option, merged.is(value)].into()));
        add_clause(options.into_iter().chain([!merged.is(value)]).collect());
    }
    Some(merged)
}
