//! Reading a presolved model for what it says in linear terms.

use super::Rows;
use crate::engine::store::{Atom, Bindings, State, View};
use crate::load::Compiled;
use crate::model::{FlatFact, Function, Global, IntVar, Item, Kind, Linear, Sense};
use crate::propagators::linear::{Reduced, reduce};
use crate::propagators::logic::parity;
use crate::structure::tour::Tour;

/// Collects the model's linear rows, in one pass. They hold within the current domains of `state`.
pub(crate) fn linearise(model: &Compiled, state: &State) -> Rows {
    linearise_with(model, state, None)
}

/// Like [`linearise`]. One row for the cost of `tour` replaces the items that say the same.
pub(super) fn linearise_with(model: &Compiled, state: &State, tour: Option<&Tour>) -> Rows {
    let mut reader = Reader { rows: Rows::default(), bindings: &model.bindings, state };
    let tour = tour.filter(|tour| reader.rows.add_tour(state, tour));
    let is_replaced =
        |place: &usize| tour.is_some_and(|tour| tour.understood.binary_search(place).is_ok());
    let mut is_linear = tour.is_none();
    let items = model.items.iter().enumerate();
    for (_, item) in items.filter(|(place, item)| item.role.is_relaxed() && !is_replaced(place)) {
        is_linear &= reader.read(item);
        if reader.rows.is_overgrown() {
            break;
        }
    }
    reader.rows.finish(is_linear);
    reader.rows
}

struct Reader<'a> {
    rows: Rows,
    bindings: &'a Bindings,
    state: &'a State,
}

impl Reader<'_> {
    /// Adds what `item` says, and returns whether rows and clauses say all of it.
    fn read(&mut self, item: &Item) -> bool {
        let Self { bindings, state, .. } = *self;
        let (view, atom) =
            (|var: &IntVar| bindings.operand(*var), |fact: &FlatFact| bindings.flat_atom(*fact));
        match &item.kind {
            Kind::Linear(linear) => {
                return self.read_sum(item.enforced_by.as_ref().map_or(Atom::TRUE, atom), linear);
            }
            Kind::Clause(facts) => return self.rows.add_clause(state, facts.iter().map(atom)),
            Kind::Equivalence([a, b]) => return self.read_equivalence(atom(a), atom(b)),
            Kind::Parity(facts) => {
                let atoms: Vec<Atom> = facts.iter().map(atom).collect();
                let Some(clauses) = parity::as_clauses(&atoms) else { return false };
                return self.add_clauses(clauses);
            }
            Kind::Member(..) => {
                return item.enforced_by.is_none_or(|fact| state.truth(atom(&fact)).is_some());
            }
            Kind::Function(function, result) => {
                self.read_function(function.map(view), view(result));
            }
            Kind::Global(global) => match &**global {
                Global::AllDifferent { items, exempt } if exempt.is_empty() => {
                    self.read_different(items);
                }
                Global::Circuit { successors, .. } => {
                    self.rows.add_circuit(state, &successors.iter().map(view).collect::<Vec<_>>());
                }
                _ => {}
            },
            Kind::Custom(_) => {}
        }
        !matches!(item.kind, Kind::Function(..) | Kind::Global(_) | Kind::Custom(_))
    }

    fn read_sum(&mut self, guard: Atom, Linear { terms, sense, bound }: &Linear) -> bool {
        let terms = terms.iter().map(|&(var, weight)| (weight, self.bindings.of(var)));
        let sum = match reduce(self.state, guard, terms, *sense, *bound) {
            Reduced::Decided(_) => return true,
            Reduced::Wide(_) => return false,
            Reduced::Sum(sum) => sum,
        };
        if sum.is_row() {
            self.rows.add(self.state, sum.views(), sum.sense == Sense::Equal, sum.bound);
            return true;
        }
        let Some(clauses) = sum.as_clauses(self.state) else { return false };
        self.add_clauses(clauses)
    }

    fn add_clauses(
        &mut self,
        clauses: impl IntoIterator<Item: IntoIterator<Item = Atom, IntoIter: Clone>>,
    ) -> bool {
        let added = clauses.into_iter().map(|clause| self.rows.add_clause(self.state, clause));
        added.filter(|is_linear| !is_linear).count() == 0
    }

    fn read_equivalence(&mut self, a: Atom, b: Atom) -> bool {
        let is_boolean = |atom: Atom| self.state.slot(atom.var()).is_boolean();
        match (is_boolean(a), is_boolean(b)) {
            _ if self.state.truth(a).is_some() => true,
            (true, false) => self.rows.add_name(self.state, a, b),
            (false, true) => self.rows.add_name(self.state, b, a),
            _ => self.add_clauses([[!a, b], [a, !b]]),
        }
    }

    fn read_function(&mut self, function: Function<View>, result: View) {
        match function {
            Function::Abs(x) => [x, -x].into_iter().for_each(|x| self.add_order(x, result)),
            Function::Max(items) => items.into_iter().for_each(|item| self.add_order(item, result)),
            Function::Min(items) => items.into_iter().for_each(|item| self.add_order(result, item)),
            Function::Element { index, items } => {
                let value = |(&item, place)| {
                    if self.state.contains(index, place) { self.state.value(item) } else { Some(0) }
                };
                let values: Option<Vec<i64>> = items.iter().zip(0..).map(value).collect();
                if let Some(values) = values.filter(|_| !self.state.is_fixed(index)) {
                    self.rows.add_lookup(self.state, index, &values, result);
                }
            }
            _ => {}
        }
    }

    fn read_different(&mut self, items: &[IntVar]) {
        let views = items.iter().map(|&var| self.bindings.operand(var));
        self.rows
            .add_different(&views.filter(|&view| !self.state.is_fixed(view)).collect::<Vec<_>>());
    }

    /// Adds the row `low <= high`.
    fn add_order(&mut self, low: View, high: View) {
        if low.var() != high.var() {
            self.rows.add(self.state, [low, -high].into_iter(), false, 0);
        }
    }
}
