//! Declarations of parameters, variables and arrays, and their types.

use std::sync::Arc;

use super::Reader;
use crate::program::Term;
use crate::syntax::builder::{Declaration, Kind, Shape, Value};
use crate::syntax::number::integer_range;
use crate::syntax::{Fault, limits, quote};

impl Reader<'_> {
    pub(super) fn declaration(&mut self) -> Result<(), Fault> {
        let start = self.cursor.offset();
        let shape = self.shape()?;
        let is_var = self.cursor.eat_keyword("var");
        if !is_var {
            self.cursor.eat_keyword("par");
        }
        let kind = self.kind(if self.cursor.offset() == start { "an item" } else { "a type" })?;
        self.cursor.expect(":")?;

        let offset = self.cursor.offset();
        let name = self.cursor.name("a name")?;
        if matches!(name, "true" | "false" | "infinity") {
            return Err(Fault::new(
                offset,
                format!("`{name}` is a literal and cannot be declared"),
            ));
        }
        let notes = self.declaration_annotations()?;
        let is_introduced = notes.is_introduced;
        let declared =
            Declaration { name: name.into(), offset, shape, kind, is_var, is_introduced };
        if self.cursor.eat("=") {
            declared.check_supported(true)?;
            let value = self.initialiser()?;
            self.builder.define(declared, value)?;
        } else if self.cursor.peek() == b';' {
            self.builder.declare(declared)?;
        } else {
            return Err(self.cursor.expected("`;`"));
        }
        match notes.output {
            Some(dimensions) => self.output(name, dimensions, offset),
            None => Ok(()),
        }
    }

    fn initialiser(&mut self) -> Result<Value, Fault> {
        if self.cursor.eat("[") {
            return self.array();
        }
        let offset = self.cursor.offset();
        let value = self.scalar_or_name()?;
        if let Value::Term(Term::Array(terms)) = &value {
            self.builder.imply(terms.len(), offset)?;
        }
        Ok(value)
    }

    fn output(
        &mut self,
        name: &str,
        mut dimensions: Vec<(i64, i64)>,
        offset: usize,
    ) -> Result<(), Fault> {
        let fault = |predicate: &str| Fault::new(offset, format!("{} {predicate}", quote(name)));
        if let Some(Value::Term(Term::Array(terms))) = self.builder.find(name) {
            let length = terms.len();
            if dimensions.is_empty() {
                dimensions.push((1, length as i64));
            }
            let sizes =
                dimensions.iter().map(|&(low, high)| i128::from(high) - i128::from(low) + 1);
            if sizes.fold(1, |product, size| size.max(0).saturating_mul(product)) != length as i128
            {
                return Err(fault(&format!(
                    "has length {length}, which does not fit the index sets of its `output_array`"
                )));
            }
        } else if !dimensions.is_empty() {
            return Err(fault("has `output_array`, but is no array of numbers, Booleans or sets"));
        }
        self.builder.push_output(name, dimensions, offset)
    }

    fn shape(&mut self) -> Result<Shape, Fault> {
        if !self.cursor.eat_keyword("array") {
            return Ok(Shape::Scalar);
        }
        self.cursor.expect("[")?;
        let length = if self.cursor.eat_keyword("int") { None } else { Some(self.length()?) };
        if !self.cursor.eat("]") {
            return Err(self.expected_flatzinc("`]`"));
        }
        self.cursor.expect_keyword("of")?;
        Ok(Shape::Array(length))
    }

    fn length(&mut self) -> Result<usize, Fault> {
        let offset = self.cursor.offset();
        let (first, last) = self.index_set()?;
        if last < first {
            return Ok(0);
        }
        if first != 1 {
            return Err(Fault::new(offset, "the index set of an array must start at 1"));
        }
        let length = usize::try_from(last).unwrap_or(usize::MAX);
        limits::check_length(length, offset)?;
        Ok(length)
    }

    /// The first and the last index. An empty range keeps its ends, which the output repeats.
    pub(super) fn index_set(&mut self) -> Result<(i64, i64), Fault> {
        let offset = self.cursor.offset();
        if matches!(self.cursor.peek(), b'0'..=b'9' | b'-') {
            let first = self.cursor.integer()?;
            self.cursor.expect("..")?;
            if self.cursor.peek().is_ascii_alphabetic() {
                return Err(self.expected_flatzinc("a number"));
            }
            return Ok((first, self.cursor.integer()?));
        }
        match self.scalar_or_name()? {
            Value::Term(Term::Set(set)) if set.ranges().nth(1).is_none() => {
                Ok(set.bounds().unwrap_or((1, 0)))
            }
            _ => Err(Fault::new(offset, "an index set must be a range such as `1..3`")),
        }
    }

    fn kind(&mut self, what: &str) -> Result<Kind, Fault> {
        if !self.cursor.eat_keyword("set") {
            return self.scalar_kind(what);
        }
        self.cursor.expect_keyword("of")?;
        Ok(match self.scalar_kind("a type")? {
            Kind::Float(_) => Kind::Float(None),
            element => Kind::Set { has_universe: !matches!(element, Kind::Int(None)) },
        })
    }

    fn scalar_kind(&mut self, what: &str) -> Result<Kind, Fault> {
        let offset = self.cursor.offset();
        if self.cursor.eat_keyword("bool") {
            Ok(Kind::Bool)
        } else if self.cursor.eat_keyword("int") {
            Ok(Kind::Int(None))
        } else if self.cursor.eat_keyword("float") {
            Ok(Kind::ANY_FLOAT)
        } else if self.cursor.eat("{") {
            self.listed_set()?.map_or(Ok(Kind::Float(None)), |set| Kind::int_in(set, offset))
        } else if matches!(self.cursor.peek(), b'0'..=b'9' | b'-' | b'+') {
            let low = self.cursor.number()?;
            self.cursor.expect("..")?;
            let high = self.range_end()?;
            let floats = Kind::Float(Some([low.as_float(), high.as_float()]));
            integer_range(low, high).map_or(Ok(floats), |range| Kind::int_in(range.into(), offset))
        } else {
            let start = self.cursor;
            let name = self.cursor.name(what)?;
            let Some(Value::Term(Term::Set(set))) = self.builder.find(name).cloned() else {
                self.cursor = start;
                return Err(self.expected_flatzinc(what));
            };
            self.builder.imply(set.ranges().count(), offset)?;
            Kind::int_in(Arc::unwrap_or_clone(set), offset)
        }
    }
}
