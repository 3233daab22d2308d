//! The global constraints that compute some of their operands from the others.

use std::collections::HashMap;

use super::Test;
use crate::engine::store::{State, View};
use crate::model::{Function, Global};

/// The most pairs of an item and a value, or cells of a table, that one constraint is spelled out with.
const MAX_SIZE: usize = 1 << 17;

/// Tests that together say the same as `test`, and that can each define a variable.
pub(super) fn split(test: Test, state: &State) -> Vec<Test> {
    let total = |items: &[View], weights: &[i64], value: i64, total: View| {
        let parts = items.iter().enumerate().filter(|(_, item)| state.contains(**item, value));
        Test::Total(
            parts
                .map(|(place, item)| (item.is(value), *weights.get(place).unwrap_or(&1)))
                .collect(),
            total,
        )
    };
    match &test {
        Test::Function(Function::Count { items, value }, count) if state.is_fixed(*value) => {
            vec![total(items, &[], state.min(*value), *count)]
        }
        Test::Global(Global::Cardinality { counts, items, values })
            if items.len() * values.len() <= MAX_SIZE =>
        {
            values
                .iter()
                .zip(counts)
                .map(|(&value, &count)| total(items, &[], value, count))
                .collect()
        }
        Test::Global(Global::BinPacking(packing))
            if packing.bins.len() * packing.loads.len() <= MAX_SIZE =>
        {
            (0..)
                .zip(&packing.loads)
                .map(|(bin, &load)| total(&packing.bins, &packing.weights, bin, load))
                .collect()
        }
        Test::Global(Global::Table { items, cells })
            if cells.len() <= MAX_SIZE && items.len() > 1 =>
        {
            vec![lookup(items, cells).unwrap_or(test)]
        }
        _ => vec![test],
    }
}

/// A table as a lookup, if its other columns determine that of the variable that was declared last.
fn lookup(items: &[View], cells: &[i64]) -> Option<Test> {
    let column = (0..items.len()).max_by_key(|&column| items[column].var())?;
    let mut rows = HashMap::new();
    for row in cells.chunks_exact(items.len()) {
        let known = rows.insert([&row[..column], &row[column + 1..]].concat(), row[column]);
        known.is_none_or(|value| value == row[column]).then_some(())?;
    }
    Some(Test::Lookup([&items[..column], &items[column + 1..]].concat(), rows, items[column]))
}
