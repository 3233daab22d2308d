//! The objective as a sum of tolls, through the equations that define it.

use std::collections::{HashMap, HashSet};

use super::Rest;
use super::legs::{Legs, Toll};
use crate::engine::store::{Bindings, Var, View};
use crate::load::Compiled;
use crate::model::{Kind, Linear, Role, Sense};
use crate::parameters::tours::MAX_NESTED_SUMS;

/// The greatest weight. With values of 62 bits, millions of terms still fit `i128`.
const MAX_WEIGHT: i128 = 1 << 40;

/// Weighted variables, and what they add up to.
type Equation = (Vec<(Var, i128)>, i128);

#[derive(Default)]
pub(super) struct Total<'a> {
    pub tolls: Vec<(&'a Toll<'a>, i128)>,
    pub rest: Rest,
    /// The places of the items that were used, each with the variable that it defines. An item comes
    /// before those that define its other variables.
    definitions: Vec<(usize, Var)>,
}

/// The equation that `linear` would be, over the engine's variables, unless its numbers are huge.
pub(super) fn over_vars(linear: &Linear, bindings: &Bindings) -> Option<Equation> {
    let (mut terms, mut bound) = (Vec::new(), linear.bound);
    for &(var, weight) in &linear.terms {
        let (view, weight) = (bindings.of(var), i128::from(weight));
        bound -= weight * i128::from(view.offset);
        if view.var() != Var::ZERO {
            terms.push((view.var(), weight * i128::from(view.side.orient(view.scale))));
        }
    }
    let is_small = |term: &(Var, i128)| (1..=MAX_WEIGHT).contains(&term.1.abs());
    (terms.iter().all(is_small) && bound.abs() < MAX_WEIGHT << 24).then_some((terms, bound))
}

impl<'a> Total<'a> {
    /// Returns `None` if the objective has no toll.
    pub(super) fn new(model: &Compiled, legs: &'a Legs, objective: View) -> Option<Self> {
        let mut expansion = Expansion {
            legs,
            equations: HashMap::new(),
            mentions: HashMap::new(),
            total: Self::default(),
        };
        for (place, item) in model.items.active() {
            if let Kind::Linear(linear @ Linear { sense: Sense::Equal, .. }) = &item.kind
                && item.enforced_by.is_none()
                && let Some(equation) = over_vars(linear, &model.bindings)
            {
                equation
                    .0
                    .iter()
                    .for_each(|term| expansion.mentions.entry(term.0).or_default().push(place));
                expansion.equations.insert(place, equation);
            }
        }
        expansion.total.rest.constant = objective.offset.into();
        let weight = objective.side.orient(objective.scale).into();
        expansion.expand(objective.var(), weight, 0).then_some(expansion.total)
    }

    /// The place `trip`, and those of the definitions whose variables no other item speaks of.
    pub(super) fn understood(&self, model: &Compiled, trip: usize) -> Vec<usize> {
        let items: HashMap<_, _> = model.items.active().collect();
        let mut needed = HashSet::new();
        let need = |place: usize, needed: &mut HashSet<Var>| {
            items[&place].for_each_var(|var| _ = needed.insert(model.bindings.of(var).var()));
        };
        let own: HashSet<usize> = self.definitions.iter().map(|definition| definition.0).collect();
        for (&place, item) in &items {
            if place != trip && item.role != Role::Implied && !own.contains(&place) {
                need(place, &mut needed);
            }
        }
        let mut understood = vec![trip];
        for &(place, var) in &self.definitions {
            if needed.contains(&var) { need(place, &mut needed) } else { understood.push(place) }
        }
        understood.sort_unstable();
        understood.dedup();
        understood
    }
}

struct Expansion<'a> {
    legs: &'a Legs<'a>,
    /// The equations that have not been tried, by their places.
    equations: HashMap<usize, Equation>,
    /// The places of the equations of each variable that has not been tried.
    mentions: HashMap<Var, Vec<usize>>,
    total: Total<'a>,
}

impl Expansion<'_> {
    /// Adds `weight * var` to the total if that leads to some toll, and returns whether it does.
    fn expand(&mut self, var: Var, weight: i128, depth: usize) -> bool {
        if weight.abs() > MAX_WEIGHT || depth > MAX_NESTED_SUMS {
            return false;
        }
        if let Some(toll) = self.legs.toll(var) {
            self.total.tolls.push((toll, weight));
            self.total.rest.constant -= toll.base(weight);
            self.total.definitions.extend(&toll.definitions);
            return true;
        }
        let places = self.mentions.remove(&var).unwrap_or_default();
        places.into_iter().any(|place| self.substitute(place, var, weight, depth).is_some())
    }

    /// Replaces `weight * var` by the other terms of the equation at `place`, if they lead to a toll.
    fn substitute(&mut self, place: usize, var: Var, weight: i128, depth: usize) -> Option<()> {
        let (mut terms, bound) = self.equations.remove(&place)?;
        let own: i128 = terms.extract_if(.., |term| term.0 == var).map(|term| term.1).sum();
        let factor = (weight.checked_rem(own)? == 0).then(|| weight / own)?;
        terms.iter_mut().for_each(|term| term.1 *= -factor);
        if terms.iter().any(|term| term.1.abs() > MAX_WEIGHT) {
            return None;
        }
        self.total.definitions.push((place, var));
        let count = terms.len();
        terms.retain(|&(other, weight)| !self.expand(other, weight, depth + 1));
        if terms.len() == count {
            self.total.definitions.pop();
            return None;
        }
        self.total.rest.terms.extend(terms);
        self.total.rest.constant += factor * bound;
        Some(())
    }
}
