//! A user's propagator passes the harness, and each bug planted in it is caught.

use ferz_csp::testing::Harness;
use ferz_csp::{
    Conflict, Consistency, Event, IntVar, Propagator, Reversible, Scope, Status, Store,
};

#[derive(Clone, Copy, PartialEq)]
enum Bug {
    PrunesTooMuch,
    PrunesTooLittle,
    AcceptsTies,
    WatchesTooLittle,
    EntailedTooSoon,
    KeepsStateInAField,
    GivesAShortReason,
    GivesAFalseReason,
    ReadsAnUndeclaredVariable,
    AssumesDifferentVariables,
}

/// `low < high`.
#[derive(Clone)]
struct Less {
    low: IntVar,
    high: IntVar,
    /// The greatest minimum of `low` that `high` has been told of.
    told: Reversible<i64>,
    told_in_a_field: i64,
    bug: Option<Bug>,
}

impl Propagator for Less {
    fn attach(&mut self, scope: &mut Scope) {
        let event =
            if self.bug == Some(Bug::WatchesTooLittle) { Event::Fixed } else { Event::Bounds };
        let declared = if self.bug == Some(Bug::ReadsAnUndeclaredVariable) { 1 } else { 2 };
        scope.watch(&[self.low, self.high][..declared], event);
        self.told = scope.reversible(i64::MIN);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let Self { low, high, bug, .. } = *self;
        let gap = match bug {
            Some(Bug::PrunesTooMuch) => 2,
            Some(Bug::AcceptsTies) => 0,
            _ => 1,
        };
        let (least, most) = (store.min(low), store.max(high));
        let told = if bug == Some(Bug::KeepsStateInAField) {
            self.told_in_a_field
        } else {
            store.get(self.told)
        };
        if least > told {
            store.set(self.told, least);
            self.told_in_a_field = least;
            match bug {
                Some(Bug::GivesAShortReason) => store.because([low.at_least(least - 1)]),
                Some(Bug::GivesAFalseReason) => store.because([low.at_least(least + 1)]),
                _ => store.because([low.at_least(least)]),
            };
            store.set_min(high, least + gap)?;
        }
        if !matches!(bug, Some(Bug::PrunesTooLittle | Bug::KeepsStateInAField)) {
            store.set_max(low, most - gap)?;
        }
        let is_entailed = match bug {
            Some(Bug::EntailedTooSoon) => store.max(low) <= store.min(high),
            Some(Bug::AssumesDifferentVariables) => store.value(low).is_some(),
            _ => store.max(low) < store.min(high),
        };
        Ok(if is_entailed { Status::Entailed } else { Status::Fixpoint })
    }
}

fn verdict(bug: Option<Bug>) -> String {
    let less = |x: &[IntVar]| Less {
        low: x[0],
        high: x[1],
        told: Reversible::default(),
        told_in_a_field: i64::MIN,
        bug,
    };
    let harness = Harness::new([0..7, 0..7]).claims(Consistency::Bounds);
    harness
        .check(|model, x| model.post(less(x)), |x| x[0] < x[1])
        .map_or_else(|failure| failure.to_string(), |()| "right".into())
}

#[test]
fn a_right_propagator_passes() {
    assert_eq!(verdict(None), "right");
}

#[test]
fn each_planted_bug_is_named() {
    for (bug, complaint) in [
        (Bug::PrunesTooMuch, "search misses the solution [0, 1]"),
        (Bug::PrunesTooLittle, "is not Bounds consistent"),
        (Bug::AcceptsTies, "search accepts [0, 0]"),
        (Bug::WatchesTooLittle, "an event is not watched"),
        (Bug::EntailedTooSoon, "which is no solution"),
        (Bug::KeepsStateInAField, "which is no solution"),
        (Bug::GivesAShortReason, "a reason does not imply its pruning"),
        (Bug::GivesAFalseReason, "gave a reason that does not hold"),
        (Bug::ReadsAnUndeclaredVariable, "did not declare"),
        (Bug::AssumesDifferentVariables, "equal to"),
    ] {
        let verdict = verdict(Some(bug));
        assert!(verdict.contains(complaint), "expected {complaint:?}, got {verdict:?}");
    }
}
