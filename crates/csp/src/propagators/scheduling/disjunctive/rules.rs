//! Overload checking, edge-finding, detectable precedences and not-first, each in O(n log n), with
//! optional tasks (Vilím, 2004; Vilím, Barták and Čepek, 2005). Mirrored time gives the other half of
//! each, such as not-last.
//!
//! Every reason cites a set of jobs that is released from some time on, and so has a known finish.

use super::job::Job;
use crate::engine::store::{Outcome, State, Why};
use crate::propagators::scheduling::theta_tree::{Lambda, Summary, Theta, Tree};

/// The work of all the rules for one job and one level of the trees.
const LEVEL_COST: usize = 5;

/// Room for the rules to work in. A job is known by its place in the order of releases.
#[derive(Clone)]
pub(super) struct Rules {
    theta: Tree<Theta<i64>>,
    lambda: Tree<Lambda<i64>>,
    by_deadline: Vec<(i64, usize)>,
    by_finish: Vec<(i64, usize)>,
    /// The present jobs, by their latest starts.
    by_latest: Vec<(i64, usize)>,
    mirrored: Vec<Job>,
}

fn leaf(job: &Job) -> Theta<i64> {
    Theta::task(job.release, job.length)
}

fn sort_by(order: &mut Vec<(i64, usize)>, jobs: &[Job], key: impl Fn(&Job) -> Option<i64>) {
    order.clear();
    order.extend(jobs.iter().enumerate().filter_map(|(place, job)| Some((key(job)?, place))));
    order.sort_unstable_by_key(|entry| entry.0);
}

/// The present jobs other than that at `except` for which `is_member` holds, from the last released.
fn members(
    jobs: &[Job],
    except: Option<usize>,
    is_member: impl Fn(&Job) -> bool + Clone,
) -> impl Iterator<Item = &Job> + Clone {
    let others = jobs.iter().enumerate().rev().filter(move |other| Some(other.0) != except);
    others.map(|other| other.1).filter(move |job| job.is_present && is_member(job))
}

/// The fewest first jobs of `set` that cannot be finished before `time`, and their work.
fn critical<'a>(
    set: impl Iterator<Item = &'a Job> + Clone,
    time: i64,
) -> (impl Iterator<Item = &'a Job> + Clone, i64) {
    let mut work = 0;
    let last = set.clone().position(|job| {
        work += job.length;
        job.release + work >= time
    });
    (set.take(1 + last.expect("the set finishes that late")), work)
}

impl Rules {
    pub(super) fn new() -> Self {
        Self {
            theta: Tree::new(),
            lambda: Tree::new(),
            by_deadline: Vec::new(),
            by_finish: Vec::new(),
            by_latest: Vec::new(),
            mirrored: Vec::new(),
        }
    }

    /// Applies each rule once to `jobs`, which are sorted by release.
    pub(super) fn apply(&mut self, jobs: &[Job], state: &mut State) -> Outcome {
        let present = || jobs.iter().filter(|job| job.is_present);
        let Some(horizon) = present().map(Job::deadline).max() else { return Ok(()) };
        // This first check for an overload also keeps the sums in the trees small.
        let mut finish = i64::MIN;
        for job in present() {
            finish = finish.max(job.release) + job.length;
            if finish > horizon {
                return state.fail(|why| cite_overload(jobs, horizon, why));
            }
        }
        // No rule prunes if each job can wait for all the others.
        let finish = jobs.iter().map(Job::finish).fold(finish, i64::max);
        if jobs.iter().all(|job| job.latest >= finish) {
            return Ok(());
        }
        state.extra_work += (LEVEL_COST * jobs.len() * (1 + jobs.len().ilog2() as usize)) as u64;
        sort_by(&mut self.by_deadline, jobs, |job| Some(job.deadline()));
        sort_by(&mut self.by_finish, jobs, |job| Some(job.finish()));
        sort_by(&mut self.by_latest, jobs, |job| job.is_present.then_some(job.latest));
        self.find_edges(jobs, state)?;
        self.detect_precedences(jobs, state)?;
        self.not_first(jobs, state)
    }

    /// Only the rules that delay a job suit a cluster of releases, so not-last runs on its mirror image.
    fn not_first(&mut self, jobs: &[Job], state: &mut State) -> Outcome {
        let mut mirrored = std::mem::take(&mut self.mirrored);
        mirrored.clear();
        mirrored.extend(self.by_deadline.iter().rev().map(|&(_, place)| -jobs[place]));
        sort_by(&mut self.by_deadline, &mirrored, |job| Some(job.deadline()));
        sort_by(&mut self.by_latest, &mirrored, |job| job.is_present.then_some(job.latest));
        let outcome = self.not_last(&mirrored, state);
        self.mirrored = mirrored;
        outcome
    }

    /// A job that cannot be finished together with the set that is due by some deadline comes after
    /// them all. The set is white in the tree, and the other jobs are grey.
    fn find_edges(&mut self, jobs: &[Job], state: &mut State) -> Outcome {
        let tree = &mut self.lambda;
        tree.fill(jobs.iter().map(|job| Lambda::new(leaf(job), job.is_present)));
        for &(deadline, last) in self.by_deadline.iter().rev().filter(|due| jobs[due.1].is_present)
        {
            let finish = tree.root().white.finish;
            if finish > deadline {
                return state.fail(|why| cite_overload(jobs, deadline, why));
            }
            while tree.root().with_grey.finish > deadline {
                let place = tree.worst_grey();
                tree.set(place, Lambda::EMPTY);
                delay(&jobs[place], finish, jobs.len(), state, |why| {
                    cite_edge(jobs, place, deadline, finish, why);
                })?;
            }
            tree.set(last, Lambda::new(leaf(&jobs[last]), false));
        }
        Ok(())
    }

    /// A job comes after all those that must start before it can end.
    fn detect_precedences(&mut self, jobs: &[Job], state: &mut State) -> Outcome {
        let (tree, mut waiting) = (&mut self.theta, self.by_latest.iter().peekable());
        tree.clear(jobs.len());
        for &(end, place) in &self.by_finish {
            while let Some(&(_, other)) = waiting.next_if(|other| other.0 < end) {
                tree.set(other, leaf(&jobs[other]));
            }
            let job = &jobs[place];
            if tree.root().finish <= job.release {
                continue;
            }
            let finish = tree.without(place).finish;
            delay(job, finish, jobs.len(), state, |why| {
                let (set, work) =
                    critical(members(jobs, Some(place), |it| it.latest < end), finish);
                let latest = set.clone().map(|other| other.latest).fold(i64::MIN, i64::max);
                set.for_each(|other| other.cite_within(finish - work, latest, why));
                why.cite(job.start.at_least(latest + 1 - job.length));
                job.cite_length(why);
            })?;
        }
        Ok(())
    }

    /// A job that cannot wait for a set of others ends before one of them starts.
    fn not_last(&mut self, jobs: &[Job], state: &mut State) -> Outcome {
        let (tree, mut joined) = (&mut self.theta, 0);
        tree.clear(jobs.len());
        for &(deadline, place) in &self.by_deadline {
            while let Some(&(_, other)) = self.by_latest.get(joined).filter(|it| it.0 < deadline) {
                tree.set(other, leaf(&jobs[other]));
                joined += 1;
            }
            let job = &jobs[place];
            if tree.root().finish <= job.latest || tree.without(place).finish <= job.latest {
                continue;
            }
            let others = self.by_latest[..joined].iter().filter(|other| other.1 != place);
            let Some(&(latest, _)) = others.into_iter().next_back() else { continue };
            delay(&-*job, -latest, jobs.len(), state, |why| {
                let set = members(jobs, Some(place), |other| other.latest <= latest);
                let (set, work) = critical(set, job.latest + 1);
                set.for_each(|other| other.cite_within(job.latest + 1 - work, latest, why));
                why.cite(job.start.at_most(job.latest));
                job.cite_length(why);
            })?;
        }
        Ok(())
    }
}

/// Delays `job` for a reason that reads `count` jobs, and counts that work.
#[inline]
fn delay(
    job: &Job,
    time: i64,
    count: usize,
    state: &mut State,
    why: impl FnOnce(&mut Why),
) -> Outcome {
    if time <= job.release {
        return Ok(());
    }
    if state.is_logging() && (job.is_present || time > job.latest) {
        state.extra_work += count as u64;
        state.watchdog.poll(count)?;
    }
    job.delay(state, time, why)
}

/// Cites jobs that are due by `deadline`, and cannot all be finished by then.
fn cite_overload(jobs: &[Job], deadline: i64, why: &mut Why) {
    let (set, work) = critical(members(jobs, None, |job| job.deadline() <= deadline), deadline + 1);
    set.for_each(|job| job.cite_within(deadline + 1 - work, deadline - job.length, why));
}

/// Cites that the job at `place` comes after those due by `deadline`, which take until `finish`.
fn cite_edge(jobs: &[Job], place: usize, deadline: i64, finish: i64, why: &mut Why) {
    let (job, set) = (&jobs[place], members(jobs, Some(place), |it| it.deadline() <= deadline));
    // The first jobs of the set, with this one, cannot be finished before `crowded_until`.
    let (mut crowd, mut release, mut crowded_until) = (0, job.release, job.finish());
    let mut work = job.length;
    for other in set.clone() {
        if crowded_until > deadline {
            break;
        }
        (crowd, work, release) = (crowd + 1, work + other.length, release.min(other.release));
        crowded_until = release + work;
    }
    let (delaying, delaying_work) = critical(set.clone(), finish);
    let delaying = delaying.count();
    for (rank, other) in set.take(crowd.max(delaying)).enumerate() {
        let needed = [(crowd, release), (delaying, finish - delaying_work)];
        let from = needed.iter().filter(|need| rank < need.0).fold(i64::MIN, |a, b| a.max(b.1));
        other.cite_within(from, crowded_until - 1 - other.length, why);
    }
    why.cite(job.start.at_least(release));
    job.cite_length(why);
}
