//! Compiled variables, and the smallest statements about them.

use std::fmt;
use std::ops::{Neg, Not};

/// A compiled variable. Its least value when it is made is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Var(pub u32);

impl Var {
    /// The variable that is always zero, so that constants need no case of their own.
    pub(crate) const ZERO: Self = Self(0);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn side(self) -> Side {
        Side(self.0 * 2)
    }

    #[inline]
    pub(crate) fn is(self, value: i64) -> Atom {
        Atom::new(self.side(), Test::Is, value)
    }

    #[inline]
    pub(crate) fn is_not(self, value: i64) -> Atom {
        Atom::new(self.side(), Test::IsNot, value)
    }
}

/// A variable or its negation. An upper bound is a lower bound of the other side, so bounds
/// reasoning is written once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Side(u32);

impl Side {
    #[inline]
    pub(crate) fn var(self) -> Var {
        Var(self.0 / 2)
    }

    /// A number below twice the number of variables.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// 0 for the variable itself, 1 for its negation.
    #[inline]
    pub(crate) fn parity(self) -> usize {
        (self.0 % 2) as usize
    }

    #[inline]
    pub(crate) fn is_negated(self) -> bool {
        self.parity() == 1
    }

    /// Converts a value of the variable to a value of this side, or back.
    #[inline]
    pub(crate) fn orient(self, value: i64) -> i64 {
        if self.is_negated() { -value } else { value }
    }

    /// The atom that this side of a Boolean has its upper value.
    #[inline]
    pub(crate) fn raised(self) -> Atom {
        self.at_least(i64::from(!self.is_negated()))
    }

    #[inline]
    pub(crate) const fn at_least(self, value: i64) -> Atom {
        Atom::new(self, Test::AtLeast, value)
    }
}

impl Neg for Side {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Test {
    AtLeast,
    Is,
    IsNot,
}

/// `side >= value`, `side == value` or `side != value`. Only the first has a negated side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Atom {
    /// The side and the test. With only two fields, an atom travels in registers.
    subject: u32,
    pub value: i64,
}

impl Atom {
    pub(crate) const TRUE: Self = Var::ZERO.side().at_least(0);
    pub(crate) const FALSE: Self = Var::ZERO.side().at_least(1);

    #[inline]
    const fn new(side: Side, test: Test, value: i64) -> Self {
        Self { subject: side.0 << 2 | test as u32, value }
    }

    #[inline]
    pub(crate) fn side(self) -> Side {
        Side(self.subject >> 2)
    }

    #[inline]
    pub(crate) fn test(self) -> Test {
        match self.subject & 3 {
            0 => Test::AtLeast,
            1 => Test::Is,
            _ => Test::IsNot,
        }
    }

    #[inline]
    pub(crate) fn var(self) -> Var {
        self.side().var()
    }

    /// Whether the atom is true when its variable takes `value`.
    pub(crate) fn accepts(self, value: i64) -> bool {
        match self.test() {
            Test::AtLeast => self.side().orient(value) >= self.value,
            Test::Is => value == self.value,
            Test::IsNot => value != self.value,
        }
    }
}

impl Not for Atom {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self.test() {
            Test::AtLeast => (-self.side()).at_least(1 - self.value),
            Test::Is => self.var().is_not(self.value),
            Test::IsNot => self.var().is(self.value),
        }
    }
}

impl fmt::Debug for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?} {}", self.side(), self.test(), self.value)
    }
}
