//! Running one presolve pass or one subsolver alone. Their names may change between releases.

use crate::api::{Model, Solver};
use crate::model::Error;
use crate::presolve::{PASSES, presolve};
use crate::subsolvers::METHODS;

/// The names of the presolve passes, for [`compile_with_pass`].
pub fn passes() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.name)
}

/// Like [`Model::solver`], with the pass of this name alone, or with any other name none at all. It
/// also returns how many changes the pass has made.
///
/// # Errors
///
/// The first mistake in the model.
pub fn compile_with_pass(model: &Model, name: &str) -> Result<(Solver, u64), Error> {
    model.check()?;
    let presolved = presolve(&model.flat, |pass| pass.name == name);
    let changes = presolved.changes;
    Ok((Solver::new(model.flat.clone(), presolved)?, changes))
}

/// The names of the subsolvers of free search, for [`force_subsolver`].
pub fn subsolvers() -> impl Iterator<Item = &'static str> {
    METHODS.iter().map(|method| method.name)
}

/// Has free search start with the subsolver of this name, and give it half of the work. Plain search
/// gets the rest, since not every subsolver can finish. Any other name restores the usual portfolio.
pub fn force_subsolver(solver: &mut Solver, name: &str) {
    solver.settings.forced = subsolvers().position(|known| known == name);
}

/// The work that the subsolver of this name has done in the last search, in the engine's own units.
/// It is zero if the subsolver does not suit the problem.
pub fn work_of(solver: &Solver, name: &str) -> u64 {
    subsolvers().position(|known| known == name).map_or(0, |method| solver.run.work_of(method))
}

/// Whether the last count was found other than by listing every solution.
pub fn has_shared(solver: &Solver) -> bool {
    solver.run.shared_count.is_some()
}
