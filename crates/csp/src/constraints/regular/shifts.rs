//! An automaton whose sets of states are a few words. The transitions that read the same symbol
//! and go equally far are one mask and one rotation, and patterns of runs have only a few of those.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Automaton;
use super::states::States;
use crate::propagate::{Filter, Priority, Progress, Wiring};
use crate::store::{Atom, MAX_VALUE, Outcome, State, View, Why, ones};

/// With more, following the living edges is faster.
const MAX_MOVES: usize = 24;

/// The filter, if the automaton suits it. Presolve has left the views only the automaton's symbols.
pub(super) fn filter(views: &[View], automaton: &Automaton) -> Option<Box<dyn Filter>> {
    match automaton.states.div_ceil(64) {
        1 => with_words::<1>(views, automaton),
        2 => with_words::<2>(views, automaton),
        3..=4 => with_words::<4>(views, automaton),
        5..=8 => with_words::<8>(views, automaton),
        _ => None,
    }
}

fn with_words<const WORDS: usize>(
    views: &[View],
    automaton: &Automaton,
) -> Option<Box<dyn Filter>> {
    let least_symbol = automaton.transitions.iter().map(|transition| transition.1).min()?;
    if views.is_empty() || least_symbol.unsigned_abs() > MAX_VALUE as u64 {
        return None;
    }
    let mut moves = BTreeMap::new();
    for &(from, symbol, to) in &automaton.transitions {
        let symbol = Some(symbol.abs_diff(least_symbol)).filter(|&symbol| symbol < 64)?;
        let distance =
            Some((64 * WORDS + to - from) % (64 * WORDS)).filter(|&distance| distance < 64)?;
        *moves.entry((symbol as u32, distance as u32)).or_insert(States::NONE) |= States::one(from);
    }
    let moves: Vec<_> = moves
        .into_iter()
        .map(|((symbol, distance), sources)| Move { sources, distance, symbol })
        .collect();
    let ends =
        automaton.accepting.iter().fold(States::NONE, |states, &state| states | States::one(state));
    let (ends, layers) =
        ([States::one(automaton.start), ends], vec![(States::<WORDS>::NONE, 0); views.len()]);
    let views = views.into();
    // Runs of one symbol among another have three moves, and a loop of known length is unrolled.
    match moves[..] {
        [a, b, c] => Some(Box::new(Shifts { views, moves: [a, b, c], least_symbol, ends, layers })),
        _ if moves.len() > MAX_MOVES => None,
        _ => Some(Box::new(Shifts {
            views,
            moves: Arc::<[_]>::from(moves),
            least_symbol,
            ends,
            layers,
        })),
    }
}

#[derive(Clone, Copy)]
struct Move<const WORDS: usize> {
    sources: States<WORDS>,
    distance: u32,
    /// Counted from the least symbol.
    symbol: u32,
}

impl<const WORDS: usize> Move<WORDS> {
    /// Where it leads from `states`, if its symbol is among `symbols`.
    #[inline]
    fn forward(&self, states: States<WORDS>, symbols: u64) -> States<WORDS> {
        (states & self.sources.only_if(symbols >> self.symbol & 1 == 1)).rotate_up(self.distance)
    }

    /// From where it leads to `states`, if its symbol is among `symbols`.
    #[inline]
    fn backward(&self, states: States<WORDS>, symbols: u64) -> States<WORDS> {
        states.rotate_down(self.distance) & self.sources.only_if(symbols >> self.symbol & 1 == 1)
    }
}

#[derive(Clone)]
struct Shifts<M, const WORDS: usize> {
    views: Arc<[View]>,
    moves: M,
    least_symbol: i64,
    /// The start, and the accepting states.
    ends: [States<WORDS>; 2],
    /// Scratch: for each item, a set of states and its symbols.
    layers: Vec<(States<WORDS>, u64)>,
}

impl<M: AsRef<[Move<WORDS>]> + Clone + Send + 'static, const WORDS: usize> Filter
    for Shifts<M, WORDS>
{
    fn wire(&self, wiring: &mut Wiring) -> Priority {
        wiring.on_domain(self.views.iter());
        wiring.costs(self.views.len() * self.moves.as_ref().len() * WORDS);
        Priority::Slow
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (moves, [mut states, accepting]) = (self.moves.as_ref(), self.ends);
        for (layer, &view) in self.layers.iter_mut().zip(self.views.iter()) {
            let symbols = state.window(view, self.least_symbol);
            *layer = (states, symbols);
            states =
                moves.iter().fold(States::NONE, |next, step| next | step.forward(states, symbols));
        }
        states = states & accepting;
        if !states.any() {
            return state.fail(|why| why.later(self.views.len()));
        }
        // The fixed items at the start are on every path.
        let settled = self.layers.iter().take_while(|layer| layer.1 & (layer.1 - 1) == 0).count();
        for (place, &(reached, symbols)) in self.layers.iter().enumerate().skip(settled).rev() {
            let (mut sources, mut used) = (States::NONE, 0);
            for step in moves {
                let found = step.backward(states, symbols) & reached;
                sources |= found;
                used |= u64::from(found.any()) << step.symbol;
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
        let (moves, [start, mut states]) = (self.moves.as_ref(), self.ends);
        let alphabet = moves.iter().fold(0_u64, |symbols, step| symbols | 1 << step.symbol);
        let lacks = |view: View, symbol: usize| view.is_not(self.least_symbol + symbol as i64);
        for (place, &view) in self.views.iter().enumerate().rev() {
            let symbols = if place == pruned {
                1 << (view.removed_by(atom) - self.least_symbol)
            } else {
                why.window(view, self.least_symbol, alphabet)
            };
            self.layers[place] = (states, symbols);
            states = moves
                .iter()
                .fold(States::NONE, |sources, step| sources | step.backward(states, symbols));
        }
        let mut states = start;
        for (place, (&(leads_to_end, symbols), &view)) in
            self.layers.iter().zip(self.views.iter()).enumerate()
        {
            let opens = |step: &Move<WORDS>| (step.forward(states, u64::MAX) & leads_to_end).any();
            let opening = moves
                .iter()
                .fold(0, |symbols, step| symbols | u64::from(opens(step)) << step.symbol);
            let mut allowed = symbols;
            for symbol in ones(if place == pruned { 0 } else { alphabet & !symbols }) {
                if opening >> symbol & 1 == 1 {
                    why.cite(lacks(view, symbol));
                } else {
                    allowed |= u64::from(!why.is_given(lacks(view, symbol))) << symbol;
                }
            }
            states =
                moves.iter().fold(States::NONE, |next, step| next | step.forward(states, allowed));
        }
    }
}
