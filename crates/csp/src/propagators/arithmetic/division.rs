//! `x / y == q` and `x % y == r`, rounding towards zero, on bounds.

use super::interval::{confine, keep_away};
use super::times;
use crate::engine::propagate::{Inequalities, Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, State, View};
use crate::model::{Function, Sense, clamp, corners, hull, magnitudes, nonzero_parts};
use crate::propagators::Builder;

/// A remainder by a constant is tabulated for dividends that span at most this many values.
const MAX_TABULATED: i64 = 256;

pub(crate) fn install_quotient(builder: &mut Builder, [x, y, q]: [View; 3]) -> Outcome {
    match builder.state.value(y) {
        Some(divisor) => builder.add(ByConstant {
            x,
            divisor: divisor.abs(),
            q: if divisor < 0 { -q } else { q },
        }),
        None => builder.add(ByVariable { x, y, q }),
    }
}

/// The least dividend that a positive divisor takes to `quotient`.
fn least_dividend(quotient: i128, divisor: i128) -> i128 {
    quotient * divisor - if quotient <= 0 { divisor - 1 } else { 0 }
}

#[derive(Clone)]
struct ByConstant {
    x: View,
    divisor: i64,
    q: View,
}

impl Propagator for ByConstant {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_bounds([&self.x, &self.q]);
        Priority::Constant
    }

    fn linearise(&self, rows: &mut Inequalities) {
        let divisor = i128::from(self.divisor);
        for (x, q) in [(self.x, self.q), (-self.x, -self.q)] {
            rows.add(&[x.at_least(0)], [(divisor, q), (-1, x)], 0);
            rows.add(&[], [(1, x), (-divisor, q)], divisor - 1);
        }
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let threshold = |quotient: i64| clamp(least_dividend(quotient.into(), self.divisor.into()));
        for (x, q) in [(self.x, self.q), (-self.x, -self.q)] {
            let least = state.min(x) / self.divisor;
            state.set_min(q, least, |why| why.cite(x.at_least(threshold(least))))?;
            state.set_min(x, threshold(state.min(q)), |why| why.cite_min(q))?;
        }
        Ok(Progress::Pruned)
    }
}

#[derive(Clone)]
struct ByVariable {
    x: View,
    y: View,
    q: View,
}

impl Propagator for ByVariable {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_bounds([&self.x, &self.y, &self.q]);
        Priority::Constant
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let Self { x, y, q } = *self;
        confine(state, q, Function::Quotient(state.bounds(x), state.bounds(y)).range(), &[x, y])?;

        let quotients = state.bounds(q);
        let ends = nonzero_parts(state.bounds(y))
            .flat_map(|part| corners(quotients, part))
            .flat_map(|(q, y)| {
                let (q, y) = (q * y.signum(), y.abs());
                [least_dividend(q, y), -least_dividend(-q, y)]
            });
        confine(state, x, hull(ends), &[y, q])?;

        let (dividends, quotients) = (state.bounds(x), state.bounds(q));
        let ((least_x, most_x), (least_q, most_q)) = (magnitudes(dividends), magnitudes(quotients));
        if least_q > 0 {
            let most = i128::from(most_x / least_q);
            let (positive, negative) = (dividends.1 > 0, dividends.0 < 0);
            let (same_sign, other_sign) =
                if quotients.0 > 0 { (positive, negative) } else { (negative, positive) };
            confine(
                state,
                y,
                Some((if other_sign { -most } else { 1 }, if same_sign { most } else { -1 })),
                &[x, q],
            )?;
        }
        keep_away(state, y, least_x / (most_q + 1) + 1, &[x, q])?;
        Ok(Progress::Pruned)
    }
}

/// Installs `x == q * y + r` for the quotient `q`.
pub(crate) fn install_remainder(builder: &mut Builder, [x, y, r]: [View; 3]) -> Outcome {
    let ((min, max), divisor) = (builder.state.bounds(x), builder.state.value(y));
    if let Some(divisor) = divisor.filter(|_| max - min < MAX_TABULATED) {
        return builder.lookup(
            x - min,
            &(min..=max).map(|value| value % divisor).collect::<Vec<_>>(),
            r,
        );
    }
    let (least, most) = Function::Quotient((min, max), builder.state.bounds(y))
        .range()
        .expect("a divisor is not zero");
    let q = builder.new_var(least as i64..=most as i64);
    install_quotient(builder, [x, y, q])?;
    let multiple = match divisor {
        Some(divisor) => (divisor, q),
        None => {
            let product = builder.new_var(min.min(0)..=max.max(0));
            times::install(builder, [q, y, product])?;
            (1, product)
        }
    };
    builder.linear(Atom::TRUE, [(-1, x), multiple, (1, r)], Sense::Equal, 0)?;
    builder.add(RemainderBounds { x, y, r })
}

/// A remainder has the sign of its dividend, and is smaller than its divisor.
#[derive(Clone)]
struct RemainderBounds {
    x: View,
    y: View,
    r: View,
}

impl Propagator for RemainderBounds {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_bounds([&self.x, &self.y, &self.r]);
        Priority::Constant
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let Self { x, y, r } = *self;
        confine(state, r, Function::Remainder(state.bounds(x), state.bounds(y)).range(), &[x, y])?;
        for (x, r) in [(x, r), (-x, -r)] {
            if state.min(r) > 0 {
                state.set_min(x, state.min(r), |why| why.cite_min(r))?;
            }
        }
        keep_away(state, y, magnitudes(state.bounds(r)).0 + 1, &[r])?;
        Ok(Progress::Pruned)
    }
}
