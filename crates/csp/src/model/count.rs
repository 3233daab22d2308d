//! A number of solutions, of any size.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, MulAssign};

use num_bigint::BigUint;

/// A whole number that is not negative, of any size. It prints in decimal.
///
/// ```
/// use ferz_csp::{Count, Model};
///
/// let mut model = Model::new();
/// model.int_vars(30, 0..10);
/// let count = model.solver()?.big_count()?;
/// assert_eq!(count, Count::from(10_u128.pow(30)));
/// assert_eq!((count.to_u64(), count.to_string().len()), (None, 31));
/// # Ok::<(), ferz_csp::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(BigUint);

impl Count {
    /// Whether there is nothing to count.
    pub fn is_zero(&self) -> bool {
        self.bits() == 0
    }

    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        (&self.0).try_into().ok()
    }

    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0).try_into().ok()
    }

    /// The digits in base 256, the least significant first.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes_le()
    }

    /// The inverse of [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(BigUint::from_bytes_le(bytes))
    }

    /// The quotient, rounded down.
    pub(crate) fn divided(&self, divisor: &Self) -> Self {
        Self(&self.0 / &divisor.0)
    }

    pub(crate) fn bits(&self) -> u64 {
        self.0.bits()
    }
}

impl From<u64> for Count {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl From<u128> for Count {
    fn from(number: u128) -> Self {
        Self(number.into())
    }
}

impl AddAssign<&Self> for Count {
    fn add_assign(&mut self, other: &Self) {
        self.0 += &other.0;
    }
}

impl MulAssign<&Self> for Count {
    fn mul_assign(&mut self, other: &Self) {
        self.0 *= &other.0;
    }
}

impl Add for Count {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Mul for Count {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0)
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
