//! Writes a variable as `stride * k + offset` where a congruence allows only such values.
//!
//! That follows from a fixed remainder, and from an equation whose other weights have a common factor.
//! Bounds alone would step over the other values one stride at a time.

use crate::engine::store::{Conflict, Outcome};
use crate::model::{Function, IntVar, Items, Kind, Linear, Sense, VarId, div_ceil, div_floor, gcd};
use crate::presolve::{Affine, Rewriter, Sum, Variables};

/// A narrower variable is a word or two, in which propagation removes the other values as well.
const LEAST_WIDTH: i64 = 256;

pub(super) fn run(items: &Items, rewriter: &mut Rewriter) -> Outcome {
    for (_, item) in items.active() {
        match &item.kind {
            Kind::Function(function, result) => {
                if let Function::Remainder(x, y) = **function {
                    by_remainder([x, y, *result], &mut rewriter.variables)?;
                }
            }
            Kind::Linear(Linear { sense: Sense::Equal, .. }) => {
                if let Some(sum) = rewriter.enforced_sum(item) {
                    by_equation(&sum, &mut rewriter.variables)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn by_remainder([x, y, remainder]: [IntVar; 3], variables: &mut Variables) -> Outcome {
    let Affine { root, scale, offset } = variables.affine(x);
    match (variables.value(y), variables.value(remainder)) {
        (Some(divisor), Some(rest)) if scale != 0 && divisor != 0 => {
            solve(root, scale, i128::from(rest) - offset, divisor.abs().into(), variables)
        }
        _ => Ok(()),
    }
}

/// Takes the first variable whose weight the common factor of the others does not divide.
fn by_equation(sum: &Sum, variables: &mut Variables) -> Outcome {
    let mut later = vec![0; sum.terms.len() + 1];
    for (place, term) in sum.terms.iter().enumerate().rev() {
        later[place] = gcd(later[place + 1], term.1.abs());
    }
    let mut earlier = 0;
    for (&(root, weight), &later) in sum.terms.iter().zip(&later[1..]) {
        let modulus = gcd(earlier, later);
        // A variable of weight 1 in an equation of two is an alias already.
        if modulus > 1 && (sum.terms.len() > 2 || sum.terms.iter().all(|term| term.1.abs() > 1)) {
            return solve(root, weight, sum.bound, modulus, variables);
        }
        earlier = gcd(earlier, weight.abs());
    }
    Ok(())
}

/// Keeps the values of `root` for which `weight * root` is `rest`, modulo `modulus`.
fn solve(
    root: VarId,
    weight: i128,
    rest: i128,
    modulus: i128,
    variables: &mut Variables,
) -> Outcome {
    let (weight, (min, max)) = (weight.rem_euclid(modulus), variables.root_bounds(root));
    let common = gcd(modulus, weight);
    if rest % common != 0 {
        return Err(Conflict(()));
    }
    let stride = modulus / common;
    if stride == 1 || max - min < LEAST_WIDTH {
        return Ok(());
    }
    let offset = (rest / common).rem_euclid(stride) * inverse(weight / common, stride) % stride;
    let [least, most] =
        [div_ceil(i128::from(min) - offset, stride), div_floor(i128::from(max) - offset, stride)];
    if least > most {
        return Err(Conflict(()));
    }
    let steps = variables.add(least as i64..=most as i64);
    variables.merge(root, Affine { root: steps, scale: stride, offset })
}

/// The inverse of `number` modulo `modulus`, by the extended algorithm of Euclid. They are coprime.
fn inverse(number: i128, modulus: i128) -> i128 {
    let ([mut a, mut b], [mut x, mut y]) = ([number, modulus], [1, 0]);
    while b != 0 {
        let quotient = a / b;
        ([a, b], [x, y]) = ([b, a - quotient * b], [y, x - quotient * y]);
    }
    x.rem_euclid(modulus)
}
