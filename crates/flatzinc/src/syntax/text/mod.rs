//! The reader of text FlatZinc, by recursive descent. This file has its items.

mod annotation;
mod declaration;
mod expression;

use super::Fault;
use super::builder::{Builder, check_objective};
use super::cursor::Cursor;
use crate::program::{Annotation, Goal, Program, Term};

struct Reader<'a> {
    cursor: Cursor<'a>,
    builder: Builder<'a>,
}

pub(super) fn parse(text: &str) -> Result<Program, Fault> {
    let mut reader = Reader { cursor: Cursor::new(text), builder: Builder::new(text.len()) };
    let mut solve = None;
    while !reader.cursor.at_end() {
        let offset = reader.cursor.offset();
        if reader.cursor.eat_keyword("constraint") {
            reader.constraint()?;
        } else if reader.cursor.eat_keyword("solve") {
            if solve.replace(reader.solve()?).is_some() {
                return Err(Fault::new(offset, "a model has only one solve item"));
            }
            if reader.cursor.at_end() {
                break;
            }
        } else if reader.cursor.eat_keyword("predicate") || reader.cursor.eat_keyword("annotation")
        {
            reader.skip_call("a name")?;
        } else if reader.cursor.peek() != b';' {
            reader.declaration()?;
        }
        reader.cursor.expect(";")?;
    }
    let (goal, search) =
        solve.ok_or_else(|| reader.cursor.expected("a solve item such as `solve satisfy;`"))?;
    Ok(reader.builder.finish(goal, search))
}

impl<'a> Reader<'a> {
    fn constraint(&mut self) -> Result<(), Fault> {
        let offset = self.cursor.offset();
        let name = self.cursor.name("the name of a predicate")?;
        if !self.cursor.eat("(") {
            return Err(self.expected_flatzinc("`(`"));
        }
        let mut continues = !self.cursor.eat(")");
        while continues {
            let argument = self.term()?;
            self.builder.push_argument(argument);
            continues = self.cursor.list_continues(")")?;
        }
        let consistency = self.constraint_annotations()?;
        self.builder.push_call(name.into(), consistency, offset)
    }

    fn solve(&mut self) -> Result<(Goal, Vec<Annotation>), Fault> {
        let search = self.search_annotations()?;
        let goal = if self.cursor.eat_keyword("satisfy") {
            Goal::Satisfy
        } else if self.cursor.eat_keyword("minimize") {
            Goal::Minimize(self.objective()?)
        } else if self.cursor.eat_keyword("maximize") {
            Goal::Maximize(self.objective()?)
        } else {
            return Err(self.cursor.expected("`satisfy`, `minimize` or `maximize`"));
        };
        Ok((goal, search))
    }

    fn objective(&mut self) -> Result<Term, Fault> {
        let offset = self.cursor.offset();
        check_objective(self.term()?, offset)
    }

    /// Takes a name, and skips whatever follows it in parentheses.
    fn skip_call(&mut self, what: &str) -> Result<&'a str, Fault> {
        let name = self.cursor.name(what)?;
        if self.cursor.peek() == b'(' {
            self.cursor.skip_brackets()?;
        }
        Ok(name)
    }

    /// For the places at which a model that was never flattened first goes wrong.
    #[cold]
    fn expected_flatzinc(&self, what: &str) -> Fault {
        let mut fault = self.cursor.expected(what);
        if self.cursor.peek().is_ascii_graphic() && !self.cursor.rest().starts_with(b"/*") {
            fault.message += "; if this is a MiniZinc model, run it with `minizinc --solver ferz`";
        }
        fault
    }
}
