//! Annotations. Those of the solve item are built in full; elsewhere only a few matter.

use ferz_csp::Consistency;

use super::Reader;
use crate::program::Annotation;
use crate::syntax::builder::{annotation_list, consistency_named, marks_introduced};
use crate::syntax::{Fault, limits};

/// What the annotations of a declaration say.
#[derive(Default)]
pub(super) struct Notes {
    pub is_introduced: bool,
    /// The index sets from `output_array`, or an empty list for `output_var`.
    pub output: Option<Vec<(i64, i64)>>,
}

impl<'a> Reader<'a> {
    pub(super) fn declaration_annotations(&mut self) -> Result<Notes, Fault> {
        let mut notes = Notes::default();
        while self.cursor.eat("::") {
            if self.cursor.eat_keyword("output_array") {
                notes.output = Some(self.dimensions()?);
                continue;
            }
            match self.annotation_name()? {
                "output_var" => _ = notes.output.get_or_insert_default(),
                name => notes.is_introduced |= marks_introduced(name),
            }
        }
        Ok(notes)
    }

    pub(super) fn constraint_annotations(&mut self) -> Result<Consistency, Fault> {
        let mut consistency = Consistency::Default;
        while self.cursor.eat("::") {
            consistency = consistency_named(self.annotation_name()?).unwrap_or(consistency);
        }
        Ok(consistency)
    }

    pub(super) fn search_annotations(&mut self) -> Result<Vec<Annotation>, Fault> {
        let mut annotations = Vec::new();
        while self.cursor.eat("::") {
            annotations.push(self.annotation(0)?);
        }
        Ok(annotations)
    }

    /// Skips an annotation, and gives only its name.
    fn annotation_name(&mut self) -> Result<&'a str, Fault> {
        match self.cursor.peek() {
            b'"' => self.cursor.quoted().map(|_| ""),
            _ => self.skip_call("an annotation"),
        }
    }

    fn dimensions(&mut self) -> Result<Vec<(i64, i64)>, Fault> {
        self.cursor.expect("(")?;
        self.cursor.expect("[")?;
        let mut dimensions = vec![self.index_set()?];
        while self.cursor.list_continues("]")? {
            dimensions.push(self.index_set()?);
        }
        self.cursor.expect(")")?;
        Ok(dimensions)
    }

    /// `depth` is the number of brackets around it.
    fn annotation(&mut self, depth: usize) -> Result<Annotation, Fault> {
        match self.cursor.peek() {
            b'"' => self.cursor.quoted().map(|_| Annotation::Call(String::new(), Vec::new())),
            b'[' => self.annotations_until("]", depth + 1).map(annotation_list),
            b'0'..=b'9' | b'-' | b'+' | b'{' => self.scalar_or_name().map(Annotation::from),
            // The absent value, which warm starts may have.
            b'<' => self.cursor.expect("<>").map(|()| Annotation::Call("<>".into(), Vec::new())),
            _ => {
                let start = self.cursor;
                let name = self.cursor.name("an annotation")?;
                if self.cursor.peek() == b'(' {
                    return Ok(Annotation::Call(
                        name.into(),
                        self.annotations_until(")", depth + 1)?,
                    ));
                }
                let is_value = matches!(name, "true" | "false" | "infinity")
                    || self.cursor.peek() == b'['
                    || self.builder.find(name).is_some();
                if !is_value {
                    return Ok(Annotation::Call(name.into(), Vec::new()));
                }
                self.cursor = start;
                self.scalar_or_name().map(Annotation::from)
            }
        }
    }

    /// The list from the bracket at the cursor to `close`.
    fn annotations_until(&mut self, close: &str, depth: usize) -> Result<Vec<Annotation>, Fault> {
        limits::check_nesting(depth, self.cursor.offset())?;
        self.cursor.advance(1);
        let mut annotations = Vec::new();
        let mut continues = !self.cursor.eat(close);
        while continues {
            limits::check_length(annotations.len() + 1, self.cursor.offset())?;
            annotations.push(self.annotation(depth)?);
            continues = self.cursor.list_continues(close)?;
        }
        Ok(annotations)
    }
}
