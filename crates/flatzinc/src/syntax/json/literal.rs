//! Numbers, Booleans, sets, names and arrays of them.

use ferz_csp::Domain;

use super::Reader;
use super::structure::missing_key;
use crate::program::Term;
use crate::syntax::Fault;
use crate::syntax::builder::{Value, float_set_used, nested_array};
use crate::syntax::number::{Number, integer_range};

impl Reader<'_> {
    /// A literal or an array, but no set of floats.
    #[inline]
    pub(super) fn term(&mut self) -> Result<Term, Fault> {
        let offset = self.cursor.offset();
        match if self.cursor.peek() == b'[' { self.array()? } else { self.literal()? } {
            Value::Term(term) => Ok(term),
            Value::FloatSet => Err(float_set_used(offset)),
        }
    }

    pub(super) fn array(&mut self) -> Result<Value, Fault> {
        self.elements(|reader| {
            let offset = reader.cursor.offset();
            let Value::Term(term) = reader.literal()? else { return Err(float_set_used(offset)) };
            reader.builder.push_element(term, offset)
        })?;
        Ok(Value::Term(self.builder.take_array()))
    }

    #[inline]
    pub(super) fn literal(&mut self) -> Result<Value, Fault> {
        let offset = self.cursor.offset();
        match self.cursor.peek() {
            b'"' => {
                let name = self.string()?;
                self.builder.resolve(&name, offset).cloned()
            }
            b'0'..=b'9' | b'-' => self.cursor.number().map(Value::from),
            b't' | b'f' => self.boolean().map(|value| Value::Term(Term::Bool(value))),
            b'{' => self.set(),
            b'[' => Err(nested_array(offset)),
            _ => Err(self.cursor.expected("a value")),
        }
    }

    fn set(&mut self) -> Result<Value, Fault> {
        let offset = self.cursor.offset();
        let mut set = None;
        self.fields(["set", "string"], |reader, key| {
            if key == "string" {
                return Err(Fault::new(offset, "a string is allowed only in an annotation"));
            }
            set = Some(Value::set(reader.ranges()?));
            Ok(())
        })?;
        set.ok_or_else(|| missing_key("set", offset))
    }

    /// The union of a list such as `[[1, 2], [4, 4]]`, unless it has floats.
    pub(super) fn ranges(&mut self) -> Result<Option<Domain>, Fault> {
        // Nearly every domain is one range, which then needs no allocation.
        let (mut last, mut others) = (None, Vec::new());
        let mut has_floats = false;
        self.elements(|reader| {
            let [low, high] = reader.range()?;
            match integer_range(low, high) {
                Some(range) => others.extend(last.replace(range)),
                None => has_floats = true,
            }
            Ok(())
        })?;
        Ok((!has_floats).then(|| others.into_iter().chain(last).collect()))
    }

    /// The ends of a list of ranges, if it has just one.
    pub(super) fn float_range(&mut self) -> Result<Option<[f64; 2]>, Fault> {
        let mut ranges = Vec::new();
        self.elements(|reader| reader.range().map(|ends| ranges.push(ends.map(Number::as_float))))?;
        Ok(ranges.pop().filter(|_| ranges.is_empty()))
    }

    fn range(&mut self) -> Result<[Number; 2], Fault> {
        self.cursor.expect("[")?;
        let low = self.cursor.number()?;
        self.cursor.expect(",")?;
        let high = self.cursor.number()?;
        self.cursor.expect("]").map(|()| [low, high])
    }
}
