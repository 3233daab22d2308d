//! Assembles a program from the items that a reader finds, and resolves their names.

mod declare;

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use ferz_csp::{Consistency, Domain};
use foldhash::HashMap;

pub(super) use declare::{Declaration, Kind, Shape};

use super::number::Number;
use super::{Fault, limits, quote};
use crate::program::{Annotation, Call, Goal, Output, Program, Term};

/// What an expression or a name stands for.
#[derive(Clone)]
pub(super) enum Value {
    Term(Term),
    /// A set with floats in it, which is an error only once it is used.
    FloatSet,
}

impl Value {
    /// `None` stands for a set with floats in it.
    pub(super) fn set(integers: Option<Domain>) -> Self {
        integers.map_or(Self::FloatSet, |set| Self::Term(Term::Set(Arc::new(set))))
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Int(value) => Self::Term(Term::Int(value)),
            Number::Float(value) => Self::Term(Term::Float(value)),
        }
    }
}

impl From<Value> for Annotation {
    fn from(value: Value) -> Self {
        match value {
            Value::Term(term) => Self::Term(term),
            Value::FloatSet => Self::List(Vec::new()),
        }
    }
}

pub(super) struct Builder<'a> {
    program: Program,
    names: HashMap<Cow<'a, str>, Value>,
    predicates: HashMap<Cow<'a, str>, u32>,
    /// The elements of the array that is being read.
    elements: Vec<Term>,
    /// What is left of the allowance for elements that the file implies without writing them.
    implied_left: usize,
}

impl<'a> Builder<'a> {
    pub(super) fn new(source_bytes: usize) -> Self {
        let program = Program {
            variables: Vec::new(),
            unbounded: Vec::new(),
            floats: Default::default(),
            predicates: Vec::new(),
            arguments: Vec::new(),
            calls: Vec::new(),
            outputs: Vec::new(),
            goal: Goal::Satisfy,
            search: Vec::new(),
        };
        Self {
            program,
            names: HashMap::default(),
            predicates: HashMap::default(),
            elements: Vec::new(),
            implied_left: limits::MAX_IMPLIED + source_bytes,
        }
    }

    pub(super) fn finish(self, goal: Goal, search: Vec<Annotation>) -> Program {
        Program { goal, search, ..self.program }
    }

    #[inline]
    pub(super) fn find(&self, name: &str) -> Option<&Value> {
        self.names.get(name)
    }

    #[inline]
    pub(super) fn resolve(&self, name: &str, offset: usize) -> Result<&Value, Fault> {
        self.find(name)
            .ok_or_else(|| Fault::new(offset, format!("{} is not declared", quote(name))))
    }

    pub(super) fn bind(
        &mut self,
        name: Cow<'a, str>,
        value: Value,
        offset: usize,
    ) -> Result<(), Fault> {
        match self.names.entry(name) {
            Entry::Vacant(entry) => _ = entry.insert(value),
            Entry::Occupied(entry) => return Err(declared_twice(entry.key(), offset)),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn push_element(&mut self, term: Term, offset: usize) -> Result<(), Fault> {
        if let Term::Array(_) = term {
            return Err(nested_array(offset));
        }
        limits::check_length(self.elements.len() + 1, offset)?;
        self.elements.push(term);
        Ok(())
    }

    /// The elements that were pushed since the last call.
    pub(super) fn take_array(&mut self) -> Term {
        Term::Array(self.elements.drain(..).collect::<Arc<[Term]>>())
    }

    #[inline]
    pub(super) fn push_argument(&mut self, term: Term) {
        self.program.arguments.push(term);
    }

    /// Adds a constraint on the arguments that were pushed since the last one.
    pub(super) fn push_call(
        &mut self,
        name: Cow<'a, str>,
        consistency: Consistency,
        offset: usize,
    ) -> Result<(), Fault> {
        let Program { predicates, arguments, calls, .. } = &mut self.program;
        let Ok(end) = u32::try_from(arguments.len()) else {
            let message = format!("too many arguments: the limit is {} in all", u32::MAX);
            return Err(Fault::new(offset, message));
        };
        let start = calls.last().map_or(0, |call| call.arguments.end);
        let predicate = *self.predicates.entry(name).or_insert_with_key(|name| {
            predicates.push(name.to_string());
            predicates.len() as u32 - 1
        });
        calls.push(Call { predicate, arguments: start..end, consistency, offset });
        Ok(())
    }

    pub(super) fn push_output(
        &mut self,
        name: &str,
        dimensions: Vec<(i64, i64)>,
        offset: usize,
    ) -> Result<(), Fault> {
        let Value::Term(value) = self.resolve(name, offset)?.clone() else {
            return Err(float_set_used(offset));
        };
        self.program.outputs.push(Output { name: name.to_owned(), value, dimensions });
        Ok(())
    }

    /// Accounts for `count` elements that cost memory or time but no bytes of the file.
    pub(super) fn imply(&mut self, count: usize, offset: usize) -> Result<(), Fault> {
        self.implied_left = self.implied_left.checked_sub(count).ok_or_else(|| {
            let message = format!(
                "the declarations imply too many elements that they do not list: \
                 the limit is {} plus one for each byte of the file",
                limits::MAX_IMPLIED
            );
            Fault::new(offset, message)
        })?;
        Ok(())
    }
}

/// The strength of propagation that an annotation of a constraint asks for.
pub(super) fn consistency_named(name: &str) -> Option<Consistency> {
    match name {
        "domain" | "domain_propagation" => Some(Consistency::Domain),
        "bounds" | "bounds_propagation" | "boundsZ" | "boundsR" | "boundsD" => {
            Some(Consistency::Bounds)
        }
        "value_propagation" => Some(Consistency::Value),
        _ => None,
    }
}

/// Whether an annotation of a variable says that the compiler made it or a constraint defines it.
pub(super) fn marks_introduced(name: &str) -> bool {
    matches!(name, "var_is_introduced" | "is_defined_var")
}

/// An array in an annotation, which is a term if all its elements can be in one.
pub(super) fn annotation_list(elements: Vec<Annotation>) -> Annotation {
    let terms = elements.iter().map(|element| match element {
        Annotation::Term(term) if !matches!(term, Term::Array(_)) => Some(term.clone()),
        _ => None,
    });
    match terms.collect() {
        Some(terms) => Annotation::Term(Term::Array(terms)),
        None => Annotation::List(elements),
    }
}

pub(super) fn check_objective(term: Term, offset: usize) -> Result<Term, Fault> {
    match term {
        Term::Set(_) | Term::Array(_) => {
            Err(Fault::new(offset, "the objective must be a variable or an integer"))
        }
        _ => Ok(term),
    }
}

pub(super) fn declared_twice(name: &str, offset: usize) -> Fault {
    Fault::new(offset, format!("{} is declared twice", quote(name)))
}

pub(super) fn nested_array(offset: usize) -> Fault {
    Fault::new(offset, "an array cannot contain an array")
}

pub(super) fn float_set_used(offset: usize) -> Fault {
    Fault::new(offset, "this is a set of floats; Ferz solves integer and Boolean models")
}
