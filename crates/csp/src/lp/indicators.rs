//! Adding conditions to the relaxation, with a column for each atom that they speak of.

use std::collections::{BTreeSet, VecDeque};

use super::column::Column;
use super::conditions::{Condition, Part};
use super::sum::Sum;
use super::system::System;
use super::values::Names;
use crate::engine::propagate::Lists;
use crate::engine::store::{Atom, State, Test, Var, View};
use crate::parameters::lp::{
    MAX_CONDITION_TERMS, MAX_ENCODED_VALUES, MAX_SUMMED_VALUES, MAX_UNUSED_VALUES,
};

impl Part {
    fn var(self) -> Var {
        match self {
            Self::Value(view) => view.var(),
            Self::Truth(atom) => atom.var(),
            Self::Auxiliary(_, owner) => owner,
        }
    }
}

impl System {
    /// Adds as many of `conditions` as there is room for, those nearest to the objective first.
    pub(super) fn add_conditions(
        &mut self,
        conditions: &[Condition],
        state: &State,
        objective: Option<Var>,
    ) {
        let (old_rows, limit) = (self.terms.len(), self.terms.total() + MAX_CONDITION_TERMS);
        let is_boolean =
            |atom: Atom| state.slot(atom.var()).is_boolean() && state.truth(atom).is_none();
        for pair in conditions.iter().filter_map(Condition::as_equivalence) {
            let [name, meaning] = if is_boolean(pair[0]) { pair } else { [pair[1], pair[0]] };
            if is_boolean(name) {
                self.names
                    .extend([(meaning, state.canonical(name)), (!meaning, state.canonical(!name))]);
            }
        }
        let parts = conditions.iter().flat_map(|condition| &condition.parts);
        let values = parts.filter_map(|part| match part.1 {
            Part::Truth(atom) if atom.test() != Test::AtLeast => Some((atom.var(), atom.value)),
            _ => None,
        });
        BTreeSet::from_iter(values)
            .into_iter()
            .for_each(|(var, _)| *self.value_counts.entry(var).or_default() += 1);
        let mut scopes = Lists::default();
        for terms in self.terms.iter() {
            scopes.push(terms.iter().map(|term| self.columns[term.0 as usize].var()));
        }
        conditions
            .iter()
            .for_each(|condition| scopes.push(condition.parts.iter().map(|part| part.1.var())));
        let uses = scopes
            .iter()
            .enumerate()
            .flat_map(|(row, vars)| vars.iter().map(move |var| (var.index(), row)));
        let rows_of = Lists::grouped(state.var_count(), uses);

        let (mut is_reached, mut is_taken) =
            (vec![false; state.var_count()], vec![false; scopes.len()]);
        let mut queue =
            objective.map_or_else(|| state.vars().collect(), |var| VecDeque::from([var]));
        let was_tied = self.tied();
        while let Some(var) = queue.pop_front().filter(|_| self.terms.total() < limit) {
            if state.slot(var).is_fixed() || std::mem::replace(&mut is_reached[var.index()], true) {
                continue;
            }
            for &row in rows_of[var.index()]
                .iter()
                .filter(|&&row| !std::mem::replace(&mut is_taken[row], true))
            {
                queue.extend(&scopes[row]);
                row.checked_sub(old_rows)
                    .inspect(|&place| self.add_condition(&conditions[place], state));
            }
        }
        self.tied()
            .difference(&was_tied)
            .for_each(|&var| self.equate(state, var, |value| value, var.into()));
    }

    /// The variables that have a column of their own, and one for each value.
    fn tied(&self) -> BTreeSet<Var> {
        self.encoded.keys().copied().filter(|&var| self.find(Column::of(var)).is_some()).collect()
    }

    fn add_condition(
        &mut self,
        Condition { parts, bound, is_equation }: &Condition,
        state: &State,
    ) {
        let is_modest = |number: i128| number.abs() < 1 << 50;
        if parts.iter().all(|part| is_modest(part.0)) && is_modest(*bound) {
            let mut sum = Sum::constant(-bound);
            for &(weight, part) in parts {
                let own = match part {
                    Part::Value(view) => self.value_of(view, state),
                    Part::Truth(atom) => self.truth_of(atom, state),
                    Part::Auxiliary(number, _) => Sum::of(self.number(Column::auxiliary(number))),
                };
                sum.add(weight, &own);
            }
            self.push(state, sum, *is_equation);
        }
    }

    fn value_of(&mut self, view: View, state: &State) -> Sum {
        state.value(view).map(|value| Sum::constant(value.into())).unwrap_or_else(|| {
            let term = (self.number(Column::of(view.var())), view.side.orient(view.scale).into());
            Sum { weights: [term].into(), constant: view.offset.into() }
        })
    }

    fn truth_of(&mut self, atom: Atom, state: &State) -> Sum {
        if let Some(truth) = state.truth(atom) {
            return Sum::constant(truth.into());
        }
        let (var, size) = (atom.var(), state.slot(atom.var()).size());
        if state.slot(var).is_boolean() {
            return self.boolean(state.canonical(atom));
        }
        if atom.test() == Test::IsNot || atom.side().is_negated() {
            let mut opposite = Sum::constant(1);
            opposite.add(-1, &self.truth_of(!atom, state));
            return opposite;
        }
        let is_unary = atom.test() == Test::Is
            && (self.encoded.contains_key(&var)
                || self
                    .value_counts
                    .get(&var)
                    .is_some_and(|&count| count * MAX_UNUSED_VALUES >= size));
        if size > if is_unary { MAX_ENCODED_VALUES } else { MAX_SUMMED_VALUES } {
            return self.own_column(atom, state);
        }
        if !self.encoded.contains_key(&var) {
            let mut names = Names::new();
            for value in state.values(var.into()) {
                let name = self.names.get(&var.is(value)).copied();
                self.number(
                    name.map_or(Column::of_value(var, value), |name| Column::of(name.var())),
                );
                names.extend(name.map(|name| (value, name)));
            }
            self.encoded.insert(var, names);
            self.equate(state, var, |_| 1, View::constant(1));
        }
        let mut sum = Sum::default();
        let accepted = state.values(var.into()).filter(|&value| atom.accepts(value));
        accepted
            .filter_map(|value| self.indicator(var.is(value)))
            .for_each(|holds| sum.add(1, &holds));
        sum
    }

    /// The column of an atom about a wide variable, which bounds that variable.
    fn own_column(&mut self, atom: Atom, state: &State) -> Sum {
        let truth = match self.names.get(&atom) {
            Some(&name) => self.boolean(name),
            None => Sum::of(self.number(Column::of_atom(atom))),
        };
        let view = View::from(atom.var());
        let (min, max) = state.bounds(view);
        let upper = if atom.test() == Test::Is { [max, atom.value] } else { [atom.value - 1, max] };
        for (sign, [otherwise, then]) in [(-1, [min, atom.value]), (1, upper)] {
            let mut excess = Sum::constant((-sign * otherwise).into());
            excess.add(sign.into(), &self.value_of(view, state));
            excess.add((sign * (otherwise - then)).into(), &truth);
            self.push(state, excess, false);
        }
        truth
    }
}
