//! Questions about the current domains.

use super::holes::Holes;
use super::{Atom, Side, Slot, State, Test, Var, View, bits_between};
use crate::model::Domain;

impl State {
    #[inline]
    pub(crate) fn slot(&self, var: Var) -> &Slot {
        &self.slots[var.index()]
    }

    #[inline]
    pub(crate) fn lower(&self, side: Side) -> i64 {
        self.slot(side.var()).lower(side)
    }

    #[inline]
    pub(crate) fn upper(&self, side: Side) -> i64 {
        -self.lower(-side)
    }

    #[inline]
    pub(crate) fn min(&self, view: View) -> i64 {
        view.of_side(self.lower(view.side))
    }

    #[inline]
    pub(crate) fn max(&self, view: View) -> i64 {
        view.of_side(self.upper(view.side))
    }

    #[inline]
    pub(crate) fn bounds(&self, view: View) -> (i64, i64) {
        (self.min(view), self.max(view))
    }

    #[inline]
    pub(crate) fn is_fixed(&self, view: View) -> bool {
        self.slot(view.var()).is_fixed()
    }

    /// The view's value, if only one is left.
    #[inline]
    pub(crate) fn value(&self, view: View) -> Option<i64> {
        self.is_fixed(view).then(|| self.min(view))
    }

    #[inline]
    pub(crate) fn size(&self, view: View) -> u64 {
        self.slot(view.var()).size()
    }

    #[inline]
    pub(crate) fn contains(&self, view: View, value: i64) -> bool {
        view.preimage(value).is_some_and(|value| self.var_contains(view.var(), value))
    }

    #[inline(always)]
    pub(crate) fn var_contains(&self, var: Var, value: i64) -> bool {
        let slot = self.slot(var);
        if slot.is_word() {
            (value as u64) < 64 && slot.bits >> value & 1 == 1
        } else {
            (slot.min()..=slot.max()).contains(&value)
                && !self.holes_in(slot).is_some_and(|holes| holes.contains(value))
        }
    }

    /// The holes of a wide domain, if any is within its bounds.
    #[inline]
    pub(super) fn holes_in(&self, slot: &Slot) -> Option<&Holes> {
        if slot.bits == 0 { None } else { self.holes.of(slot.var()) }
    }

    /// Whether every value that is left satisfies `atom`.
    #[inline(always)]
    pub(crate) fn holds(&self, atom: Atom) -> bool {
        let slot = self.slot(atom.var());
        match atom.test() {
            Test::AtLeast => slot.lower(atom.side()) >= atom.value,
            Test::Is => slot.lower == [atom.value, -atom.value],
            Test::IsNot => !self.var_contains(atom.var(), atom.value),
        }
    }

    /// Whether `atom` is true or false, if the domain decides it.
    #[inline]
    pub(crate) fn truth(&self, atom: Atom) -> Option<bool> {
        if self.holds(atom) { Some(true) } else { self.holds(!atom).then_some(false) }
    }

    /// The least value of `side` that is `from` or more. `from` must be within the bounds.
    #[inline]
    pub(super) fn skip_holes(&self, side: Side, from: i64) -> i64 {
        let slot = self.slot(side.var());
        match (slot.is_word(), side.is_negated()) {
            (true, false) => from + i64::from((slot.bits >> from).trailing_zeros()),
            (true, true) => from + i64::from((slot.bits << (63 + from)).leading_zeros()),
            (false, false) => self.holes_in(slot).map_or(from, |holes| holes.skip_up(from)),
            (false, true) => self.holes_in(slot).map_or(from, |holes| -holes.skip_down(-from)),
        }
    }

    /// The least value of `view` that is `from` or more.
    #[inline]
    pub(crate) fn next_value(&self, view: View, from: i64) -> Option<i64> {
        let from = view.at_least(from).value.max(self.lower(view.side));
        (from <= self.upper(view.side)).then(|| view.of_side(self.skip_holes(view.side, from)))
    }

    /// The values of `view`, in increasing order.
    #[inline]
    pub(crate) fn values(&self, view: View) -> impl Iterator<Item = i64> + Clone {
        let last = self.upper(view.side);
        let following =
            move |&value: &i64| (value < last).then(|| self.skip_holes(view.side, value + 1));
        std::iter::successors(Some(self.lower(view.side)), following)
            .map(move |value| view.of_side(value))
    }

    /// Atoms of which just one is true: the values of `var` if it has at most `most`, or else its halves.
    pub(crate) fn cases(&self, var: Var, most: u64) -> Vec<Atom> {
        let slot = self.slot(var);
        if slot.size() <= most {
            return self.values(var.into()).map(|value| var.is(value)).collect();
        }
        let upper = var.side().at_least(slot.max() - slot.width() / 2);
        vec![!upper, upper]
    }

    /// The values of `var`, without visiting each.
    pub(crate) fn domain(&self, var: Var) -> Domain {
        let slot = self.slot(var);
        if slot.is_word() {
            return self.values(var.into()).collect();
        }
        let mut ranges = Vec::new();
        let mut low = slot.min();
        while let Some(hole) = self.holes_in(slot).and_then(|holes| holes.first(low, slot.max())) {
            ranges.push(low..=hole - 1);
            low = self.skip_holes(var.side(), hole);
        }
        ranges.push(low..=slot.max());
        ranges.into_iter().collect()
    }

    /// A bit for each of the 64 values from `base` that `view` has.
    #[inline(always)]
    pub(crate) fn window(&self, view: View, base: i64) -> u64 {
        let slot = self.slot(view.var());
        if slot.is_word() && view.scale == 1 {
            let (bits, low) = if view.side.is_negated() {
                (slot.bits.reverse_bits(), view.offset - 63)
            } else {
                (slot.bits, view.offset)
            };
            shift(bits, low - base)
        } else {
            self.uncommon_window(view, base)
        }
    }

    fn uncommon_window(&self, view: View, base: i64) -> u64 {
        if view.scale != 1 {
            let first = self.next_value(view, base);
            let values = std::iter::successors(first, |value| self.next_value(view, value + 1));
            let inside = values.take_while(|value| value - base < 64);
            return inside.fold(0, |bits, value| bits | 1 << (value - base));
        }
        let slot = self.slot(view.var());
        let negated = view.side.is_negated();
        let start = if negated { view.offset - base - 63 } else { base - view.offset };
        let bounded = bits_between(slot.min() - start, slot.max() - start);
        let holes = self.holes_in(slot).filter(|_| bounded != 0);
        let bits = bounded & !holes.map_or(0, |holes| holes.window(start));
        if negated { bits.reverse_bits() } else { bits }
    }
}

/// Moves each bit up by `distance`, which may be negative or large.
#[inline]
pub(super) fn shift(bits: u64, distance: i64) -> u64 {
    match distance {
        0..64 => bits << distance,
        -63..0 => bits >> -distance,
        _ => 0,
    }
}
