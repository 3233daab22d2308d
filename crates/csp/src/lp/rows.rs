//! What a model says in linear terms, over the variables of an engine.

use crate::engine::propagate::Lists;
use crate::engine::store::{Atom, State, Test, Var, View};
use crate::parameters::lp::{MAX_ARCS, MAX_ENCODED_VALUES, MAX_NODES, MAX_TERMS};
use crate::structure::tour::Tour;

/// Weights and values beyond this would be lost in floating point.
const MAX_MAGNITUDE: i64 = 1 << 31;

/// Each row says that a weighted sum of variables is at most, or exactly, its bound.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    pub terms: Lists<(Var, i64)>,
    /// For each row, the least and the greatest value of its sum.
    pub bounds: Vec<[i64; 2]>,
    /// Booleans, each with the `==` or `!=` that it stands for.
    pub names: Vec<[Atom; 2]>,
    pub lookups: Vec<Lookup>,
    pub clauses: Lists<Atom>,
    /// Lists of views that all differ.
    pub different: Lists<View>,
    /// The successors of each circuit, which may skip nodes.
    pub circuits: Lists<View>,
    /// What the arcs of the first circuit cost, if that is a tour.
    pub length: Option<Length>,
    /// Whether the model has only rows, and clauses that are shorter in all.
    pub is_integer_program: bool,
    /// About the number of terms that the columns of single values would add.
    value_terms: usize,
    is_overgrown: bool,
}

/// `result` is the number in `values` at the value of `index`.
#[derive(Debug)]
pub(crate) struct Lookup {
    pub index: Var,
    pub values: Vec<i64>,
    pub result: View,
}

/// The costs of the arcs that are taken, the weighted variables and the constant add up to zero.
#[derive(Debug)]
pub(crate) struct Length {
    pub arcs: Vec<(Atom, i64)>,
    pub terms: Vec<(Var, i128)>,
    pub constant: i128,
}

/// The number of arcs that the domains of `successors` leave.
pub(crate) fn arc_count(state: &State, successors: &[View]) -> u64 {
    successors.iter().map(|&next| state.size(next)).sum()
}

impl Rows {
    fn has_room(&mut self, value_terms: usize) -> bool {
        self.value_terms += value_terms;
        self.value_terms <= MAX_TERMS / 2 && !self.is_overgrown
    }

    /// Notes that the Boolean atom `name` is true just if `meaning` is, and returns whether it has.
    pub(super) fn add_name(&mut self, state: &State, name: Atom, meaning: Atom) -> bool {
        let is_taken = meaning.test() != Test::AtLeast && self.has_room(2);
        self.names.extend(is_taken.then(|| [state.canonical(name), meaning]));
        is_taken
    }

    /// Notes that `values[index] == result`.
    pub(super) fn add_lookup(&mut self, state: &State, index: View, values: &[i64], result: View) {
        let last = state.slot(index.var()).max();
        let is_small = state.slot(result.var()).max() < MAX_MAGNITUDE;
        if (last as u64) < MAX_ENCODED_VALUES && is_small && self.has_room(last as usize) {
            let entry = |value| values.get(index.of_var(value) as usize).copied().unwrap_or(0);
            self.lookups.push(Lookup {
                index: index.var(),
                values: (0..=last).map(entry).collect(),
                result,
            });
        }
    }

    pub(super) fn is_overgrown(&self) -> bool {
        self.is_overgrown
    }

    /// Adds the clause, unless it holds already. It returns whether that is linear, as it is over Booleans.
    pub(super) fn add_clause(
        &mut self,
        state: &State,
        atoms: impl IntoIterator<Item = Atom, IntoIter: Clone>,
    ) -> bool {
        let mut open = atoms.into_iter().filter(|&atom| !state.holds(!atom));
        if open.clone().any(|atom| state.holds(atom)) {
            return true;
        }
        if self.clauses.total() <= MAX_TERMS {
            self.clauses.push(open.clone());
        }
        open.all(|atom| state.slot(atom.var()).is_boolean())
    }

    /// Ends the rows. `is_linear` says whether the model has nothing but them and the clauses.
    pub(super) fn finish(&mut self, is_linear: bool) {
        self.is_integer_program = is_linear && self.clauses.total() < self.terms.total();
        if self.terms.total() + self.clauses.total() > MAX_TERMS {
            self.clauses = Lists::default();
        }
    }

    /// The undecided atoms of each clause that does not hold yet, if they are all of Booleans.
    pub(crate) fn boolean_clauses(
        &self,
        state: &State,
    ) -> impl Iterator<Item = impl Iterator<Item = Atom> + Clone> {
        let is_open = |atom: Atom| state.slot(atom.var()).is_boolean() && !state.holds(atom);
        self.clauses
            .iter()
            .map(|clause| clause.iter().copied().filter(|&atom| !state.holds(!atom)))
            .filter(move |open| open.clone().all(is_open))
    }

    /// Adds a circuit unless it is too large, and returns whether it has.
    pub(super) fn add_circuit(&mut self, state: &State, successors: &[View]) -> bool {
        let arcs = arc_count(state, successors);
        let fits =
            successors.len() <= MAX_NODES && arcs <= MAX_ARCS && self.has_room(arcs as usize);
        if fits {
            self.circuits.push(successors.iter().copied());
            self.different.push(successors.iter().copied().filter(|&next| !state.is_fixed(next)));
        }
        fits
    }

    /// Adds the circuit of `tour` and the row of its cost, and returns whether it has.
    pub(super) fn add_tour(&mut self, state: &State, tour: &Tour) -> bool {
        let Some(successors) = tour.successors().filter(|next| self.add_circuit(state, next))
        else {
            return false;
        };
        let Tour { cost, rest, .. } = tour;
        let total = (cost.var(), (-cost.side.orient(cost.scale)).into());
        let mut length = Length {
            arcs: Vec::new(),
            terms: rest.terms.iter().copied().chain([total]).collect(),
            constant: rest.constant - i128::from(cost.offset),
        };
        for (from, &next) in successors.iter().enumerate() {
            // Each node pays for its cheapest arc in any case, which keeps the weights small.
            let arcs = state.values(next).map(|to| (next.is(to), tour.arc_cost(from, to as usize)));
            let least = arcs.clone().map(|arc| arc.1).min().unwrap_or(0);
            length.arcs.extend(arcs.map(|(atom, cost)| (atom, cost - least)));
            length.constant += i128::from(least);
        }
        self.length = Some(length);
        true
    }

    pub(super) fn add_different(&mut self, views: &[View]) {
        if views.len() as u64 <= MAX_ENCODED_VALUES && self.has_room(views.len() * views.len()) {
            self.different.push(views.iter().copied());
        }
    }

    /// Adds the row of views of different variables, unless its numbers are too large.
    pub(super) fn add(
        &mut self,
        state: &State,
        views: impl Iterator<Item = View> + Clone,
        is_equation: bool,
        bound: i64,
    ) {
        if self.is_overgrown {
            return;
        }
        let is_small = |view: View| {
            view.scale.max(state.slot(view.var()).max()).max(view.offset.abs()) < MAX_MAGNITUDE
        };
        let magnitude = |view: View| i128::from(state.min(view).abs().max(state.max(view).abs()));
        if !views.clone().all(is_small) || views.clone().map(magnitude).sum::<i128>() > 1 << 50 {
            return;
        }
        let offset: i64 = views.clone().map(|view| view.offset).sum();
        let least =
            if is_equation { bound } else { views.clone().map(|view| state.min(view)).sum() };
        self.bounds.push([least.min(bound) - offset, bound - offset]);
        self.terms.push(views.map(|view| (view.var(), view.side.orient(view.scale))));
        if self.terms.total() > MAX_TERMS {
            *self = Self { is_overgrown: true, ..Self::default() };
        }
    }
}
