//! The placements on the rows of one parity. Each colour has one quarter there.

use super::bitsets::Bitsets;
use super::groups::Groups;
use super::lines::Lines;
use super::plan::Plan;
use super::probes::Probes;
use super::quarter::{Placement, Quarter};
use super::signatures::Labels;
use super::split::Choice;
use crate::Limit;
use crate::run::Run;

#[derive(Debug)]
pub(super) struct Half {
    /// The quarter with even columns: White's on even rows, and Black's on odd rows.
    pub(super) probes: Probes,
    pub(super) bitsets: Bitsets,
    /// Those of the crowded colour's quarter, if that is arranged for the sieve.
    pub(super) labels: Labels,
}

impl Half {
    /// Lists the placements when White has `rows`, and Black the others of that parity.
    pub(super) fn new(
        plan: &Plan,
        rows: &Choice,
        placements: &mut Vec<Placement>,
        run: &Run,
    ) -> Result<Self, Limit> {
        let mut list = |column_parity: u8| {
            let is_white = rows.lines.parity == column_parity;
            let own = |white: Lines| if is_white { white } else { white.complement() };
            let quarter = Quarter::new(plan.size, own(rows.lines), column_parity);
            quarter.list(placements, run)?;
            let sets =
                plan.layer.weighty_columns(rows, column_parity).iter().map(|set| own(set.lines));
            let groups = Groups::by_columns(placements, quarter.columns, sets);
            Ok((
                quarter,
                groups,
                plan.signatures.as_ref().filter(|_| is_white == plan.white_is_crowded),
            ))
        };
        let (probes, labels) = match list(0)? {
            (quarter, groups, Some(signatures)) => signatures.probes(quarter, &groups),
            (quarter, groups, None) => (Probes::new(quarter, &groups), Labels::default()),
        };
        let (bitsets, labels) = match list(1)? {
            (quarter, groups, Some(signatures)) => signatures.bitsets(&quarter, &groups),
            (quarter, groups, None) => (Bitsets::new(plan.size, &quarter, &groups), labels),
        };
        Ok(Self { probes, bitsets, labels })
    }

    pub(super) fn bytes(&self) -> usize {
        self.probes.bytes() + self.bitsets.bytes() + size_of_val(&self.labels.columns[..])
    }
}
