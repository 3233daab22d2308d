//! What is left of a constraint once some of its variables are fixed.
//!
//! The less that this says of the fixed values, the more subproblems share a count. It relies on no
//! propagator's strength, except that a table has no value without a row.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::engine::store::{Atom, Bindings, State, Var, View};
use crate::model::{Automaton, Domain, FlatFact, Global, IntVar, Item, Kind, Sense};

/// A constraint over the engine's variables.
pub(super) struct Rule {
    guard: Atom,
    form: Form,
}

enum Form {
    Clause(Box<[Atom]>),
    Equivalence([Atom; 2]),
    Parity(Box<[Atom]>),
    Linear(Box<[(View, i64)]>, Sense, i128),
    /// A variable, and the values that it must not take.
    Member(Var, Domain),
    Different(Box<[View]>, Domain),
    Cardinality {
        items: Box<[View]>,
        values: Arc<[i64]>,
        counts: Box<[View]>,
    },
    Regular(Box<[View]>, Arc<Automaton>),
    Inverse([Box<[View]>; 2]),
    /// The successors of a tour through every node.
    Circuit(Box<[View]>),
    Table,
    Opaque,
}

/// Appends `number` to a key, so that small ones are short and the end of each can be told.
pub(super) fn write(key: &mut Vec<u8>, number: impl Into<i128>) {
    let number = number.into();
    let mut rest = ((number << 1) ^ (number >> 127)) as u128;
    while rest >= 128 {
        key.push(rest as u8 | 128);
        rest >>= 7;
    }
    key.push(rest as u8);
}

impl Rule {
    pub(super) const OPAQUE: Self = Self { guard: Atom::TRUE, form: Form::Opaque };

    pub(super) fn new(item: &Item, bindings: &Bindings) -> Self {
        let atom = |fact: &FlatFact| bindings.flat_atom(*fact);
        let views = |vars: &[IntVar]| vars.iter().map(|&var| bindings.operand(var)).collect();
        let form = match &item.kind {
            Kind::Clause(facts) => Form::Clause(facts.iter().map(atom).collect()),
            Kind::Equivalence(facts) => Form::Equivalence(facts.each_ref().map(atom)),
            Kind::Parity(facts) => Form::Parity(facts.iter().map(atom).collect()),
            Kind::Linear(sum) => {
                let terms = sum.terms.iter().map(|&(var, weight)| (bindings.of(var), weight));
                Form::Linear(terms.collect(), sum.sense, sum.bound)
            }
            Kind::Member(var, values) => {
                let view = bindings.operand(*var);
                let allowed =
                    values.preimage(view.side.orient(view.scale).into(), view.offset.into());
                Form::Member(view.var(), allowed.complement())
            }
            Kind::Global(global) => match &**global {
                Global::AllDifferent { items, exempt } => {
                    Form::Different(views(items), exempt.clone())
                }
                Global::Cardinality { counts, items, values } => Form::Cardinality {
                    items: views(items),
                    values: Arc::clone(values),
                    counts: views(counts),
                },
                Global::Regular { items, automaton } => {
                    Form::Regular(views(items), Arc::clone(automaton))
                }
                Global::Inverse { forward, backward } => {
                    Form::Inverse([views(forward), views(backward)])
                }
                Global::Circuit { successors, may_skip: false } => Form::Circuit(views(successors)),
                Global::Table { .. } => Form::Table,
                _ => Form::Opaque,
            },
            Kind::Function(..) | Kind::Custom(_) => Form::Opaque,
        };
        Self { guard: item.enforced_by.as_ref().map_or(Atom::TRUE, atom), form }
    }

    /// The views that it makes differ, if that is all that it ever does.
    pub(super) fn differing(&self) -> Option<Vec<View>> {
        match &self.form {
            _ if self.guard != Atom::TRUE => None,
            Form::Different(items, exempt) if exempt.is_empty() => Some(items.to_vec()),
            Form::Linear(terms, Sense::NotEqual, bound) => match **terms {
                [(a, 1), (b, -1)] | [(b, -1), (a, 1)] => {
                    Some(vec![a, b + i32::try_from(*bound).ok()?.into()])
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// About the work of [`Self::describe`].
    pub(super) fn cost(&self, scope: &[Var]) -> usize {
        match &self.form {
            Form::Different(items, _) => items.len() * items.len().div_ceil(4),
            Form::Cardinality { items, values, .. } => items.len() * values.len(),
            Form::Regular(items, automaton) => items.len() * automaton.transitions.len(),
            Form::Inverse([items, _]) => items.len() * items.len().div_ceil(2),
            _ => scope.len(),
        }
    }

    /// Returns whether the constraint may still be broken. If so, it appends to `key` all that is needed
    /// of the fixed variables of its `scope`, given the domains of the open ones.
    pub(super) fn describe(&self, scope: &[Var], state: &State, key: &mut Vec<u8>) -> bool {
        if state.holds(!self.guard) {
            return false;
        }
        match &self.form {
            Form::Clause(atoms) => !atoms.iter().any(|&atom| state.holds(atom)),
            Form::Equivalence(atoms) => {
                let [a, b] = atoms.map(|atom| state.truth(atom));
                key.extend(a.or(b).map(u8::from));
                a.is_none() || a != b
            }
            Form::Parity(atoms) => {
                key.push(atoms.iter().filter(|&&atom| state.holds(atom)).count() as u8 % 2);
                atoms.iter().any(|&atom| state.truth(atom).is_none())
            }
            Form::Linear(terms, sense, bound) => describe_sum(terms, *sense, *bound, state, key),
            Form::Member(var, forbidden) => !state.domain(*var).intersection(forbidden).is_empty(),
            Form::Different(items, exempt) => {
                let (start, open) =
                    (key.len(), items.iter().filter(|&&item| !state.is_fixed(item)));
                let taken = items.iter().filter_map(|&item| state.value(item));
                let is_offered = |&value: &i64| {
                    open.clone().any(|&item| state.contains(item, value)) && !exempt.contains(value)
                };
                taken.filter(is_offered).for_each(|value| write(key, value));
                key.len() > start || open.count() > 1
            }
            Form::Cardinality { items, values, counts } => {
                for (&value, &count) in values.iter().zip(counts) {
                    let taken =
                        items.iter().filter(|&&item| state.value(item) == Some(value)).count();
                    write(key, state.value(count).unwrap_or(0) - taken as i64);
                }
                true
            }
            Form::Regular(items, automaton) => {
                describe_word(items, automaton, state, key);
                true
            }
            Form::Inverse([forward, backward]) => {
                describe_images(forward, backward, state, key);
                describe_images(backward, forward, state, key);
                true
            }
            Form::Circuit(successors) => {
                describe_paths(successors, state, key);
                true
            }
            Form::Table
                if scope.iter().filter(|&&var| !state.slot(var).is_fixed()).count() == 1 =>
            {
                false
            }
            Form::Table | Form::Opaque => {
                scope
                    .iter()
                    .filter_map(|&var| state.value(var.into()))
                    .for_each(|value| write(key, value));
                true
            }
        }
    }
}

/// The fixed terms of a sum matter only by their total.
fn describe_sum(
    terms: &[(View, i64)],
    sense: Sense,
    mut bound: i128,
    state: &State,
    key: &mut Vec<u8>,
) -> bool {
    let (mut least, mut most, mut open, mut last) = (0, 0, 0, None);
    for &(view, weight) in terms {
        let [a, b] =
            [state.min(view), state.max(view)].map(|end| i128::from(weight) * i128::from(end));
        if a == b {
            bound -= a;
        } else {
            (least, most, open, last) =
                (least + a.min(b), most + a.max(b), open + 1, Some((view, i128::from(weight))));
        }
    }
    if open < terms.len() {
        write(key, bound);
    }
    match (sense, last) {
        (Sense::AtMost, _) => most > bound,
        (Sense::Equal, _) => open > 0 || bound != 0,
        (Sense::NotEqual, _) if !(least..=most).contains(&bound) => false,
        (Sense::NotEqual, Some((view, weight))) if open == 1 => {
            bound % weight == 0 && state.contains(view, (bound / weight) as i64)
        }
        (Sense::NotEqual, _) => true,
    }
}

/// The fixed start of a word matters only by the states that it leads to.
fn describe_word(items: &[View], automaton: &Automaton, state: &State, key: &mut Vec<u8>) {
    let (start, rest) =
        items.split_at(items.iter().take_while(|&&item| state.is_fixed(item)).count());
    let reached = start.iter().fold(BTreeSet::from([automaton.start]), |from, &item| {
        let arcs = automaton
            .transitions
            .iter()
            .filter(|arc| arc.1 == state.min(item) && from.contains(&arc.0));
        arcs.map(|arc| arc.2).collect()
    });
    rest.iter().filter_map(|&item| state.value(item)).for_each(|value| write(key, value));
    reached.into_iter().for_each(|number| write(key, number as u64));
}

/// A fixed image matters only until its inverse is fixed too, and no other inverse offers its place.
fn describe_images(images: &[View], inverses: &[View], state: &State, key: &mut Vec<u8>) {
    let open = inverses.iter().filter(|&&inverse| !state.is_fixed(inverse));
    for (&image, place) in images.iter().zip(0..) {
        let Some(value) = state.value(image) else { continue };
        let is_matched =
            inverses.get(value as usize).and_then(|&back| state.value(back)) == Some(place);
        if !is_matched || open.clone().any(|&inverse| state.contains(inverse, place)) {
            [place, value].into_iter().for_each(|number| write(key, number));
        }
    }
    write(key, -1);
}

/// A path of fixed successors matters only by its two ends, as long as the paths cover each node once.
fn describe_paths(successors: &[View], state: &State, key: &mut Vec<u8>) {
    let next = |&node: &usize| Some(state.value(*successors.get(node)?)? as usize);
    let (count, mut is_start) = (successors.len(), vec![true; successors.len()]);
    let is_injective = (0..count)
        .filter_map(|node| next(&node))
        .all(|node| is_start.get_mut(node).is_some_and(std::mem::take));
    let mut covered = 0;
    for start in (0..count).filter(|&node| is_injective && is_start[node]) {
        let end = std::iter::successors(Some(start), next).inspect(|_| covered += 1).last();
        [start, end.unwrap_or(start)].into_iter().for_each(|node| write(key, node as u64));
    }
    key.push(u8::from(covered == count));
}
