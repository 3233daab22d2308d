//! From a model's handles to the compiled variables.

use super::{Atom, Fact, IntVar, ModelId, Relation, View, clamp};
use crate::Error;

/// What each variable of a model was compiled to.
#[derive(Debug)]
pub(crate) struct Bindings {
    model: ModelId,
    /// For each variable, its view, and that view's other bound; the first is its offset.
    views: Vec<(View, i64)>,
}

impl Bindings {
    pub(crate) fn new(model: ModelId, views: Vec<(View, i64)>) -> Self {
        Self { model, views }
    }

    #[inline]
    pub(crate) fn view(&self, handle: IntVar) -> Result<View, Error> {
        handle.check_owner(self.model)?;
        // The model may have gained variables since it was compiled.
        let &(view, far) = self.views.get(handle.index as usize).ok_or(Error::ForeignVariable)?;
        if (handle.scale, handle.offset) == (1, 0) {
            return Ok(view);
        }
        let offset = handle.apply(view.offset)?;
        if handle.apply(far)? == offset {
            return Ok(View::constant(offset));
        }
        // Two values in range are at least the scale apart, so this cannot overflow.
        let scale = view.scale * handle.scale.abs();
        Ok(View { side: if handle.scale < 0 { -view.side } else { view.side }, scale, offset })
    }

    pub(crate) fn views(&self, handles: &[IntVar]) -> Result<Vec<View>, Error> {
        handles.iter().map(|&handle| self.view(handle)).collect()
    }

    /// The view of each variable that the model made.
    pub(crate) fn all_views(&self) -> impl Iterator<Item = View> {
        self.views[1..].iter().map(|bound| bound.0)
    }

    pub(crate) fn atom(&self, fact: Fact) -> Result<Atom, Error> {
        Ok(fact.relation.atom(self.view(fact.var)?, fact.value))
    }
}

impl Relation {
    #[inline]
    pub(crate) fn atom(self, view: View, value: i64) -> Atom {
        let value = clamp(value);
        match self {
            Self::Is => view.is(value),
            Self::IsNot => view.is_not(value),
            Self::AtLeast => view.at_least(value),
            Self::AtMost => view.at_most(value),
        }
    }
}
