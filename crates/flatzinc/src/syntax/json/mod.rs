//! The reader of FlatZinc JSON. This file has the sections of the document.
//!
//! It is written by hand because every constraint and every error needs its place in the source.

mod annotation;
mod declaration;
mod literal;
mod structure;

use ferz_csp::Consistency;

use super::builder::{Builder, check_objective, consistency_named};
use super::cursor::Cursor;
use super::{Fault, quote};
use crate::program::{Annotation, Goal, Program};
use structure::missing_key;

struct Reader<'a> {
    cursor: Cursor<'a>,
    builder: Builder<'a>,
    solve: Option<(Goal, Vec<Annotation>)>,
}

pub(super) fn parse(text: &str) -> Result<Program, Fault> {
    let mut reader =
        Reader { cursor: Cursor::new(text), builder: Builder::new(text.len()), solve: None };
    let offset = reader.cursor.offset();

    // A section that precedes the names it may use is skipped, and read once they are known.
    let mut postponed = Vec::new();
    let mut next_stage = 0;
    reader.fields(["variables", "arrays", "constraints", "output", "solve"], |reader, key| {
        if stage(key) > next_stage {
            postponed.push((key, reader.cursor));
            return reader.skip_value();
        }
        next_stage += 1;
        reader.section(key)
    })?;
    if !reader.cursor.at_end() {
        return Err(reader.cursor.expected("the end of the file"));
    }
    postponed.sort_by_key(|&(key, _)| stage(key));
    for (key, cursor) in postponed {
        reader.cursor = cursor;
        reader.section(key)?;
    }

    let (goal, search) = reader.solve.ok_or_else(|| missing_key("solve", offset))?;
    Ok(reader.builder.finish(goal, search))
}

/// The number of sections that must be read before this one.
fn stage(section: &str) -> u8 {
    match section {
        "variables" => 0,
        "arrays" => 1,
        _ => 2,
    }
}

impl Reader<'_> {
    fn section(&mut self, key: &str) -> Result<(), Fault> {
        match key {
            "variables" => self.variables(),
            "arrays" => self.members(Self::array_declaration),
            "constraints" => self.elements(Self::constraint),
            "output" => self.elements(Self::output),
            _ => self.solve(),
        }
    }

    fn constraint(&mut self) -> Result<(), Fault> {
        let offset = self.cursor.offset();
        let (mut predicate, mut has_arguments) = (None, false);
        let mut consistency = Consistency::Default;
        self.fields(["id", "args", "ann"], |reader, key| match key {
            "id" => {
                let after_quote = reader.cursor.offset() + 1;
                predicate = Some((reader.string()?, after_quote));
                Ok(())
            }
            "args" => {
                has_arguments = true;
                reader.elements(|reader| {
                    reader.term().map(|argument| reader.builder.push_argument(argument))
                })
            }
            _ => reader.annotation_names(|name| {
                consistency = consistency_named(name).unwrap_or(consistency);
            }),
        })?;
        match predicate {
            None => Err(missing_key("id", offset)),
            Some(_) if !has_arguments => Err(missing_key("args", offset)),
            Some((name, offset)) => self.builder.push_call(name, consistency, offset),
        }
    }

    fn output(&mut self) -> Result<(), Fault> {
        let offset = self.cursor.offset();
        let name = self.string()?;
        self.builder.push_output(&name, Vec::new(), offset)
    }

    fn solve(&mut self) -> Result<(), Fault> {
        let start = self.cursor.offset();
        let (mut method, mut objective, mut search) = (None, None, Vec::new());
        self.fields(["method", "objective", "ann"], |reader, key| {
            let offset = reader.cursor.offset();
            match key {
                "method" => method = Some((reader.string()?, offset)),
                "objective" => objective = Some(check_objective(reader.term()?, offset)?),
                _ => search = reader.annotations(0)?,
            }
            Ok(())
        })?;
        let (method, offset) = method.ok_or_else(|| missing_key("method", start))?;
        let objective = objective.ok_or_else(|| missing_key("objective", start));
        let goal = match &*method {
            "satisfy" => Goal::Satisfy,
            "minimize" => Goal::Minimize(objective?),
            "maximize" => Goal::Maximize(objective?),
            other => {
                let found = quote(other);
                let message =
                    format!("expected `satisfy`, `minimize` or `maximize`, found {found}");
                return Err(Fault::new(offset, message));
            }
        };
        self.solve = Some((goal, search));
        Ok(())
    }
}
