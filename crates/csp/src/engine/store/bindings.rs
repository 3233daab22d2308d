//! From a model's handles to the compiled variables.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Assignment, Atom, Side, View};
use crate::model::{
    Error, Fact, FlatFact, FlatModel, IntVar, Legend, ModelId, Relation, Solution, VarId, clamp,
};

/// A view, and how many steps its variable had. This fits the room of a view alone.
#[derive(Clone, Copy, Debug)]
struct Binding {
    side: Side,
    /// The number of steps, or `u32::MAX` if that number is in `Bindings::long_spans`.
    steps: u32,
    scale: i64,
    offset: i64,
}

impl Binding {
    fn view(self) -> View {
        View { side: self.side, scale: self.scale, offset: self.offset }
    }
}

/// What each variable of a model was compiled to.
#[derive(Debug)]
pub(crate) struct Bindings {
    model: ModelId,
    legend: Arc<Legend>,
    /// The number of variables that users know. Presolve has added the others.
    declared: usize,
    views: Vec<Binding>,
    long_spans: HashMap<u32, i64>,
}

impl Bindings {
    /// Takes each variable's view, with the greatest value of that view's own variable.
    pub(crate) fn new(model: &FlatModel, views: impl Iterator<Item = (View, i64)>) -> Self {
        let mut long_spans = HashMap::new();
        let bind = |((View { side, scale, offset }, steps), index): ((View, i64), u32)| {
            if steps >= i64::from(u32::MAX) {
                long_spans.insert(index, steps);
            }
            Binding { side, steps: steps.min(u32::MAX.into()) as u32, scale, offset }
        };
        let views = views.zip(0..).map(bind).collect();
        Self {
            model: model.id,
            legend: Arc::clone(&model.legend),
            declared: model.var_count(),
            views,
            long_spans,
        }
    }

    #[inline]
    pub(crate) fn view(&self, handle: IntVar) -> Result<View, Error> {
        handle.check_owner(self.model, &self.legend)?;
        // The model may have gained variables since it was compiled.
        if handle.index as usize >= self.declared {
            return Err(Error::ForeignVariable);
        }
        self.image(handle)
    }

    /// Whether some variable has more than 2^32 values.
    pub(crate) fn has_unbounded(&self) -> bool {
        !self.long_spans.is_empty()
    }

    /// The view of an operand of the presolved model.
    pub(crate) fn operand(&self, operand: IntVar) -> View {
        self.image(operand).expect("an operand is in range")
    }

    /// The view that stands for `var`. A fixed variable has a constant, and merged ones share a variable.
    pub(crate) fn of(&self, var: VarId) -> View {
        self.views[var.index()].view()
    }

    #[inline]
    fn image(&self, handle: IntVar) -> Result<View, Error> {
        let binding = self.views[handle.index as usize];
        let view = binding.view();
        if (handle.scale, handle.offset) == (1, 0) {
            return Ok(view);
        }
        let steps = if binding.steps < u32::MAX {
            binding.steps.into()
        } else {
            self.long_spans[&handle.index]
        };
        let offset = handle.apply(view.offset)?;
        if handle.apply(view.of_var(steps))? == offset {
            return Ok(View::constant(offset));
        }
        // Two values in range are at least the scale apart, so this cannot overflow.
        let scale = view.scale * handle.scale.abs();
        Ok(View { side: if handle.scale < 0 { -view.side } else { view.side }, scale, offset })
    }

    pub(crate) fn views(&self, handles: &[IntVar]) -> Result<Vec<View>, Error> {
        handles.iter().map(|&handle| self.view(handle)).collect()
    }

    /// The values of the user's variables, from those of the engine's: the postsolve.
    pub(crate) fn solution(&self, values: &Assignment) -> Solution {
        let views = self.views[..self.declared].iter();
        Solution::new(
            self.model,
            &self.legend,
            views.map(|binding| values.of_view(binding.view())).collect(),
        )
    }

    pub(crate) fn flat_atom(&self, fact: FlatFact) -> Atom {
        fact.relation.atom(self.of(fact.var), fact.value)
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
