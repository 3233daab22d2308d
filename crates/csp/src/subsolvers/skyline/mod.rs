//! Packs rectangles of fixed sizes into a strip, by local search on the order in which a skyline
//! heuristic prefers them.
//!
//! The strip runs along the axis on which the domains are longer. A layout is offered if it is short
//! enough for the domains, which the bound on the objective narrows.

mod strip;

use std::cmp::Reverse;

use super::stagnation::Heuristic;
use super::{Step, Subsolver, Turn};
use crate::engine::store::{Atom, State};
use crate::model::{Error, Limit, MAX_VALUE};
use crate::random::Random;
use crate::structure::packing::Tile;

struct Skyline {
    /// The strip runs along their second axis.
    tiles: Vec<Tile>,
    sizes: Vec<[i64; 2]>,
    /// The lower left corner of the strip.
    origin: [i64; 2],
    width: i64,
    order: Vec<usize>,
    /// The height that `order` gives, once that is known.
    height: Option<i64>,
    /// How many layouts in a row the engine has rejected.
    rejections: u32,
    random: Random,
}

/// The least start and the greatest end on `axis`.
fn reach(tiles: &[Tile], axis: usize, state: &State) -> (i64, i64) {
    tiles.iter().fold((i64::MAX, i64::MIN), |(start, end), tile| {
        let (least, most) = state.bounds(tile.corner[axis]);
        (start.min(least), end.max(most + tile.sizes[axis]))
    })
}

pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let state = &turn.engine.state;
    let mut tiles = Tile::read(&turn.problem.model, state)?;
    let [mut across, mut along] = [0, 1].map(|axis| reach(&tiles, axis, state));
    if across.1 - across.0 > along.1 - along.0 {
        (across, along) = (along, across);
        for tile in &mut tiles {
            tile.corner.reverse();
            tile.sizes.reverse();
        }
    }
    let sizes: Vec<[i64; 2]> = tiles.iter().map(|tile| tile.sizes).collect();
    sizes.iter().try_fold(MAX_VALUE, |room, size| (size[1] <= room).then_some(room - size[1]))?;
    let mut order: Vec<usize> = (0..tiles.len()).collect();
    order.sort_by_key(|&tile| Reverse([sizes[tile][1], sizes[tile][0]]));
    Some(Heuristic::subsolver(Skyline {
        tiles,
        sizes,
        origin: [across.0, along.0],
        width: across.1 - across.0,
        order,
        height: None,
        rejections: 0,
        random: Random::new(turn.problem.seed.wrapping_add(turn.problem.thread as u64)),
    }))
}

impl Skyline {
    /// Swaps two rectangles in the order, and returns the layout if that is no higher.
    fn try_swap(&mut self, turn: &mut Turn) -> Option<strip::Layout> {
        let places = if self.height.is_some() { self.order.len() } else { 1 };
        let [a, b] = [(); 2].map(|()| self.random.place(places));
        self.order.swap(a, b);
        let layout = strip::lay(&self.sizes, &self.order, self.width);
        turn.engine.budget.spend_much(layout.work);
        if self.height.is_some_and(|height| layout.height > height) {
            self.order.swap(a, b);
            return None;
        }
        self.height = Some(layout.height);
        Some(layout)
    }
}

impl Heuristic for Skyline {
    fn advance(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        if !turn.go_to_root()? {
            return Ok(Step::Finished);
        }
        let room = reach(&self.tiles, 1, &turn.engine.state).1 - self.origin[1];
        let mut shortest: Option<strip::Layout> = None;
        loop {
            turn.engine.budget.check_if_due().map_err(Limit::error)?;
            shortest = self.try_swap(turn).filter(|layout| layout.height <= room).or(shortest);
            if turn.work_left() == 0 || (shortest.is_some() && turn.shared.cost().is_none()) {
                break;
            }
        }
        let Some(layout) = shortest else { return Ok(Step::Paused) };
        let atoms = self.tiles.iter().zip(&layout.corners).flat_map(|(tile, corner)| {
            [0, 1].map(|axis| tile.corner[axis].is(self.origin[axis] + corner[axis]))
        });
        let step = turn.try_candidate(&atoms.collect::<Vec<Atom>>())?;
        self.rejections = if step == Step::Paused { self.rejections + 1 } else { 0 };
        Ok(step)
    }

    fn rejections(&self) -> u32 {
        self.rejections
    }
}
