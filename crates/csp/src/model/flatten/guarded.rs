//! Global constraints under a condition.
//!
//! The constraint is posted on stand-ins. They equal the operands where the condition is true, and
//! elsewhere a fixed solution of the constraint, its *witness*.

use std::sync::Arc;

use super::Flattener;
use crate::model::{Automaton, Closure, Error, FlatFact, Global, IntVar, Kind, MAX_VALUE, element};

impl Flattener<'_> {
    /// Has the propagator of `global` enforce it, if there is no guard or it is true. Returns false
    /// if the decomposition is to do that, because it prunes as well or there is no witness.
    pub(super) fn post_guarded(
        &mut self,
        guard: Option<FlatFact>,
        global: &Global<IntVar>,
    ) -> Result<bool, Error> {
        let relaxed = match guard {
            Some(guard) => self.relaxed(guard, global)?,
            None => Some(global.clone()),
        };
        Ok(relaxed.map(|global| self.add_global(global)).is_some())
    }

    pub(super) fn add_global(&mut self, global: Global<IntVar>) {
        self.add(None, Kind::Global(Box::new(global)));
    }

    /// A constraint that means `global` where `guard` is true, and always holds elsewhere.
    fn relaxed(
        &mut self,
        guard: FlatFact,
        global: &Global<IntVar>,
    ) -> Result<Option<Global<IntVar>>, Error> {
        let flag = self.total(self.unflattened(guard))?;
        let zeros = std::iter::repeat(0);
        Ok(Some(match global {
            Global::BinPacking(_) => return Ok(None),
            Global::Cardinality { .. } | Global::Lex { .. } => return Ok(None),
            Global::Circuit { successors, may_skip: false } if successors.len() == 1 => {
                return Ok(None);
            }
            Global::AllDifferent { items, exempt } => {
                let first = self.least(items)?.min(MAX_VALUE - items.len() as i64);
                let items = self.stand_ins(flag, items, first..)?;
                Global::AllDifferent { items, exempt: exempt.clone() }
            }
            &Global::Circuit { ref successors, may_skip } => {
                let ring = (1..successors.len() as i64).chain([0]);
                Global::Circuit { successors: self.stand_ins(flag, successors, ring)?, may_skip }
            }
            Global::Cumulative { starts, durations, demands, capacity } => {
                let durations = durations.iter().map(|&duration| self.amount(flag, duration));
                Global::Cumulative {
                    starts: starts.clone(),
                    durations: durations.collect::<Result<_, _>>()?,
                    demands: self.stand_ins(flag, demands, zeros)?,
                    capacity: self.amount(flag, *capacity)?,
                }
            }
            Global::Disjunctive { starts, durations, setups } => Global::Disjunctive {
                starts: starts.clone(),
                durations: self.stand_ins(flag, durations, zeros)?,
                setups: setups.clone(),
            },
            Global::Graph(graph) if graph.nodes.is_empty() => return Ok(None),
            Global::Graph(graph) => self.relaxed_graph(flag, graph)?,
            Global::Inverse { forward, backward } => Global::Inverse {
                forward: self.stand_ins(flag, forward, 0..)?,
                backward: self.stand_ins(flag, backward, 0..)?,
            },
            Global::Predicate { items, test: Closure(test) } => {
                let test = Arc::clone(test);
                let test = Closure(Arc::new(move |values| values[0] == 0 || test(&values[1..])));
                Global::Predicate { items: [&[flag], &items[..]].concat(), test }
            }
            Global::Rectangles(rectangles) => self.relaxed_rectangles(flag, rectangles)?,
            Global::Regular { items, automaton } => {
                let filler = self.least(items)?;
                let word = self.stand_ins(flag, items, std::iter::repeat(filler))?;
                let Some(automaton) = with_bypass(automaton, filler) else { return Ok(None) };
                Global::Regular { items: [vec![flag], word].concat(), automaton: automaton.into() }
            }
            Global::Routes(_) => unreachable!("routes are posted under no condition"),
            Global::Table { items, cells } => {
                let fits = |(&item, value): (&IntVar, &i64)| {
                    self.model.bounds(item).is_ok_and(|(min, max)| (min..=max).contains(value))
                };
                let mut rows = cells.chunks_exact(items.len());
                let Some(row) = rows.find(|&row| items.iter().zip(row).all(fits)) else {
                    return Ok(None);
                };
                let items = self.stand_ins(flag, items, row.iter().copied())?;
                Global::Table { items, cells: Arc::clone(cells) }
            }
        }))
    }

    /// Variables that equal `vars` where `flag` is 1, and `witness` where it is 0.
    pub(super) fn stand_ins(
        &mut self,
        flag: IntVar,
        vars: &[IntVar],
        witness: impl Iterator<Item = i64>,
    ) -> Result<Vec<IntVar>, Error> {
        vars.iter().zip(witness).map(|(&var, value)| self.switched(flag, var, value)).collect()
    }

    pub(super) fn switched(
        &mut self,
        flag: IntVar,
        var: IntVar,
        witness: i64,
    ) -> Result<IntVar, Error> {
        match var.constant() {
            Some(value) => self.total(flag * (value - witness) + witness),
            None => self.total(element([witness.into(), var], flag)),
        }
    }

    /// A variable that equals `var` where `flag` is 1, and is not negative where it is 0.
    fn amount(&mut self, flag: IntVar, var: IntVar) -> Result<IntVar, Error> {
        if self.model.bounds(var)?.0 >= 0 { Ok(var) } else { self.switched(flag, var, 0) }
    }

    /// The least value of any of `vars`.
    fn least(&self, vars: &[IntVar]) -> Result<i64, Error> {
        vars.iter().try_fold(MAX_VALUE, |least, &var| Ok(least.min(self.model.bounds(var)?.0)))
    }
}

/// An automaton that accepts a 1 and then a word of `automaton`, or a 0 and then only `filler`.
fn with_bypass(automaton: &Automaton, filler: i64) -> Option<Automaton> {
    let states = automaton.states.checked_add(2)?;
    let (start, bypass) = (states - 2, states - 1);
    let accepting = automaton.accepting.iter().copied().chain([bypass]);
    let added = [(start, 0, bypass), (start, 1, automaton.start), (bypass, filler, bypass)];
    let transitions = automaton.transitions.iter().copied().chain(added);
    Some(Automaton::new(states, start, accepting).transitions(transitions))
}
