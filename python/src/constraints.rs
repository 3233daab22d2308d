//! Global constraints.

use std::sync::Arc;

use ferz_csp::{self as csp, Automaton, Condition, Consistency, Subgraph};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arguments::{Flat, Int, List, Values, named};
use crate::callbacks::{Failure, accepts};
use crate::errors::invalid;
use crate::term::Term;

/// The engine's constraints cannot be copied, so one is built each time that this is added.
type Build = dyn Fn(&Failure) -> PyResult<csp::Constraint> + Send + Sync;

/// A global constraint, for `Model.add`. `~` negates it, and `Model.reify` makes a condition of it.
#[pyclass(frozen, module = "ferz")]
#[derive(Clone)]
pub(crate) struct Constraint {
    build: Arc<Build>,
    changes: Vec<Change>,
}

#[derive(Clone)]
enum Change {
    Not,
    OnlyIf(Condition),
    Consistency(Consistency),
}

impl Constraint {
    pub(crate) fn new(
        build: impl Fn() -> PyResult<csp::Constraint> + Send + Sync + 'static,
    ) -> Self {
        Self { build: Arc::new(move |_| build()), changes: Vec::new() }
    }

    fn with(&self, change: Change) -> Self {
        let mut changed = self.clone();
        changed.changes.push(change);
        changed
    }

    /// The engine's form of a constraint or a condition.
    pub(crate) fn read(object: &Bound<PyAny>, failure: &Failure) -> PyResult<csp::Constraint> {
        let Ok(constraint) = object.cast::<Self>() else {
            return Ok(object.extract::<Term>()?.condition()?.into());
        };
        let Self { build, changes } = constraint.get();
        Ok(changes.iter().fold(build(failure)?, |constraint, change| match change {
            Change::Not => !constraint,
            Change::OnlyIf(condition) => constraint.only_if(condition),
            Change::Consistency(level) => constraint.consistency(*level),
        }))
    }
}

#[pymethods]
impl Constraint {
    /// This need only hold where `condition`, or each of a list, is true.
    fn only_if(&self, condition: Flat) -> PyResult<Self> {
        Ok(self.with(Change::OnlyIf(condition.all()?.condition()?)))
    }

    /// Asks for a `level` of propagation: "value", "bounds" or "domain". It changes the time, never the solutions.
    fn consistency(&self, level: &str) -> PyResult<Self> {
        let levels =
            [Consistency::Default, Consistency::Value, Consistency::Bounds, Consistency::Domain];
        Ok(self.with(Change::Consistency(named(level, &levels)?)))
    }

    fn __invert__(&self) -> Self {
        self.with(Change::Not)
    }

    fn __bool__(&self) -> PyResult<bool> {
        Err(PyTypeError::new_err(
            "a constraint has no truth value: `model.add` it, or use `model.reify` with `&` and `|`",
        ))
    }
}

type Terms = List<Term>;
type Edges = List<(usize, usize, Term)>;

fn on_subgraph(
    nodes: Terms,
    edges: Edges,
    directed: bool,
    shape: impl Fn(Subgraph) -> PyResult<csp::Constraint> + Send + Sync + 'static,
) -> Constraint {
    Constraint::new(move || {
        let edges = edges.0.iter().map(|(from, to, is_in)| Ok((*from, *to, is_in.condition()?)));
        let (nodes, edges) = (nodes.conditions()?, edges.collect::<PyResult<Vec<_>>>()?);
        shape(if directed {
            Subgraph::directed(nodes, edges)
        } else {
            Subgraph::undirected(nodes, edges)
        })
    })
}

crate::define! {
    /// No two of `items` are equal, but for those whose value is `exempt`.
    #[pyo3(signature = (*items, exempt = None))]
    fn all_different(items: Flat, exempt: Option<Values>) -> Constraint {
        let items = items.0;
        Constraint::new(move || {
            Ok(match &exempt {
                Some(Values(exempt)) => csp::all_different_except(items.exprs()?, exempt),
                None => csp::all_different(items.exprs()?),
            })
        })
    }

    /// Each of `values` occurs among `items` as often as its entry in `counts` says.
    fn global_cardinality(items: Terms, values: List<Int>, counts: Terms) -> Constraint {
        Constraint::new(move || Ok(csp::global_cardinality(items.exprs()?, values.numbers(), counts.exprs()?)))
    }

    /// Going from each node `i` to `successors[i]` is one tour through them all.
    fn circuit(successors: Terms) -> Constraint {
        Constraint::new(move || Ok(csp::circuit(successors.exprs()?)))
    }

    /// Like `circuit`, but a node that is its own successor is left out.
    fn subcircuit(successors: Terms) -> Constraint {
        Constraint::new(move || Ok(csp::subcircuit(successors.exprs()?)))
    }

    /// `forward[i] == j` exactly where `backward[j] == i`.
    fn inverse(forward: Terms, backward: Terms) -> Constraint {
        Constraint::new(move || Ok(csp::inverse(forward.exprs()?, backward.exprs()?)))
    }

    /// `left` comes before `right` in lexicographic order.
    fn lex_lt(left: Terms, right: Terms) -> Constraint {
        Constraint::new(move || Ok(csp::lex_lt(left.exprs()?, right.exprs()?)))
    }

    /// `left` comes before `right` in lexicographic order, or equals it.
    fn lex_le(left: Terms, right: Terms) -> Constraint {
        Constraint::new(move || Ok(csp::lex_le(left.exprs()?, right.exprs()?)))
    }

    /// The values of `items` are one of `rows`.
    fn table(items: Terms, rows: List<List<Int>>) -> Constraint {
        Constraint::new(move || Ok(csp::table(items.exprs()?, rows.rows())))
    }

    /// The values of `items` are none of `rows`.
    fn forbidden(items: Terms, rows: List<List<Int>>) -> Constraint {
        Constraint::new(move || Ok(csp::forbidden(items.exprs()?, rows.rows())))
    }

    /// Reading `items` leads from the state `start` to an `accepting` one. A transition is `(state, value, next state)`,
    /// and states are integers.
    fn regular(items: Terms, start: Int, accepting: List<Int>, transitions: List<[Int; 3]>) -> Constraint {
        let mut states = [accepting.numbers(), vec![start.0]].concat();
        states.extend(transitions.0.iter().flat_map(|[from, _, to]| [from.0, to.0]));
        states.sort_unstable();
        states.dedup();
        let number = |state: &Int| states.partition_point(|&other| other < state.0);
        let steps = transitions.0.iter().map(|[from, value, to]| (number(from), value.0, number(to)));
        let automaton = Automaton::new(states.len(), number(&start), accepting.0.iter().map(number)).transitions(steps);
        Constraint::new(move || Ok(csp::regular(items.exprs()?, &automaton)))
    }

    /// At no moment do the `demands` of the running tasks exceed `capacity`. For intervals there is `resource`.
    fn cumulative(starts: Terms, durations: Terms, demands: Terms, capacity: Term) -> Constraint {
        Constraint::new(move || Ok(csp::cumulative(starts.exprs()?, durations.exprs()?, demands.exprs()?, capacity.expr()?)))
    }

    /// No two tasks overlap. For intervals there is `no_overlap`.
    fn disjunctive(starts: Terms, durations: Terms) -> Constraint {
        Constraint::new(move || Ok(csp::disjunctive(starts.exprs()?, durations.exprs()?)))
    }

    /// No two rectangles overlap. Unless it is `strict`, one without area may lie anywhere.
    #[pyo3(signature = (xs, ys, widths, heights, *, strict = true))]
    fn diffn(xs: Terms, ys: Terms, widths: Terms, heights: Terms, strict: bool) -> Constraint {
        let diffn = if strict { csp::diffn } else { csp::diffn_nonstrict };
        Constraint::new(move || Ok(diffn(xs.exprs()?, ys.exprs()?, widths.exprs()?, heights.exprs()?)))
    }

    /// Item `i` goes into bin `bins[i]`, and each bin's entry in `loads` is the sum of its items' `weights`.
    fn bin_packing(bins: Terms, weights: List<Int>, loads: Terms) -> Constraint {
        Constraint::new(move || Ok(csp::bin_packing(bins.exprs()?, weights.numbers(), loads.exprs()?)))
    }

    /// The chosen nodes are connected by the chosen edges, or with a `root`, can all be reached from it.
    ///
    /// `nodes` has a condition for each node, which says whether it is chosen. An edge is `(from, to, condition)`.
    #[pyo3(signature = (nodes, edges, *, root = None, directed = false))]
    fn connected(nodes: Terms, edges: Edges, root: Option<Term>, directed: bool) -> Constraint {
        on_subgraph(nodes, edges, directed, move |graph| match &root {
            Some(root) => Ok(graph.reachable_from(root.expr()?)),
            None => Ok(graph.connected()),
        })
    }

    /// The chosen nodes and edges, given as for `connected`, are a tree.
    #[pyo3(signature = (nodes, edges, *, root = None, directed = false))]
    fn tree(nodes: Terms, edges: Edges, root: Option<Term>, directed: bool) -> Constraint {
        on_subgraph(nodes, edges, directed, move |graph| match &root {
            Some(root) => Ok(graph.rooted_tree(root.expr()?)),
            None => Ok(graph.tree()),
        })
    }

    /// The chosen nodes and edges, given as for `connected`, are one path from `source` to `sink`.
    #[pyo3(signature = (nodes, edges, source, sink, *, directed = false))]
    fn path(nodes: Terms, edges: Edges, source: Term, sink: Term, directed: bool) -> Constraint {
        on_subgraph(nodes, edges, directed, move |graph| Ok(graph.path(source.expr()?, sink.expr()?)))
    }

    /// The chosen nodes and edges, given as for `connected`, have no cycle.
    #[pyo3(signature = (nodes, edges, *, directed = false))]
    fn acyclic(nodes: Terms, edges: Edges, directed: bool) -> Constraint {
        on_subgraph(nodes, edges, directed, |graph| Ok(graph.acyclic()))
    }

    /// `test`, called with the value of each of `items`, returns true. It must always give the same answer.
    ///
    /// Up to 65,536 combinations are tried once, before the search. An exception in `test` is raised by that search
    /// and by every later one of the model.
    fn predicate(items: Terms, test: Bound<PyAny>) -> PyResult<Constraint> {
        if !test.is_callable() {
            return Err(invalid("the second argument of `predicate` must be a function"));
        }
        let test = Arc::new(test.unbind());
        let build = move |failure: &Failure| {
            let (test, failure) = (Arc::clone(&test), Arc::clone(failure));
            Ok(csp::predicate_over(items.exprs()?, move |values| accepts(&test, values, &failure)))
        };
        Ok(Constraint { build: Arc::new(build), changes: Vec::new() })
    }
}
