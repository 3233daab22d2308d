//! `values[index] == result` for a list of numbers, domain consistent.

use std::sync::Arc;

use super::Builder;
use crate::propagate::{Filter, Lists, Priority, Progress, Wiring};
use crate::store::{Atom, Domain, Outcome, State, View, Why};

impl Builder {
    /// `values[index] == result`, for an index that is within the list.
    pub(super) fn lookup(&mut self, index: View, values: &[i64], result: View) -> Outcome {
        let mut distinct: Vec<i64> =
            self.state.values(index).map(|place| values[place as usize]).collect();
        distinct.sort_unstable();
        distinct.dedup();
        self.member(Atom::TRUE, result, &distinct.iter().copied().collect::<Domain>())?;
        let rank = |value: &i64| distinct.binary_search(value).unwrap_or(0) as u32;
        let ranks: Vec<u32> = values.iter().map(rank).collect();
        let reachable =
            self.state.values(index).map(|place| (ranks[place as usize] as usize, place as u32));
        let places = Lists::grouped(distinct.len(), reachable);
        let supported = vec![false; distinct.len()];
        self.filter(Lookup {
            index,
            result,
            data: Arc::new(Data { distinct, ranks, places }),
            supported,
        })
    }
}

struct Data {
    /// The values that the result can take, sorted.
    distinct: Vec<i64>,
    /// For each place in the list, where its value is in `distinct`.
    ranks: Vec<u32>,
    /// For each distinct value, its places in the list.
    places: Lists<u32>,
}

#[derive(Clone)]
struct Lookup {
    index: View,
    result: View,
    data: Arc<Data>,
    supported: Vec<bool>,
}

const INDEX: usize = 0;
const RESULT_MIN: usize = 1;
const RESULT_MAX: usize = 2;
const RESULT_VALUE: usize = 3;

impl Filter for Lookup {
    fn wire(&self, wiring: &mut Wiring) -> Priority {
        wiring.on_domain([&self.index, &self.result]);
        wiring.costs(self.data.ranks.len());
        if self.data.ranks.len() <= 64 { Priority::Linear } else { Priority::Slow }
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (Data { distinct, ranks, .. }, result) = (&*self.data, self.result);
        self.supported.fill(false);
        let (mut lowest, mut highest, mut found) = (usize::MAX, 0, 0);
        let mut fits = |state: &State, place: i64| {
            let rank = ranks[place as usize] as usize;
            let fits = state.contains(result, distinct[rank]);
            if fits {
                found += u64::from(!std::mem::replace(&mut self.supported[rank], true));
                (lowest, highest) = (lowest.min(rank), highest.max(rank));
            }
            fits
        };
        state.retain(self.index, &mut fits, |why, _| why.later(INDEX))?;
        state.set_min(result, distinct[lowest], |why| why.later(RESULT_MIN))?;
        state.set_max(result, distinct[highest], |why| why.later(RESULT_MAX))?;
        if state.size(result) > found {
            for rank in (lowest..highest).filter(|&rank| !self.supported[rank]) {
                state.remove(result, distinct[rank], |why| why.later(RESULT_VALUE))?;
            }
        }
        Ok(Progress::Stable)
    }

    fn explain(&mut self, hint: usize, atom: Atom, why: &mut Why) {
        let (Data { distinct, ranks, places }, index, result) =
            (&*self.data, self.index, self.result);
        let rank_of = |value: i64| distinct.partition_point(|&other| other < value);
        let excluded = match hint {
            INDEX => {
                return why.cite(
                    result.is_not(distinct[ranks[index.removed_by(atom) as usize] as usize]),
                );
            }
            RESULT_MIN => 0..rank_of(result.least_by(atom)),
            RESULT_MAX => rank_of(result.most_by(atom) + 1)..distinct.len(),
            _ => rank_of(result.removed_by(atom))..rank_of(result.removed_by(atom) + 1),
        };
        why.cite_all(
            excluded.flat_map(|rank| &places[rank]).map(|&place| index.is_not(place.into())),
        );
    }
}
