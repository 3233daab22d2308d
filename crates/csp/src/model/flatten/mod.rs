//! From the trees that users write to the items of a flat model.
//!
//! Each nested function or condition gets a variable that the user's variables determine, so no
//! solution is found twice. Overflow is decided here, from the declared domains.

mod connectives;
mod decompositions;
mod derived;
mod guarded;
mod integers;
mod logic;
mod packing;
mod routes;
mod scheduling;
mod setups;
mod sorting;

use super::language::Body;
use crate::model::{
    BoolVar, Condition, Consistency, Constraint, ConstraintId, Error, Expr, FlatFact, FlatModel,
    IntVar, Item, Kind, Role,
};

/// Adds the variables and items of one constraint or definition to a model.
pub(crate) struct Flattener<'a> {
    model: &'a mut FlatModel,
    id: ConstraintId,
    consistency: Consistency,
}

impl<'a> Flattener<'a> {
    pub(crate) fn new(model: &'a mut FlatModel) -> Self {
        Self { id: model.new_constraint(), model, consistency: Consistency::Default }
    }

    pub(crate) fn post(mut self, constraint: Constraint) -> Result<ConstraintId, Error> {
        self.consistency = constraint.consistency;
        let (body, duty) = (constraint.body?, self.duty(&constraint.connectives)?);
        match body {
            Body::Condition(condition) => self.require(None, &condition, true)?,
            Body::Global(global) => self.post_global(duty, &global, true)?,
            Body::Complement(global) => self.post_global(duty, &global, false)?,
            Body::Scheduling(body) => self.post_scheduling(duty, body)?,
            Body::Custom(custom) => self.post_custom(duty, custom)?,
        }
        Ok(self.id)
    }

    /// A variable or view that equals `expr`, which must be defined.
    pub(crate) fn define(mut self, expr: &Expr) -> Result<IntVar, Error> {
        self.model.definitions.push(self.id);
        self.variable(expr, &mut None)
    }

    /// A variable that is true exactly when `condition` is.
    pub(crate) fn reify(mut self, condition: &Condition) -> Result<BoolVar, Error> {
        self.model.definitions.push(self.id);
        self.flag(condition)
    }

    fn add(&mut self, enforced_by: Option<FlatFact>, kind: Kind) {
        let Self { id, consistency, .. } = *self;
        self.model.items.push(Item { id, enforced_by, kind, consistency, role: Role::Required });
    }
}
