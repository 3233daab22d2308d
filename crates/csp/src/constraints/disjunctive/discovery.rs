//! Finding the tasks that cannot overlap where a model only says so of each pair.
//!
//! "`a` ends before `b` starts, or `b` before `a`" for every pair of a set is a `disjunctive`, and
//! edge-finding sees what the pairs cannot: that the whole set takes the sum of its durations.

use std::collections::BTreeMap;

use super::edge_finding::EdgeFinding;
use crate::constraints::Builder;
use crate::constraints::cumulative::Task;
use crate::store::{Atom, AtomMap, Outcome, View};

/// Fewer tasks gain too little from edge-finding.
const FEWEST_TASKS: usize = 4;

/// A model with more conditional precedences is not searched for sets.
const MAX_PRECEDENCES: usize = 1 << 17;

/// For each guard, two starts, and how far the second is at least above the first if it holds.
#[derive(Default)]
pub(in crate::constraints) struct Precedences(AtomMap<(View, View, i64)>);

/// For each start, the others that it is apart from, with the gap for when it comes first.
type Pairs = BTreeMap<View, BTreeMap<View, i64>>;

impl Precedences {
    pub(in crate::constraints) fn add(&mut self, guard: Atom, first: View, second: View, gap: i64) {
        if self.0.len() < MAX_PRECEDENCES {
            self.0.insert(guard, (first, second, gap));
        }
    }

    /// `choices` are pairs of atoms of which one holds, as one of a guard and its opposite does.
    pub(in crate::constraints) fn pairs(&self, choices: impl Iterator<Item = [Atom; 2]>) -> Pairs {
        let mut pairs = Pairs::new();
        let opposites = self.0.keys().map(|&guard| [guard, !guard]);
        for [one, other] in choices.take_while(|_| !self.0.is_empty()).chain(opposites) {
            if let Some((&(a, b, after_a), &(c, d, after_b))) =
                self.0.get(&one).zip(self.0.get(&other))
                && (a, b) == (d, c)
            {
                pairs.entry(a).or_default().insert(b, after_a);
                pairs.entry(b).or_default().insert(a, after_b);
            }
        }
        pairs
    }
}

impl Builder {
    /// Adds edge-finding for sets of tasks of which each pair is apart .
    pub(in crate::constraints) fn discover_disjunctives(&mut self, mut pairs: Pairs) -> Outcome {
        // Each pair serves one set, so the sets are found in time linear in the pairs and their size.
        while let Some((first, gaps)) = pairs.pop_first() {
            let mut rest: Vec<View> =
                gaps.keys().copied().filter(|other| pairs.contains_key(other)).collect();
            while !rest.is_empty() {
                let mut set = Vec::new();
                rest.retain(|&var| {
                    let joins = set.iter().all(|other| pairs[&var].contains_key(other));
                    set.extend(joins.then_some(var));
                    !joins
                });
                let task = |(var, gaps): (View, &BTreeMap<View, i64>)| {
                    let others = set.iter().chain([&first]).filter_map(|other| gaps.get(other));
                    let duration = *others.min()?;
                    Some(Task {
                        start: var,
                        duration: View::constant(duration),
                        demand: View::constant(1),
                    })
                };
                let tasks: Vec<Task> = set
                    .iter()
                    .map(|var| (*var, &pairs[var]))
                    .chain([(first, &gaps)])
                    .filter_map(task)
                    .collect();
                for var in &set {
                    pairs.entry(*var).and_modify(|gaps| {
                        gaps.retain(|other, _| set.binary_search(other).is_err())
                    });
                }
                if tasks.len() >= FEWEST_TASKS {
                    self.filter(EdgeFinding::new(&tasks))?;
                }
            }
        }
        Ok(())
    }
}
