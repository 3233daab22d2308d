//! Numbers, Booleans, sets, names and arrays of them.

use ferz_csp::Domain;

use super::Reader;
use super::structure::missing_key;
use crate::program::Term;
use crate::syntax::Fault;
use crate::syntax::builder::{Value, float_used, nested_array};
use crate::syntax::cursor::Cursor;
use crate::syntax::number::integer_range;

impl<'a> Reader<'a> {
    /// A literal or an array, without floats.
    #[inline]
    pub(super) fn term(&mut self) -> Result<Term, Fault> {
        let start = self.cursor;
        let value = if self.cursor.peek() == b'[' { self.array(false)? } else { self.literal()? };
        match value {
            Value::Term(term) => Ok(term),
            _ => Err(self.float_at(start)),
        }
    }

    pub(super) fn array(&mut self, allows_floats: bool) -> Result<Value, Fault> {
        let mut has_floats = false;
        self.elements(|reader| {
            let start = reader.cursor;
            match reader.literal()? {
                Value::Term(term) => reader.builder.push_element(term, start.offset())?,
                _ if allows_floats => has_floats = true,
                _ => return Err(reader.float_at(start)),
            }
            Ok(())
        })?;
        let array = self.builder.take_array();
        Ok(if has_floats { Value::Floats } else { Value::Term(array) })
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
            reader.cursor.expect("[")?;
            let low = reader.cursor.number()?;
            reader.cursor.expect(",")?;
            match integer_range(low, reader.cursor.number()?) {
                Some(range) => others.extend(last.replace(range)),
                None => has_floats = true,
            }
            reader.cursor.expect("]")
        })?;
        Ok((!has_floats).then(|| others.into_iter().chain(last).collect()))
    }

    #[cold]
    fn float_at(&mut self, start: Cursor<'a>) -> Fault {
        self.cursor = start;
        float_used(self.string().ok().as_deref(), start.offset())
    }
}
