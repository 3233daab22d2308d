//! A FlatZinc program as both readers deliver it, with every identifier resolved.

use std::sync::Arc;

use ferz_csp::Domain;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Bool(bool),
    Int(i64),
    /// A place in `Program::variables`.
    Var(u32),
    Set(Arc<Domain>),
    /// Never of arrays. A named array is shared by all its uses.
    Array(Arc<[Term]>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variable {
    /// Within the engine's range of values. `None` for `var int`, and `0..=1` for `var bool`.
    pub domain: Option<Domain>,
    pub is_bool: bool,
    /// Whether it has `var_is_introduced` or `is_defined_var`.
    pub is_introduced: bool,
}

/// A constraint item. A declaration with both a domain and a value also gives one: `set_in`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Call {
    /// A place in `Program::predicates`.
    pub predicate: u32,
    /// A range of `Program::arguments`.
    pub arguments: std::ops::Range<u32>,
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
    Float(f64),
    /// An undeclared name such as `first_fail` has no arguments. Nor has a string, whose name is empty.
    Call(String, Vec<Annotation>),
    /// An array with something in it that is no term.
    List(Vec<Annotation>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Program {
    pub variables: Vec<Variable>,
    /// The name of each predicate that is called, once.
    pub predicates: Vec<String>,
    pub arguments: Vec<Term>,
    pub calls: Vec<Call>,
    pub outputs: Vec<Output>,
    pub goal: Goal,
    pub search: Vec<Annotation>,
}
