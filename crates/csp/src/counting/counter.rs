//! The search over components. Its stack is on the heap, so it can pause and go on.

use fixedbitset::FixedBitSet;

use super::cache::Cache;
use super::circuit::{Circuit, Node};
use super::components::{Component, Split, Splitter};
use super::{Job, enter};
use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, Var};
use crate::load::Compiled;
use crate::model::{Count, Error, Limit};
use crate::parameters::counting::{CACHE_BYTES, LOOKUP_COST};
use crate::parameters::search::MAX_ENUMERATED;
use crate::search::Statistics;

pub(crate) enum Ending {
    Paused,
    Counted(Count),
    /// The components are too large to keep, or their bounds creep.
    Abandoned,
}

pub(crate) struct Counter {
    pub(super) job: Job,
    pub(super) engine: Engine,
    splitter: Splitter,
    /// Whether it keeps all the variables together, which is sound even if propagation is left unfinished.
    is_whole: bool,
    pub cache: Cache,
    order: Vec<Var>,
    is_projected: FixedBitSet,
    frames: Vec<Frame>,
    /// The bytes of the components in the frames.
    held: usize,
    total: Count,
    /// The record of the search, if that is wanted. The cache then has the numbers of its nodes.
    pub(super) circuit: Option<Circuit>,
    /// The most solutions of one component that it has accounted for.
    pub covered: u128,
    pub statistics: Statistics,
}

/// A component that is being counted, as the sum over its branches.
#[derive(Default)]
struct Frame {
    component: Component,
    /// The engine's level outside its branches.
    level: usize,
    /// The branches that are left.
    branches: Vec<Atom>,
    /// Whether it has no projected variable, so that one solution settles it.
    is_existential: bool,
    sum: Count,
    /// The parts of the current branch that are left, and the product over the others.
    parts: Vec<Component>,
    product: Count,
    /// Its branches so far, for the circuit.
    node: Node,
}

impl Frame {
    fn multiply(&mut self, factor: &Count) {
        self.product *= factor;
        if factor.is_zero() {
            self.parts.clear();
        }
    }
}

impl Counter {
    /// A counter on a copy of `engine`.
    pub(crate) fn new(job: Job, model: &Compiled, engine: &Engine, is_whole: bool) -> Self {
        let (splitter, engine) = (Splitter::new(model, engine, is_whole), engine.blank_copy());
        Self {
            is_projected: job.projected(&engine.state),
            job,
            order: splitter.order(&engine.state),
            engine,
            splitter,
            is_whole,
            cache: Cache::default(),
            frames: Vec::new(),
            held: 0,
            total: Count::default(),
            circuit: None,
            covered: 0,
            statistics: Statistics::default(),
        }
    }

    pub(crate) fn work(&self) -> u64 {
        self.engine.budget.spent()
    }

    /// Has it keep a record of its search from now on.
    pub(super) fn record(&mut self, circuit: Circuit) {
        self.splitter.keep_names();
        self.circuit = Some(circuit);
    }

    /// Counts on until its work reaches `pause`.
    pub(crate) fn advance(&mut self, pause: u64) -> Result<Ending, Error> {
        loop {
            self.engine.budget.check_if_due().map_err(Limit::error)?;
            let held = self.held + self.circuit.as_ref().map_or(0, |circuit| circuit.bytes);
            if (self.engine.is_unsettled() && !self.is_whole) || held > CACHE_BYTES {
                return Ok(Ending::Abandoned);
            } else if self.work() >= pause {
                self.cover_frames();
                return Ok(Ending::Paused);
            } else if !self.frames.is_empty() {
                self.step()?;
            } else if let Some(subtree) = self.job.subtrees.pop_front() {
                let split = self.open_root(&subtree)?;
                split.into_iter().for_each(|split| self.add(split));
            } else {
                return Ok(Ending::Counted(std::mem::take(&mut self.total)));
            }
        }
    }

    /// Takes in the components that are under way, as if each part that is not begun had one solution.
    fn cover_frames(&mut self) {
        let mut below = 0;
        for Frame { product, sum, .. } in self.frames.iter().rev() {
            below = capped(product).saturating_mul(below).saturating_add(capped(sum));
            self.covered = self.covered.max(below);
        }
    }

    /// Has the solutions of `split`, which is of the engine's current level, added to the count.
    pub(super) fn add(&mut self, split: Split) {
        let mut frame = Frame { level: self.engine.state.level(), ..Frame::default() };
        self.take_up(&mut frame, split);
        self.frames.push(frame);
    }

    /// Makes `split` the current branch of `frame`.
    fn take_up(&self, frame: &mut Frame, split: Split) {
        if let Some(circuit) = &self.circuit {
            let vars = if self.frames.is_empty() { &self.order } else { &frame.component.vars };
            frame.node.push(circuit.branch(vars, &split.free, &self.engine.state));
        }
        (frame.product, frame.parts) = (self.free_ways(&split), split.components);
    }

    /// Multiplies the current branch of `frame` by a part, given what the cache has for that.
    fn absorb(&self, frame: &mut Frame, entry: &Count) {
        let count =
            self.circuit.as_ref().map_or(entry, |circuit| circuit.link(&mut frame.node, entry));
        frame.multiply(count);
    }

    /// Takes the top frame's next part, or else its next branch, or else ends it.
    fn step(&mut self) -> Result<(), Error> {
        let Some(mut frame) = self.frames.pop() else { return Ok(()) };
        if let Some(part) = frame.parts.pop() {
            self.engine.budget.spend(LOOKUP_COST + part.key.len() as u32);
            let known = self.cache.get(&part.key).inspect(|entry| self.absorb(&mut frame, entry));
            let child = known.is_none().then(|| self.begin(part));
            self.frames.extend([frame].into_iter().chain(child));
            return Ok(());
        }
        let product = std::mem::take(&mut frame.product);
        frame.sum += &product;
        Circuit::close(&mut frame.node, product);
        self.engine.backtrack(frame.level);
        let Some(atom) =
            frame.branches.pop().filter(|_| !frame.is_existential || frame.sum.is_zero())
        else {
            self.end(frame);
            return Ok(());
        };
        if let Some(split) = self.open(&[atom], &frame.component.vars)? {
            self.take_up(&mut frame, split);
        }
        self.frames.push(frame);
        Ok(())
    }

    fn begin(&mut self, component: Component) -> Frame {
        let (branches, is_existential) = self.branches(&component);
        self.held += component.bytes();
        Frame {
            level: self.engine.state.level(),
            is_existential,
            branches,
            component,
            ..Frame::default()
        }
    }

    /// The cases of its first projected variable, or else of its first, and whether none is projected.
    pub(super) fn branches(&self, Component { vars, .. }: &Component) -> (Vec<Atom>, bool) {
        let projected = vars.iter().find(|var| self.is_projected[var.index()]);
        (
            self.engine.state.cases(*projected.unwrap_or(&vars[0]), MAX_ENUMERATED),
            projected.is_none(),
        )
    }

    fn end(&mut self, Frame { component, sum, node, .. }: Frame) {
        self.held -= component.bytes();
        self.covered = self.covered.max(capped(&sum));
        let number = self.circuit.as_mut().map(|circuit| circuit.add(node, &sum));
        let Some(mut parent) = self.frames.pop() else { return self.total += &sum };
        let entry = number.unwrap_or(sum);
        self.cache.insert(&component.key, &entry);
        self.absorb(&mut parent, &entry);
        self.frames.push(parent);
    }

    /// Like [`Self::open`] for the whole model, under the job's assumptions and `atoms`.
    pub(super) fn open_root(&mut self, atoms: &[Atom]) -> Result<Option<Split>, Error> {
        self.engine.backtrack(0);
        self.open(&[&self.job.assumptions[..], atoms].concat(), &self.order.clone())
    }

    /// Propagates `atoms` on a new level, and unless they fail, splits what is left of `vars`.
    pub(super) fn open(&mut self, atoms: &[Atom], vars: &[Var]) -> Result<Option<Split>, Error> {
        let Self { engine, statistics, .. } = self;
        statistics.peak_depth = statistics.peak_depth.max(engine.state.level() as u64);
        let is_open = enter(engine, atoms)?;
        statistics.nodes += 1;
        statistics.failures += u64::from(!is_open);
        statistics.propagations += std::mem::take(&mut engine.propagations);
        Ok(is_open.then(|| self.splitter.split(vars, engine)))
    }

    /// In how many ways the free variables of `split` can differ.
    fn free_ways(&self, split: &Split) -> Count {
        let projected = split.free.iter().filter(|var| self.is_projected[var.index()]);
        product(&Vec::from_iter(projected.map(|&var| self.engine.state.slot(var).size())))
    }
}

fn capped(count: &Count) -> u128 {
    count.to_u128().unwrap_or(u128::MAX)
}

/// Multiplying halves keeps a long product from taking quadratic time.
fn product(factors: &[u64]) -> Count {
    match *factors {
        [] => 1_u64.into(),
        [factor] => factor.into(),
        _ => product(&factors[..factors.len() / 2]) * product(&factors[factors.len() / 2..]),
    }
}
