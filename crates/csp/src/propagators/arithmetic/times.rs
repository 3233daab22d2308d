//! `x * y == z`, on bounds.

use super::interval::confine;
use super::power;
use crate::engine::propagate::{Inequalities, Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Outcome, State, View};
use crate::model::{Function, MAX_VALUE, corners, div_ceil, div_floor, hull, nonzero_parts};
use crate::propagators::Builder;

pub(crate) fn install(builder: &mut Builder, [mut x, mut y, mut z]: [View; 3]) -> Outcome {
    if x == y {
        return power::install(builder, [x, View::constant(2), z]);
    }
    for factor in [&mut x, &mut y] {
        if builder.state.max(*factor) <= 0 {
            (*factor, z) = (-*factor, -z);
        }
    }
    if builder.state.min(x) < 0 || builder.state.min(y) < 0 {
        return builder.add(AnySign { x, y, z });
    }
    builder.enforce(z.at_least(0))?;
    builder.add(NonNegative { x, y, z })
}

/// A product is at least, or at most, one factor times a bound of the other, if the first has a sign.
fn linearise([x, y, z]: [View; 3], rows: &mut Inequalities) {
    for (own, other, z) in [(x, y, z), (y, x, z), (-x, y, -z), (-y, x, -z)] {
        for (other, z) in [(other, z), (-other, -z)] {
            let least = rows.state.min(other);
            rows.add(&[own.at_least(0), other.at_least(least)], [(least.into(), own), (-1, z)], 0);
        }
    }
}

#[derive(Clone)]
struct NonNegative {
    x: View,
    y: View,
    z: View,
}

impl Propagator for NonNegative {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_bounds([&self.x, &self.y, &self.z]);
        Priority::Constant
    }

    fn linearise(&self, rows: &mut Inequalities) {
        linearise([self.x, self.y, self.z], rows);
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let Self { x, y, z } = *self;
        let product = |a: i64, b: i64| a.saturating_mul(b).min(MAX_VALUE + 1);
        state.set_min(z, product(state.min(x), state.min(y)), |why| {
            why.cite_min(x);
            why.cite_min(y);
        })?;
        state.set_max(z, product(state.max(x), state.max(y)), |why| {
            match [x, y].into_iter().find(|&factor| why.max(factor) == 0) {
                Some(zero) => why.cite_max(zero),
                None => [x, y].into_iter().for_each(|factor| why.cite_max(factor)),
            }
        })?;
        let (least, most) = state.bounds(z);
        for (own, other) in [(x, y), (y, x)] {
            let (low, high) = state.bounds(other);
            if product(state.max(own), low) > most {
                state.set_max(own, most / low, |why| {
                    why.cite_all([z.at_most(most), other.at_least(low)]);
                })?;
            }
            if high > 0 && product(state.min(own), high) < least {
                let needed = (least + high - 1) / high;
                state.set_min(own, needed, |why| {
                    why.cite_all([z.at_least((needed - 1) * high + 1), other.at_most(high)]);
                })?;
            }
        }
        Ok(Progress::Pruned)
    }
}

#[derive(Clone)]
struct AnySign {
    x: View,
    y: View,
    z: View,
}

impl Propagator for AnySign {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_bounds([&self.x, &self.y, &self.z]);
        Priority::Constant
    }

    fn linearise(&self, rows: &mut Inequalities) {
        linearise([self.x, self.y, self.z], rows);
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let Self { x, y, z } = *self;
        confine(state, z, Function::Times(state.bounds(x), state.bounds(y)).range(), &[x, y])?;
        let spans_zero = |(min, max): (i64, i64)| min <= 0 && 0 <= max;
        for (own, other) in [(x, y), (y, x)] {
            let (products, divisors) = (state.bounds(z), state.bounds(other));
            if spans_zero(products) && spans_zero(divisors) {
                continue;
            }
            let quotients = nonzero_parts(divisors).filter_map(|part| {
                let corners = corners(products, part);
                let least =
                    corners.iter().map(|&(product, divisor)| div_ceil(product, divisor)).min()?;
                let most =
                    corners.iter().map(|&(product, divisor)| div_floor(product, divisor)).max()?;
                (least <= most).then_some([least, most])
            });
            confine(state, own, hull(quotients.flatten()), &[z, other])?;
        }
        Ok(Progress::Pruned)
    }
}
