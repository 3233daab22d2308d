//! Making variables and adding constraints. `ferz.Model` documents the methods.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ferz_csp::{self as csp, Domain, Solver, Statistics, Symmetry};
use pyo3::prelude::*;

use crate::arguments::{Int, List, Values};
use crate::callbacks::Failure;
use crate::constraints::Constraint;
use crate::errors::invalid;
use crate::intervals::Interval;
use crate::routes::{Fleet, Routes};
use crate::solution::Solution;
use crate::term::{Node, Term};

/// The most variables of one call, each of which is a Python object.
const MAX_AT_ONCE: usize = 1 << 24;

#[pyclass(frozen)]
pub(crate) struct Model {
    /// No Python code runs while this is locked, so a thread that holds the GIL never waits for long.
    state: Mutex<State>,
    pub failure: Failure,
    /// Those of the last search that has ended.
    pub statistics: Arc<Mutex<Statistics>>,
}

struct State {
    model: csp::Model,
    snapshot: Option<Arc<Snapshot>>,
}

/// The model as it was when a search began. Searches share it until the model changes.
pub(crate) struct Snapshot {
    pub model: csp::Model,
    /// A solver that no search is using.
    pub idle: Mutex<Option<Solver>>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For some pairs of a variable's place and a value, their images.
type Images = HashMap<(usize, i64), (usize, i64)>;

impl Model {
    /// Applies `change`, and raises the mistake that it makes.
    fn change<T>(&self, change: impl FnOnce(&mut csp::Model) -> T) -> PyResult<T> {
        let mut state = lock(&self.state);
        let describe =
            |mistake: &csp::Mistake| format!("{}, in {}", mistake.error, mistake.origin.subject);
        if let Some(mistake) = state.model.mistake() {
            return Err(invalid(format!(
                "this model must be built again, after an earlier mistake: {}",
                describe(mistake)
            )));
        }
        // Dropping the snapshot may release a Python function, so it outlives the lock.
        let (outdated, made) = (state.snapshot.take(), change(&mut state.model));
        let mistake = state.model.mistake().map(describe);
        drop((state, outdated));
        mistake.map_or(Ok(made), |mistake| Err(invalid(mistake)))
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        let State { model, snapshot } = &mut *lock(&self.state);
        Arc::clone(snapshot.get_or_insert_with(|| {
            Arc::new(Snapshot { model: model.clone(), idle: Mutex::default() })
        }))
    }

    fn with(model: csp::Model, failure: Failure) -> Self {
        Self {
            state: Mutex::new(State { model, snapshot: None }),
            failure,
            statistics: Arc::default(),
        }
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new() -> Self {
        Self::with(csp::Model::without_lines(), Failure::default())
    }

    fn copy(&self) -> Self {
        Self::with(lock(&self.state).model.clone(), Arc::clone(&self.failure))
    }

    /// Booleans if there are no `values`. Without a `count`, it makes one variable, whose name has no index.
    fn vars<'py>(
        &self,
        py: Python<'py>,
        count: Option<usize>,
        values: Option<Values>,
        name: Option<&str>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        if count > Some(MAX_AT_ONCE) {
            return Err(invalid(format!("more than {MAX_AT_ONCE} variables at once")));
        }
        let is_natural = values
            .as_ref()
            .and_then(|values| values.0.bounds())
            .is_none_or(|(least, _)| least >= 0);
        let nodes = self.change(|model| match values {
            Some(Values(domain)) => named(
                model,
                |model| model.int_vars(count.unwrap_or(1), domain),
                count,
                name,
                Node::Var,
            ),
            None => {
                named(model, |model| model.bool_vars(count.unwrap_or(1)), count, name, Node::Flag)
            }
        })?;
        let own_name = |place| {
            name.map(|name| {
                count.map_or_else(|| name.into(), |_| format!("{name}[{place}]").into())
            })
        };
        nodes
            .into_iter()
            .enumerate()
            .map(|(place, node)| Term::leaf(node, is_natural).into_object(py, own_name(place)))
            .collect()
    }

    fn add(
        &self,
        constraint: &Bound<PyAny>,
        name: Option<&str>,
        weight: Option<Int>,
    ) -> PyResult<()> {
        let constraint = Constraint::read(constraint, &self.failure)?;
        self.change(|model| match (name, weight) {
            (name, Some(Int(weight))) => {
                model.post_soft(name.unwrap_or("a wish"), weight, constraint);
            }
            (Some(name), None) => model.post_named(name, constraint),
            (None, None) => model.post(constraint),
        })
    }

    fn define<'py>(
        &self,
        py: Python<'py>,
        term: Term,
        name: Option<&str>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let expr = term.expr()?;
        let mut nodes = self.change(|model| {
            named(model, |model| vec![model.define(expr)], None, name, Node::Var)
        })?;
        Term::leaf(nodes.remove(0), term.is_natural).into_object(py, name.map(Into::into))
    }

    fn reify(&self, constraint: &Bound<PyAny>) -> PyResult<Term> {
        let constraint = Constraint::read(constraint, &self.failure)?;
        self.change(|model| {
            let flag = model.bool_var();
            model.post(constraint.iff(flag));
            Term::leaf(Node::Flag(flag), true)
        })
    }

    fn penalty(&self) -> PyResult<Term> {
        Term::of([], || Ok(lock(&self.state).model.penalty().into()))
    }

    fn interval(
        &self,
        window: [Int; 2],
        lengths: Values,
        is_optional: bool,
        name: Option<String>,
    ) -> PyResult<Interval> {
        let (window, lengths): (_, Domain) = (window[0].0..=window[1].0, lengths.0);
        self.change(|model| {
            let task = if is_optional {
                model.optional_interval(window, lengths)
            } else {
                model.interval(window, lengths)
            };
            name.iter().for_each(|name| model.name(task.start(), name));
            Interval { task, name }
        })
    }

    fn interval_of(
        &self,
        start: Term,
        length: Term,
        presence: Term,
        name: Option<String>,
    ) -> PyResult<Interval> {
        let (start, length, presence) = (start.expr()?, length.expr()?, presence.condition()?);
        self.change(|model| {
            let (start, length, presence) =
                (model.define(start), model.define(length), model.reify(presence));
            Interval { task: model.interval_of(start, length, presence), name }
        })
    }

    fn modes(&self, task: Interval, lengths: List<Int>) -> PyResult<Vec<Interval>> {
        let modes = self.change(|model| model.modes(task.task, lengths.numbers()))?;
        Ok(modes.into_iter().map(|mode| Interval { task: mode, name: task.name.clone() }).collect())
    }

    fn routes(&self, fleet: Fleet) -> PyResult<Routes> {
        self.change(fleet.read()?)
    }

    fn break_symmetries(
        &self,
        vars: List<Term>,
        values: List<List<Int>>,
        lists: List<Vec<Vec<usize>>>,
        maps: List<Images>,
    ) -> PyResult<()> {
        let by_images = |images: Images| {
            Symmetry::new(move |place, value| {
                *images.get(&(place, value)).unwrap_or(&(place, value))
            })
        };
        let symmetries = values
            .rows()
            .into_iter()
            .map(Symmetry::values)
            .chain(lists.0.into_iter().map(Symmetry::variables))
            .chain(maps.0.into_iter().map(by_images));
        let vars = vars.vars()?;
        self.change(|model| model.break_symmetries(vars, symmetries))
    }

    fn carry_over(&self, solution: &Solution) -> Vec<Term> {
        let facts = lock(&self.state).model.carry_over(&solution.0);
        facts.into_iter().map(|fact| Term::leaf(Node::Fact(fact), true)).collect()
    }

    fn display(&self, term: Term) -> PyResult<String> {
        Ok(match term.is_condition() {
            true => lock(&self.state).model.display(term.condition()?),
            false => lock(&self.state).model.display(term.expr()?),
        })
    }

    fn summary(&self) -> String {
        lock(&self.state).model.summary().to_string()
    }

    fn statistics(&self) -> ([u64; 7], f64) {
        let Statistics {
            nodes,
            failures,
            solutions,
            restarts,
            learned_clauses,
            propagations,
            peak_depth,
            time,
            ..
        } = *lock(&self.statistics);
        (
            [nodes, failures, solutions, restarts, learned_clauses, propagations, peak_depth],
            time.as_secs_f64(),
        )
    }

    fn __str__(&self) -> String {
        lock(&self.state).model.to_string()
    }
}

/// The variables that `make` adds, under their `name`. They are a list if they have a `count`.
fn named<V: csp::Variable<Value: std::fmt::Debug>>(
    model: &mut csp::Model,
    make: impl FnOnce(&mut csp::Model) -> Vec<V>,
    count: Option<usize>,
    name: Option<&str>,
    node: fn(V) -> Node,
) -> Vec<Node> {
    let vars = make(model);
    match (name, count) {
        (Some(name), Some(_)) => model.name_all(&vars, name),
        (Some(name), None) => vars.iter().for_each(|var| model.name(var, name)),
        (None, _) => {}
    }
    vars.into_iter().map(node).collect()
}
