//! An automaton whose sets of states are a few words. The transitions that read the same symbol
//! and go equally far are one mask and one rotation, and patterns of runs have only a few of those.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::Automaton;
use super::states::States;
use super::stretch::Stretch;
use crate::propagate::{Filter, Priority, Progress, Wiring};
use crate::store::{Atom, Cell, Cells, MAX_VALUE, Outcome, State, View, Why, ones};

/// With more, following the living edges is faster.
const MAX_MOVES: usize = 24;

/// The filter, if the automaton suits it. Presolve has left the views only the automaton's symbols.
pub(super) fn filter(
    views: &[View],
    automaton: &Automaton,
    cells: &mut Cells,
) -> Option<Box<dyn Filter>> {
    match automaton.states.div_ceil(64) {
        1 => with_words::<1>(views, automaton, cells),
        2 => with_words::<2>(views, automaton, cells),
        3..=4 => with_words::<4>(views, automaton, cells),
        5..=8 => with_words::<8>(views, automaton, cells),
        _ => None,
    }
}

fn with_words<const WORDS: usize>(
    views: &[View],
    automaton: &Automaton,
    cells: &mut Cells,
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
        *moves.entry((1 << symbol, distance as u32)).or_insert(States::NONE) |= States::one(from);
    }
    let moves: Vec<_> = moves
        .into_iter()
        .map(|((symbol, distance), sources)| Move { sources, distance, symbol })
        .collect();
    if moves.len() > MAX_MOVES {
        return None;
    }
    let whole = Stretch {
        places: 0..views.len(),
        before: States::one(automaton.start),
        after: automaton
            .accepting
            .iter()
            .fold(States::NONE, |states, &state| states | States::one(state)),
    };
    let (views, layers) = (views.into(), vec![(States::<WORDS>::NONE, 0); views.len()]);
    let (ends, open) = ([whole.before, whole.after], whole.add_to(cells));
    // Runs of one symbol among another have three moves, and a loop of known length is unrolled.
    Some(match moves[..] {
        [a, b, c] => Box::new(Shifts { views, moves: [a, b, c], least_symbol, ends, open, layers }),
        _ => Box::new(Shifts {
            views,
            moves: Arc::<[_]>::from(moves),
            least_symbol,
            ends,
            open,
            layers,
        }),
    })
}

#[derive(Clone, Copy)]
struct Move<const WORDS: usize> {
    sources: States<WORDS>,
    distance: u32,
    /// One bit, counted from the least symbol.
    symbol: u64,
}

impl<const WORDS: usize> Move<WORDS> {
    /// Where it leads from `states`, if its symbol is among `symbols`.
    #[inline]
    fn forward(&self, states: States<WORDS>, symbols: u64) -> States<WORDS> {
        (states & self.sources.only_if(symbols & self.symbol != 0)).rotate_up(self.distance)
    }

    /// From where it leads to `states`, if its symbol is among `symbols`.
    #[inline]
    fn backward(&self, states: States<WORDS>, symbols: u64) -> States<WORDS> {
        states.rotate_down(self.distance) & self.sources.only_if(symbols & self.symbol != 0)
    }
}

/// Where any of `moves` leads from `states`.
#[inline]
fn forward<const WORDS: usize>(
    moves: &[Move<WORDS>],
    states: States<WORDS>,
    symbols: u64,
) -> States<WORDS> {
    moves.iter().fold(States::NONE, |next, step| next | step.forward(states, symbols))
}

/// From where any of `moves` leads to `states`.
#[inline]
fn backward<const WORDS: usize>(
    moves: &[Move<WORDS>],
    states: States<WORDS>,
    symbols: u64,
) -> States<WORDS> {
    moves.iter().fold(States::NONE, |sources, step| sources | step.backward(states, symbols))
}

#[derive(Clone)]
struct Shifts<M, const WORDS: usize> {
    views: Arc<[View]>,
    moves: M,
    least_symbol: i64,
    /// The start, and the accepting states.
    ends: [States<WORDS>; 2],
    /// The stretch outside which all items are fixed.
    open: Cell,
    /// Scratch: for each item, a set of states and its symbols.
    layers: Vec<(States<WORDS>, u64)>,
}

impl<M: AsRef<[Move<WORDS>]>, const WORDS: usize> Shifts<M, WORDS> {
    /// Takes the fixed items off both ends of the open stretch.
    #[inline]
    fn shorten(&self, state: &mut State) -> Stretch<WORDS> {
        let (moves, mut open) = (self.moves.as_ref(), Stretch::load(&state.cells, self.open));
        let Range { start, end } = open.places;
        let only_symbol = |&view: &View| {
            Some(state.window(view, self.least_symbol)).filter(|symbols| symbols.is_power_of_two())
        };
        for symbol in self.views[open.places.clone()].iter().map_while(only_symbol) {
            open.before = forward(moves, open.before, symbol);
            open.places.start += 1;
        }
        for symbol in self.views[open.places.clone()].iter().rev().map_while(only_symbol) {
            open.after = backward(moves, open.after, symbol);
            open.places.end -= 1;
        }
        if open.places.start > start {
            open.store_start(&mut state.cells, self.open);
        }
        if open.places.end < end {
            open.store_end(&mut state.cells, self.open);
        }
        open
    }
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
        let Stretch { places, before: mut states, after } = self.shorten(state);
        let (moves, views) = (self.moves.as_ref(), &self.views[places.clone()]);
        let layers = &mut self.layers[..views.len()];
        for (layer, &view) in layers.iter_mut().zip(views) {
            let symbols = state.window(view, self.least_symbol);
            *layer = (states, symbols);
            states = forward(moves, states, symbols);
        }
        states = states & after;
        if !states.any() {
            return state.fail(|why| why.later(self.views.len()));
        }
        for (place, &(reached, symbols)) in places.zip(layers.iter()).rev() {
            let (mut sources, mut used) = (States::NONE, 0);
            for step in moves {
                let found = step.backward(states, symbols) & reached;
                sources |= found;
                used |= step.symbol * u64::from(found.any());
            }
            if used != symbols {
                state.remove_window(self.views[place], self.least_symbol, !used, |why| {
                    why.later(place);
                })?;
            }
            states = sources;
        }
        Ok(if views.len() > 1 { Progress::Stable } else { Progress::Entailed })
    }

    /// Cites only the removals that, if undone, would open a path through the pruned symbol.
    fn explain(&mut self, pruned: usize, atom: Atom, why: &mut Why) {
        let (moves, [start, mut states]) = (self.moves.as_ref(), self.ends);
        let alphabet = moves.iter().fold(0_u64, |symbols, step| symbols | step.symbol);
        let lacks = |view: View, symbol: usize| view.is_not(self.least_symbol + symbol as i64);
        for (place, &view) in self.views.iter().enumerate().rev() {
            let symbols = if place == pruned {
                1 << (view.removed_by(atom) - self.least_symbol)
            } else {
                why.window(view, self.least_symbol, alphabet)
            };
            self.layers[place] = (states, symbols);
            states = backward(moves, states, symbols);
        }
        let mut states = start;
        for (place, (&(leads_to_end, symbols), &view)) in
            self.layers.iter().zip(self.views.iter()).enumerate()
        {
            let opens = |step: &Move<WORDS>| (step.forward(states, u64::MAX) & leads_to_end).any();
            let opening = moves
                .iter()
                .fold(0, |symbols, step| symbols | (step.symbol * u64::from(opens(step))));
            let mut allowed = symbols;
            for symbol in ones(if place == pruned { 0 } else { alphabet & !symbols }) {
                if opening >> symbol & 1 == 1 {
                    why.cite(lacks(view, symbol));
                } else {
                    allowed |= u64::from(!why.is_given(lacks(view, symbol))) << symbol;
                }
            }
            states = forward(moves, states, allowed);
        }
    }
}
