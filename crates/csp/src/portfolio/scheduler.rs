//! Shares one thread's work among the subsolvers.
//!
//! The rule is weighted fair queueing on the work clock. The main search has the share 1. Every
//! other subsolver has the share `FULL_SHARE * score³`, and at least `LEAST_SHARE`. After each
//! of its time slices, its score decays, and then rises to the progress that it reports, or to
//! a reward if it has found a solution. The subsolver whose work is least for its share runs next. No
//! clock is read, so a run on one thread repeats exactly. Each further thread favours another method.

use std::sync::atomic::Ordering::Relaxed;

use crate::engine::propagate::Engine;
use crate::model::Error;
use crate::parameters::scheduler::{
    FAVOURITE_SCORE, FAVOURITES, FIRST_SCORE, FULL_SHARE, LEAD_SCORE, LEAST_SHARE, LEAST_SLICE,
    OPENING_FAILURES, OPENING_WORK, SCORE_DECAY, SLICE_DIVISOR, SOLUTION_SCORE, SPEED_DECAY,
    SPEED_UPDATE,
};
use crate::search::{Learning, ROOT_LEVEL};
use crate::subsolvers::{METHODS, Step, Subsolver, Turn};

/// The places in `METHODS` of plain search and of the main search.
const FIXED: usize = 0;
const FREE: usize = 1;

struct Entry {
    /// The place of its method in `METHODS`.
    method: usize,
    /// It is started at its first time slice.
    subsolver: Option<Box<dyn Subsolver>>,
    /// This is absent for a subsolver whose share is always 1.
    score: Option<f64>,
    /// The sum of the work of its slices, each divided by its share.
    virtual_time: f64,
    /// By how much it has lately improved the objective for each unit of work.
    speed: f64,
}

impl Entry {
    fn new(method: usize, score: Option<f64>) -> Self {
        Self { method, subsolver: None, score, virtual_time: 0.0, speed: 0.0 }
    }

    fn charge(&mut self, work: u64, score: Option<f64>) {
        let share = score.map_or(1.0, |score| (FULL_SHARE * score.powi(3)).max(LEAST_SHARE));
        self.virtual_time += work as f64 / share;
    }
}

struct Slice {
    /// The place of the entry that runs.
    place: usize,
    began_at: u64,
    ends_at: u64,
    has_found: bool,
    /// The best objective at its start.
    cost: Option<i64>,
}

pub(super) struct Scheduler {
    entries: Vec<Entry>,
    slice: Option<Slice>,
    /// The method that has used the engine last.
    last: Option<usize>,
    /// Whether plain search still runs alone.
    is_opening: bool,
    /// Whether one method is forced on. It then gets a turn after each solution.
    is_forced: bool,
    /// Whether some heuristic suits the model, once that has been asked.
    has_heuristic: Option<bool>,
}

impl Scheduler {
    /// With a `forced` method, only that and plain search run, at equal shares.
    pub(super) fn new(forced: Option<usize>) -> Self {
        let methods = forced.filter(|&method| method != FIXED).into_iter().chain([FIXED]);
        let entries = methods.map(|method| Entry::new(method, None)).collect();
        Self {
            entries,
            slice: None,
            last: None,
            is_opening: forced.is_none(),
            is_forced: forced.is_some(),
            has_heuristic: None,
        }
    }

    /// Runs subsolvers until one has something to report, or the turn's nodes are used up.
    pub(super) fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        loop {
            let opening = if turn.problem.learning == Learning::On || turn.problem.thread > 0 {
                0
            } else {
                OPENING_FAILURES
            };
            if self.is_opening
                && (turn.workspace.statistics.failures >= opening || self.has_opened_long(turn))
            {
                self.end_opening(turn);
            }
            turn.pause.failures = if self.is_opening { opening } else { u64::MAX };
            let mut slice = self.slice.take().unwrap_or_else(|| self.next_slice(turn));
            let step = self.run(&slice, turn)?;
            slice.has_found |= step == Step::Found;
            let is_out_of_nodes = turn.workspace.statistics.nodes >= turn.pause.nodes;
            match step {
                Step::Retired => self.retire(slice.place, turn),
                Step::Idle => self.end_slice(&slice, turn),
                Step::Found if self.is_forced => self.end_slice(&slice, turn),
                Step::Paused if !is_out_of_nodes && turn.engine.budget.spent() >= slice.ends_at => {
                    self.end_slice(&slice, turn);
                }
                _ => self.slice = Some(slice),
            }
            match step {
                Step::Found | Step::Finished => return Ok(step),
                _ if is_out_of_nodes => return Ok(Step::Paused),
                _ => {}
            }
        }
    }

    /// Whether plain search is taking long, and others have a solution to improve or can make one.
    fn has_opened_long(&mut self, turn: &Turn) -> bool {
        let has_heuristic = || METHODS.iter().any(|method| (method.opens)(&turn.problem.model));
        turn.engine.budget.spent() > OPENING_WORK
            && (turn.shared.cost().is_some()
                || *self.has_heuristic.get_or_insert_with(has_heuristic))
    }

    fn end_opening(&mut self, turn: &Turn) {
        // Without a hint, plain search has nothing that the others lack. It is deterministic, so
        // one thread is enough for it.
        let problem = turn.problem;
        let keeps_fixed =
            problem.has_branching && problem.learning == Learning::Auto && problem.thread == 0;
        self.entries.truncate(keeps_fixed.into());
        self.entries
            .iter_mut()
            .for_each(|fixed| (fixed.score, fixed.virtual_time) = (Some(FIRST_SCORE), 0.0));
        self.entries.extend(
            (FREE..METHODS.len())
                .map(|method| Entry::new(method, (method != FREE).then_some(FIRST_SCORE))),
        );
        // A heuristic goes first, and each of the others must earn its first slice.
        for entry in self.entries.iter_mut().filter(|entry| entry.score.is_some()) {
            if (METHODS[entry.method].opens)(&problem.model) {
                entry.virtual_time = -1.0;
            } else {
                entry.charge(slice_length(turn.engine), entry.score);
            }
        }
        (self.slice, self.is_opening) = (None, false);
    }

    fn next_slice(&self, Turn { engine, shared, .. }: &Turn) -> Slice {
        let times = self.entries.iter().map(|entry| entry.virtual_time).enumerate();
        let (place, _) =
            times.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a complete search never leaves");
        let began_at = engine.budget.spent();
        Slice {
            place,
            began_at,
            ends_at: began_at + slice_length(engine),
            has_found: false,
            cost: shared.cost(),
        }
    }

    fn run(&mut self, slice: &Slice, turn: &mut Turn) -> Result<Step, Error> {
        let entry = &mut self.entries[slice.place];
        turn.is_new_slice =
            self.last.replace(entry.method) != Some(entry.method) || entry.subsolver.is_none();
        (turn.pause.work, turn.method) = (slice.ends_at, METHODS[entry.method].name);
        if turn.is_new_slice && !turn.go_to_root()? {
            return Ok(Step::Finished);
        }
        if entry.subsolver.is_none() {
            entry.subsolver = (METHODS[entry.method].start)(turn);
        }
        let began_at = turn.engine.budget.spent();
        let step =
            entry.subsolver.as_mut().map_or(Ok(Step::Retired), |subsolver| subsolver.step(turn));
        turn.shared.work[entry.method].fetch_add(turn.engine.budget.spent() - began_at, Relaxed);
        step
    }

    fn end_slice(&mut self, slice: &Slice, turn: &Turn) {
        let work = turn.engine.budget.spent().max(slice.ends_at) - slice.began_at;
        let lead = self.note_speed(slice, work, turn.shared.cost());
        let entry = &mut self.entries[slice.place];
        let granted = entry.score;
        if let (Some(score), Some(subsolver)) = (&mut entry.score, &mut entry.subsolver) {
            let for_solution =
                if slice.has_found { SOLUTION_SCORE + LEAD_SCORE * lead } else { 0.0 };
            let is_favourite = favourite(turn.problem.thread) == Some(METHODS[entry.method].name);
            let least = if is_favourite { FAVOURITE_SCORE } else { 0.0 };
            let reward = subsolver.progress(turn).max(for_solution).max(least);
            let slices = work / (slice.ends_at - slice.began_at);
            *score = (0..slices).fold(*score, |score, _| score * SCORE_DECAY).max(reward);
        }
        // One long slice must not be paid for at a share that it has only just lowered.
        entry.charge(work, granted.zip(entry.score).map(|(old, new)| old.max(new)));
    }

    /// Notes how far a slice has lowered the objective, and returns its subsolver's share of the speeds of all.
    fn note_speed(&mut self, slice: &Slice, work: u64, cost: Option<i64>) -> f64 {
        let gain =
            slice.cost.zip(cost).filter(|_| slice.has_found).map_or(0, |(old, new)| old - new);
        let own = &mut self.entries[slice.place].speed;
        *own += (gain as f64 / work as f64 - *own) * SPEED_UPDATE;
        let (own, total) = (*own, self.entries.iter().map(|entry| entry.speed).sum::<f64>());
        self.entries.iter_mut().for_each(|entry| entry.speed *= SPEED_DECAY);
        if total > 0.0 { own / total } else { 0.0 }
    }

    /// The main search retires if it cannot learn. Nor can the others then, so plain search is left.
    fn retire(&mut self, place: usize, turn: &mut Turn) {
        if self.entries.remove(place).method == FREE {
            turn.engine.backtrack(ROOT_LEVEL);
            turn.workspace.nogoods.forget(turn.engine);
            self.entries = vec![Entry::new(FIXED, None)];
        }
    }
}

fn slice_length(engine: &Engine) -> u64 {
    (LEAST_SLICE + engine.size() as u64).max(engine.budget.spent() / SLICE_DIVISOR)
}

/// The method that a thread favours. The first thread has none, and so searches as it would alone.
fn favourite(thread: usize) -> Option<&'static str> {
    thread.checked_sub(1).map(|place| FAVOURITES[place % FAVOURITES.len()])
}

#[test]
fn each_favourite_is_a_method() {
    assert!(FAVOURITES.iter().all(|&name| METHODS.iter().any(|method| method.name == name)));
}
