//! A model as a coloured graph, whose automorphisms are symmetries (Cohen et al., 2006).
//!
//! Each value of an open variable is a vertex, and an edge joins two that exclude each other. A solution is
//! a largest set without an edge that also suits the other vertices, which are sums and longer nogoods. So a
//! symmetry may move variables and values at once. The values in any other constraint stay where they are.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::counting::scopes;
use crate::engine::propagate::{Engine, Lists};
use crate::engine::store::{Atom, Bindings, State, Var, View};
use crate::load::Compiled;
use crate::model::{Domain, FlatFact, Global, IntVar, Item, Kind, Role, Sense};
use crate::parameters::symmetry::{MAX_TUPLES, MAX_VALUES};

/// The label of an edge from a sum to a value that switches it off.
const OFF: i128 = i128::MIN;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Colour {
    Value {
        is_projected: bool,
    },
    Pinned(usize),
    Nogood,
    /// The labels of the edges to the values that are taken compare so with the bound.
    Sum(Sense, i128),
}

pub(super) struct Graph {
    /// The first vertices, as atoms.
    pub atoms: Vec<Atom>,
    pub vertices: BTreeMap<Var, Range<usize>>,
    pub colours: Vec<Colour>,
    /// For each vertex its neighbours in order, with the labels of the edges.
    pub edges: Lists<(usize, i128)>,
}

struct Reader<'a> {
    graph: Graph,
    state: &'a State,
    bindings: &'a Bindings,
    edges: Vec<(usize, usize, i128)>,
    nogoods: BTreeSet<Vec<usize>>,
    /// The one vertex of each variable of a sum that has too many values.
    wide: BTreeMap<Var, usize>,
    /// The edges and tuples that it may still make or try.
    room: i64,
}

impl Graph {
    /// The graph within the engine's current domains, unless it takes more than `room` edges. The values of
    /// the `objective` stay where they are.
    pub(super) fn new(
        model: &Compiled,
        engine: &Engine,
        projected: &FixedBitSet,
        objective: Option<Var>,
        room: u64,
    ) -> Option<Self> {
        let state = &engine.state;
        let graph = Self {
            atoms: Vec::new(),
            vertices: BTreeMap::new(),
            colours: Vec::new(),
            edges: Lists::default(),
        };
        let mut reader = Reader {
            graph,
            state,
            bindings: &model.bindings,
            edges: Vec::new(),
            nogoods: BTreeSet::new(),
            wide: BTreeMap::new(),
            room: room as i64,
        };
        let open = || {
            scopes(model, engine).filter(|found| found.1.role != Role::Implied).map(
                |(_, item, mut scope)| {
                    scope.retain(|&var| !state.slot(var).is_fixed());
                    (item, scope)
                },
            )
        };
        open()
            .flat_map(|found| found.1)
            .try_for_each(|var| reader.add_variable(var, projected[var.index()]))?;
        open().try_for_each(|(item, scope)| reader.add_item(item, &scope))?;
        reader.pin(objective.as_slice())?;
        Some(reader.finish())
    }
}

impl Reader<'_> {
    fn spend(&mut self, room: usize) -> Option<()> {
        self.room -= room as i64;
        (self.room >= 0).then_some(())
    }

    fn add_vertex(&mut self, colour: Colour) -> usize {
        self.graph.colours.push(colour);
        self.graph.colours.len() - 1
    }

    /// The vertices of the variable of `view`, each with its value of the view.
    fn values(&self, view: View) -> Vec<(usize, i64)> {
        let vertices = self.graph.vertices.get(&view.var()).cloned().unwrap_or_default();
        vertices.map(|vertex| (vertex, view.of_var(self.graph.atoms[vertex].value))).collect()
    }

    fn is_wide(&self, var: Var) -> bool {
        self.state.slot(var).size() > MAX_VALUES
    }

    fn add_variable(&mut self, var: Var, is_projected: bool) -> Option<()> {
        if self.graph.vertices.contains_key(&var) || self.is_wide(var) {
            return self.spend(1);
        }
        let first = self.graph.atoms.len();
        self.graph.atoms.extend(self.state.values(var.into()).map(|value| var.is(value)));
        let vertices = first..self.graph.atoms.len();
        self.graph.colours.resize(vertices.end, Colour::Value { is_projected });
        self.graph.vertices.insert(var, vertices.clone());
        self.exclude(&Vec::from_iter(vertices))
    }

    /// Notes that at most one of `vertices` is taken. One that is listed twice is never taken.
    fn exclude(&mut self, vertices: &[usize]) -> Option<()> {
        self.spend(vertices.len() * vertices.len() / 2)?;
        for (place, &vertex) in vertices.iter().enumerate() {
            self.edges.extend(vertices[..place].iter().map(|&other| (vertex, other, 0)));
        }
        Some(())
    }

    fn add_item(&mut self, item: &Item, scope: &[Var]) -> Option<()> {
        let (state, bindings) = (self.state, self.bindings);
        let guard = item.enforced_by.map_or(Atom::TRUE, |fact| bindings.flat_atom(fact));
        let views = |vars: &[IntVar]| Vec::from_iter(vars.iter().map(|&var| bindings.operand(var)));
        let has_vertices = scope.iter().all(|var| self.graph.vertices.contains_key(var));
        match &item.kind {
            _ if scope.is_empty() || state.holds(!guard) => Some(()),
            Kind::Custom(_) => self.pin(scope),
            _ if has_vertices && scope.len() <= 2 => self.add_other(item, scope),
            Kind::Linear(sum) if !self.is_wide(guard.var()) => {
                let terms = sum.terms.iter().map(|&(var, weight)| (bindings.of(var), weight));
                self.add_sum(
                    guard,
                    terms,
                    |&weight, value| i128::from(weight) * i128::from(value),
                    sum.sense,
                    sum.bound,
                )
            }
            _ if !has_vertices => self.pin(scope),
            Kind::Clause(facts) => {
                let terms = facts.iter().map(|fact| (bindings.of(fact.var), fact));
                self.add_sum(
                    guard,
                    terms,
                    |fact: &&FlatFact, value| -i128::from(fact.accepts(value)),
                    Sense::AtMost,
                    -1,
                )
            }
            Kind::Global(global) => match &**global {
                Global::AllDifferent { items, exempt } => self.add_different(&views(items), exempt),
                Global::Cardinality { counts, items, values } => {
                    self.add_counts(&views(items), values, &views(counts))
                }
                _ => self.add_other(item, scope),
            },
            _ => self.add_other(item, scope),
        }
    }

    fn add_counts(&mut self, items: &[View], values: &[i64], counts: &[View]) -> Option<()> {
        values.iter().zip(counts).try_for_each(|(&wanted, &count)| {
            let terms = items.iter().map(|&item| (item, true)).chain([(count, false)]);
            let label = |&is_item: &bool, value: i64| {
                if is_item { (value == wanted).into() } else { -i128::from(value) }
            };
            self.add_sum(Atom::TRUE, terms, label, Sense::Equal, 0)
        })
    }

    fn pin(&mut self, scope: &[Var]) -> Option<()> {
        let vertices =
            scope.iter().filter_map(|var| self.graph.vertices.get(var).cloned()).flatten();
        vertices.for_each(|vertex| self.graph.colours[vertex] = Colour::Pinned(vertex));
        self.spend(scope.len())
    }

    /// Adds each of the tuples that `item` forbids, if there are few to try.
    fn add_other(&mut self, item: &Item, scope: &[Var]) -> Option<()> {
        let tuples = scope
            .iter()
            .fold(1_u64, |tuples, &var| tuples.saturating_mul(self.state.slot(var).size()));
        if scope.len() > 2 && tuples > MAX_TUPLES {
            return self.pin(scope);
        }
        self.spend(tuples as usize)?;
        for mut number in 0..tuples as usize {
            let tuple = Vec::from_iter(scope.iter().map(|var| {
                let own = &self.graph.vertices[var];
                let vertex = own.start + number % own.len();
                number /= own.len();
                vertex
            }));
            let value = |view: View| match scope.binary_search(&view.var()) {
                Ok(place) => view.of_var(self.graph.atoms[tuple[place]].value),
                Err(_) => self.state.min(view),
            };
            match tuple[..] {
                _ if item.holds(|var| value(self.bindings.of(var)), |_| true) => {}
                [a, b] => self.edges.push((a, b, 0)),
                _ => _ = self.nogoods.insert(tuple),
            }
        }
        Some(())
    }

    fn add_different(&mut self, items: &[View], exempt: &Domain) -> Option<()> {
        let taken = BTreeSet::from_iter(items.iter().filter_map(|&item| self.state.value(item)));
        let mut holders = BTreeMap::<i64, Vec<usize>>::new();
        for (vertex, value) in items
            .iter()
            .flat_map(|&item| self.values(item))
            .filter(|found| !exempt.contains(found.1))
        {
            holders.entry(value).or_default().push(vertex);
        }
        holders.into_iter().try_for_each(|(value, vertices)| {
            self.nogoods.extend(
                vertices.iter().filter(|_| taken.contains(&value)).map(|&vertex| vec![vertex]),
            );
            self.exclude(&vertices)
        })
    }

    /// Adds a sum to which each view gives the `label` of its tag and its value. That must be linear for a wide one.
    fn add_sum<T>(
        &mut self,
        guard: Atom,
        terms: impl Iterator<Item = (View, T)>,
        label: impl Fn(&T, i64) -> i128,
        sense: Sense,
        mut bound: i128,
    ) -> Option<()> {
        let (sum, before) = (self.add_vertex(Colour::Nogood), self.edges.len());
        for (view, tag) in terms {
            if self.is_wide(view.var()) {
                let [base, next] = [0, 1].map(|step| label(&tag, view.of_var(step)));
                let colours = &mut self.graph.colours;
                let vertex = *self.wide.entry(view.var()).or_insert(colours.len());
                colours.extend((vertex == colours.len()).then_some(Colour::Pinned(vertex)));
                self.edges.extend((next != base).then_some((sum, vertex, next - base)));
                bound -= base;
            }
            bound -= self.state.value(view).map_or(0, |value| label(&tag, value));
            let edges = self
                .values(view)
                .into_iter()
                .map(|(vertex, value)| (sum, vertex, label(&tag, value)));
            self.edges.extend(edges.filter(|edge| edge.2 != 0));
        }
        let refusals =
            self.values(guard.var().into()).into_iter().filter(|found| !guard.accepts(found.1));
        self.edges.extend(refusals.map(|found| (sum, found.0, OFF)));
        self.graph.colours[sum] = Colour::Sum(sense, bound);
        self.spend(self.edges.len() - before)
    }

    fn finish(mut self) -> Graph {
        for members in std::mem::take(&mut self.nogoods) {
            let nogood = self.add_vertex(Colour::Nogood);
            self.edges.extend(members.into_iter().map(|vertex| (nogood, vertex, 0)));
        }
        let mut arcs = Vec::from_iter(
            self.edges.into_iter().flat_map(|(a, b, label)| [(a, (b, label)), (b, (a, label))]),
        );
        arcs.sort_unstable();
        // Saying twice that two values exclude each other says no more, but a term may count twice.
        arcs.dedup_by(|next, kept| next == kept && next.1.1 == 0);
        Graph {
            edges: Lists::grouped(self.graph.colours.len(), arcs.iter().copied()),
            ..self.graph
        }
    }
}
