//! Rows for tables and automata. With an auxiliary column for each row of a table, or for each arc of
//! an unfolded automaton, they describe the convex hull of the constraint.

use std::collections::{BTreeMap, BTreeSet};

use super::{Part, Reader, truth, value};
use crate::engine::store::View;
use crate::model::Automaton;
use crate::parameters::lp::{MAX_ENCODED_VALUES, MAX_HULL_TERMS};

impl Reader<'_> {
    /// Makes auxiliary columns for a constraint on `items`, unless those are all fixed.
    fn auxiliaries(&mut self, items: &[View], count: usize) -> Option<Vec<Part>> {
        let owner = items.iter().find(|&&item| !self.state.is_fixed(item))?.var();
        self.auxiliaries += count as u32;
        Some(
            (self.auxiliaries - count as u32..self.auxiliaries)
                .map(|number| Part::Auxiliary(number, owner))
                .collect(),
        )
    }

    /// Says that one of `options` is taken, and gives `item` the value beside it.
    fn add_choice(&mut self, item: View, options: impl Iterator<Item = (i64, Part)>) {
        let Some(values) = self.values(item) else {
            let options = Vec::from_iter(options);
            self.add(options.iter().map(|option| (1, option.1)), true, 1);
            return self.add(
                options.iter().map(|&(own, part)| (own.into(), part)).chain([value(-1, item)]),
                true,
                0,
            );
        };
        let mut sums =
            BTreeMap::from_iter(values.into_iter().map(|own| (own, vec![truth(-1, item.is(own))])));
        options.for_each(|(own, part)| sums.entry(own).or_default().push((1, part)));
        sums.into_values().for_each(|parts| self.add(parts, true, 0));
    }

    pub(super) fn add_table(&mut self, items: &[View], cells: &[i64]) {
        let fits = |row: &&[i64]| {
            items.iter().zip(*row).all(|(&item, &cell)| self.state.contains(item, cell))
        };
        let rows = Vec::from_iter(cells.chunks_exact(items.len()).filter(fits));
        if rows.len() * items.len() > MAX_HULL_TERMS {
            return self.add_projections(items, &rows);
        }
        let Some(chosen) = self.auxiliaries(items, rows.len()) else { return };
        for (place, &item) in
            items.iter().enumerate().filter(|found| !self.state.is_fixed(*found.1))
        {
            self.add_choice(item, rows.iter().map(|row| row[place]).zip(chosen.iter().copied()));
        }
    }

    /// One unit flows through the states, from the start to an accepting one.
    pub(super) fn add_regular(&mut self, items: &[View], automaton: &Automaton) -> Option<()> {
        (items.len() * automaton.transitions.len() <= 4 * MAX_HULL_TERMS).then_some(())?;
        let (mut layers, mut reached) = (Vec::new(), BTreeSet::from([automaton.start]));
        for &item in items {
            let arcs = automaton
                .transitions
                .iter()
                .filter(|arc| reached.contains(&arc.0) && self.state.contains(item, arc.1));
            layers.push(Vec::from_iter(arcs));
            reached = layers.last()?.iter().map(|arc| arc.2).collect();
        }
        reached = automaton.accepting.iter().copied().collect();
        for arcs in layers.iter_mut().rev() {
            arcs.retain(|arc| reached.contains(&arc.2));
            reached = arcs.iter().map(|arc| arc.0).collect();
        }
        let mut balances = BTreeMap::<_, Vec<(i128, Part)>>::new();
        for (place, (&item, arcs)) in items.iter().zip(&layers).enumerate() {
            let taken = self.auxiliaries(items, arcs.len())?;
            self.add_choice(item, arcs.iter().map(|arc| arc.1).zip(taken.iter().copied()));
            for (arc, part) in arcs.iter().zip(taken) {
                balances.entry((place, arc.0)).or_default().push((-1, part));
                balances.entry((place + 1, arc.2)).or_default().push((1, part));
            }
        }
        balances.retain(|node, _| (1..items.len()).contains(&node.0));
        balances.into_values().for_each(|parts| self.add(parts, true, 0));
        Some(())
    }

    /// Each value of one column of a table bounds the other columns by the rows that have it.
    fn add_projections(&mut self, items: &[View], rows: &[&[i64]]) {
        let state = self.state;
        let pairs =
            (0..items.len()).flat_map(|key| (0..items.len()).map(move |other| (key, other)));
        for (key, other) in
            pairs.filter(|pair| pair.0 != pair.1 && state.size(items[pair.0]) <= MAX_ENCODED_VALUES)
        {
            let mut ranges = BTreeMap::<i64, [i64; 2]>::new();
            for row in rows {
                let [least, most] = ranges.entry(row[key]).or_insert([row[other]; 2]);
                (*least, *most) = (row[other].min(*least), row[other].max(*most));
            }
            for (end, sign) in [(0, 1), (1, -1)] {
                if ranges.values().any(|range| {
                    range[end] != [state.min(items[other]), state.max(items[other])][end]
                }) {
                    let ends = ranges
                        .iter()
                        .map(|(&at, range)| truth(sign * range[end], items[key].is(at)));
                    self.add(ends.chain([value(-sign, items[other])]), false, 0);
                }
            }
        }
    }
}
