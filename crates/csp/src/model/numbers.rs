//! Arithmetic on values, intervals and sums, in 128 bits where 64 could overflow.

use smallvec::SmallVec;

use super::{MAX_VALUE, MIN_VALUE, Sense};

/// The nearest number that is a value or just outside the values. As a bound, or as a value to
/// keep or remove, it means the same as `number`.
#[inline]
pub(crate) fn clamp(number: impl Into<i128>) -> i64 {
    number.into().clamp((MIN_VALUE - 1).into(), (MAX_VALUE + 1).into()) as i64
}

pub(crate) fn div_floor(dividend: i128, divisor: i128) -> i128 {
    if divisor > 0 { dividend.div_euclid(divisor) } else { (-dividend).div_euclid(-divisor) }
}

pub(crate) fn div_ceil(dividend: i128, divisor: i128) -> i128 {
    -div_floor(-dividend, divisor)
}

/// The power is exact within the range of values, and saturates beyond it.
pub(crate) fn power(base: i64, exponent: i64) -> i64 {
    let same_parity = if exponent > 64 { 64 + exponent % 2 } else { exponent };
    base.saturating_pow(same_parity as u32)
}

/// The least interval that holds `numbers`, if there are any.
pub(crate) fn hull(numbers: impl IntoIterator<Item = i128>) -> Option<(i128, i128)> {
    let points = numbers.into_iter().map(|number| (number, number));
    points.reduce(|(low, high), (number, _)| (low.min(number), high.max(number)))
}

/// Every pair of an end of `a` and an end of `b`.
pub(crate) fn corners(a: (i64, i64), b: (i64, i64)) -> [(i128, i128); 4] {
    [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(a, b)| (a.into(), b.into()))
}

/// The negative and the positive part of an interval, as far as it has them.
pub(crate) fn nonzero_parts((min, max): (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
    [(min, max.min(-1)), (min.max(1), max)].into_iter().filter(|(low, high)| low <= high)
}

/// The least and the greatest absolute value in an interval.
pub(crate) fn magnitudes((min, max): (i64, i64)) -> (i64, i64) {
    (min.max(-max).max(0), max.max(-min))
}

/// The terms of a sum, each with its weight.
pub(crate) type Terms<K> = SmallVec<[(K, i128); 4]>;

/// Adds up the weights of equal keys, drops the zeros, and divides by the common factor. Returns
/// the truth of the comparison if that is decided.
pub(crate) fn simplify<K: Ord + Copy>(
    terms: &mut Terms<K>,
    sense: Sense,
    bound: &mut i128,
) -> Option<bool> {
    terms.sort_unstable_by_key(|term| term.0);
    terms.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
    terms.retain(|term| term.1 != 0);
    let factor = terms.iter().fold(0, |factor, term| gcd(factor, term.1.abs()));
    match (factor, sense) {
        (0, Sense::AtMost) => return Some(0 <= *bound),
        (0, _) => return Some((*bound == 0) == (sense == Sense::Equal)),
        (1, _) => return None,
        (_, Sense::Equal | Sense::NotEqual) if *bound % factor != 0 => {
            return Some(sense == Sense::NotEqual);
        }
        _ => *bound = div_floor(*bound, factor),
    }
    terms.iter_mut().for_each(|term| term.1 /= factor);
    None
}

/// The greatest common divisor of two numbers that are not negative.
pub(crate) fn gcd(mut a: i128, mut b: i128) -> i128 {
    while a > 1 {
        (a, b) = (b % a, a);
    }
    if a == 0 { b } else { 1 }
}
