//! The global constraints. The functions that make them, in `language`, say what each means.

use std::fmt;
use std::sync::Arc;

use crate::model::{Automaton, BinPacking, Domain, Graph, Rectangles, Routing, Setups};

/// A global constraint with its operands, which are expressions, variables, views or values.
#[derive(Clone, Debug)]
pub(crate) enum Global<V> {
    AllDifferent {
        items: Vec<V>,
        exempt: Domain,
    },
    BinPacking(BinPacking<V>),
    Cardinality {
        counts: Vec<V>,
        items: Vec<V>,
        values: Arc<[i64]>,
    },
    Circuit {
        successors: Vec<V>,
        may_skip: bool,
    },
    Cumulative {
        starts: Vec<V>,
        durations: Vec<V>,
        demands: Vec<V>,
        capacity: V,
    },
    Disjunctive {
        starts: Vec<V>,
        durations: Vec<V>,
        setups: Option<Arc<Setups>>,
    },
    Graph(Graph<V>),
    Inverse {
        forward: Vec<V>,
        backward: Vec<V>,
    },
    Lex {
        left: Vec<V>,
        right: Vec<V>,
        is_strict: bool,
    },
    Predicate {
        items: Vec<V>,
        test: Closure,
    },
    Rectangles(Rectangles<V>),
    /// The automaton's lists are sorted.
    Regular {
        items: Vec<V>,
        automaton: Arc<Automaton>,
    },
    Routes(Routing<V>),
    /// The cells are the rows, one after the other. There is at least one item.
    Table {
        items: Vec<V>,
        cells: Arc<Vec<i64>>,
    },
}

impl<V> Global<V> {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::AllDifferent { .. } => "all_different",
            Self::BinPacking(_) => "bin_packing",
            Self::Cardinality { .. } => "global_cardinality",
            Self::Circuit { may_skip: false, .. } => "circuit",
            Self::Circuit { may_skip: true, .. } => "subcircuit",
            Self::Cumulative { .. } => "cumulative",
            Self::Disjunctive { .. } => "disjunctive",
            Self::Graph(graph) => graph.name(),
            Self::Inverse { .. } => "inverse",
            Self::Lex { is_strict: false, .. } => "lex_le",
            Self::Lex { is_strict: true, .. } => "lex_lt",
            Self::Predicate { .. } => "predicate",
            Self::Rectangles(rectangles) => rectangles.name(),
            Self::Regular { .. } => "regular",
            Self::Routes(_) => "routes",
            Self::Table { .. } => "table",
        }
    }

    /// The same constraint on what `change` makes of each operand, in order.
    pub(crate) fn map<'a, W>(&'a self, mut change: impl FnMut(&'a V) -> W) -> Global<W> {
        let mut each = |list: &'a [V]| list.iter().map(&mut change).collect();
        match self {
            Self::AllDifferent { items, exempt } => {
                Global::AllDifferent { items: each(items), exempt: exempt.clone() }
            }
            Self::BinPacking(packing) => Global::BinPacking(packing.map(change)),
            Self::Cardinality { counts, items, values } => Global::Cardinality {
                counts: each(counts),
                items: each(items),
                values: Arc::clone(values),
            },
            Self::Circuit { successors, may_skip } => {
                Global::Circuit { successors: each(successors), may_skip: *may_skip }
            }
            Self::Cumulative { starts, durations, demands, capacity } => Global::Cumulative {
                starts: each(starts),
                durations: each(durations),
                demands: each(demands),
                capacity: change(capacity),
            },
            Self::Disjunctive { starts, durations, setups } => Global::Disjunctive {
                starts: each(starts),
                durations: each(durations),
                setups: setups.clone(),
            },
            Self::Graph(graph) => Global::Graph(graph.map(change)),
            Self::Inverse { forward, backward } => {
                Global::Inverse { forward: each(forward), backward: each(backward) }
            }
            Self::Lex { left, right, is_strict } => {
                Global::Lex { left: each(left), right: each(right), is_strict: *is_strict }
            }
            Self::Predicate { items, test } => {
                Global::Predicate { items: each(items), test: test.clone() }
            }
            Self::Rectangles(rectangles) => Global::Rectangles(rectangles.map(change)),
            Self::Regular { items, automaton } => {
                Global::Regular { items: each(items), automaton: Arc::clone(automaton) }
            }
            Self::Routes(routing) => Global::Routes(routing.map(change)),
            Self::Table { items, cells } => {
                Global::Table { items: each(items), cells: Arc::clone(cells) }
            }
        }
    }
}

/// A user's test of some values.
#[derive(Clone)]
pub(crate) struct Closure(pub Arc<Test>);

type Test = dyn Fn(&[i64]) -> bool + Send + Sync;

impl fmt::Debug for Closure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Closure")
    }
}
