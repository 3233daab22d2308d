//! Splitting a search into shares for separate machines.

use std::collections::VecDeque;

use crate::engine::propagate::Engine;
use crate::engine::store::Atom;
use crate::model::Error;
use crate::parameters::threads::SUBTREES_PER_SHARD;
use crate::search::{Chooser, Cursor, ROOT_LEVEL, admits};

pub(super) const MAX_SHARDS: usize = 100_000;

/// The subtrees of shard `index` of `count`. Every machine expands the top of the tree in the same
/// way, breadth first, and they take its subtrees in turn.
pub(super) fn subtrees(
    mut chooser: Chooser,
    engine: &mut Engine,
    index: usize,
    count: usize,
) -> Result<VecDeque<Vec<Atom>>, Error> {
    let wanted = (count * SUBTREES_PER_SHARD).min(1 << 16).max(count * 4);
    let (mut frontier, mut leaves) = (VecDeque::from([Vec::new()]), Vec::new());
    for _ in 0..wanted * 4 {
        let Some(path) = frontier.pop_front() else { break };
        engine.backtrack(ROOT_LEVEL);
        engine.push_level();
        if !admits(engine, path.iter().copied())? {
            continue;
        }
        engine.budget.spend(path.len() as u32);
        let mut cursor = Cursor::default();
        match chooser.choose(engine, &mut cursor)? {
            Some(atom) if chooser.distinguishes(cursor) => {
                frontier.extend([atom, !atom].map(|branch| [&path[..], &[branch]].concat()));
            }
            _ => leaves.push(path),
        }
        if frontier.len() + leaves.len() >= wanted {
            break;
        }
    }
    Ok(leaves.into_iter().chain(frontier).skip(index).step_by(count).collect())
}
