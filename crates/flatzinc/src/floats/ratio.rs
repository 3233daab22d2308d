//! The fraction that a float literal stands for.

/// A fraction in its lowest terms, whose denominator is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ratio {
    pub numerator: i64,
    pub denominator: i64,
}

/// MiniZinc prints 15 digits or more, and its own arithmetic has rounded the last of them.
const TOLERANCE: f64 = 1e-14;

impl Ratio {
    pub(super) const fn whole(numerator: i64) -> Self {
        Self { numerator, denominator: 1 }
    }

    /// The simplest fraction that rounds to `float`, by continued fractions. So `0.1` is a tenth, and
    /// `0.666666666666667` is two thirds. There is none if its numbers would be huge.
    pub(super) fn near(float: f64) -> Option<Self> {
        let (mut rest, mut numerators, mut denominators) = (float.abs(), [0_i64, 1], [1_i64, 0]);
        loop {
            let whole = Some(rest.floor()).filter(|&whole| whole < 1e18)?;
            let next = |[older, old]: [i64; 2]| {
                Some([old, old.checked_mul(whole as i64)?.checked_add(older)?])
            };
            (numerators, denominators) = (next(numerators)?, next(denominators)?);
            let error = numerators[1] as f64 / denominators[1] as f64 - float.abs();
            if error.abs() <= TOLERANCE * float.abs() {
                let numerator = if float < 0.0 { -numerators[1] } else { numerators[1] };
                return Some(Self { numerator, denominator: denominators[1] });
            }
            rest = (rest - whole).recip();
        }
    }

    pub(super) fn times(self, other: Self) -> Option<Self> {
        let (a, b) =
            (gcd(self.numerator, other.denominator), gcd(other.numerator, self.denominator));
        Some(Self {
            numerator: (self.numerator / a).checked_mul(other.numerator / b)?,
            denominator: (self.denominator / b).checked_mul(other.denominator / a)?,
        })
    }

    pub(super) fn inverse(self) -> Option<Self> {
        let Self { numerator, denominator } = self;
        (numerator != 0).then(|| Self {
            numerator: denominator * numerator.signum(),
            denominator: numerator.abs(),
        })
    }
}

impl std::ops::Neg for Ratio {
    type Output = Self;

    fn neg(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }
}

/// The least common multiple of two positive numbers, if it fits.
pub(super) fn lcm(a: i64, b: i64) -> Option<i64> {
    (a / gcd(a, b)).checked_mul(b)
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
