//! The Python classes of expressions, conditions and variables.

use std::sync::Arc;

use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::PyInt;

use crate::arguments::{Flat, Int, Values};
use crate::constraints::Constraint;
use crate::operators::{
    add, both, compare, either, floor_divide, floor_remainder, just_one, multiply, negate, power,
    subtract,
};
use crate::term::{Link, Node, Term};

type Object<'py> = Bound<'py, PyAny>;

/// An integer expression, written with `+ - * // % **` and `abs` over variables and numbers.
///
/// Comparing it gives a `Condition`. Division rounds down, as in Python. A comparison is false where an
/// expression in it is undefined, as by a division by zero.
#[pyclass(frozen, subclass, module = "ferz")]
pub(crate) struct Expr {
    pub term: Term,
    name: Option<Arc<str>>,
}

/// A statement that is true or false in each solution. Combine it with `&`, `|`, `^` and `~`, or count it as 0 or 1.
#[pyclass(frozen, subclass, extends = Expr, module = "ferz")]
pub(crate) struct Condition;

/// An integer variable.
#[pyclass(frozen, extends = Expr, module = "ferz")]
pub(crate) struct IntVar;

/// A variable that is true or false.
#[pyclass(frozen, extends = Condition, module = "ferz")]
pub(crate) struct BoolVar;

impl Term {
    pub(crate) fn into_object(
        self,
        py: Python<'_>,
        name: Option<Arc<str>>,
    ) -> PyResult<Object<'_>> {
        let (is_condition, is_var) =
            (self.is_condition(), matches!(self.node, Node::Var(_) | Node::Flag(_)));
        let expr = PyClassInitializer::from(Expr { term: self, name });
        Ok(match (is_condition, is_var) {
            (false, false) => Bound::new(py, expr)?.into_any(),
            (false, true) => Bound::new(py, expr.add_subclass(IntVar))?.into_any(),
            (true, false) => Bound::new(py, expr.add_subclass(Condition))?.into_any(),
            (true, true) => {
                Bound::new(py, expr.add_subclass(Condition).add_subclass(BoolVar))?.into_any()
            }
        })
    }
}

impl<'py> IntoPyObject<'py> for Term {
    type Target = PyAny;
    type Output = Object<'py>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.into_object(py, None)
    }
}

/// Applies an operator, which has this `name` in Python's module `operator`, to two terms or along an array.
fn operate<'py>(
    name: &str,
    left: &Object<'py>,
    right: &Object<'py>,
    operator: impl FnOnce(Term, Term) -> PyResult<Term>,
) -> PyResult<Object<'py>> {
    let py = left.py();
    let is_array = |operand: &Object| operand.is_instance(&py.import("numpy")?.getattr("ndarray")?);
    match left.extract().and_then(|left| Ok((left, right.extract()?))) {
        Ok((left, right)) => operator(left, right)?.into_pyobject(py),
        Err(_) if is_array(left)? || is_array(right)? => {
            py.import("ferz.arrays")?.call_method1("elementwise", (name, left, right))
        }
        Err(_) if right.is_none() => Ok(py.NotImplemented().into_bound(py)),
        Err(error) => Err(error),
    }
}

#[pymethods]
impl Expr {
    /// It has numpy leave its operators to this class, which does not turn a comparison into a `bool`.
    #[classattr]
    #[pyo3(name = "__array_priority__")]
    const PRIORITY: i32 = 100;

    fn __add__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("add", slf, other, add)
    }

    fn __radd__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("add", other, slf, add)
    }

    fn __sub__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("sub", slf, other, subtract)
    }

    fn __rsub__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("sub", other, slf, subtract)
    }

    fn __mul__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("mul", slf, other, multiply)
    }

    fn __rmul__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("mul", other, slf, multiply)
    }

    fn __floordiv__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("floordiv", slf, other, floor_divide)
    }

    fn __rfloordiv__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("floordiv", other, slf, floor_divide)
    }

    fn __mod__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("mod", slf, other, floor_remainder)
    }

    fn __rmod__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("mod", other, slf, floor_remainder)
    }

    fn __and__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("and_", slf, other, both)
    }

    fn __rand__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("and_", other, slf, both)
    }

    fn __or__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("or_", slf, other, either)
    }

    fn __ror__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("or_", other, slf, either)
    }

    fn __xor__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("xor", slf, other, just_one)
    }

    fn __rxor__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        operate("xor", other, slf, just_one)
    }

    fn __pow__<'py>(
        slf: &Bound<'py, Self>,
        other: &Object<'py>,
        modulus: Option<Term>,
    ) -> PyResult<Object<'py>> {
        operate("pow", slf, other, |base, exponent| power(&base, &exponent, modulus))
    }

    fn __rpow__<'py>(
        slf: &Bound<'py, Self>,
        other: &Object<'py>,
        modulus: Option<Term>,
    ) -> PyResult<Object<'py>> {
        operate("pow", other, slf, |base, exponent| power(&base, &exponent, modulus))
    }

    fn __richcmp__<'py>(
        slf: &Bound<'py, Self>,
        other: &Object<'py>,
        op: CompareOp,
    ) -> PyResult<Object<'py>> {
        let [name, sign] =
            [["lt", "<"], ["le", "<="], ["eq", "=="], ["ne", "!="], ["gt", ">"], ["ge", ">="]]
                [op as usize];
        // Facts come back in explanations, so those about a named variable can be read.
        if let Some(var) = &slf.get().name
            && other.is_exact_instance_of::<PyInt>()
        {
            let Int(value) = other.extract()?;
            let fact = compare(&slf.get().term, op, &Term::number(value))?;
            return fact.into_object(slf.py(), Some(format!("{var} {sign} {value}").into()));
        }
        operate(name, slf, other, |left, right| compare(&left, op, &right))
    }

    fn __truediv__(&self, _other: &Object) -> PyResult<()> {
        Err(PyTypeError::new_err("Ferz has only integers: write `//`, or multiply the other side"))
    }

    fn __neg__(&self) -> PyResult<Term> {
        Term::chain(Link::Sum, vec![(-1, self.term.clone())])
    }

    fn __abs__(&self) -> PyResult<Term> {
        Term::of([&self.term], || Ok(self.term.expr()?.abs().into()))
    }

    fn __invert__<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let name = self
            .name
            .as_ref()
            .map(|name| if name.contains(' ') { format!("~({name})") } else { format!("~{name}") });
        negate(&self.term)?.into_object(py, name.map(Into::into))
    }

    fn __bool__(&self) -> PyResult<bool> {
        Err(PyTypeError::new_err(
            "an expression has no truth value until it is solved. Write `(a < x) & (x < b)` for `a < x < b`; \
             `&`, `|` and `~` for `and`, `or` and `not`; `(x == 1).implies(...)` for `if x == 1`; `x.is_in(...)` \
             for `x in ...`; and `ferz.max`, `ferz.min`, `ferz.any` and `ferz.all` for the built-in functions. \
             To compare a whole array, make it a `ferz.array`. To read a value, write `solution[x]`",
        ))
    }

    fn __hash__(slf: &Bound<Self>) -> usize {
        slf.as_ptr() as usize / size_of::<usize>()
    }

    fn __repr__(slf: &Bound<Self>) -> PyResult<String> {
        let kind = slf.get_type().name()?;
        Ok(slf
            .get()
            .name
            .as_deref()
            .map_or_else(|| format!("<{kind}: see `model.display`>"), str::to_owned))
    }

    fn __getattr__(slf: &Bound<Self>, name: &str) -> PyResult<()> {
        let advice = match &*name.to_lowercase().replace('_', "") {
            "value" | "x" => "; write `solution[x]`",
            "not" | "negated" => "; write `~x`",
            "onlyenforceif" => "; write `model.add(condition.only_if(flag))`",
            _ => "",
        };
        Err(PyAttributeError::new_err(format!(
            "`{}` has no attribute `{name}`{advice}",
            slf.get_type().name()?
        )))
    }

    /// The name that the variable was given, if any.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The condition that this is one of `values`.
    fn is_in(&self, values: Values) -> PyResult<Term> {
        Term::of([&self.term], || Ok(self.term.expr()?.is_in(values.0).into()))
    }
}

#[pymethods]
impl Condition {
    /// If this is true, so is `consequence`, which may also be a list of conditions, or a global constraint.
    fn implies<'py>(slf: &Bound<'py, Self>, consequence: &Object<'py>) -> PyResult<Object<'py>> {
        if consequence.is_instance_of::<Constraint>() {
            return consequence.call_method1("only_if", (slf,));
        }
        either(negate(&slf.as_super().get().term)?, consequence.extract::<Flat>()?.all()?)?
            .into_pyobject(slf.py())
    }

    /// This need only be true where `condition`, or each of a list, is.
    fn only_if(slf: &Bound<Self>, condition: Flat) -> PyResult<Term> {
        either(negate(&condition.all()?)?, slf.as_super().get().term.clone())
    }

    /// Both are true, or neither is.
    fn iff(slf: &Bound<Self>, other: Term) -> PyResult<Term> {
        just_one(negate(&slf.as_super().get().term)?, other)
    }
}
