//! Adding conditions to the relaxation, with a column for each atom that they speak of.

use std::collections::btree_map::Entry;
use std::collections::{BTreeSet, VecDeque};

use super::column::Column;
use super::conditions::{Condition, Part};
use super::sum::Sum;
use super::system::System;
use crate::engine::propagate::Lists;
use crate::engine::store::{Atom, State, Test, Var, View};
use crate::parameters::lp::{MAX_CONDITION_TERMS, MAX_ENCODED_VALUES, MAX_SUMMED_VALUES};

impl Part {
    fn var(self) -> Var {
        match self {
            Self::Value(view) => view.var(),
            Self::Truth(atom) => atom.var(),
        }
    }
}

impl System {
    /// Adds as many of `conditions` as there is room for, those nearest to the objective first.
    pub(super) fn add_conditions(
        &mut self,
        conditions: &[Condition],
        state: &State,
        objective: Var,
    ) {
        let (old_rows, limit) = (self.terms.len(), self.terms.total() + MAX_CONDITION_TERMS);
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
        let (mut queue, was_tied) = (VecDeque::from([objective]), self.tied());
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
        let most = if atom.test() == Test::Is { MAX_ENCODED_VALUES } else { MAX_SUMMED_VALUES };
        if size > most {
            return self.own_column(atom, state);
        }
        if let Entry::Vacant(entry) = self.encoded.entry(var) {
            entry.insert(Default::default());
            state
                .values(var.into())
                .for_each(|value| _ = self.number(Column::of_value(var, value)));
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
        let (is_new, view) = (self.find(Column::of_atom(atom)).is_none(), View::from(atom.var()));
        let truth = Sum { weights: [(self.number(Column::of_atom(atom)), 1)].into(), constant: 0 };
        let (min, max) = state.bounds(view);
        let upper = if atom.test() == Test::Is { [max, atom.value] } else { [atom.value - 1, max] };
        for (sign, [otherwise, then]) in
            [(-1, [min, atom.value]), (1, upper)].into_iter().filter(|_| is_new)
        {
            let mut excess = Sum::constant((-sign * otherwise).into());
            excess.add(sign.into(), &self.value_of(view, state));
            excess.add((sign * (otherwise - then)).into(), &truth);
            self.push(state, excess, false);
        }
        truth
    }
}
