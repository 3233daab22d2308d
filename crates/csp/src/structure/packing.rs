//! Finds the bins and the rectangles of a model.

use std::cmp::Reverse;

use crate::engine::store::{State, View};
use crate::load::Compiled;
use crate::model::{Global, IntVar, Kind};

/// An item that is to go into a bin.
#[derive(Clone, Copy)]
pub(crate) struct Parcel {
    pub bin: View,
    pub weight: i64,
}

/// The bin packing that has the most items.
pub(crate) struct Bins {
    /// The place of the constraint among the model's items.
    pub place: usize,
    /// Those with a weight, heaviest first.
    pub items: Vec<Parcel>,
    pub loads: Vec<View>,
}

impl Bins {
    pub(crate) fn occur_in(model: &Compiled) -> bool {
        globals(model).any(|(_, global)| matches!(global, Global::BinPacking(_)))
    }

    /// It finds nothing if `state` has fixed every item.
    pub(crate) fn read(model: &Compiled, state: &State) -> Option<Self> {
        let packings = globals(model).filter_map(|(place, global)| match global {
            Global::BinPacking(packing) => Some((place, packing)),
            _ => None,
        });
        let (place, packing) = packings.min_by_key(|found| Reverse(found.1.bins.len()))?;
        let packing = packing.map(|&var| model.bindings.operand(var));
        let items = packing.bins.iter().zip(packing.weights.iter());
        let items = items.map(|(&bin, &weight)| Parcel { bin, weight });
        let mut items: Vec<Parcel> = items.filter(|item| item.weight > 0).collect();
        items.sort_by_key(|item| Reverse(item.weight));
        let is_open = items.iter().any(|item| !state.is_fixed(item.bin));
        is_open.then_some(Self { place, items, loads: packing.loads })
    }
}

/// A rectangle of fixed, positive sizes.
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub corner: [View; 2],
    pub sizes: [i64; 2],
}

impl Tile {
    pub(crate) fn occur_in(model: &Compiled) -> bool {
        globals(model).any(|(_, global)| matches!(global, Global::Rectangles(_)))
    }

    /// The most rectangles that one constraint keeps apart, if `state` has fixed their sizes.
    pub(crate) fn read(model: &Compiled, state: &State) -> Option<Vec<Self>> {
        let lists = globals(model).filter_map(|(_, global)| match global {
            Global::Rectangles(whole) => Some(whole),
            _ => None,
        });
        let whole = lists.min_by_key(|whole| Reverse(whole.rectangles.len()))?;
        let mut tiles = Vec::new();
        for [x, y] in whole.map(|&var| model.bindings.operand(var)).rectangles {
            let sizes = [state.value(x.size)?, state.value(y.size)?];
            tiles.extend(
                (!sizes.contains(&0)).then_some(Self { corner: [x.start, y.start], sizes }),
            );
        }
        Some(tiles).filter(|tiles| tiles.len() > 1)
    }
}

fn globals(model: &Compiled) -> impl Iterator<Item = (usize, &Global<IntVar>)> {
    model.items.active().filter_map(|(place, item)| match &item.kind {
        Kind::Global(global) => Some((place, &**global)),
        _ => None,
    })
}
