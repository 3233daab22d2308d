//! An automaton of up to 64 states as a word of them. The transitions that read the same symbol
//! and go equally far are one mask and one rotation, and patterns of runs have only a few of those.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Automaton;
use crate::propagate::{Filter, Priority, Progress, Wiring};
use crate::store::{Atom, MAX_VALUE, Outcome, State, View, Why, ones};

/// With more, following the living edges is faster.
const MAX_MOVES: usize = 24;

#[derive(Clone, Copy)]
struct Move {
    sources: u64,
    distance: u32,
    /// Counted from the least symbol.
    symbol: u32,
}

impl Move {
    /// Where it leads from `states`, if its symbol is among `symbols`.
    #[inline]
    fn forward(self, states: u64, symbols: u64) -> u64 {
        (states & self.sources & (symbols >> self.symbol & 1).wrapping_neg())
            .rotate_left(self.distance)
    }

    /// From where it leads to `states`, if its symbol is among `symbols`.
    #[inline]
    fn backward(self, states: u64, symbols: u64) -> u64 {
        states.rotate_right(self.distance)
            & self.sources
            & (symbols >> self.symbol & 1).wrapping_neg()
    }
}

#[derive(Clone)]
pub(super) struct Shifts {
    views: Arc<[View]>,
    moves: Arc<[Move]>,
    least_symbol: i64,
    start: u64,
    accepting: u64,
    /// Scratch: for each item, a set of states and its symbols.
    layers: Vec<(u64, u64)>,
}

impl Shifts {
    /// Presolve has left the views only the automaton's symbols.
    pub(super) fn new(views: &[View], automaton: &Automaton) -> Option<Self> {
        let least_symbol = automaton.transitions.iter().map(|transition| transition.1).min()?;
        if automaton.states > 64
            || views.is_empty()
            || least_symbol.unsigned_abs() > MAX_VALUE as u64
        {
            return None;
        }
        let mut moves = BTreeMap::new();
        for &(from, symbol, to) in &automaton.transitions {
            let symbol = Some(symbol.abs_diff(least_symbol)).filter(|&symbol| symbol < 64)?;
            *moves.entry((symbol as u32, ((64 + to - from) % 64) as u32)).or_insert(0) |= 1 << from;
        }
        (moves.len() <= MAX_MOVES).then(|| Self {
            views: views.into(),
            moves: moves
                .into_iter()
                .map(|((symbol, distance), sources)| Move { sources, distance, symbol })
                .collect(),
            least_symbol,
            start: 1 << automaton.start,
            accepting: automaton.accepting.iter().fold(0, |states, state| states | 1 << state),
            layers: vec![(0, 0); views.len()],
        })
    }
}

impl Filter for Shifts {
    fn wire(&self, wiring: &mut Wiring) -> Priority {
        wiring.on_domain(self.views.iter());
        wiring.costs(self.views.len() * self.moves.len());
        Priority::Slow
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let mut states = self.start;
        for (layer, &view) in self.layers.iter_mut().zip(self.views.iter()) {
            let symbols = state.window(view, self.least_symbol);
            *layer = (states, symbols);
            states = self.moves.iter().fold(0, |next, step| next | step.forward(states, symbols));
        }
        states &= self.accepting;
        if states == 0 {
            return state.fail(|why| why.later(self.views.len()));
        }
        for (place, &(reached, symbols)) in self.layers.iter().enumerate().rev() {
            let (mut sources, mut used) = (0, 0);
            for step in self.moves.iter() {
                let found = step.backward(states, symbols) & reached;
                sources |= found;
                used |= u64::from(found != 0) << step.symbol;
            }
            if used != symbols {
                state.remove_window(self.views[place], self.least_symbol, !used, |why| {
                    why.later(place);
                })?;
            }
            states = sources;
        }
        Ok(Progress::Stable)
    }

    /// Cites only the removals that, if undone, would open a path through the pruned symbol.
    fn explain(&mut self, pruned: usize, atom: Atom, why: &mut Why) {
        let alphabet = self.moves.iter().fold(0_u64, |symbols, step| symbols | 1 << step.symbol);
        let lacks = |view: View, symbol: usize| view.is_not(self.least_symbol + symbol as i64);
        let mut states = self.accepting;
        for (place, &view) in self.views.iter().enumerate().rev() {
            let symbols = if place == pruned {
                1 << (view.removed_by(atom) - self.least_symbol)
            } else {
                ones(alphabet).fold(0, |symbols, symbol| {
                    symbols | u64::from(!why.holds(lacks(view, symbol))) << symbol
                })
            };
            self.layers[place] = (states, symbols);
            states =
                self.moves.iter().fold(0, |sources, step| sources | step.backward(states, symbols));
        }
        let mut states = self.start;
        for (place, (&(leads_to_end, symbols), &view)) in
            self.layers.iter().zip(self.views.iter()).enumerate()
        {
            let opening =
                self.moves.iter().filter(|step| step.forward(states, u64::MAX) & leads_to_end != 0);
            let opening = opening.fold(0, |symbols, step| symbols | 1 << step.symbol);
            let mut allowed = symbols;
            for symbol in ones(if place == pruned { 0 } else { alphabet & !symbols }) {
                if opening >> symbol & 1 == 1 {
                    why.cite(lacks(view, symbol));
                } else {
                    allowed |= u64::from(!why.is_given(lacks(view, symbol))) << symbol;
                }
            }
            states = self.moves.iter().fold(0, |next, step| next | step.forward(states, allowed));
        }
    }
}
