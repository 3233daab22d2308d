//! Where the rest of the model lets items go.

use super::packing::Rules;
use crate::engine::store::State;
use crate::model::{Function, Kind};
use crate::structure::packing::{Bins, Parcel};
use crate::subsolvers::Turn;
use crate::subsolvers::side_constraints::SideConstraints;

/// The side constraints, and the items that they speak of.
pub(super) struct Ties {
    pub side: SideConstraints,
    items: Vec<usize>,
}

impl Ties {
    pub(super) fn new(turn: &mut Turn, bins: &Bins) -> Option<Self> {
        // A maximum forbids nothing by itself, and that of the bins would tie every item.
        let is_maximum = |kind: &Kind| match kind {
            Kind::Function(function, _) => matches!(**function, Function::Max(_)),
            _ => false,
        };
        let maxima = turn.problem.model.items.active().filter(|(_, item)| is_maximum(&item.kind));
        let maxima: Vec<usize> = maxima.map(|(place, _)| place).collect();
        let is_understood = |place| place == bins.place || maxima.binary_search(&place).is_ok();
        let side = SideConstraints::new(turn, is_understood)?;
        let is_tied = |&item: &usize| side.touches(bins.items[item].bin.var());
        let items = (0..bins.items.len()).filter(is_tied).collect();
        Some(Self { side, items })
    }
}

pub(super) struct ModelRules<'a> {
    pub items: &'a [Parcel],
    /// The domains under the target.
    pub state: &'a State,
    pub ties: Option<&'a mut Ties>,
}

impl Rules for ModelRules<'_> {
    fn admits(&self, item: usize, bin: usize) -> bool {
        self.state.contains(self.items[item].bin, bin as i64)
    }

    fn only_bin(&self, item: usize) -> Option<usize> {
        self.state.value(self.items[item].bin).map(|bin| bin as usize)
    }

    fn place(&mut self, item: usize, bin: usize) -> bool {
        let atom = self.items[item].bin.is(bin as i64);
        self.admits(item, bin)
            && self
                .ties
                .as_mut()
                .is_none_or(|Ties { side, .. }| !side.touches(atom.var()) || side.assume([atom]))
    }

    fn forget_places(&mut self) {
        self.ties.iter_mut().for_each(|ties| ties.side.backtrack(0));
    }

    fn accepts(&mut self, bins: &[usize], mut moved: impl Iterator<Item = usize>) -> bool {
        let Some(Ties { side, items }) = &mut self.ties else { return true };
        !moved.any(|item| side.touches(self.items[item].bin.var()))
            || side.allows(items.iter().map(|&item| self.items[item].bin.is(bins[item] as i64)))
    }
}
