//! How often each value occurs among the solutions.

use std::collections::{BTreeMap, VecDeque};

use fixedbitset::FixedBitSet;

use super::Solver;
use crate::counting::{Job, tally};
use crate::engine::store::View;
use crate::model::{Count, Error, IntVar};
use crate::portfolio::{Settings, job};
use crate::sync::Instant;

/// The most values that one variable may have left.
const MAX_VALUES: usize = 1 << 20;

/// In how many solutions one variable takes each value.
type Frequencies = BTreeMap<i64, Count>;

impl Solver {
    /// For each of `vars`, the values that it takes, each with the number of solutions in which it does. The
    /// variables join the projection, if there is one.
    ///
    /// It takes about as long as counting by components, on one thread. Of the limits, only the time and
    /// cancelling apply, and a shard does not.
    ///
    /// ```
    /// use ferz_csp::{Model, sum};
    ///
    /// let mut model = Model::new();
    /// let dice = model.int_vars(3, 1..=6);
    /// model.post(sum(&dice).eq(16));
    /// let first = &model.solver()?.frequencies(&dice)?[0];
    /// assert!(first.iter().map(|(&face, count)| (face, count.to_u64())).eq([(4, Some(1)), (5, Some(2)), (6, Some(3))]));
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] if propagation leaves a variable more than 2^20 values, and those of any search.
    pub fn frequencies(
        &mut self,
        vars: impl IntoIterator<Item: Into<IntVar>>,
    ) -> Result<Vec<Frequencies>, Error> {
        let (vars, began) = (Vec::from_iter(vars.into_iter().map(Into::into)), Instant::now());
        let mut settings = Settings {
            node_limit: None,
            solution_limit: None,
            shard: None,
            ..self.settings.clone()
        };
        settings.projection.iter_mut().for_each(|projection| projection.extend(&vars));
        let saved = std::mem::replace(&mut self.settings, settings);
        let frequencies = self
            .by_components(&vars, began)
            .transpose()
            .unwrap_or_else(|| self.by_listing(&vars, began));
        self.settings = saved;
        frequencies
    }

    fn by_components(
        &mut self,
        vars: &[IntVar],
        began: Instant,
    ) -> Result<Option<Vec<Frequencies>>, Error> {
        let views = self.model.bindings.views(vars)?;
        let job =
            Job { subtrees: VecDeque::from([Vec::new()]), ..job(&self.model, &self.settings)? };
        let Some(engine) = self.root.prepare(self.settings.stop(began))? else {
            return Ok(Some(vec![Frequencies::new(); vars.len()]));
        };
        if views.iter().any(|&view| engine.state.size(view) > MAX_VALUES as u64) {
            return Err(Error::TooLarge {
                what: "values of a variable to tally",
                limit: MAX_VALUES,
                origin: None,
            });
        }
        let mut wanted = FixedBitSet::with_capacity(engine.state.var_count());
        wanted.extend(views.iter().map(|view| view.var().index()));
        let Some((total, tallies)) = tally(job, wanted, &self.model, engine)? else {
            return Ok(None);
        };
        let frequencies = |&view: &View| match engine.state.value(view) {
            _ if total.is_zero() => Frequencies::new(),
            Some(value) => [(value, total.clone())].into(),
            None => tallies[&view.var()]
                .iter()
                .map(|(&value, count)| (view.of_var(value), count.clone()))
                .collect(),
        };
        Ok(Some(views.iter().map(frequencies).collect()))
    }

    fn by_listing(&mut self, vars: &[IntVar], began: Instant) -> Result<Vec<Frequencies>, Error> {
        let (mut frequencies, one) = (vec![Frequencies::new(); vars.len()], Count::from(1_u64));
        self.time_limit(
            self.settings.time_limit.map(|limit| limit.saturating_sub(began.elapsed())),
        );
        for solution in self.solutions() {
            for (tally, value) in frequencies.iter_mut().zip(solution?.values(vars)) {
                *tally.entry(value).or_default() += &one;
            }
        }
        Ok(frequencies)
    }
}
