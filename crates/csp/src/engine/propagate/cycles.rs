//! Taking creeping bounds straight to where they would end.
//!
//! Each rising side has an inequality that raises it most. Adding those up so that the other rising
//! sides cancel (Fourier-Motzkin elimination) leaves inequalities that fail, or give the limit at once.

use std::collections::HashMap;

use super::creep::Rise;
use super::lifting::{Choice, lift};
use crate::engine::store::{Atom, Outcome, Side, State, Var, View, Why};
use crate::model::{MAX_VALUE, Sense, Terms, simplify};
use crate::parameters::creep::{LEAST_STEPS_LEFT, MAX_FOLLOWED_TERMS, MAX_SIDES};

/// With these limits and values of 61 bits, no sum overflows.
const MAX_WEIGHT: u128 = 1 << 48;
const MAX_TERMS: usize = 1 << 12;
const MAX_BOUND: u128 = 1 << 120;

/// Where the premises hold, the weighted variables add up to at most the bound.
#[derive(Clone)]
struct Row {
    premises: Vec<Atom>,
    terms: Terms<Var>,
    bound: i128,
}

/// The linear inequalities that the propagators enforce within the current domains.
pub(crate) struct Inequalities<'a> {
    pub state: &'a State,
    /// For each rising side, the greatest lower bound that a row gives it, and that row.
    causes: HashMap<Side, Option<(i128, Row)>>,
    /// The rising sides, each with the views of which it follows the least.
    choices: Vec<(Side, Choice)>,
}

impl<'a> Inequalities<'a> {
    pub(super) fn new(state: &'a State, rises: &[Rise]) -> Self {
        let causes = rises.iter().take(MAX_SIDES).map(|rise| (rise.0, None)).collect();
        Self { state, causes, choices: Vec::new() }
    }

    /// Whether some side of `var` is rising.
    pub(super) fn concern(&self, var: Var) -> bool {
        [var.side(), -var.side()].iter().any(|side| self.causes.contains_key(side))
    }

    /// Notes that the weighted views add up to at most `bound`, if all `premises` are true.
    pub(crate) fn add(
        &mut self,
        premises: &[Atom],
        views: impl IntoIterator<Item = (i128, View)>,
        bound: i128,
    ) {
        let state = self.state;
        let applies = premises.iter().all(|&atom| state.holds(atom));
        let Some(row) = applies.then(|| Row::new(state, premises, views, bound)).flatten() else {
            return;
        };
        let slack = row.slack(state);
        for (side, weight) in row.sides() {
            let lower = -i128::from(state.lower(side)) - slack.div_euclid(weight);
            let Some(cause) = self.causes.get_mut(&-side) else { continue };
            if lower >= state.lower(-side).into() && row.terms.len() <= MAX_FOLLOWED_TERMS {
                self.choices.extend(row.as_choice(-side, state).map(|choice| (-side, choice)));
            }
            if cause.as_ref().is_none_or(|known| known.0 < lower) {
                *cause = Some((lower, row.clone()));
            }
        }
    }

    /// Notes that `low <= high`, if all `premises` are true.
    pub(crate) fn order(&mut self, premises: &[Atom], low: View, high: View) {
        self.add(premises, [(1, low), (-1, high)], 0);
    }

    /// Notes that `x == y`, if all `premises` are true.
    pub(crate) fn equate(&mut self, premises: &[Atom], x: View, y: View) {
        self.order(premises, x, y);
        self.order(premises, y, x);
    }

    /// Notes that `high` is at least one of the `options`, given the `premises`, which are true.
    pub(crate) fn exceed_one(
        &mut self,
        premises: &[Atom],
        high: View,
        options: impl Iterator<Item = View>,
    ) {
        if high.scale == 1 && self.causes.contains_key(&high.side) {
            let options =
                options.map(|option| View { offset: option.offset - high.offset, ..option });
            self.choices.push((
                high.side,
                Choice { premises: premises.to_vec(), options: options.collect() },
            ));
        }
    }

    /// The rows that lift the rising sides together.
    fn lifts(&self) -> Option<Vec<Row>> {
        let (state, lift) = (self.state, lift(self.state, &self.choices)?);
        let row = |views: &[(i128, View)], bound| {
            Row::new(state, &lift.premises, views.iter().copied(), bound)
        };
        let Some(rise) = lift.rise else { return Some(vec![row(&[], -1)?]) };
        let lifted = |&side: &Side| {
            row(&[(-1, View { side, scale: 1, offset: 0 })], -i128::from(state.lower(side) + rise))
        };
        lift.sides.iter().map(lifted).collect()
    }

    /// Eliminates each rising side in turn from the rows of the others.
    pub(super) fn eliminate(mut self, rises: &[Rise]) -> Shortcuts {
        let lifts = self.lifts().unwrap_or_default();
        let cause = |rise: &Rise| Some((rise.0, self.causes.remove(&rise.0)??.1));
        let (mut rows, mut work): (Vec<(Side, Row)>, _) =
            (rises.iter().filter_map(cause).collect(), 0);
        for pivot in 0..rows.len() {
            let (side, own) = rows[pivot].clone();
            // A side that its own row no longer raises has closed a cycle.
            let own_weight = own.weight(-side);
            for (_, row) in rows.iter_mut().filter(|_| own_weight > 0) {
                let weight = row.weight(side);
                work += 1;
                if let Some(sum) =
                    (weight > 0).then(|| row.plus(own_weight, &own, weight)).flatten()
                {
                    work += 4 * (sum.terms.len() + sum.premises.len()) as u64;
                    *row = sum;
                }
            }
        }
        Shortcuts { rows: rows.into_iter().map(|row| row.1).chain(lifts).collect(), work }
    }
}

/// The inequalities that elimination has left.
pub(super) struct Shortcuts {
    rows: Vec<Row>,
    pub work: u64,
}

impl Shortcuts {
    /// Whether one of them fails, or takes some side far further than it has crept.
    pub(super) fn help(&self, state: &State, rises: &[Rise]) -> bool {
        let rises: HashMap<Side, i64> = rises.iter().copied().collect();
        self.rows.iter().any(|row| {
            let slack = row.slack(state);
            let leaps = |(side, weight): (Side, i128)| {
                let leap = i128::from(state.slot(side.var()).width()) - slack / weight;
                rises
                    .get(&-side)
                    .is_some_and(|&rise| leap / i128::from(LEAST_STEPS_LEFT) > rise.into())
            };
            slack < 0 || row.sides().any(leaps)
        })
    }

    pub(super) fn prune(&self, state: &mut State) -> Outcome {
        self.rows.iter().try_for_each(|row| row.prune(state))
    }
}

impl Row {
    /// Fixed variables become premises, so that the weights of the others may have a common factor.
    fn new(
        state: &State,
        premises: &[Atom],
        views: impl IntoIterator<Item = (i128, View)>,
        bound: i128,
    ) -> Option<Self> {
        let mut row = Self { premises: premises.to_vec(), terms: Terms::new(), bound };
        for (weight, view) in views {
            let constant = state.value(view).unwrap_or(view.offset);
            row.bound = row.bound.checked_sub(weight.checked_mul(constant.into())?)?;
            if state.is_fixed(view) {
                row.premises.push(if weight < 0 {
                    view.at_most(constant)
                } else {
                    view.at_least(constant)
                });
            } else {
                row.terms
                    .push((view.var(), weight.checked_mul(view.side.orient(view.scale).into())?));
            }
        }
        row.simplified()
    }

    fn simplified(mut self) -> Option<Self> {
        let is_modest = |row: &Self| {
            row.terms.len() <= MAX_TERMS
                && row.bound.unsigned_abs() < MAX_BOUND
                && row.terms.iter().all(|term| term.1.unsigned_abs() < MAX_WEIGHT << 50)
        };
        is_modest(&self).then_some(())?;
        simplify(&mut self.terms, Sense::AtMost, &mut self.bound);
        self.premises.sort_unstable();
        self.premises.dedup();
        self.terms.iter().all(|term| term.1.unsigned_abs() < MAX_WEIGHT).then_some(self)
    }

    /// The sum of multiples of two rows.
    fn plus(&self, factor: i128, other: &Self, other_factor: i128) -> Option<Self> {
        let mut terms: Terms<Var> =
            self.terms.iter().map(|term| (term.0, term.1 * factor)).collect();
        terms.extend(other.terms.iter().map(|term| (term.0, term.1 * other_factor)));
        let bound =
            self.bound.checked_mul(factor)?.checked_add(other.bound.checked_mul(other_factor)?)?;
        Self { premises: [&self.premises[..], &other.premises].concat(), terms, bound }.simplified()
    }

    /// The weight of `side`, which is negative if the row has its opposite.
    fn weight(&self, side: Side) -> i128 {
        let place = self.terms.binary_search_by_key(&side.var(), |term| term.0);
        place.map_or(0, |place| self.terms[place].1 * i128::from(side.orient(1)))
    }

    /// The terms as sides with positive weights.
    fn sides(&self) -> impl Iterator<Item = (Side, i128)> {
        let side = |var: Var, weight: i128| if weight < 0 { -var.side() } else { var.side() };
        self.terms.iter().map(move |&(var, weight)| (side(var, weight), weight.abs()))
    }

    /// Reads it as: `side` follows its widest other term, while the rest keep their bounds.
    fn as_choice(&self, side: Side, state: &State) -> Option<Choice> {
        let others = || self.sides().filter(|term| term.0 != -side);
        let (leader, weight) = others().max_by_key(|term| state.slot(term.0.var()).width())?;
        (weight == self.weight(-side)).then_some(())?;
        let least = -i128::from(state.lower(-side)) - self.slack(state).div_euclid(weight);
        let offset = i64::try_from(least).ok().filter(|least| least.abs() <= 2 * MAX_VALUE)?
            - state.lower(leader);
        let rest = others()
            .filter(|term| term.0 != leader)
            .map(|term| term.0.at_least(state.lower(term.0)));
        let premises = self.premises.iter().copied().chain(rest).collect();
        Some(Choice { premises, options: vec![View { side: leader, scale: 1, offset }] })
    }

    fn slack(&self, state: &State) -> i128 {
        let least = self.sides().map(|(side, weight)| weight * i128::from(state.lower(side)));
        self.bound - least.sum::<i128>()
    }

    fn prune(&self, state: &mut State) -> Outcome {
        let cite = |why: &mut Why, pruned: Option<Side>| {
            why.cite_all(self.premises.iter().copied());
            let others = self.sides().filter(|term| Some(term.0) != pruned);
            others.for_each(|term| why.cite_lower(term.0));
        };
        let slack = self.slack(state);
        if slack < 0 {
            return state.fail(|why| cite(why, None));
        }
        self.sides().try_for_each(|(side, weight)| {
            let steps = (slack / weight).min(state.slot(side.var()).width().into()) as i64;
            state.enforce((-side).at_least(-state.lower(side) - steps), |why| cite(why, Some(side)))
        })
    }
}
