//! A FlatZinc program as both readers deliver it, with every identifier resolved.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use ferz_csp::{Domain, MAX_VALUE, MIN_VALUE};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Bool(bool),
    Int(i64),
    /// Only until the [floats](crate::floats) are rewritten.
    Float(f64),
    /// The numerator and the denominator of a float that is printed.
    Ratio(Arc<[Term; 2]>),
    /// A place in `Program::variables`.
    Var(u32),
    Set(Arc<Domain>),
    /// Never of arrays. A named array is shared by all its uses.
    Array(Arc<[Term]>),
}

impl Term {
    /// The value of an integer, or of a Boolean as 0 or 1.
    pub(crate) fn number(&self) -> Option<i64> {
        match *self {
            Self::Int(value) => Some(value),
            Self::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    /// The elements of an array, or else the term itself.
    pub(crate) fn scalars(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { std::slice::from_ref(self) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variable {
    /// `None` for `var int`, and `0..=1` for `var bool`. Each end is within the engine's range of
    /// values, or at the limit of `i64`.
    pub domain: Option<Domain>,
    pub is_bool: bool,
    /// Whether it has `var_is_introduced` or `is_defined_var`.
    pub is_introduced: bool,
}

impl Variable {
    /// Whether the declaration keeps it within the engine's range of values.
    pub(crate) fn is_bounded(&self) -> bool {
        let is_within = |(min, max)| MIN_VALUE <= min && max <= MAX_VALUE;
        self.domain.as_ref().is_some_and(|domain| domain.bounds().is_none_or(is_within))
    }
}

/// A constraint item. A declaration with both a domain and a value also gives one: `set_in`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Call {
    /// A place in `Program::predicates`.
    pub predicate: u32,
    /// A range of `Program::arguments`.
    pub arguments: Range<u32>,
    /// From `domain`, `domain_propagation`, `bounds`, `value_propagation` and their like.
    pub consistency: ferz_csp::Consistency,
    /// The byte of the source at which the predicate's name starts.
    pub offset: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Output {
    pub name: String,
    /// A variable or a literal, or an array of them.
    pub value: Term,
    /// The first and last index of each dimension, from `output_array`. JSON gives none.
    pub dimensions: Vec<(i64, i64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Goal {
    Satisfy,
    Minimize(Term),
    Maximize(Term),
}

/// An annotation of the solve item, or an argument of one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Annotation {
    /// A literal, a declared name, or an array of only these.
    Term(Term),
    /// An undeclared name such as `first_fail` has no arguments. Nor has a string, whose name is empty.
    Call(String, Vec<Annotation>),
    /// An array with something in it that is no term.
    List(Vec<Annotation>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Program {
    pub variables: Vec<Variable>,
    /// The variables of each declaration that is not bounded, with its name.
    pub unbounded: Vec<(Range<u32>, String)>,
    /// The name of each float variable, and the byte of the source at which that is declared.
    pub floats: BTreeMap<u32, (String, usize)>,
    /// The name of each predicate that is called, once.
    pub predicates: Vec<String>,
    pub arguments: Vec<Term>,
    pub calls: Vec<Call>,
    pub outputs: Vec<Output>,
    pub goal: Goal,
    pub search: Vec<Annotation>,
}

impl Program {
    pub(crate) fn arguments_of(&self, call: &Call) -> &[Term] {
        &self.arguments[call.arguments.start as usize..call.arguments.end as usize]
    }

    /// The objective, and 1 to minimise or -1 to maximise it.
    pub(crate) fn objective(&self) -> Option<(&Term, i64)> {
        match &self.goal {
            Goal::Satisfy => None,
            Goal::Minimize(term) => Some((term, 1)),
            Goal::Maximize(term) => Some((term, -1)),
        }
    }
}
