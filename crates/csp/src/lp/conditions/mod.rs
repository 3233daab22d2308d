//! Linear rows for what is not linear: conditions, functions and global constraints.
//!
//! They speak of variables and of the 0/1 indicators of atoms. They make the relaxation tighter but far
//! larger, so only a second copy of it has them.

mod extensional;

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::store::{Atom, Bindings, State, Var, View};
use crate::load::Compiled;
use crate::model::{FlatFact, Function, Global, IntVar, Item, Kind, Sense};
use crate::parameters::lp::{MAX_ENCODED_VALUES, MAX_TERMS};
use crate::propagators::linear::{Reduced, reduce};

#[derive(Clone, Copy)]
pub(super) enum Part {
    Value(View),
    Truth(Atom),
    /// The number of an auxiliary column, and a variable of the constraint that it serves.
    Auxiliary(u32, Var),
}

/// The weighted parts add up to at most the bound, or to just that.
pub(super) struct Condition {
    pub parts: Vec<(i128, Part)>,
    pub bound: i128,
    pub is_equation: bool,
}

impl Condition {
    /// The two atoms that it says are equivalent, if that is all.
    pub(super) fn as_equivalence(&self) -> Option<[Atom; 2]> {
        match self.parts[..] {
            [(1, Part::Truth(a)), (-1, Part::Truth(b))] if self.is_equation && self.bound == 0 => {
                Some([a, b])
            }
            _ => None,
        }
    }
}

/// The rows hold within the domains of `state`.
pub(super) fn conditions(model: &Compiled, state: &State) -> Vec<Condition> {
    let mut reader =
        Reader { state, bindings: &model.bindings, found: Vec::new(), terms: 0, auxiliaries: 0 };
    for item in model.items.iter().filter(|item| item.role.is_relaxed()) {
        if reader.terms <= 4 * MAX_TERMS {
            reader.read(item);
        }
    }
    reader.found
}

struct Reader<'a> {
    state: &'a State,
    bindings: &'a Bindings,
    found: Vec<Condition>,
    terms: usize,
    auxiliaries: u32,
}

fn truth(weight: impl Into<i128>, atom: Atom) -> (i128, Part) {
    (weight.into(), Part::Truth(atom))
}

fn value(weight: impl Into<i128>, view: View) -> (i128, Part) {
    (weight.into(), Part::Value(view))
}

impl Reader<'_> {
    fn add(
        &mut self,
        parts: impl IntoIterator<Item = (i128, Part)>,
        is_equation: bool,
        bound: impl Into<i128>,
    ) {
        let parts: Vec<_> = parts.into_iter().take(MAX_TERMS).filter(|part| part.0 != 0).collect();
        self.terms += parts.len();
        if parts.len() < MAX_TERMS / 4 {
            self.found.push(Condition { parts, bound: bound.into(), is_equation });
        }
    }

    /// The values of `view`, unless they are too many for a column each.
    fn values(&self, view: View) -> Option<Vec<i64>> {
        (self.state.size(view) <= MAX_ENCODED_VALUES).then(|| self.state.values(view).collect())
    }

    fn read(&mut self, item: &Item) {
        let (state, bindings) = (self.state, self.bindings);
        let (view, atom) =
            (|var: &IntVar| bindings.operand(*var), |fact: &FlatFact| bindings.flat_atom(*fact));
        let guard = item.enforced_by.as_ref().map_or(Atom::TRUE, atom);
        match &item.kind {
            Kind::Linear(linear) => {
                let terms = linear.terms.iter().map(|&(var, weight)| (weight, bindings.of(var)));
                self.read_sum(guard, terms, linear.sense, linear.bound);
            }
            Kind::Clause(facts) => self.add_clause(facts.iter().map(atom)),
            Kind::Equivalence([a, b]) => self.add([truth(1, atom(a)), truth(-1, atom(b))], true, 0),
            Kind::Member(var, allowed) if !state.holds(!guard) => {
                let kept = self
                    .values(view(var))
                    .map(|all| all.into_iter().filter(|&it| allowed.contains(it)));
                kept.into_iter().for_each(|kept| {
                    self.add_clause(kept.map(|it| view(var).is(it)).chain([!guard]));
                });
            }
            Kind::Function(function, result) => {
                _ = self.read_function(function.map(view), view(result));
            }
            Kind::Global(global) => _ = self.read_global(global.map(view)),
            _ => {}
        }
    }

    fn add_clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        let atoms: Vec<Atom> = atoms.into_iter().collect();
        if !atoms.iter().any(|&atom| self.state.holds(atom)) {
            self.add(atoms.into_iter().map(|atom| truth(-1, atom)), false, -1);
        }
    }

    /// A sum under a condition may exceed its bound by all that it can, where that is false.
    fn read_sum(
        &mut self,
        guard: Atom,
        terms: impl IntoIterator<Item = (i64, View)>,
        sense: Sense,
        bound: i128,
    ) {
        let Reduced::Sum(sum) = reduce(self.state, guard, terms, sense, bound) else { return };
        if let Some(clauses) = sum.as_clauses(self.state) {
            return clauses.into_iter().for_each(|clause| self.add_clause(clause));
        }
        if let (true, Sense::Equal, Ok(views)) =
            (sum.is_row(), sense, Vec::from_iter(sum.views()).try_into())
        {
            self.add_marginals(views, sum.bound);
        }
        let signs = [(sense != Sense::NotEqual, 1), (sense == Sense::Equal, -1)];
        for (_, sign) in signs.into_iter().filter(|sign| sign.0 && !sum.is_row()) {
            let views = sum.views().map(|view| if sign < 0 { -view } else { view });
            let most: i64 = views.clone().map(|view| self.state.max(view)).sum();
            let excess = truth((most - sign * sum.bound).max(0), guard);
            self.add(views.map(|view| value(1, view)).chain([excess]), false, most);
        }
    }

    /// If one of three views that add up to `total` numbers the pairs of the others' values, as the
    /// index into a matrix does, each value of those is taken just as often as the pairs that have it.
    fn add_marginals(&mut self, mut views: [View; 3], total: i64) -> Option<()> {
        views.sort_by_key(|&view| self.state.size(view));
        let ([first, second, index], mut pairs) = (views, BTreeMap::new());
        let (values, places) = ([self.values(first)?, self.values(second)?], self.values(index)?);
        for pair in values[0].iter().flat_map(|&a| values[1].iter().map(move |&b| [a, b])) {
            let place = total - pair[0] - pair[1];
            if places.binary_search(&place).is_ok() && pairs.insert(place, pair).is_some() {
                return None;
            }
        }
        for (axis, view) in [first, second].into_iter().enumerate() {
            for &wanted in &values[axis] {
                let own = pairs.iter().filter(|found| found.1[axis] == wanted);
                let own = own.map(|(&place, _)| truth(1, index.is(place)));
                self.add(own.chain([truth(-1, view.is(wanted))]), true, 0);
            }
        }
        Some(())
    }

    fn read_function(&mut self, function: Function<View>, result: View) -> Option<()> {
        let state = self.state;
        match function {
            Function::Max(items) => self.add_maximum(&items, result),
            Function::Min(items) => {
                self.add_maximum(&Vec::from_iter(items.iter().map(|&item| -item)), -result);
            }
            Function::Times(x, y) if x != y => {
                // The product of the distances from any two bounds is not negative (McCormick, 1976).
                for (x, y, z) in
                    [(x, y, result), (-x, y, -result), (x, -y, -result), (-x, -y, result)]
                {
                    let (a, b) = (i128::from(state.min(x)), i128::from(state.min(y)));
                    self.add([value(b, x), value(a, y), value(-1, z)], false, a * b);
                }
            }
            Function::Element { index, items } => {
                let places = self.values(index)?;
                let is_lookup = places.iter().all(|&place| state.is_fixed(items[place as usize]));
                for sign in [1, -1].into_iter().take(2 - usize::from(is_lookup)) {
                    let signed = |view: View| if sign < 0 { -view } else { view };
                    let least = places
                        .iter()
                        .map(|&at| truth(state.min(signed(items[at as usize])), index.is(at)));
                    self.add(least.chain([value(-sign, result)]), is_lookup, 0);
                }
                if is_lookup {
                    self.add_preimages(index, &places, &items, result);
                }
                for &place in places.iter().filter(|_| !is_lookup) {
                    self.read_sum(
                        index.is(place),
                        [(1, items[place as usize]), (-1, result)],
                        Sense::Equal,
                        0,
                    );
                }
            }
            Function::Count { items, value: wanted } => {
                self.add_count(&items, state.value(wanted)?, result);
            }
            other => self.add_unary(&other, result)?,
        }
        Some(())
    }

    /// Each value of the result of a lookup is taken just as often as the places that have it.
    fn add_preimages(&mut self, index: View, places: &[i64], items: &[View], result: View) {
        let values = self
            .values(result)
            .filter(|values| values.len() > 2 && 2 * values.len() <= places.len());
        for wanted in values.into_iter().flatten() {
            let own =
                places.iter().filter(|&&place| self.state.min(items[place as usize]) == wanted);
            let own = Vec::from_iter(own.map(|&place| truth(1, index.is(place))));
            self.add(own.into_iter().chain([truth(-1, result.is(wanted))]), true, 0);
        }
    }

    /// A function of one variable with few values is a lookup.
    fn add_unary(&mut self, function: &Function<View>, result: View) -> Option<()> {
        let mut open = Vec::new();
        function.map(|&view| open.extend((!self.state.is_fixed(view)).then_some(view.var())));
        let var = open.first().copied().filter(|&var| open.iter().all(|&other| other == var))?;
        let image = |at: i64| {
            function.map(|view| self.state.value(*view).unwrap_or_else(|| view.of_var(at))).value()
        };
        let terms =
            self.values(var.into())?.into_iter().map(|at| Some(truth(image(at)?, var.is(at))));
        self.add(
            terms.collect::<Option<Vec<_>>>()?.into_iter().chain([value(-1, result)]),
            true,
            0,
        );
        Some(())
    }

    /// A maximum is above its least value by no more than all the items are above theirs.
    fn add_maximum(&mut self, items: &[View], result: View) {
        let least = |&item: &View| i128::from(self.state.min(item));
        let (floor, total) =
            (items.iter().map(least).max().unwrap_or(0), items.iter().map(least).sum::<i128>());
        self.add(
            items.iter().map(|&item| value(-1, item)).chain([value(1, result)]),
            false,
            floor - total,
        );
    }

    fn add_count(&mut self, items: &[View], wanted: i64, count: View) {
        self.add(
            items.iter().map(|item| truth(1, item.is(wanted))).chain([value(-1, count)]),
            true,
            0,
        );
    }

    fn read_global(&mut self, global: Global<View>) -> Option<()> {
        match global {
            Global::AllDifferent { items, exempt } => {
                let lists =
                    items.iter().map(|&item| self.values(item)).collect::<Option<Vec<_>>>()?;
                let values = BTreeSet::from_iter(lists.into_iter().flatten());
                let is_permutation = exempt.is_empty() && values.len() == items.len();
                for wanted in values
                    .into_iter()
                    .filter(|&it| !exempt.contains(it))
                    .take(2 * MAX_ENCODED_VALUES as usize)
                {
                    self.add(items.iter().map(|item| truth(1, item.is(wanted))), is_permutation, 1);
                }
            }
            Global::Circuit { successors, .. } => {
                return self.read_global(Global::AllDifferent {
                    items: successors,
                    exempt: Default::default(),
                });
            }
            Global::BinPacking(packing) if packing.bins.len() * packing.loads.len() < MAX_TERMS => {
                for (&load, bin) in packing.loads.iter().zip(0..) {
                    let items = packing.bins.iter().zip(&*packing.weights);
                    self.add(
                        items
                            .map(|(item, &weight)| truth(weight, item.is(bin)))
                            .chain([value(-1, load)]),
                        true,
                        0,
                    );
                }
            }
            Global::Cardinality { counts, items, values }
                if items.len() * values.len() < MAX_TERMS =>
            {
                values
                    .iter()
                    .zip(counts)
                    .for_each(|(&wanted, count)| self.add_count(&items, wanted, count));
            }
            Global::Inverse { forward, backward } if forward.len() as u64 <= MAX_ENCODED_VALUES => {
                for (&image, place) in forward.iter().zip(0..) {
                    for to in self.values(image)? {
                        self.add(
                            [truth(1, image.is(to)), truth(-1, backward[to as usize].is(place))],
                            true,
                            0,
                        );
                    }
                }
            }
            Global::Table { items, cells } if cells.len() * items.len() < 4 * MAX_TERMS => {
                self.add_table(&items, &cells);
            }
            Global::Regular { items, automaton } => self.add_regular(&items, &automaton)?,
            _ => {}
        }
        Some(())
    }
}
