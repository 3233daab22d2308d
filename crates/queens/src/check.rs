//! Why queens are no solution, found in linear time.

use std::fmt;

use fixedbitset::FixedBitSet;

use crate::{Rule, Square, Threat};

/// Why a position is no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// Two queens attack each other.
    #[error(transparent)]
    Attack(#[from] Attack),
    /// A queen stands on a blocked square.
    #[error("the queen on {0} stands on a blocked square")]
    Blocked(Square),
    /// This row, counted from 0, has no queen.
    #[error("row {} has no queen", .0 + 1)]
    EmptyRow(usize),
}

/// Two queens that attack each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Attack {
    /// The upper one first.
    pub queens: [Square; 2],
    /// How they do.
    pub threat: Threat,
    size: usize,
}

impl fmt::Display for Attack {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [first, second] = self.queens.map(|queen| queen.describe(self.size));
        let how = match self.threat {
            Threat::Row => "share a row",
            Threat::Column => "share a column",
            Threat::Diagonal => "share a diagonal",
            Threat::WrappedDiagonal => "share a diagonal that wraps around the edge",
            Threat::KnightMove => "are a knight's move apart",
        };
        write!(formatter, "the queens on {first} and on {second} {how}")
    }
}

/// The first attack among different squares of a board, which come in order.
pub(crate) fn first_attack(
    queens: impl Iterator<Item = Square> + Clone,
    size: usize,
    rule: Rule,
) -> Option<Attack> {
    let mut columns = FixedBitSet::with_capacity(size);
    let mut diagonals = [(); 2].map(|()| FixedBitSet::with_capacity(2 * size));
    // No earlier queen can share a row or be a knight's move away.
    let mut recent: [Option<Square>; 2] = [None; 2];
    let attacked = queens.clone().find(|&queen| {
        let [rising, falling] = rule.diagonals(queen, size);
        let is_near = |other: &Square| {
            other.row == queen.row
                || (rule == Rule::Knight && rule.threat(*other, queen, size).is_some())
        };
        let is_attacked = columns.put(queen.column)
            | diagonals[0].put(rising)
            | diagonals[1].put(falling)
            | recent.iter().flatten().any(is_near);
        recent = [recent[1], Some(queen)];
        is_attacked
    })?;
    queens.take_while(|&queen| queen < attacked).find_map(|queen| {
        Some(Attack {
            queens: [queen, attacked],
            threat: rule.threat(queen, attacked, size)?,
            size,
        })
    })
}
