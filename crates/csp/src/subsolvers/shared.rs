//! All that the subsolvers of one search know of each other, on one thread or many.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI64, AtomicU64};

use super::{Log, METHODS};
use crate::engine::store::{Assignment, Atom};
use crate::model::{Limit, MAX_VALUE, MIN_VALUE, Quality};
use crate::parameters::threads::WAITING_NOGOODS;
use crate::search::{Milestone, Nogoods};
use crate::sync::lock;

pub(crate) struct Shared {
    best: Mutex<Option<Assignment>>,
    /// The objective of the best solution, or more than any value.
    cost: AtomicI64,
    /// No solution that beats the best has a lesser objective than this.
    bound: AtomicI64,
    enough: Enough,
    pub log: Option<Log>,
    exchange: Mutex<Exchange>,
    /// The work that each of the methods has done.
    pub work: [AtomicU64; METHODS.len()],
}

/// When a solution is good enough to stop.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Enough {
    pub gap: Option<u64>,
    pub relative_gap: Option<f64>,
    pub target: Option<i64>,
}

/// The short nogoods that threads pass to each other.
#[derive(Default)]
struct Exchange {
    /// The latest ones as clauses, each after the number of its thread.
    clauses: VecDeque<(usize, Vec<Atom>)>,
    posted: usize,
}

impl Shared {
    pub(crate) fn new(enough: Enough, log: Option<Log>) -> Self {
        Self {
            enough,
            log,
            best: Mutex::default(),
            cost: AtomicI64::new(MAX_VALUE + 1),
            bound: AtomicI64::new(MIN_VALUE),
            exchange: Mutex::default(),
            work: std::array::from_fn(|_| AtomicU64::default()),
        }
    }

    /// The objective of the best solution, if there is one.
    pub(crate) fn cost(&self) -> Option<i64> {
        Some(self.cost.load(Relaxed)).filter(|&cost| cost <= MAX_VALUE)
    }

    pub(crate) fn best(&self) -> Option<Assignment> {
        lock(&self.best).clone()
    }

    /// Keeps `solution` if its objective, `cost`, is the least so far.
    pub(crate) fn offer(&self, solution: Assignment, cost: i64) {
        let mut best = lock(&self.best);
        if cost < self.cost.fetch_min(cost, Relaxed) {
            *best = Some(solution);
        }
    }

    /// No solution has a lesser objective than this.
    pub(crate) fn bound(&self) -> i64 {
        // Whoever raised the bound had seen the cost that it relies on, so it must be read first.
        let bound = self.bound.load(Acquire);
        bound.min(self.cost.load(Relaxed))
    }

    /// Notes that `method` has shown that no solution which beats the best is below `bound`.
    pub(crate) fn raise_bound(&self, bound: i64, method: &'static str) {
        if bound > self.bound.load(Relaxed) {
            self.bound.fetch_max(bound, Release);
            self.log
                .iter()
                .for_each(|log| log.report(Milestone::Bound(method), None, Some(self.bound())));
        }
    }

    /// Whether the best solution is proved optimal. It is an error if it is only good enough.
    pub(crate) fn is_settled(&self) -> Result<bool, Limit> {
        let Some(objective) = self.cost() else { return Ok(false) };
        let quality = Quality { objective, bound: self.bound().min(objective) };
        let Enough { gap, relative_gap, target } = self.enough;
        if quality.gap() == 0 {
            Ok(true)
        } else if target.is_some_and(|target| objective <= target) {
            Err(Limit::Target)
        } else if gap >= Some(quality.gap()) || relative_gap >= Some(quality.relative_gap()) {
            Err(Limit::Gap)
        } else {
            Ok(false)
        }
    }

    /// Posts the nogoods of `thread`, and gives it those of the others after the first `read`.
    pub(crate) fn trade(&self, thread: usize, read: &mut usize, nogoods: &mut Nogoods) {
        let Some(outbox) = &mut nogoods.outbox else { return };
        let mut exchange = lock(&self.exchange);
        let unread = exchange.clauses.iter().rev().take(exchange.posted - *read);
        let foreign = unread.filter(|clause| clause.0 != thread).map(|clause| clause.1.clone());
        nogoods.inbox.extend(foreign.take(WAITING_NOGOODS.saturating_sub(nogoods.inbox.len())));
        exchange.posted += outbox.len();
        exchange.clauses.extend(outbox.drain(..).map(|clause| (thread, clause)));
        let surplus = exchange.clauses.len().saturating_sub(WAITING_NOGOODS);
        exchange.clauses.drain(..surplus);
        *read = exchange.posted;
    }
}
