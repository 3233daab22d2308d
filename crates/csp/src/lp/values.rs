//! A column for each value that matters by itself, as an index or through a Boolean. Lookups,
//! `all_different` and circuits are linear in those.

use std::collections::{BTreeMap, BTreeSet};

use super::column::Column;
use super::rows::{Length, Rows};
use super::sum::Sum;
use super::system::System;
use crate::engine::store::{Atom, State, Test, Var, View};
use crate::parameters::lp::{MAX_ENCODED_VALUES, MAX_NAMED_COLUMNS};

/// For each value of a variable that a Boolean names, the atom of that Boolean.
pub(super) type Names = BTreeMap<i64, Atom>;

impl System {
    pub(super) fn add_values(&mut self, rows: &Rows, state: &State) {
        let is_summed = |var: Var| self.find(Column::of(var)).is_some();
        let (mut named, mut synonyms) = (BTreeMap::<Var, Names>::new(), Vec::new());
        for &[name, meaning] in rows.names.iter().filter(|pair| is_summed(pair[0].var())) {
            let name = if meaning.test() == Test::Is { name } else { !name };
            let earlier = named.entry(meaning.var()).or_default().insert(meaning.value, name);
            synonyms.extend(earlier.map(|earlier| [earlier, name]));
        }
        let lookups: Vec<_> =
            rows.lookups.iter().filter(|lookup| is_summed(lookup.result.var())).collect();
        let mut room = MAX_NAMED_COLUMNS;
        let has_columns = |var: &Var| {
            let size = state.slot(*var).size();
            let fits = named[var].len() > 1 && size <= MAX_ENCODED_VALUES.min(room);
            room -= if fits { size } else { 0 };
            fits
        };
        let mut vars: BTreeSet<Var> = named.keys().copied().filter(has_columns).collect();
        vars.extend(lookups.iter().map(|lookup| lookup.index));
        vars.extend(rows.length.iter().flat_map(|length| &length.arcs).map(|arc| arc.0.var()));
        for successors in rows.circuits.iter() {
            if successors.iter().any(|next| vars.contains(&next.var())) {
                vars.extend(successors.iter().map(|next| next.var()));
            }
        }
        let with_names = |var| (var, named.remove(&var).unwrap_or_default());
        let encoded: BTreeMap<Var, Names> = vars.into_iter().map(with_names).collect();
        let tied: Vec<Var> = encoded.keys().copied().filter(|&var| is_summed(var)).collect();

        for [one, other] in synonyms {
            let mut difference = self.boolean(one);
            difference.add(-1, &self.boolean(other));
            self.push(state, difference, true);
        }
        let values = |var: Var| state.values(var.into());
        for (&var, names) in &encoded {
            for value in values(var).filter(|value| !names.contains_key(value)) {
                self.number(Column::of_value(var, value));
            }
        }
        self.encoded = encoded;
        for var in self.encoded.keys().copied().collect::<Vec<_>>() {
            self.equate(state, var, |_| 1, View::constant(1));
        }
        for var in tied {
            self.equate(state, var, |value| value, var.into());
        }
        for lookup in lookups {
            self.equate(state, lookup.index, |value| lookup.values[value as usize], lookup.result);
        }
        rows.length.iter().for_each(|length| self.add_length(state, length));
        for views in rows.different.iter() {
            let mut holders = BTreeMap::<i64, Sum>::new();
            for view in views.iter().filter(|view| self.encoded.contains_key(&view.var())) {
                for value in state.values(*view) {
                    let sum = holders.entry(value).or_insert_with(|| Sum::constant(-1));
                    self.indicator(view.is(value)).inspect(|holds| sum.add(1, holds));
                }
            }
            holders.into_values().for_each(|sum| self.push(state, sum, false));
        }
    }

    fn add_length(&mut self, state: &State, Length { arcs, terms, constant }: &Length) {
        let mut sum = Sum::constant(*constant);
        for &(var, weight) in terms {
            *sum.weights.entry(self.number(Column::of(var))).or_default() += weight;
        }
        for &(atom, cost) in arcs {
            self.indicator(atom).inspect(|holds| sum.add(cost.into(), holds));
        }
        self.push(state, sum, true);
    }

    /// Adds the row that says `result` is a `function` of the value of `var`.
    pub(super) fn equate(
        &mut self,
        state: &State,
        var: Var,
        function: impl Fn(i64) -> i64,
        result: View,
    ) {
        let mut sum = Sum::constant((-state.value(result).unwrap_or(result.offset)).into());
        if !state.is_fixed(result) {
            sum.weights.insert(
                self.number(Column::of(result.var())),
                (-result.side.orient(result.scale)).into(),
            );
        }
        for value in state.values(var.into()) {
            self.indicator(var.is(value)).inspect(|holds| sum.add(function(value).into(), holds));
        }
        self.push(state, sum, true);
    }

    /// The 0/1 indicator that a variable has the value in `atom`, or `None` unless the variable's
    /// values have columns.
    pub(super) fn indicator(&self, atom: Atom) -> Option<Sum> {
        if atom.var() == Var::ZERO {
            return Some(Sum::constant(atom.accepts(0).into()));
        }
        let name = self.encoded.get(&atom.var())?.get(&atom.value);
        let column =
            name.map_or(Column::of_value(atom.var(), atom.value), |name| Column::of(name.var()));
        let is_negated = name.is_some_and(|name| name.side().is_negated());
        // A value without a column was gone before the relaxation was made.
        let weights =
            self.find(column).map(|number| (number as u32, if is_negated { -1 } else { 1 }));
        Some(Sum { weights: weights.into_iter().collect(), constant: is_negated.into() })
    }
}
