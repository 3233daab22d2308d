//! The sections `variables` and `arrays`.

use std::borrow::Cow;

use ferz_csp::Domain;
use foldhash::HashMap;

use super::Reader;
use super::structure::missing_key;
use crate::syntax::builder::{Declaration, Kind, Shape, declared_twice, marks_introduced};
use crate::syntax::cursor::Cursor;
use crate::syntax::{Fault, quote};

/// A variable with an `rhs`, which may name a variable that comes later: keys have no order.
struct Alias<'a> {
    declared: Declaration<'a>,
    value: Cursor<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn variables(&mut self) -> Result<(), Fault> {
        let mut names = Vec::new();
        let mut aliases = HashMap::default();
        self.members(|reader, name, offset| {
            let (declared, value) = reader.variable(name, offset)?;
            let Some(value) = value else { return reader.builder.declare(declared) };
            declared.check_supported(true)?;
            names.push(declared.name.clone());
            match aliases.insert(declared.name.clone(), Alias { declared, value }) {
                Some(earlier) => Err(declared_twice(&earlier.declared.name, offset)),
                None => Ok(()),
            }
        })?;

        let end = self.cursor;
        for name in names {
            self.define_alias(&name, &mut aliases)?;
        }
        self.cursor = end;
        Ok(())
    }

    /// Defines `name` after the aliases that it leads to. A chain can be too long for recursion.
    fn define_alias(
        &mut self,
        name: &str,
        undefined: &mut HashMap<Cow<'a, str>, Alias<'a>>,
    ) -> Result<(), Fault> {
        let mut chain = Vec::new();
        let mut next = undefined.remove(name);
        while let Some(alias) = next.take() {
            self.cursor = alias.value;
            chain.push(alias);
            if self.cursor.peek() == b'"' {
                let offset = self.cursor.offset();
                let target = self.string()?;
                next = undefined.remove(&target);
                if next.is_none() && chain.iter().any(|link| link.declared.name == target) {
                    let message = format!("{} is defined as itself", quote(&target));
                    return Err(Fault::new(offset, message));
                }
            }
        }
        for Alias { declared, value } in chain.into_iter().rev() {
            self.cursor = value;
            let value = self.literal()?;
            self.builder.define(declared, value)?;
        }
        Ok(())
    }

    /// A variable's declaration, and the place of its `rhs`.
    fn variable(
        &mut self,
        name: Cow<'a, str>,
        offset: usize,
    ) -> Result<(Declaration<'a>, Option<Cursor<'a>>), Fault> {
        let start = self.cursor.offset();
        let (mut kind, mut domain, mut value, mut is_introduced) = (None, None, None, false);
        self.fields(["type", "domain", "introduced", "defined", "rhs", "ann"], |reader, key| {
            let at = reader.cursor;
            match key {
                "type" => kind = Some(reader.kind()?),
                "domain" => domain = Some((reader.ranges()?, at)),
                "introduced" | "defined" => is_introduced |= reader.boolean()?,
                "rhs" => {
                    value = Some(at);
                    reader.skip_value()?;
                }
                _ => reader.annotation_names(|name| is_introduced |= marks_introduced(name))?,
            }
            Ok(())
        })?;
        let mut kind = kind.ok_or_else(|| missing_key("type", start))?;
        if let Some((domain, at)) = domain {
            kind = if let Kind::Float(_) = kind {
                let end = std::mem::replace(&mut self.cursor, at);
                let bounds = self.float_range()?;
                self.cursor = end;
                Kind::Float(bounds)
            } else {
                restricted(kind, domain, at.offset())?
            };
        }
        let shape = Shape::Scalar;
        Ok((Declaration { name, offset, shape, kind, is_var: true, is_introduced }, value))
    }

    fn kind(&mut self) -> Result<Kind, Fault> {
        let offset = self.cursor.offset();
        match &*self.string()? {
            "int" => Ok(Kind::Int(None)),
            "bool" => Ok(Kind::Bool),
            "float" => Ok(Kind::ANY_FLOAT),
            "set of int" => Ok(Kind::Set { has_universe: false }),
            other => {
                let message = format!("expected the type `int` or `bool`, found {}", quote(other));
                Err(Fault::new(offset, message))
            }
        }
    }

    pub(super) fn array_declaration(
        &mut self,
        name: Cow<'a, str>,
        offset: usize,
    ) -> Result<(), Fault> {
        let start = self.cursor.offset();
        let mut value = None;
        self.fields(["a"], |reader, _| reader.array().map(|array| value = Some(array)))?;
        self.builder.bind(name, value.ok_or_else(|| missing_key("a", start))?, offset)
    }
}

/// A type with its `domain`, which is `None` if it has floats.
fn restricted(kind: Kind, domain: Option<Domain>, offset: usize) -> Result<Kind, Fault> {
    match (kind, domain) {
        (Kind::Int(_), Some(domain)) => Kind::int_in(domain, offset),
        (Kind::Bool, Some(domain)) if domain == Domain::from(0..=1) => Ok(Kind::Bool),
        (Kind::Set { .. }, _) => Ok(Kind::Set { has_universe: true }),
        _ => Err(Fault::new(offset, "this domain does not fit the variable's type")),
    }
}
