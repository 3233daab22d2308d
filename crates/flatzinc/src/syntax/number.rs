//! Numeric literals, and the ranges that they bound.

use std::num::IntErrorKind;
use std::ops::RangeInclusive;

use super::cursor::{Cursor, word_length};
use super::{Fault, quote};

#[derive(Clone, Copy)]
pub(super) enum Number {
    Int(i64),
    /// `infinity` too, though it may also end a range of integers.
    Float(f64),
}

impl Number {
    pub(super) fn as_float(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }
}

/// The integers from `low` to `high`, unless this is a range of floats.
pub(super) fn integer_range(low: Number, high: Number) -> Option<RangeInclusive<i64>> {
    let end = |number| match number {
        Number::Int(value) => Some(value),
        Number::Float(f64::INFINITY) => Some(i64::MAX),
        Number::Float(f64::NEG_INFINITY) => Some(-i64::MAX),
        Number::Float(_) => None,
    };
    Some(end(low)?..=end(high)?)
}

impl Cursor<'_> {
    #[inline]
    pub(super) fn number(&mut self) -> Result<Number, Fault> {
        /// So many digits cannot overflow.
        const SAFE_DIGITS: usize = 18;

        let rest = self.rest();
        let sign = usize::from(self.peek() == b'-');
        let (mut length, mut value) = (sign, 0_i64);
        while let Some(digit @ b'0'..=b'9') = rest.get(length) {
            value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            length += 1;
        }
        let is_plain = match rest[length..] {
            [b'.', b'0'..=b'9', ..] | [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => false,
            _ => (1..=SAFE_DIGITS).contains(&(length - sign)),
        };
        if !is_plain {
            return self.unusual_number();
        }
        self.advance(length);
        Ok(Number::Int(if sign == 1 { -value } else { value }))
    }

    pub(super) fn integer(&mut self) -> Result<i64, Fault> {
        let offset = self.offset();
        match self.number()? {
            Number::Int(value) => Ok(value),
            Number::Float(_) => Err(Fault::new(offset, "expected an integer, found a float")),
        }
    }

    #[cold]
    fn unusual_number(&mut self) -> Result<Number, Fault> {
        let (offset, is_negative) = (self.offset(), self.peek() == b'-');
        if matches!(self.peek(), b'-' | b'+') {
            self.advance(1);
        }
        let float = |size: f64| Number::Float(if is_negative { -size } else { size });
        if self.eat_keyword("infinity") {
            return Ok(float(f64::INFINITY));
        }
        if !self.peek().is_ascii_digit() {
            return Err(self.expected("a number"));
        }
        let token = self.ahead(literal_length(self.rest()));
        self.advance(token.len());

        let malformed = || Fault::new(offset, format!("{} is not a number", quote(token)));
        let too_large = || {
            let (token, min, max) = (quote(token), i64::MIN, i64::MAX);
            Fault::new(offset, format!("{token} is too large: integers go from {min} to {max}"))
        };
        let (digits, radix) = match token.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&token[2..], 16),
            [b'0', b'o', ..] => (&token[2..], 8),
            _ if token.contains(['.', 'e', 'E']) => {
                // Only `infinity` itself may end a range of integers.
                let size = token.parse::<f64>().map_err(|_| malformed())?.min(f64::MAX);
                return Ok(float(size));
            }
            _ => (token, 10),
        };
        match i128::from_str_radix(digits, radix) {
            Ok(size) => i64::try_from(if is_negative { -size } else { size })
                .map(Number::Int)
                .map_err(|_| too_large()),
            Err(error) if *error.kind() == IntErrorKind::PosOverflow => Err(too_large()),
            Err(_) => Err(malformed()),
        }
    }
}

/// Counts letters in, so that `12abc` is one malformed number.
fn literal_length(bytes: &[u8]) -> usize {
    let mut length = word_length(bytes);
    if let [b'.', b'0'..=b'9', ..] = bytes[length..] {
        length += 1 + word_length(&bytes[length + 1..]);
    }
    if let [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] = bytes[length - 1..] {
        length += 1 + word_length(&bytes[length + 1..]);
    }
    length
}
