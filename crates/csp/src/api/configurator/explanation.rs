//! Why a configurator's choices exclude a fact.

use std::collections::HashSet;

use super::Configurator;
use crate::api::minimal::minimal_conflict;
use crate::api::model::compile;
use crate::engine::store::Atom;
use crate::model::{BoolVar, Error, Fact, Limit};
use crate::sync::Instant;

/// Constraints and choices that exclude something together, but not without any one of them.
///
/// Constraints without a name, and the domains, always hold. So both lists are empty if those alone
/// exclude it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The names of the constraints, in the order in which they were posted.
    pub constraints: Vec<String>,
    /// The places of the choices in [`Configurator::choices`], in order.
    pub choices: Vec<usize>,
}

/// # Explanations
impl Configurator {
    /// Why no solution has both the choices and `fact`, or `None` if one has.
    ///
    /// This compiles and solves parts of the model, several times for each name that it returns.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit, or a variable that is not the model's.
    pub fn why_not(&mut self, fact: impl Into<Fact>) -> Result<Option<Explanation>, Error> {
        let fact = fact.into();
        self.answer(|this, atoms| {
            let Some(choices) = this.choices_against(fact, atoms)? else { return Ok(None) };
            // A choice that is needed with all the constraints is also needed with fewer.
            let chosen = choices.iter().map(|&place| this.choices[place]);
            let facts: Vec<Fact> = chosen.chain([fact]).collect();
            Ok(Some(Explanation { constraints: this.constraints_against(&facts)?, choices }))
        })
    }

    /// Why the choices leave no solution, or `None` if they leave one.
    ///
    /// # Errors
    ///
    /// As for [`Self::why_not`].
    pub fn why_infeasible(&mut self) -> Result<Option<Explanation>, Error> {
        self.why_not(BoolVar::from(true))
    }

    /// The places of a minimal set of `choices` that excludes `fact` in the whole model.
    fn choices_against(
        &mut self,
        fact: Fact,
        choices: &[Atom],
    ) -> Result<Option<Vec<usize>>, Error> {
        let wanted = self.oracle.model.bindings.atom(fact)?;
        minimal_conflict(choices.len(), |chosen| {
            let atoms = chosen.iter().map(|&place| choices[place]).chain([wanted]);
            Ok(self.findings.witness(&mut self.oracle, &atoms.collect::<Vec<_>>())?.is_some())
        })
    }

    /// A minimal set of names that excludes `facts`, as the whole model does.
    fn constraints_against(&mut self, facts: &[Fact]) -> Result<Vec<String>, Error> {
        let (model, stop) = (&self.oracle.model.original, self.oracle.stop().clone());
        let names = model.distinct_names();
        let places = minimal_conflict(names.len(), |chosen| {
            if chosen.len() == names.len() {
                return Ok(false);
            }
            stop.check().map_err(Limit::error)?;
            let chosen: HashSet<&str> = chosen.iter().map(|&place| names[place]).collect();
            let mut solver = compile(model.keeping(|name| chosen.contains(name)))?;
            let left = stop.deadline.map(|end| end.saturating_duration_since(Instant::now()));
            let found = solver.time_limit(left).cancel_with(&self.cancel).assume(facts).solve();
            self.oracle.statistics.absorb(&solver.statistics());
            Ok(found?.is_some())
        })?;
        Ok(places.into_iter().flatten().map(|place| names[place].to_owned()).collect())
    }
}
