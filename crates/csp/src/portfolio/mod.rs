//! Running a search: the scheduler of the subsolvers, threads, shards, and the check of each answer.

mod answers;
mod checker;
mod cubes;
mod root;
mod run;
mod scheduler;
mod settings;
mod setup;
mod shards;
mod sharing;
mod threads;
mod worker;

pub(crate) use checker::check;
pub(crate) use root::Root;
pub(crate) use run::{Context, Run};
pub(crate) use settings::Settings;
pub(crate) use setup::job;
