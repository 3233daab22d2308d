//! Everything that backtracking undoes, and the trails that undo it.

use fixedbitset::FixedBitSet;

use super::holes::HoleTable;
use super::log::Log;
use super::stack::Stack;
use super::{Cells, Slot, Var, View, Watchdog};
use crate::model::Domain;
use crate::parameters::creep::LEAST_STEPS_LEFT;

/// A domain that reaches below this has no meaningful least value to try first.
const FAR_BELOW_ZERO: i64 = -(1 << 32);

/// The lengths of the trails when a level was opened.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    slots: u32,
    cells: u32,
    holes: u32,
}

/// The domains and the reversible words of one search.
///
/// The trail of slots is also the queue of events: a variable's first entry that has not been
/// announced holds the domain as the propagators last saw it.
#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub(super) slots: Vec<Slot>,
    pub(super) trail: Stack<Slot>,
    /// How much of `trail` has been announced.
    pub(super) announced: u32,
    pub(super) holes: HoleTable,
    pub(super) hole_trail: Vec<(Var, i64)>,
    announced_holes: usize,
    /// Fused variables that are fixed. The masks of all but the first `masked` are still to be applied.
    pub(super) newly_fixed: Stack<Var>,
    masked: usize,
    pub cells: Cells,
    marks: Vec<Mark>,
    /// How much of `trail` was there at the last [`Self::drain_changes`].
    drained: usize,
    /// The variables of drained entries that are gone from the trail.
    undrained: Vec<Var>,
    pub(super) log: Log,
    pub watchdog: Watchdog,
    /// The work that the running propagator has done beyond its declared cost.
    pub extra_work: u64,
    /// The sides that have crept; see [`Self::is_damped`].
    pub damped: FixedBitSet,
    /// For each variable that reaches far below zero, in order, the value that stands for zero.
    origins: Vec<(Var, i64)>,
}

impl State {
    pub(crate) fn new() -> Self {
        let mut state = Self::default();
        state.new_var(&Domain::from(0..=0));
        state
    }

    /// Adds a variable with the given values, of which there is at least one.
    pub(crate) fn new_var(&mut self, domain: &Domain) -> View {
        let (base, max) = domain.bounds().expect("an empty domain gets no variable");
        let var = Var(self.slots.len() as u32);
        let mut slot = Slot::new(var, max - base);
        self.holes.add_var(max - base);
        for (low, high) in domain.gaps().map(|(low, high)| (low - base, high - base)) {
            if slot.is_word() {
                slot.bits &= !super::bits_between(low, high);
            } else {
                self.holes.insert(var, low, high);
                slot.bits += (high - low) as u64 + 1;
            }
        }
        self.slots.push(slot);
        self.origins.extend((base < FAR_BELOW_ZERO).then_some((var, -base)));
        View::from(var) + base
    }

    /// The variables that reach far below zero, each with the value that stands for zero.
    pub(crate) fn origins(&self) -> &[(Var, i64)] {
        &self.origins
    }

    /// Whether a pruning that may be left out should be, because it raises a side that has crept by
    /// only a small share of its range.
    #[inline]
    pub(crate) fn is_damped(&self, view: View, min: i64) -> bool {
        self.damped.contains(view.side.index())
            && (min - self.min(view)) < (self.max(view) - self.min(view)) / LEAST_STEPS_LEFT
    }

    pub(crate) fn var_count(&self) -> usize {
        self.slots.len()
    }

    /// Every variable but [`Var::ZERO`].
    pub(crate) fn vars(&self) -> impl Iterator<Item = Var> + use<> {
        (1..self.slots.len() as u32).map(Var)
    }

    /// Has `var` reported by [`Self::next_fixed`] whenever it becomes fixed.
    pub(crate) fn mark_fused(&mut self, var: Var) {
        let slot = &mut self.slots[var.index()];
        slot.mark_fused();
        self.newly_fixed.room::<1>().push_if(slot.is_fixed(), var);
    }

    /// The next fused variable whose masks are due. The order is first in, first out, since shorter
    /// chains of reasons make far better nogoods.
    #[inline]
    pub(crate) fn next_fixed(&mut self) -> Option<Var> {
        let next = self.newly_fixed.get(self.masked).copied();
        self.masked += usize::from(next.is_some());
        next
    }

    #[inline]
    pub(crate) fn has_changes(&self) -> bool {
        self.trail.len() > self.announced as usize
    }

    /// Visits each variable that has changed since the last call, with its domain before and now.
    /// Returns the number of changes.
    #[inline]
    pub(crate) fn announce(&mut self, mut visit: impl FnMut(&Slot, &Slot, &mut Cells)) -> u32 {
        let first = std::mem::replace(&mut self.announced, self.trail.len() as u32);
        for before in self.trail[first as usize..].iter().filter(|before| before.saved_at <= first)
        {
            visit(before, &self.slots[before.var().index()], &mut self.cells);
        }
        self.announced - first
    }

    /// The next hole in a wide domain that has not been announced.
    #[inline]
    pub(crate) fn next_hole(&mut self) -> Option<(Var, i64)> {
        let hole = *self.hole_trail.get(self.announced_holes)?;
        self.announced_holes += 1;
        Some(hole)
    }

    /// Treats every change as announced.
    #[inline]
    pub(crate) fn skip_changes(&mut self) {
        self.announced = self.trail.len() as u32;
        self.announced_holes = self.hole_trail.len();
    }

    /// Visits at least every variable whose domain differs from that at the last call. There
    /// must be no change left to announce.
    pub(crate) fn drain_changes(&mut self, mut visit: impl FnMut(&Self, Var)) {
        let changed = self.trail[self.drained..].iter().map(Slot::var);
        self.undrained.iter().copied().chain(changed).for_each(|var| visit(self, var));
        self.undrained.clear();
        self.drained = self.trail.len();
    }

    /// Notes the variables of the drained entries from `start` on, before those are dropped.
    #[inline]
    fn undrain(&mut self, start: usize) {
        if self.drained > start {
            self.undrained.extend(self.trail[start..self.drained].iter().map(Slot::var));
            self.drained = start;
        }
    }

    /// All that backtracking must restore.
    pub(crate) fn snapshot(&self) -> (Vec<(Domain, u64)>, Vec<i64>) {
        (
            self.vars().map(|var| (self.domain(var), self.slot(var).size())).collect(),
            self.cells.words.clone(),
        )
    }

    /// The number of open levels.
    #[inline]
    pub(crate) fn level(&self) -> usize {
        self.marks.len()
    }

    /// Opens a level. There must be no change left to announce.
    #[inline]
    pub(crate) fn push_level(&mut self) {
        debug_assert_eq!(self.announced as usize, self.trail.len());
        self.marks.push(Mark {
            slots: self.trail.len() as u32,
            cells: self.cells.trail.len() as u32,
            holes: self.hole_trail.len() as u32,
        });
        self.log.push_level();
    }

    /// Undoes every level above `level`, of which there is at least one.
    #[inline]
    pub(crate) fn backtrack(&mut self, level: usize) {
        let mark = self.marks[level];
        self.log.pop_levels(self.marks.len() - level);
        self.marks.truncate(level);
        self.undrain(mark.slots as usize);
        let slots = &mut self.slots[..];
        for before in self.trail[mark.slots as usize..].iter().rev() {
            slots[before.var().index()] = *before;
        }
        self.trail.truncate(mark.slots as usize);
        self.cells.undo(mark.cells as usize);
        for &(var, value) in &self.hole_trail[mark.holes as usize..] {
            self.holes.fill(var, value);
        }
        self.hole_trail.truncate(mark.holes as usize);
        self.newly_fixed.truncate(0);
        self.masked = 0;
        self.skip_changes();
    }

    /// Keeps memory constant when one level sees very many changes, as in a slow cycle of bounds:
    /// only a level's first entry for each variable and cell is needed to undo it. There must be
    /// no change left to announce.
    pub(crate) fn compact_trails(&mut self) {
        const SLACK: usize = 1 << 12;
        let mark = self.marks.last().copied().unwrap_or_default();
        let (first_slot, first_cell) = (mark.slots as usize, mark.cells as usize);
        if self.trail.len() - first_slot > 2 * self.slots.len() + SLACK {
            self.undrain(first_slot);
            let mut seen = FixedBitSet::with_capacity(self.slots.len());
            let mut kept = first_slot;
            for position in first_slot..self.trail.len() {
                let before = self.trail[position];
                if !seen.put(before.var().index()) {
                    self.trail[kept] = before;
                    kept += 1;
                    self.slots[before.var().index()].saved_at = kept as u32;
                }
            }
            self.trail.truncate(kept);
            self.announced = kept as u32;
        }
        if self.cells.trail.len() - first_cell > 2 * self.cells.words.len() + SLACK {
            self.cells.compact(first_cell);
        }
    }
}
