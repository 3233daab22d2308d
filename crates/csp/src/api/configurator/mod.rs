//! Configuring: which values some choices leave possible, and why they exclude the others.

mod explanation;
mod oracle;
mod survey;

use std::fmt;
use std::time::Duration;

pub use explanation::Explanation;
use oracle::Oracle;
use survey::Findings;

use super::Model;
use crate::engine::store::{Atom, Cancel, Stop, View};
use crate::load::load;
use crate::model::{Error, Fact, Limit, Solution, Variable};
use crate::presolve::presolve;
use crate::search::Statistics;
use crate::sync::Instant;

/// A compiled model with a user's choices, from [`Model::configurator`]. It says exactly which
/// values are still possible, and why the others are not.
///
/// It keeps solutions, refuted values and nogoods from one question to the next, so keep it for as
/// long as the user goes on choosing.
///
/// ```
/// use ferz_csp::Model;
///
/// let mut model = Model::new();
/// let (seats, tow_bar) = (model.int_var([2, 5, 7]), model.bool_var());
/// model.post_named("a coupé cannot tow", tow_bar.implies(seats.ne(2)));
///
/// let mut car = model.configurator()?;
/// assert_eq!(car.choose(tow_bar).possible_values([seats])?, [[5, 7]]);
/// let why = car.why_not(seats.is(2))?.expect("two seats are excluded");
/// assert_eq!(why.constraints, ["a coupé cannot tow"]);
/// assert_eq!(car.retract(tow_bar).possible_values([seats])?, [[2, 5, 7]]);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub struct Configurator {
    oracle: Oracle,
    findings: Findings,
    choices: Vec<Fact>,
    time_limit: Option<Duration>,
    cancel: Option<Cancel>,
}

impl Model {
    /// Compiles the model for a user who makes choices one at a time.
    ///
    /// # Errors
    ///
    /// As for [`Model::solver`].
    pub fn configurator(&self) -> Result<Configurator, Error> {
        self.check()?;
        let presolved = presolve(&self.flat, |_| true);
        let (model, engine) = load(self.flat.clone(), presolved)?;
        Ok(Configurator {
            oracle: Oracle::new(model, engine),
            findings: Findings::default(),
            choices: Vec::new(),
            time_limit: None,
            cancel: None,
        })
    }
}

/// # Choices and limits
impl Configurator {
    /// Makes `fact` the last choice, in place of any that are about the same variable. It need not
    /// be possible.
    pub fn choose(&mut self, fact: impl Into<Fact>) -> &mut Self {
        let fact = fact.into();
        self.retract(fact.var).choices.push(fact);
        self
    }

    /// Drops the choices about `var`. A fact that a [`Choice`](crate::Choice) has an option which
    /// the model has never met is about no variable, so only [`Self::set_choices`] drops that.
    pub fn retract(&mut self, var: impl Variable) -> &mut Self {
        let base = var.code().base();
        self.choices.retain(|choice| choice.var.base() != base);
        self
    }

    /// Replaces all the choices. Several may be about one variable, such as both ends of a range.
    pub fn set_choices(&mut self, facts: impl IntoIterator<Item: Into<Fact>>) -> &mut Self {
        self.choices = facts.into_iter().map(Into::into).collect();
        self
    }

    /// The choices, in the order in which they were made.
    pub fn choices(&self) -> &[Fact] {
        &self.choices
    }

    /// Stops each question after this long, however many searches it takes. `None` lifts it.
    pub fn time_limit(&mut self, limit: impl Into<Option<Duration>>) -> &mut Self {
        self.time_limit = limit.into();
        self
    }

    /// Stops every question once `cancel` is cancelled. `None` drops the handle.
    pub fn cancel_with<'a>(&mut self, cancel: impl Into<Option<&'a Cancel>>) -> &mut Self {
        self.cancel = cancel.into().cloned();
        self
    }
}

/// # Questions
impl Configurator {
    /// For each of `vars`, exactly the values that it has in the solutions with all the choices.
    /// Numbers ascend, and the options of a [`Choice`](crate::Choice) come in the order in which
    /// the model first met them. Every list is empty if the choices leave no solution.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit, a variable that is not the model's, or [`Error::TooLarge`] if
    /// one has more than 4,096 possible values. Its domain may be of any size.
    pub fn possible_values<V: Variable>(
        &mut self,
        vars: impl IntoIterator<Item = V>,
    ) -> Result<Vec<Vec<V::Value>>, Error> {
        let vars: Vec<V> = vars.into_iter().collect();
        self.answer(|Self { oracle, findings, .. }, choices| {
            let views = vars.iter().map(|var| oracle.model.bindings.view(var.code()));
            let views: Vec<View> = views.collect::<Result<_, _>>()?;
            let possible = findings.survey(oracle, choices, views.iter().map(|view| view.var()))?;
            let decode = |(var, view): (&V, View)| {
                let values = possible.iter().flat_map(|possible| possible[&view.var()].values());
                let mut codes: Vec<i64> = values.map(|value| view.of_var(value)).collect();
                codes.sort_unstable();
                codes.into_iter().map(|code| var.decode(code)).collect()
            };
            Ok(vars.iter().zip(views).map(decode).collect())
        })
    }

    /// A solution with all the choices, or `None` if there is none.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit, or a choice about a variable that is not the model's.
    pub fn complete(&mut self) -> Result<Option<Solution>, Error> {
        self.answer(|Self { oracle, findings, .. }, choices| {
            let witness = findings.witness(oracle, choices)?;
            Ok(witness.map(|values| oracle.model.bindings.solution(&values)))
        })
    }

    /// The effort of the last question, summed over its searches.
    pub fn statistics(&self) -> Statistics {
        self.oracle.statistics
    }

    /// Runs `question` on the choices as atoms, within the limits.
    fn answer<T>(
        &mut self,
        question: impl FnOnce(&mut Self, &[Atom]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let began = Instant::now();
        let deadline = self.time_limit.and_then(|limit| began.checked_add(limit));
        self.oracle.begin(Stop {
            deadline,
            cancels: self.cancel.iter().cloned().collect(),
            stall: None,
        });
        let choices = self.choices.iter().map(|&fact| self.oracle.model.bindings.atom(fact));
        let choices: Vec<Atom> = choices.collect::<Result<_, _>>()?;
        self.oracle.stop().check().map_err(Limit::error)?;
        let answer = question(self, &choices);
        self.oracle.statistics.time = began.elapsed();
        answer
    }
}

impl fmt::Debug for Configurator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Configurator").field("choices", &self.choices).finish_non_exhaustive()
    }
}
