//! Literals, names and arrays of them.

use ferz_csp::Domain;

use super::Reader;
use crate::program::Term;
use crate::syntax::builder::{Value, float_set_used, nested_array};
use crate::syntax::number::{Number, integer_range};
use crate::syntax::{Fault, quote};

impl Reader<'_> {
    /// Any expression but a set of floats.
    #[inline]
    pub(super) fn term(&mut self) -> Result<Term, Fault> {
        let offset = self.cursor.offset();
        match if self.cursor.eat("[") { self.array()? } else { self.scalar_or_name()? } {
            Value::Term(term) => Ok(term),
            Value::FloatSet => Err(float_set_used(offset)),
        }
    }

    /// The rest of an array after its `[`.
    pub(super) fn array(&mut self) -> Result<Value, Fault> {
        let mut continues = !self.cursor.eat("]");
        while continues {
            let offset = self.cursor.offset();
            let Value::Term(term) = self.scalar_or_name()? else {
                return Err(float_set_used(offset));
            };
            self.builder.push_element(term, offset)?;
            continues = self.cursor.list_continues("]")?;
        }
        Ok(Value::Term(self.builder.take_array()))
    }

    /// Any expression but an array literal.
    #[inline]
    pub(super) fn scalar_or_name(&mut self) -> Result<Value, Fault> {
        let offset = self.cursor.offset();
        match self.cursor.peek() {
            b'0'..=b'9' | b'-' | b'+' => self.number_or_range(),
            b'{' => {
                self.cursor.advance(1);
                Ok(Value::set(self.listed_set()?))
            }
            b'[' => Err(nested_array(offset)),
            _ => match self.cursor.name("a value")? {
                "true" => Ok(Value::Term(Term::Bool(true))),
                "false" => Ok(Value::Term(Term::Bool(false))),
                "infinity" => Ok(Value::Term(Term::Float(f64::INFINITY))),
                name if self.cursor.peek() == b'[' => self.element_of(name, offset),
                name => self.builder.resolve(name, offset).cloned(),
            },
        }
    }

    #[inline]
    fn number_or_range(&mut self) -> Result<Value, Fault> {
        let number = self.cursor.number()?;
        if self.cursor.eat("..") {
            return Ok(Value::set(integer_range(number, self.range_end()?).map(Domain::from)));
        }
        Ok(number.into())
    }

    pub(super) fn range_end(&mut self) -> Result<Number, Fault> {
        if self.cursor.peek().is_ascii_alphabetic() && !self.cursor.rest().starts_with(b"infinity")
        {
            return Err(self.expected_flatzinc("a number"));
        }
        self.cursor.number()
    }

    /// The rest of a set after its `{`, unless it has floats.
    pub(super) fn listed_set(&mut self) -> Result<Option<Domain>, Fault> {
        let mut values = Vec::new();
        let mut has_floats = false;
        let mut continues = !self.cursor.eat("}");
        while continues {
            match self.cursor.number()? {
                Number::Int(value) => values.push(value),
                Number::Float(_) => has_floats = true,
            }
            continues = self.cursor.list_continues("}")?;
        }
        Ok((!has_floats).then(|| values.into()))
    }

    /// The `[3]` of `x[3]`, which FlatZinc had before MiniZinc 2.
    fn element_of(&mut self, name: &str, offset: usize) -> Result<Value, Fault> {
        let terms = match self.builder.resolve(name, offset)? {
            Value::Term(Term::Array(terms)) => terms,
            _ => return Err(Fault::new(offset, format!("{} is not an array", quote(name)))),
        };
        self.cursor.expect("[")?;
        let index_offset = self.cursor.offset();
        let index = self.cursor.integer()?;
        self.cursor.expect("]")?;
        let place = usize::try_from(index).ok().and_then(|index| index.checked_sub(1));
        place.and_then(|place| terms.get(place)).cloned().map(Value::Term).ok_or_else(|| {
            let (name, length) = (quote(name), terms.len());
            Fault::new(index_offset, format!("{name} has the indices 1..{length}, but not {index}"))
        })
    }
}
