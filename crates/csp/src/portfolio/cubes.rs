//! Counts the weighted cubes that symmetry has divided a count into, each by a run of its own.
//! They share one cache of components.

use super::{Context, Run, Settings};
use crate::counting::{Cache, Counting, Cube, UNIT_WEIGHT};
use crate::model::{Count, Error};
use crate::search::{Milestone, Statistics};
use crate::subsolvers::{Goal, Log};
use crate::sync::Instant;

/// The weighted sum of the counts of `cubes`, for a search that `began` earlier and has a `log`.
pub(super) fn count_cubes(
    cubes: Vec<Cube>,
    mut cache: Cache,
    context: &mut Context,
    began: Instant,
    log: Option<&Log>,
    statistics: &mut Statistics,
) -> Result<Count, Error> {
    let (mut total, parts) = (Count::default(), cubes.len());
    let counting = match context.settings.counting {
        Counting::Symmetry => Counting::Listing,
        Counting::Both => Counting::Components,
        other => other,
    };
    let mut settings = Settings { listener: None, counting, ..context.settings.clone() };
    for (cube, done) in cubes.into_iter().zip(1..) {
        let weight = cube.weight;
        settings.cube = Some(cube);
        // The first shard has the only subtree of a small cube, so the shards take turns to be first.
        settings.shard = settings.shard.map(|(index, count)| ((index + 1) % count, count));
        settings.time_limit =
            context.settings.time_limit.map(|limit| limit.saturating_sub(began.elapsed()));
        let mut run = Run::new(Ok(Goal::Count), 1);
        run.cache = Some(cache);
        let outcome = run.next(Context {
            root: context.root,
            model: context.model,
            settings: &settings,
            observer: None,
        });
        cache = run.cache.take().unwrap_or_default();
        statistics.absorb(&run.statistics);
        total += &(run.count() * weight.into());
        statistics.solutions = statistics
            .solutions
            .max(total.divided(&UNIT_WEIGHT.into()).to_u64().unwrap_or(u64::MAX));
        outcome?;
        log.inspect(|log| log.report(Milestone::Counted(done, parts), None, None));
    }
    Ok(total.divided(&UNIT_WEIGHT.into()))
}
