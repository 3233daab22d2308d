//! What a declaration means: new variables, or a name for a value of the declared type.

use std::borrow::Cow;
use std::sync::Arc;

use ferz_csp::{Consistency, Domain, MAX_VALUE, MIN_VALUE};

use super::{Builder, Value};
use crate::program::{Term, Variable};
use crate::syntax::{Fault, limits, quote};

/// The type of a declared value, or of each of its elements.
pub(in crate::syntax) enum Kind {
    Bool,
    Int(Option<Domain>),
    /// With the least and the greatest value, unless the domain has gaps.
    Float(Option<[f64; 2]>),
    Set {
        has_universe: bool,
    },
}

impl Kind {
    pub(in crate::syntax) const ANY_FLOAT: Self =
        Self::Float(Some([f64::NEG_INFINITY, f64::INFINITY]));

    /// Integers in `domain`. An end at the limit of `i64` is how some tools write "unbounded".
    pub(in crate::syntax) fn int_in(domain: Domain, offset: usize) -> Result<Self, Fault> {
        let values = MIN_VALUE..=MAX_VALUE;
        for range in domain.ranges() {
            let low = Some(*range.start()).filter(|&low| low > -i64::MAX);
            let high = Some(*range.end()).filter(|&high| high < i64::MAX);
            if let Some(end) = low.into_iter().chain(high).find(|end| !values.contains(end)) {
                let message = format!(
                    "the domain reaches {end}, but the limit for a variable is \
                     {MIN_VALUE}..{MAX_VALUE}"
                );
                return Err(Fault::new(offset, message));
            }
        }
        Ok(Self::Int(Some(domain)))
    }
}

#[derive(Clone, Copy)]
pub(in crate::syntax) enum Shape {
    Scalar,
    /// With no length if its index set is `int`.
    Array(Option<usize>),
}

pub(in crate::syntax) struct Declaration<'a> {
    pub name: Cow<'a, str>,
    /// Of the name.
    pub offset: usize,
    pub shape: Shape,
    pub kind: Kind,
    pub is_var: bool,
    pub is_introduced: bool,
}

impl Declaration<'_> {
    fn fault(&self, predicate: &str) -> Fault {
        Fault::new(self.offset, format!("{} {predicate}", quote(&self.name)))
    }

    /// Refuses set variables, and floats whose domains have gaps.
    pub(in crate::syntax) fn check_supported(&self, has_value: bool) -> Result<(), Fault> {
        match self.kind {
            _ if !self.is_var || matches!(self.shape, Shape::Array(Some(0))) => Ok(()),
            Kind::Float(None) => Err(self.fault("is a float variable whose domain is no range")),
            // With a value it can only be a constant, since no set variable precedes it.
            Kind::Set { has_universe } if has_universe || !has_value => Err(self.fault(
                "is a set variable; flatten the model with Ferz's MiniZinc library \
                 (`minizinc --solver ferz`), which turns set variables into Booleans",
            )),
            _ => Ok(()),
        }
    }
}

impl<'a> Builder<'a> {
    /// Declares a name that has no value, and creates its variables.
    pub(in crate::syntax) fn declare(&mut self, declared: Declaration<'a>) -> Result<(), Fault> {
        declared.check_supported(false)?;
        let length = match declared.shape {
            Shape::Scalar if declared.is_var => None,
            Shape::Array(Some(length)) if declared.is_var => Some(length),
            _ => return Err(declared.fault("needs a value")),
        };
        let Declaration { name, offset, kind, is_introduced, .. } = declared;
        let (domain, is_bool) = match kind {
            Kind::Int(ref domain) => (domain.clone(), false),
            // It is a placeholder until a fraction takes its place.
            Kind::Float(_) => (Some(Domain::from([0])), false),
            _ => (Some(Domain::from(0..=1)), true),
        };
        let first = self.program.variables.len();
        let end = first + length.unwrap_or(1);
        limits::check_variables(end, offset)?;

        let variable = Variable { domain, is_bool, is_introduced };
        if !variable.is_bounded() {
            self.program.unbounded.push((first as u32..end as u32, name.to_string()));
        }
        let term = if let Some(length) = length {
            let ranges = variable.domain.as_ref().map_or(0, |domain| domain.ranges().count());
            self.imply(length.saturating_mul(ranges.max(1)), offset)?;
            self.program.variables.resize(end, variable);
            Term::Array((first as u32..end as u32).map(Term::Var).collect())
        } else {
            self.program.variables.push(variable);
            Term::Var(first as u32)
        };
        if let Kind::Float(Some(bounds)) = kind {
            let places = first as u32..end as u32;
            self.program.floats.extend(places.map(|place| (place, (name.to_string(), offset))));
            self.keep_within(term.scalars(), bounds, offset)?;
        }
        self.bind(name, Value::Term(term), offset)
    }

    fn keep_within(
        &mut self,
        floats: &[Term],
        [least, most]: [f64; 2],
        offset: usize,
    ) -> Result<(), Fault> {
        for term in floats {
            let pairs = [
                (least, [Term::Float(least), term.clone()]),
                (most, [term.clone(), Term::Float(most)]),
            ];
            for (_, pair) in pairs.into_iter().filter(|pair| pair.0.abs() < f64::MAX) {
                pair.into_iter().for_each(|argument| self.push_argument(argument));
                self.push_call("float_le".into(), Consistency::Default, offset)?;
            }
        }
        Ok(())
    }

    /// Declares a name for `value`. A domain becomes a `set_in` constraint on each element.
    pub(in crate::syntax) fn define(
        &mut self,
        declared: Declaration<'a>,
        value: Value,
    ) -> Result<(), Fault> {
        declared.check_supported(true)?;
        if let (Kind::Float(_), Value::FloatSet) = (&declared.kind, &value) {
            return self.bind(declared.name, value, declared.offset);
        }
        let terms = match (&value, declared.shape) {
            (Value::Term(Term::Array(terms)), Shape::Array(length)) => {
                if let Some(length) = length.filter(|&length| length != terms.len()) {
                    let given = terms.len();
                    let predicate =
                        format!("has length {length}, but its value has length {given}");
                    return Err(declared.fault(&predicate));
                }
                &terms[..]
            }
            (Value::Term(_), Shape::Array(_)) => return Err(declared.fault("must be an array")),
            (Value::Term(term), Shape::Scalar) => std::slice::from_ref(term),
            _ => return Err(declared.fault("has a float value, but its type is not float")),
        };
        terms.iter().try_for_each(|term| self.check_type(&declared, term))?;

        if let Kind::Float(Some(bounds)) = declared.kind {
            self.keep_within(terms, bounds, declared.offset)?;
        }
        if let Kind::Int(Some(domain)) = declared.kind {
            let set = Arc::new(domain);
            for term in terms {
                self.push_argument(term.clone());
                self.push_argument(Term::Set(Arc::clone(&set)));
                self.push_call("set_in".into(), Consistency::Default, declared.offset)?;
            }
        }
        self.bind(declared.name, value, declared.offset)
    }

    fn check_type(&self, declared: &Declaration, term: &Term) -> Result<(), Fault> {
        let is_bool = |index: u32| self.program.variables[index as usize].is_bool;
        let found = match (term, &declared.kind) {
            (Term::Var(_), _) if !declared.is_var => "a variable",
            (Term::Bool(_), Kind::Bool)
            | (Term::Int(_), Kind::Int(_))
            | (Term::Int(_) | Term::Float(_), Kind::Float(_))
            | (Term::Set(_), Kind::Set { .. } | Kind::Float(None)) => return Ok(()),
            (Term::Var(index), kind) if self.program.floats.contains_key(index) => match kind {
                Kind::Float(_) => return Ok(()),
                _ => "a float variable",
            },
            (&Term::Var(index), kind) => match (is_bool(index), kind) {
                (true, Kind::Bool) | (false, Kind::Int(_)) => return Ok(()),
                (true, _) => "a Boolean variable",
                (false, _) => "an integer variable",
            },
            (Term::Bool(_), _) => "a Boolean",
            (Term::Int(_), _) => "an integer",
            (Term::Float(_) | Term::Ratio(_), _) => "a float",
            (Term::Set(_), _) => "a set",
            (Term::Array(_), _) => "an array",
        };
        Err(declared.fault(&format!("is given {found}, which its type does not allow")))
    }
}
