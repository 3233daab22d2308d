//! What a solver keeps between its searches.

use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::Stop;
use crate::model::Error;

/// The engine at level 0, where what is pruned stays pruned for every search.
pub(crate) struct Root {
    /// Absent once the model is known to have no solution.
    pub engine: Option<Engine>,
    is_propagated: bool,
}

impl Root {
    pub(crate) fn new(engine: Option<Engine>) -> Self {
        Self { engine, is_propagated: false }
    }

    /// The engine at its first fixpoint. Reaching that is part of the first search, since it may
    /// take long.
    pub(crate) fn prepare(&mut self, stop: Stop) -> Result<Option<&mut Engine>, Error> {
        let Some(engine) = &mut self.engine else { return Ok(None) };
        engine.reset(stop);
        if !self.is_propagated {
            engine.wake_all();
            match engine.propagate() {
                Ok(()) => self.is_propagated = true,
                Err(Halt::Interrupted) => return Err(engine.take_interruption()),
                Err(_) => self.engine = None,
            }
        }
        // Creeping bounds are noticed at the checks, and every shard must cut them off alike.
        if let Some(engine) = &mut self.engine {
            engine.budget.realign();
            engine.state.damped.clear();
        }
        Ok(self.engine.as_mut())
    }
}
