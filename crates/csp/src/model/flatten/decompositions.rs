//! Each global constraint as a condition, which can be negated.
//!
//! The variables that these add are functions of the operands, whether the constraint holds or not.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Flattener;
use crate::model::{
    Automaton, Closure, Condition, Domain, Error, Expr, Fact, Global, IntVar, all, any, count, sum,
};
use crate::parameters::flatten::MAX_PAIRWISE_ITEMS;

impl Flattener<'_> {
    /// A condition that is true exactly where `global` holds.
    pub(super) fn decompose(&mut self, global: &Global<IntVar>) -> Result<Condition, Error> {
        match global {
            Global::AllDifferent { items, exempt } => self.are_different(items, exempt),
            Global::BinPacking(packing) => self.is_packed(packing),
            Global::Cardinality { counts, items, values } => {
                Ok(all(values.iter().zip(counts).map(|(value, n)| count(items, value).eq(n))))
            }
            Global::Circuit { successors, may_skip } => self.is_circuit(successors, *may_skip),
            Global::Cumulative { starts, durations, demands, capacity } => {
                self.tasks_fit(starts, durations, demands, *capacity)
            }
            Global::Disjunctive { starts, durations, setups } => {
                let ones = vec![1.into(); starts.len()];
                let are_apart = self.tasks_fit(starts, durations, &ones, 1.into())?;
                let Some(setups) = setups else { return Ok(are_apart) };
                Ok(are_apart & self.keeps_setups(starts, durations, setups)?)
            }
            Global::Graph(_) => self.evaluated(global),
            Global::Inverse { forward, backward } => {
                let (is_permutation, forward) = self.permutation(forward)?;
                let inverse = self.new_indices(forward.len())?;
                let is_inverse = are_equal(&inverse, backward);
                self.add_global(Global::Inverse { forward, backward: inverse });
                Ok(is_permutation & is_inverse)
            }
            Global::Lex { left, right, is_strict } => {
                let on_tie = left.len() < right.len() + usize::from(!is_strict);
                left.iter().zip(right).rev().try_fold(on_tie.into(), |rest: Condition, (&a, &b)| {
                    Ok(a.le(b) & (a.lt(b) | self.shared(&rest)?))
                })
            }
            Global::Predicate { items, test: Closure(test) } => {
                let (passes, test) = (self.model.new_var((0..=1).into())?, Arc::clone(test));
                let test = Closure(Arc::new(move |values| (values[0] == 1) == test(&values[1..])));
                self.add_global(Global::Predicate {
                    items: [&[passes], &items[..]].concat(),
                    test,
                });
                Ok(passes.is(1).into())
            }
            Global::Rectangles(rectangles) => self.are_apart(rectangles),
            Global::Regular { items, automaton } => self.is_accepted(items, automaton),
            Global::Routes(_) => unreachable!("routes are posted under no condition"),
            Global::Table { items, cells } => {
                let is_row = |row| all(std::iter::zip(items, row).map(|(x, &value)| x.is(value)));
                Ok(any(cells.chunks_exact(items.len()).map(is_row)))
            }
        }
    }

    fn are_different(&mut self, items: &[IntVar], exempt: &Domain) -> Result<Condition, Error> {
        let differ = |a: IntVar, b: IntVar| {
            if exempt.is_empty() { a.ne(b) } else { a.ne(b) | a.is_in(exempt) }
        };
        if items.len() <= MAX_PAIRWISE_ITEMS {
            let earlier = |at: usize| items[..at].iter().map(move |&item| differ(item, items[at]));
            return Ok(all((0..items.len()).flat_map(earlier)));
        }
        let sorted = self.sorted(items.iter().map(|&item| [item]).collect())?;
        Ok(all(sorted.windows(2).map(|pair| differ(pair[0][0], pair[1][0]))))
    }

    /// Whether `items` are a permutation, and variables that are that one or else the identity.
    fn permutation(&mut self, items: &[IntVar]) -> Result<(Fact, Vec<IntVar>), Error> {
        let are_indices = all(items.iter().map(|item| item.is_in(Domain::indices(items.len()))));
        let is_permutation = are_indices & self.are_different(items, &Domain::default())?;
        let flag = self.total(is_permutation)?;
        Ok((flag.is(1), self.stand_ins(flag, items, 0..)?))
    }

    fn new_indices(&mut self, len: usize) -> Result<Vec<IntVar>, Error> {
        (0..len).map(|_| self.model.new_var(Domain::indices(len))).collect()
    }

    /// A permutation is a subcircuit if it equals its cycle through the first node that it moves.
    fn is_circuit(&mut self, successors: &[IntVar], may_skip: bool) -> Result<Condition, Error> {
        let (is_permutation, successors) = self.permutation(successors)?;
        let cycle = self.new_indices(successors.len())?;
        let (mut holds, mut has_begun) = (vec![is_permutation], self.shared(&false.into())?);
        for (node, (&next, &on_cycle)) in (0..).zip(successors.iter().zip(&cycle)) {
            let agrees = self.shared(&on_cycle.eq(next))?;
            self.require(None, &(agrees | (has_begun & on_cycle.is(node))), true)?;
            has_begun = self.shared(&(has_begun | next.is_not(node)))?;
            holds.push(agrees);
            holds.extend((!may_skip).then(|| next.is_not(node)));
        }
        self.add_global(Global::Circuit { successors: cycle, may_skip: true });
        Ok(all(holds))
    }

    fn tasks_fit(
        &mut self,
        starts: &[IntVar],
        durations: &[IntVar],
        demands: &[IntVar],
        capacity: IntVar,
    ) -> Result<Condition, Error> {
        let amounts = durations.iter().chain(demands).chain([&capacity]);
        let are_amounts = all(amounts.map(|amount| amount.at_least(0)));
        let tasks = starts.iter().zip(durations).zip(demands);
        let tasks = tasks.map(|((&start, &duration), &demand)| (start, duration, demand));
        if starts.len() <= MAX_PAIRWISE_ITEMS {
            // The load is greatest where some task starts.
            let load = |time: IntVar| {
                sum(tasks.clone().map(|(start, duration, demand)| {
                    Expr::from(start.le(time) & time.lt(start + duration)) * demand
                }))
            };
            return Ok(are_amounts & all(starts.iter().map(|&time| load(time).le(capacity))));
        }
        let mut events = Vec::new();
        for (start, duration, demand) in tasks {
            events.extend([[start, demand], [self.total(start + duration)?, -demand]]);
        }
        let (mut fits, mut load) = (vec![are_amounts], IntVar::from(0));
        for pair in self.sorted(events)?.windows(2) {
            let ([time, change], [next_time, _]) = (pair[0], pair[1]);
            load = self.total(load + change)?;
            fits.push(time.eq(next_time) | load.le(capacity));
        }
        Ok(all(fits))
    }

    /// Follows which states each prefix of `items` reaches.
    fn is_accepted(&mut self, items: &[IntVar], automaton: &Automaton) -> Result<Condition, Error> {
        let mut reached = BTreeMap::from([(automaton.start, self.shared(&true.into())?)]);
        for item in items {
            let mut ways = BTreeMap::<usize, Vec<Condition>>::new();
            for (from, symbol, to) in &automaton.transitions {
                if let Some(&is_reached) = reached.get(from) {
                    ways.entry(*to).or_default().push(is_reached & item.is(*symbol));
                }
            }
            let named = ways.into_iter().map(|(state, ways)| Ok((state, self.shared(&any(ways))?)));
            reached = named.collect::<Result<_, Error>>()?;
        }
        Ok(any(automaton.accepting.iter().filter_map(|state| reached.get(state))))
    }
}

fn are_equal(left: &[IntVar], right: &[IntVar]) -> Condition {
    all(left.iter().zip(right).map(|(&a, &b)| a.eq(b)))
}
