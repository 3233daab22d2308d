//! One constraint of a flat model.

use std::any::Any;
use std::sync::Arc;

use super::{ConstraintId, FlatFact, Function, Global, VarId};
use crate::model::{Consistency, Domain, IntVar};

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub id: ConstraintId,
    /// If this is present, the item need only hold where it is true. Only sums, memberships and
    /// users' propagators have one.
    pub enforced_by: Option<FlatFact>,
    pub kind: Kind,
    pub consistency: Consistency,
    pub role: Role,
}

impl Item {
    /// A new item that comes of the same constraint as this one, and that always holds.
    pub(crate) fn derive(&self, role: Role, kind: Kind) -> Self {
        Self { id: self.id, enforced_by: None, kind, consistency: Consistency::Default, role }
    }

    /// Visits each occurrence of a variable, in the condition too. Those of a user's propagator are
    /// not known.
    pub(crate) fn for_each_var(&self, mut visit: impl FnMut(VarId)) {
        self.enforced_by.iter().for_each(|fact| visit(fact.var));
        self.kind.for_each_var(visit);
    }
}

/// Who reads an item. Flattening makes only required ones, and presolve the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Required,
    /// It follows from other items, and is there to prune more.
    Implied,
    /// It is part of another form of a reformulated item. The linear relaxation leaves it out.
    Reformulation,
    /// The engine has another form of it, but the linear relaxation does better with this one.
    Reformulated,
    Removed,
}

impl Role {
    pub(crate) fn is_active(self) -> bool {
        matches!(self, Self::Required | Self::Implied | Self::Reformulation)
    }

    pub(crate) fn is_relaxed(self) -> bool {
        matches!(self, Self::Required | Self::Implied | Self::Reformulated)
    }
}

/// What an item says. Each [`IntVar`] in it is of its model, and has only values in range.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Linear(Linear),
    /// At least one fact is true.
    Clause(Box<[FlatFact]>),
    /// Both facts are true, or neither is.
    Equivalence([FlatFact; 2]),
    /// An odd number of the facts are true.
    Parity(Box<[FlatFact]>),
    Member(IntVar, Box<Domain>),
    /// The function is defined, and the variable is its value.
    Function(Box<Function<IntVar>>, IntVar),
    Global(Box<Global<IntVar>>),
    Custom(Custom),
}

impl Kind {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Linear(_) => "linear",
            Self::Clause(_) => "clause",
            Self::Equivalence(_) => "equivalence",
            Self::Parity(_) => "xor",
            Self::Member(..) => "is_in",
            Self::Function(function, _) => function.name(),
            Self::Global(global) => global.name(),
            Self::Custom(custom) => custom.name,
        }
    }

    fn for_each_var(&self, mut visit: impl FnMut(VarId)) {
        match self {
            Self::Linear(linear) => linear.terms.iter().for_each(|term| visit(term.0)),
            Self::Clause(facts) | Self::Parity(facts) => {
                facts.iter().for_each(|fact| visit(fact.var));
            }
            Self::Equivalence(facts) => facts.iter().for_each(|fact| visit(fact.var)),
            Self::Member(var, _) => visit(var.base()),
            Self::Function(function, result) => {
                function.map(|var| visit(var.base()));
                visit(result.base());
            }
            Self::Global(global) => drop(global.map(|var| visit(var.base()))),
            Self::Custom(_) => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sense {
    AtMost,
    Equal,
    NotEqual,
}

/// A sum of weighted variables, compared with a bound. No sum of its terms reaches 2^124.
#[derive(Clone, Debug)]
pub(crate) struct Linear {
    pub terms: Box<[(VarId, i64)]>,
    pub sense: Sense,
    pub bound: i128,
}

impl Linear {
    /// The sum of `views`, compared with `bound`.
    pub(crate) fn of_views(
        views: impl IntoIterator<Item = IntVar>,
        sense: Sense,
        mut bound: i128,
    ) -> Self {
        let terms = views.into_iter().map(|view| {
            bound -= i128::from(view.offset);
            (view.base(), view.scale)
        });
        Self { terms: terms.collect(), sense, bound }
    }
}

/// A user's propagator, which only the engine can look into.
#[derive(Clone, Debug)]
pub(crate) struct Custom {
    /// The name of its type.
    pub name: &'static str,
    pub body: Arc<dyn Any + Send + Sync>,
}
