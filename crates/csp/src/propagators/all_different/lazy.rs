//! All different for very many views, where removing each value from all the others would take
//! quadratic memory.
//!
//! It keeps the set of the values that are taken, and fails if one is taken twice. It moves bounds past
//! those values only for the first few open views, which a search then prefers, and for the views whose
//! bounds change.

use std::collections::HashMap;
use std::sync::Arc;

use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Cell, Conflict, Outcome, Side, State, Var, View, Why};
use crate::model::Consistency;
use crate::propagators::Builder;

/// With at most so many views, every value is removed at once.
pub(super) const MAX_EAGER: usize = 2048;

/// How many open views are kept off the values that are taken.
const FRONT: usize = 8;

impl Builder {
    /// Installs the long lists of views that must differ. Where lists share variables, as for queens,
    /// the search depends on the sizes of the domains, so those are not lazy.
    pub(crate) fn install_long_lists(&mut self) -> Outcome {
        let (lists, mut uses) = (std::mem::take(&mut self.long_lists), HashMap::<Var, u32>::new());
        lists.iter().flatten().for_each(|view| *uses.entry(view.var()).or_default() += 1);
        self.consistency = Consistency::Default;
        lists.iter().try_for_each(|views| {
            let is_alone =
                views.iter().all(|&view| uses[&view.var()] == 1 || self.state.is_fixed(view));
            let values = super::union(self, views);
            match values
                .bounds()
                .filter(|(least, most)| is_alone && most - least < 64 * views.len() as i64)
            {
                _ if values.size() < views.len() as u64 => Err(Conflict(())),
                Some(bounds) => install(self, views, bounds),
                None => super::install(self, views),
            }
        })
    }
}

fn install(builder: &mut Builder, views: &[View], (least, most): (i64, i64)) -> Outcome {
    let (span, cells) = ((most - least + 1) as usize, &mut builder.state.cells);
    let propagator = Lazy {
        views: views.iter().map(|&view| view - least).collect(),
        places: Arc::new(views.iter().map(|view| view.var()).zip(0..).collect()),
        owners: vec![0; span],
        taken: cells.add(std::iter::repeat_n(0, span.div_ceil(64))),
        first_open: cells.add([0]),
        changed: (0..views.len()).collect(),
    };
    builder.add(propagator)
}

#[derive(Clone)]
struct Lazy {
    /// The views, shifted to start at zero.
    views: Arc<[View]>,
    places: Arc<HashMap<Var, usize>>,
    /// For each value that is taken, the place of its view.
    owners: Vec<usize>,
    /// A bit for each value.
    taken: Cell,
    first_open: Cell,
    /// The places of the views whose bounds may have changed.
    changed: Vec<usize>,
}

impl Lazy {
    fn word(&self, state: &State, value: i64) -> u64 {
        state.cells.get(self.taken.nth(value as usize / 64)) as u64
    }

    fn take(&mut self, state: &mut State, place: usize, value: i64) -> Outcome {
        let (word, bit, owner) =
            (self.word(state, value), 1 << (value % 64), self.owners[value as usize]);
        if word & bit == 0 {
            self.owners[value as usize] = place;
            state.cells.set(self.taken.nth(value as usize / 64), (word | bit) as i64);
        } else if owner != place {
            return state
                .fail(|why| why.cite_all([owner, place].map(|at| self.views[at].is(value))));
        }
        Ok(())
    }

    /// Moves both bounds of an open view past the values that are taken.
    fn skip_taken(&self, state: &mut State, place: usize) -> Outcome {
        let view = self.views[place];
        let (mut min, mut max) = state.bounds(view);
        while let run @ 1.. =
            if min <= max { (self.word(state, min) >> (min % 64)).trailing_ones() } else { 0 }
        {
            (min, state.extra_work) = (min + i64::from(run), state.extra_work + 1);
        }
        state.set_min(view, min.min(max + 1), |why| why.later(place))?;
        while let run @ 1.. =
            if min <= max { (self.word(state, max) << (63 - max % 64)).leading_ones() } else { 0 }
        {
            (max, state.extra_work) = (max - i64::from(run), state.extra_work + 1);
        }
        state.set_max(view, max, |why| why.later(place))
    }
}

impl Propagator for Lazy {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        let mut sides = Vec::from_iter(self.views.iter().flat_map(|view| [view.side, -view.side]));
        sides.sort_unstable();
        sides.dedup();
        subscriber.follow(sides);
        subscriber.costs(4 * FRONT);
        Priority::Constant
    }

    fn notice(&mut self, side: Side) {
        self.changed.push(self.places[&side.var()]);
    }

    fn notice_all(&mut self) {
        self.changed = (0..self.views.len()).collect();
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let changed = std::mem::take(&mut self.changed);
        state.extra_work += changed.len() as u64;
        for &place in &changed {
            state
                .value(self.views[place])
                .map_or(Ok(()), |value| self.take(state, place, value))?;
        }
        let is_open = |&place: &usize| !state.is_fixed(self.views[place]);
        let front = Vec::from_iter(
            (state.cells.get(self.first_open) as usize..self.views.len())
                .filter(is_open)
                .take(FRONT),
        );
        state.extra_work += front.last().map_or(0, |last| last - front[0]) as u64;
        state
            .cells
            .update(self.first_open, front.first().copied().unwrap_or(self.views.len()) as i64);
        for place in changed.into_iter().chain(front) {
            if !state.is_fixed(self.views[place]) {
                self.skip_taken(state, place)?;
            }
        }
        Ok(Progress::Pruned)
    }

    fn explain(&mut self, place: usize, atom: Atom, why: &mut Why) {
        let view = self.views[place];
        let skipped = if atom.side() == view.side {
            why.cite_min(view);
            why.min(view)..view.least_by(atom)
        } else {
            why.cite_max(view);
            view.most_by(atom) + 1..why.max(view) + 1
        };
        why.cite_all(skipped.map(|value| self.views[self.owners[value as usize]].is(value)));
    }
}
