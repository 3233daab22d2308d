//! Literals, names and arrays of them.

use ferz_csp::Domain;

use super::Reader;
use crate::program::Term;
use crate::syntax::builder::{Value, float_used, nested_array};
use crate::syntax::cursor::Cursor;
use crate::syntax::number::{Number, integer_range};
use crate::syntax::{Fault, quote};

impl Reader<'_> {
    /// An expression without floats.
    #[inline]
    pub(super) fn term(&mut self) -> Result<Term, Fault> {
        let start = self.cursor;
        let value = if self.cursor.eat("[") { self.array(false)? } else { self.scalar_or_name()? };
        match value {
            Value::Term(term) => Ok(term),
            _ => Err(float_at(start)),
        }
    }

    /// The rest of an array after its `[`.
    pub(super) fn array(&mut self, allows_floats: bool) -> Result<Value, Fault> {
        let mut has_floats = false;
        let mut continues = !self.cursor.eat("]");
        while continues {
            let start = self.cursor;
            match self.scalar_or_name()? {
                Value::Term(term) => self.builder.push_element(term, start.offset())?,
                _ if allows_floats => has_floats = true,
                _ => return Err(float_at(start)),
            }
            continues = self.cursor.list_continues("]")?;
        }
        let array = self.builder.take_array();
        Ok(if has_floats { Value::Floats } else { Value::Term(array) })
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
                "infinity" => Ok(Value::Float(f64::INFINITY)),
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
            Value::Floats => return Err(float_used(Some(name), offset)),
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

#[cold]
fn float_at(mut start: Cursor) -> Fault {
    let offset = start.offset();
    float_used(start.name("").ok().filter(|&name| name != "infinity"), offset)
}
