//! An entry of an array, at a position that is a variable.

use std::sync::Arc;

use super::interval::hull;
use super::sets::{are_disjoint, cite_disjoint, keep_common, windows};
use super::{Builder, Expr, Function, Presolve, Rule, exprs};
use crate::propagate::{Filter, Priority, Progress, Wiring};
use crate::store::{Atom, Conflict, Domain, IntVar, Outcome, State, View, Why};

/// The result keeps only the values of some entry while it spans at most this many.
const MAX_UNION: i64 = 256;

/// `items[index]`, counted from 0. It is undefined where `index` is outside the list.
///
/// Over numbers it is domain consistent. Over variables it is domain consistent while the result
/// spans up to 256 values, and bounds consistent beyond.
///
/// ```
/// use ferz_csp::{Model, element};
///
/// let mut model = Model::new();
/// let item = model.int_var(0..4);
/// model.post(element([30, 12, 45, 7], item).le(20));
/// assert_eq!(model.solver()?.count()?, 2);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn element(items: impl IntoIterator<Item: Into<Expr>>, index: impl Into<Expr>) -> Expr {
    Expr::apply(&Element, std::iter::once(index.into()).chain(exprs(items)))
}

/// The operands are the index, the items and the result.
#[derive(Debug)]
struct Element;

impl Function for Element {
    fn range(&self, bounds: &[(i64, i64)]) -> Option<(i128, i128)> {
        let reachable = bounds[1..]
            .iter()
            .zip(0..)
            .filter(|(_, place)| (bounds[0].0..=bounds[0].1).contains(place));
        hull(reachable.flat_map(|(&(min, max), _)| [min.into(), max.into()]))
    }

    fn restriction(&self, arguments: usize) -> Option<(usize, Domain)> {
        Some((0, (0..arguments as i64 - 1).into()))
    }
}

impl Rule for Element {
    fn presolve(&self, operands: &[IntVar], presolve: &mut Presolve) -> Outcome {
        let [index, ref items @ .., result] = *operands else { return Err(Conflict(())) };
        presolve.narrow(index, 0, items.len() as i64 - 1)?;
        let (first, last) = presolve.bounds(index);
        let reachable =
            items[first as usize..=last as usize].iter().map(|&item| presolve.bounds(item));
        let values: Domain = reachable.map(|(min, max)| min..=max).collect();
        presolve.restrict(result, &values)
    }

    fn install(&self, operands: &[View], builder: &mut Builder) -> Outcome {
        let [index, ref items @ .., result] = *operands else { return Err(Conflict(())) };
        let (first, last) = builder.state.bounds(index);
        let (index, items) = (index - first, &items[first as usize..=last as usize]);
        match items.iter().map(|&item| builder.state.value(item)).collect::<Option<Vec<_>>>() {
            Some(values) => builder.lookup(index, &values, result),
            None => builder.filter(Selection { index, items: items.into(), result }),
        }
    }
}

#[derive(Clone)]
struct Selection {
    index: View,
    items: Arc<[View]>,
    result: View,
}

const INDEX: usize = 0;
const RESULT_MIN: usize = 1;
const RESULT_MAX: usize = 2;
const RESULT_VALUE: usize = 3;

impl Filter for Selection {
    fn wire(&self, wiring: &mut Wiring) -> Priority {
        wiring.on_domain(self.items.iter().chain([&self.index, &self.result]));
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (index, result) = (self.index, self.result);
        let (mut min, mut max) = (i64::MAX, i64::MIN);
        // A narrow result is one word, and then one pass over the items does everything.
        let (base, mut supported) = (state.min(result), 0);
        let window = (state.max(result) - base < 64).then(|| state.window(result, base));
        if !state.is_fixed(index) {
            let mut fits = |state: &State, place: i64| {
                let item = self.items[place as usize];
                let fits = match window {
                    Some(wanted) => {
                        let common = state.window(item, base) & wanted;
                        supported |= common;
                        common != 0
                    }
                    None => !are_disjoint(state, item, result),
                };
                if fits {
                    (min, max) = (min.min(state.min(item)), max.max(state.max(item)));
                }
                fits
            };
            state.retain(index, &mut fits, |why, _| why.later(INDEX))?;
        }
        if let Some(place) = state.value(index) {
            return keep_common(state, self.items[place as usize], result, |why| {
                why.cite(index.is(place));
            });
        }
        state.set_min(result, min, |why| why.later(RESULT_MIN))?;
        state.set_max(result, max, |why| why.later(RESULT_MAX))?;
        if window.is_some() {
            state.remove_window(result, base, !supported, |why| why.later(RESULT_VALUE))?;
            return Ok(Progress::Stable);
        }
        let (min, max) = state.bounds(result);
        if max - min >= MAX_UNION {
            return Ok(Progress::Pruned);
        }
        for base in windows(min, max) {
            let mut unsupported = state.window(result, base);
            for place in state.values(index) {
                unsupported &= !state.window(self.items[place as usize], base);
                if unsupported == 0 {
                    break;
                }
            }
            state.remove_window(result, base, unsupported, |why| why.later(RESULT_VALUE))?;
        }
        Ok(Progress::Stable)
    }

    fn explain(&mut self, hint: usize, atom: Atom, why: &mut Why) {
        let (index, result) = (self.index, self.result);
        if hint == INDEX {
            return cite_disjoint(why, self.items[index.removed_by(atom) as usize], result);
        }
        for (item, place) in self.items.iter().zip(0..) {
            let agrees = match hint {
                RESULT_MIN => item.at_least(result.least_by(atom)),
                RESULT_MAX => item.at_most(result.most_by(atom)),
                _ => item.is_not(result.removed_by(atom)),
            };
            why.cite_either(index.is_not(place), agrees);
        }
    }
}
