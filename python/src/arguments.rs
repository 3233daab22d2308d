//! Reading Python's values: numbers of any integer type, expressions, and any iterable of those.

use std::time::Duration;

use ferz_csp::{Condition, Domain, Error, Expr, Fact, IntVar, MAX_VALUE};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyRange, PyRangeMethods, PyString};

use crate::errors::{exception, invalid};
use crate::term::{Link, Node, Term, check_size};

/// The most items of one iterable. An endless one must not use up the memory.
const MAX_ITEMS: usize = 1 << 24;

/// No array has more dimensions, and a list that has itself must not overflow the stack.
const MAX_NESTING: usize = 64;

/// An integer within the engine's range.
#[derive(Clone, Copy)]
pub(crate) struct Int(pub i64);

/// The items of any iterable, such as a generator or an array, or the values of a dictionary.
pub(crate) struct List<T>(pub Vec<T>);

/// A `range`, or any iterable of integers.
pub(crate) struct Values(pub Domain);

/// The terms of nested lists and arrays, or one term.
pub(crate) struct Flat(pub List<Term>);

pub(crate) struct Seconds(pub Duration);

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        match object.extract::<i64>() {
            Ok(value) if value.unsigned_abs() <= MAX_VALUE as u64 => Ok(Self(value)),
            Err(error) if error.is_instance_of::<PyTypeError>(object.py()) => {
                Err(no_integer(&object)?)
            }
            Err(error) if !error.is_instance_of::<PyOverflowError>(object.py()) => Err(error),
            _ => Err(exception(Error::Overflow)),
        }
    }
}

fn no_integer(object: &Bound<PyAny>) -> PyResult<PyErr> {
    let (found, advice) = match object.is_instance_of::<crate::expr::Expr>() {
        true => ("an expression".to_owned(), ": this argument must be known before the search"),
        false if object.hasattr("is_integer")? => {
            (object.to_string(), ": Ferz has no fractions, so scale and round them")
        }
        false => (format!("a value of the type `{}`", object.get_type().name()?), ""),
    };
    Ok(PyTypeError::new_err(format!("expected an integer, but found {found}{advice}")))
}

/// Iterating over a dictionary itself would read its keys as constants.
fn items<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyIterator>> {
    match object.cast::<PyDict>() {
        Ok(dictionary) => dictionary.values().try_iter(),
        Err(_) => object.try_iter(),
    }
}

fn too_long() -> PyErr {
    invalid(format!("a list has more than {MAX_ITEMS} items, or {MAX_NESTING} levels"))
}

impl FromPyObject<'_, '_> for Flat {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        fn gather(object: &Bound<PyAny>, depth: usize, terms: &mut Vec<Term>) -> PyResult<()> {
            if depth > MAX_NESTING || terms.len() == MAX_ITEMS {
                return Err(too_long());
            }
            let is_single =
                object.is_instance_of::<crate::expr::Expr>() || object.is_instance_of::<PyString>();
            if is_single || !object.hasattr("__iter__")? {
                return object.extract().map(|term| terms.push(term));
            }
            items(object)?.try_for_each(|item| gather(&item?, depth + 1, terms))
        }
        let mut terms = Vec::new();
        gather(&object, 0, &mut terms).map(|()| Self(List(terms)))
    }
}

impl Flat {
    /// The condition that all of them are true.
    pub(crate) fn all(self) -> PyResult<Term> {
        match <[Term; 1]>::try_from(self.0.0) {
            Ok([only]) => Ok(only),
            Err(terms) => Term::chain(Link::All, terms.into_iter().map(|term| (1, term)).collect()),
        }
    }
}

impl FromPyObject<'_, '_> for Term {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        if let Ok(expr) = object.cast::<crate::expr::Expr>() {
            return Ok(expr.get().term.clone());
        }
        if object.is_instance_of::<crate::constraints::Constraint>() {
            return Err(PyTypeError::new_err(
                "a global constraint is no condition; `model.reify` makes one of it",
            ));
        }
        if !object.is_exact_instance_of::<pyo3::types::PyInt>()
            && let Ok(value) = object.extract::<bool>()
        {
            return Ok(Self::leaf(Node::Bool(value), true));
        }
        object.extract().map(|Int(value)| Self::number(value))
    }
}

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for List<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let items = items(&object)?.enumerate().map(|(place, item)| match place {
            MAX_ITEMS => Err(too_long()),
            _ => item?.extract().map_err(Into::into),
        });
        items.collect::<PyResult<_>>().map(Self)
    }
}

impl FromPyObject<'_, '_> for Values {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        match object.cast::<PyRange>() {
            Ok(range) if range.step()? == 1 => {
                let [start, stop] = [range.start(), range.stop()]
                    .map(|end| end.map_err(|_| exception(Error::Overflow)));
                Ok(Self((start? as i64..stop? as i64).into()))
            }
            _ => Ok(Self(object.extract::<List<Int>>()?.numbers().into())),
        }
    }
}

impl FromPyObject<'_, '_> for Seconds {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        match object.extract::<f64>()? {
            seconds @ 0.0.. => {
                Ok(Self(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)))
            }
            seconds => {
                Err(invalid(format!("a time limit must be 0 or more seconds, not {seconds}")))
            }
        }
    }
}

impl List<Int> {
    pub(crate) fn numbers(&self) -> Vec<i64> {
        self.0.iter().map(|number| number.0).collect()
    }
}

impl List<List<Int>> {
    pub(crate) fn rows(&self) -> Vec<Vec<i64>> {
        self.0.iter().map(List::numbers).collect()
    }
}

impl List<Term> {
    pub(crate) fn exprs(&self) -> PyResult<Vec<Expr>> {
        check_size(&self.0)?;
        self.0.iter().map(Term::expr).collect()
    }

    pub(crate) fn conditions(&self) -> PyResult<Vec<Condition>> {
        check_size(&self.0)?;
        self.0.iter().map(Term::condition).collect()
    }

    pub(crate) fn facts(&self) -> PyResult<Vec<Fact>> {
        self.0.iter().map(Term::fact).collect()
    }

    pub(crate) fn vars(&self) -> PyResult<Vec<IntVar>> {
        self.0.iter().map(Term::var).collect()
    }
}

/// The one of `options` whose name in snake case is `name`.
pub(crate) fn named<T: Copy + std::fmt::Debug>(name: &str, options: &[T]) -> PyResult<T> {
    let own_name = |option: &T| {
        let parts = format!("{option:?}")
            .chars()
            .map(|letter| match letter.is_uppercase() {
                true => format!("_{}", letter.to_lowercase()),
                false => letter.to_string(),
            })
            .collect::<String>();
        parts[1..].to_owned()
    };
    let refusal = || {
        invalid(format!(
            "`{name}` is none of {}",
            Vec::from_iter(options.iter().map(own_name)).join(", ")
        ))
    };
    options.iter().copied().find(|option| own_name(option) == name).ok_or_else(refusal)
}
