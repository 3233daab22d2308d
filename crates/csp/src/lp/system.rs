//! The rows and columns of the relaxation.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Rows;
use super::column::Column;
use super::sum::Sum;
use super::values::Names;
use crate::engine::propagate::Lists;
use crate::engine::store::{Atom, State, Var};

/// The greatest weight, and the greatest size of a sum, that floating point keeps.
const MAX_WEIGHT: i128 = 1 << 31;
const MAX_SUM: i128 = 1 << 50;

/// Each row keeps a weighted sum of columns within bounds.
#[derive(Clone, Debug, Default)]
pub(super) struct System {
    pub columns: Vec<Column>,
    numbers: HashMap<Column, u32>,
    /// The variables whose values have columns.
    pub encoded: BTreeMap<Var, Names>,
    /// For atoms of integers, the atoms of Booleans that say the same, whose columns serve both.
    pub names: BTreeMap<Atom, Atom>,
    /// How many values of each variable the conditions speak of.
    pub value_counts: HashMap<Var, u64>,
    /// A hash of each row, by which a repeated one is left out.
    hashes: HashSet<u64>,
    pub terms: Lists<(u32, i64)>,
    pub bounds: Vec<[i64; 2]>,
    /// What each row is multiplied by, to give its greatest weight the size 1.
    pub scales: Vec<f64>,
}

impl System {
    pub(super) fn new(rows: &Rows, state: &State) -> Self {
        let mut system = Self::default();
        for (terms, &bounds) in rows.terms.iter().zip(&rows.bounds) {
            let numbered = terms
                .iter()
                .map(|&(var, weight)| (system.number(Column::of(var)), weight))
                .collect();
            system.push_row(numbered, bounds);
        }
        for &(var, _) in rows.length.iter().flat_map(|length| &length.terms) {
            system.number(Column::of(var));
        }
        system.add_clauses(rows, state);
        system.add_values(rows, state);
        system
    }

    /// Adds the clauses over Booleans that restrain one of the sums.
    fn add_clauses(&mut self, rows: &Rows, state: &State) {
        let summed = self.columns.len();
        for open in rows.boolean_clauses(state) {
            let is_summed = |atom: Atom| {
                self.find(Column::of(atom.var())).is_some_and(|number| number < summed)
            };
            if open.clone().any(is_summed) {
                let mut shortfall = Sum::constant(1);
                for atom in open {
                    shortfall.add(-1, &self.boolean(state.canonical(atom)));
                }
                self.push(state, shortfall, false);
            }
        }
    }

    /// The 0/1 indicator of `atom`, which is a bound of a Boolean.
    pub(super) fn boolean(&mut self, atom: Atom) -> Sum {
        let weights = [(self.number(Column::of(atom.var())), atom.side().orient(1).into())];
        Sum { weights: weights.into(), constant: atom.side().is_negated().into() }
    }

    pub(super) fn open_columns(&self, state: &State) -> usize {
        self.columns
            .iter()
            .filter(|column| column.var() != Var::ZERO && column.width(state) > 0)
            .count()
    }

    pub(super) fn find(&self, column: Column) -> Option<usize> {
        self.numbers.get(&column).map(|&number| number as usize)
    }

    pub(super) fn number(&mut self, column: Column) -> u32 {
        *self.numbers.entry(column).or_insert_with(|| {
            self.columns.push(column);
            self.columns.len() as u32 - 1
        })
    }

    /// Adds the row that keeps `sum` at or below zero, unless its numbers are too large. The state
    /// must be at the root.
    pub(super) fn push(&mut self, state: &State, mut sum: Sum, is_equation: bool) {
        sum.weights.retain(|_, weight| *weight != 0);
        if sum.weights.values().any(|weight| weight.abs() >= MAX_WEIGHT) {
            return;
        }
        let ends = sum.weights.iter().map(|(&number, weight)| {
            self.columns[number as usize].bounds(state).map(|bound| weight * i128::from(bound))
        });
        let size: i128 = ends.clone().map(|[a, b]| a.abs().max(b.abs())).sum();
        if sum.weights.len() > 1 && size.max(sum.constant.abs()) <= MAX_SUM {
            let least = if is_equation { i128::MAX } else { ends.map(|[a, b]| a.min(b)).sum() };
            let terms = sum.weights.into_iter().map(|(number, weight)| (number, weight as i64));
            self.push_row(terms.collect(), [least.min(-sum.constant) as i64, -sum.constant as i64]);
        }
    }

    /// Like [`Self::push`] at any node, for a sum of 0/1 columns with small weights.
    pub(super) fn push_count(&mut self, Sum { weights, constant }: Sum) {
        let terms = weights.into_iter().map(|(number, weight)| (number, weight as i64));
        let terms: Vec<_> = terms.filter(|term| term.1 != 0).collect();
        let (least, most) = (terms.iter().map(|term| term.1.min(0)).sum::<i64>(), -constant as i64);
        if !terms.is_empty() {
            self.push_row(terms, [least.min(most), most]);
        }
    }

    fn push_row(&mut self, terms: Vec<(u32, i64)>, bounds: [i64; 2]) {
        if !self
            .hashes
            .insert(BuildHasherDefault::<DefaultHasher>::new().hash_one((&terms, bounds)))
        {
            return;
        }
        self.scales.push(1.0 / terms.iter().map(|term| term.1.abs()).max().unwrap_or(1) as f64);
        self.terms.push(terms);
        self.bounds.push(bounds);
    }

    /// The rows from `first` on, scaled and in floating point.
    pub(super) fn scaled(
        &self,
        first: usize,
    ) -> impl Iterator<Item = (impl Iterator<Item = (u32, f64)>, [f64; 2])> {
        (first..self.scales.len()).map(move |row| {
            let scaled = move |number: i64| number as f64 * self.scales[row];
            (
                self.terms[row].iter().map(move |&(column, weight)| (column, scaled(weight))),
                self.bounds[row].map(scaled),
            )
        })
    }

    /// Turns multipliers of the scaled rows into integers for the exact ones, of which the
    /// greatest is `precision`.
    pub(super) fn whole_multipliers(
        &self,
        multipliers: &[(u32, f64)],
        precision: f64,
    ) -> impl Iterator<Item = (usize, i128)> {
        let factors = multipliers
            .iter()
            .map(|&(row, factor)| (row as usize, factor * self.scales[row as usize]));
        let greatest =
            factors.clone().fold(f64::MIN_POSITIVE, |most, (_, factor)| most.max(factor.abs()));
        factors.map(move |(row, factor)| {
            (row, ((factor / greatest * precision).round() as i64).into())
        })
    }
}
