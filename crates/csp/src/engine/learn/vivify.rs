//! Vivification: making a core shorter by assuming its atoms one by one (Piette, Hamadi and Saïs,
//! 2008). Propagation often fails before all are assumed, or shows that some follow from the others.

use super::Analyser;
use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::Atom;
use crate::model::Limit;

impl Analyser {
    /// A part of `nogood` that cannot all be true either, in the same order. The engine must be at a
    /// fixpoint of a root above which it logs, and is left there.
    pub(crate) fn vivify(
        &mut self,
        engine: &mut Engine,
        nogood: &[Atom],
    ) -> Result<Vec<Atom>, Halt> {
        let root = engine.state.level();
        let part = self.assume_in_turn(engine, nogood, root as u32);
        engine.backtrack(root);
        part
    }

    fn assume_in_turn(
        &mut self,
        engine: &mut Engine,
        nogood: &[Atom],
        root: u32,
    ) -> Result<Vec<Atom>, Halt> {
        let mut assumed = Vec::new();
        for &atom in nogood {
            let (levels, refuted) = match engine.state.truth(atom) {
                Some(true) => continue,
                Some(false) if assumed.is_empty() => return Ok(vec![atom]),
                Some(false) => (self.decisions_behind(engine, !atom), Some(atom)),
                None => {
                    assumed.push(atom);
                    match engine.try_out(atom) {
                        Ok(()) => continue,
                        Err(Halt::Conflict) => (self.decisions_behind_conflict(engine), None),
                        Err(Halt::LogFull) => return Ok(nogood.to_vec()),
                        Err(halt) => return Err(halt),
                    }
                }
            };
            let levels = levels.map_err(|limit| engine.interrupt(Limit::error(limit)))?;
            let causes = levels.iter().rev().map(|level| assumed[(level - root - 1) as usize]);
            return Ok(causes.chain(refuted).collect());
        }
        Ok(assumed)
    }
}
