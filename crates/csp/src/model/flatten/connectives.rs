//! Flattening the logic around a global constraint or a user's propagator.

use super::Flattener;
use super::logic::Flat;
use crate::model::language::Connective;
use crate::model::{Condition, Custom, Error, Expr, FlatFact, Global, Kind, VarId, all};

/// Where a constraint must hold, and where it must fail. Elsewhere it may do either.
#[derive(Clone, Copy)]
pub(super) struct Duty {
    hold: FlatFact,
    fail: FlatFact,
}

impl Duty {
    /// The duty of a constraint that this one implies, if it has any.
    pub(super) fn of_implied(self) -> Option<Self> {
        (!is_always(!self.hold)).then_some(Self { fail: !FlatFact::TRUE, ..self })
    }
}

fn is_always(fact: FlatFact) -> bool {
    fact.var == VarId::ZERO && fact.accepts(0)
}

/// `fact` as a guard, which is none if it is always true.
fn as_guard(fact: FlatFact) -> Option<FlatFact> {
    (!is_always(fact)).then_some(fact)
}

impl Flattener<'_> {
    /// The duty of a constraint that is posted within `connectives`.
    pub(super) fn duty(&mut self, connectives: &[Connective]) -> Result<Duty, Error> {
        let posted = Duty { hold: FlatFact::TRUE, fail: !FlatFact::TRUE };
        connectives.iter().rev().try_fold(posted, |Duty { hold, fail }, connective| {
            Ok(match connective {
                Connective::Not => Duty { hold: fail, fail: hold },
                Connective::OnlyIf(condition) => {
                    let condition = self.fact(condition)?;
                    if !is_always(!fail) {
                        self.post_flat(as_guard(fail), Flat::Fact(condition))?;
                    }
                    Duty { hold: self.both(hold, condition)?, fail }
                }
                Connective::Iff(condition) => {
                    let condition = self.fact(condition)?;
                    Duty {
                        hold: self.select(condition, hold, fail)?,
                        fail: self.select(condition, fail, hold)?,
                    }
                }
            })
        })
    }

    fn both(&mut self, a: FlatFact, b: FlatFact) -> Result<FlatFact, Error> {
        if is_always(a) || is_always(!b) {
            Ok(b)
        } else if is_always(b) || is_always(!a) {
            Ok(a)
        } else {
            self.name_flat(Flat::All(vec![a, b]))
        }
    }

    /// A fact that is `then` where `condition` is true, and `otherwise` elsewhere.
    fn select(
        &mut self,
        condition: FlatFact,
        then: FlatFact,
        otherwise: FlatFact,
    ) -> Result<FlatFact, Error> {
        let (then, otherwise) = (self.both(condition, then)?, self.both(!condition, otherwise)?);
        Ok(!self.both(!then, !otherwise)?)
    }

    /// Flattens the constraint that the operands are defined, and that `global` is `wanted`.
    pub(super) fn post_global(
        &mut self,
        Duty { hold, fail }: Duty,
        global: &Global<Expr>,
        wanted: bool,
    ) -> Result<(), Error> {
        let (mut provisos, mut mistake) = ((!is_always(hold)).then(Vec::new), None);
        let global = global.map(|expr| self.operand(expr, &mut provisos, &mut mistake));
        mistake.map_or(Ok(()), Err)?;
        let provisos = provisos.unwrap_or_default();
        let (may_hold, may_fail) = (!is_always(!hold), !is_always(!fail));
        let is_propagated = wanted && may_hold && self.post_guarded(as_guard(hold), &global)?;
        if is_propagated && !may_fail {
            return self.post_flat(as_guard(hold), Flat::All(provisos));
        }
        // Beside a propagator, the decomposition lets the operands decide the condition.
        let mut meaning = self.decompose(&global)?;
        if !wanted {
            meaning = !meaning;
        }
        if !provisos.is_empty() {
            let defined = all(provisos.into_iter().map(|fact| self.unflattened(fact)));
            meaning = defined & meaning;
        }
        self.post_condition(Duty { hold, fail }, &meaning)
    }

    /// Flattens the constraint that all of `globals` hold.
    pub(super) fn post_globals(
        &mut self,
        duty: Duty,
        globals: &[Global<Expr>],
    ) -> Result<(), Error> {
        if is_always(!duty.fail) {
            return globals.iter().try_for_each(|global| self.post_global(duty, global, true));
        }
        let mut truths = Vec::new();
        for global in globals {
            let holds = self.model.new_var((0..=1).into())?.at_least(1);
            self.post_global(Duty { hold: holds.into(), fail: (!holds).into() }, global, true)?;
            truths.push(holds);
        }
        self.post_condition(duty, &all(truths))
    }

    pub(super) fn post_condition(
        &mut self,
        Duty { hold, fail }: Duty,
        meaning: &Condition,
    ) -> Result<(), Error> {
        match (!is_always(!hold), !is_always(!fail)) {
            (true, true) => {
                let holds = self.fact(meaning)?;
                self.post_flat(as_guard(hold), Flat::Fact(holds))?;
                self.post_flat(as_guard(fail), Flat::Fact(!holds))
            }
            (true, false) => self.require(as_guard(hold), meaning, true),
            (false, _) => self.require(as_guard(fail), meaning, false),
        }
    }

    pub(super) fn post_custom(&mut self, duty: Duty, custom: Custom) -> Result<(), Error> {
        if !is_always(!duty.fail) {
            return Err(Error::NegatedPropagator { propagator: custom.name, origin: None });
        }
        self.add(as_guard(duty.hold), Kind::Custom(custom));
        Ok(())
    }
}
