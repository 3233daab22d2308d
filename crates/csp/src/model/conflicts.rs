//! Why a model has no solution.

use super::Model;
use crate::search::minimal_conflict;
use crate::{Constraint, Error, Solver};

/// The rules and propagators that one named constraint became.
pub(super) struct Named {
    pub name: String,
    pub rules: std::ops::Range<usize>,
    pub propagators: std::ops::Range<usize>,
}

impl Model {
    /// Like [`Model::post`], under a name by which [`Model::conflicting_constraints`] can blame it. Constraints
    /// of the same name stand or fall together.
    pub fn post_named(&mut self, name: impl Into<String>, constraint: impl Into<Constraint>) {
        let (rules, propagators) = (self.rules.len(), self.propagators.len());
        self.post(constraint);
        self.named.push(Named {
            name: name.into(),
            rules: rules..self.rules.len(),
            propagators: propagators..self.propagators.len(),
        });
    }

    /// If the model has no solution, names that cannot hold together, but can without any one of
    /// them. Constraints without a name always hold, so the list is empty if those alone conflict.
    ///
    /// This solves parts of the model, a few times for each name that it returns. `configure` sets
    /// up each of those solvers, with a time limit for example.
    ///
    /// ```
    /// use ferz_csp::Model;
    ///
    /// let mut model = Model::new();
    /// let [lunch, talk] = model.int_array(9..=17);
    /// model.post_named("lunch at noon", lunch.eq(12));
    /// model.post_named("talk before three", talk.lt(15));
    /// model.post_named("talk after lunch", talk.gt(lunch));
    /// model.post_named("talk in the morning", talk.lt(12));
    /// let names = model.conflicting_constraints(|_| {})?.expect("there is no solution");
    /// assert_eq!(names, ["lunch at noon", "talk after lunch", "talk in the morning"]);
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A mistake in the model, or a limit that stopped one of the searches.
    pub fn conflicting_constraints(
        &self,
        mut configure: impl FnMut(&mut Solver),
    ) -> Result<Option<Vec<&str>>, Error> {
        let mut seen = std::collections::HashSet::new();
        let names: Vec<&str> = self
            .named
            .iter()
            .map(|named| named.name.as_str())
            .filter(|name| seen.insert(*name))
            .collect();
        let places = minimal_conflict(names.len(), |chosen| {
            let chosen: std::collections::HashSet<&str> =
                chosen.iter().map(|&place| names[place]).collect();
            let mut solver = self
                .compile(self.named.iter().filter(|named| !chosen.contains(named.name.as_str())))?;
            configure(&mut solver);
            Ok(solver.solve()?.is_some())
        })?;
        Ok(places.map(|places| places.into_iter().map(|place| names[place]).collect()))
    }
}
