//! Annotations. Those of the solve item are built in full; elsewhere only bare names matter.

use super::Reader;
use super::structure::missing_key;
use crate::program::Annotation;
use crate::syntax::builder::{Value, annotation_list};
use crate::syntax::{Fault, limits};

impl Reader<'_> {
    /// Shows `visit` the annotations that have no arguments, and skips the others.
    pub(super) fn annotation_names(&mut self, mut visit: impl FnMut(&str)) -> Result<(), Fault> {
        self.elements(|reader| match reader.cursor.peek() {
            b'"' => reader.string().map(|name| visit(&name)),
            _ => reader.skip_value(),
        })
    }

    /// A list of annotations, inside `depth` calls and arrays.
    pub(super) fn annotations(&mut self, depth: usize) -> Result<Vec<Annotation>, Fault> {
        limits::check_nesting(depth, self.cursor.offset())?;
        let mut annotations = Vec::new();
        self.elements(|reader| {
            limits::check_length(annotations.len() + 1, reader.cursor.offset())?;
            annotations.push(reader.annotation(depth)?);
            Ok(())
        })?;
        Ok(annotations)
    }

    fn annotation(&mut self, depth: usize) -> Result<Annotation, Fault> {
        match self.cursor.peek() {
            b'[' => self.annotations(depth + 1).map(annotation_list),
            b'{' => self.annotation_object(depth),
            b'"' => {
                let name = self.string()?;
                Ok(match self.builder.find(&name) {
                    Some(value) => value.clone().into(),
                    None => Annotation::Call(name.into_owned(), Vec::new()),
                })
            }
            _ if self.cursor.eat_keyword("null") => Ok(Annotation::Call("<>".into(), Vec::new())),
            _ => self.literal().map(Annotation::from),
        }
    }

    /// A call, a set or a string.
    fn annotation_object(&mut self, depth: usize) -> Result<Annotation, Fault> {
        let offset = self.cursor.offset();
        let (mut name, mut arguments, mut set) = (None, Vec::new(), None);
        self.fields(["id", "args", "set", "string"], |reader, key| {
            match key {
                "id" => name = Some(reader.string()?.into_owned()),
                "args" => arguments = reader.annotations(depth + 1)?,
                "set" => set = Some(Value::set(reader.ranges()?)),
                _ => name = reader.string().map(|_| Some(String::new()))?,
            }
            Ok(())
        })?;
        match (name, set) {
            (Some(name), _) => Ok(Annotation::Call(name, arguments)),
            (None, Some(set)) => Ok(set.into()),
            (None, None) => Err(missing_key("id", offset)),
        }
    }
}
