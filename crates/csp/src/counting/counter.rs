//! The search over components. Its stack is on the heap, so it can pause and go on.

use fixedbitset::FixedBitSet;

use super::Job;
use super::cache::Cache;
use super::components::{Component, Split, Splitter};
use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, Var};
use crate::load::Compiled;
use crate::model::{Count, Error, Limit};
use crate::parameters::counting::{CACHE_BYTES, LOOKUP_COST};
use crate::parameters::search::{MAX_ENUMERATED, NODE_COST};
use crate::search::{Statistics, assume};

pub(crate) enum Ending {
    Paused,
    Counted(Count),
    /// The components are too large to keep, or their bounds creep.
    Abandoned,
}

pub(crate) struct Counter {
    job: Job,
    engine: Engine,
    splitter: Splitter,
    cache: Cache,
    order: Vec<Var>,
    is_projected: FixedBitSet,
    /// Each frame's branch has a level of the engine.
    frames: Vec<Frame>,
    /// The bytes of the components in the frames.
    held: usize,
    total: Count,
    /// The number of bits of the greatest count so far.
    pub greatest_bits: u64,
}

/// A component that is being counted, as the sum over its branches.
#[derive(Default)]
struct Frame {
    component: Component,
    /// The branches that are left.
    branches: Vec<Atom>,
    /// Whether it has no projected variable, so that one solution settles it.
    is_existential: bool,
    sum: Count,
    /// The parts of the current branch that are left, and the product over the others.
    parts: Vec<Component>,
    product: Count,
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
    /// A counter on a copy of `engine`, if the model suits one.
    pub(crate) fn new(job: Job, model: &Compiled, engine: &Engine) -> Option<Self> {
        let (engine, splitter) = (engine.blank_copy(), Splitter::new(model, engine)?);
        let is_projected = job.projected(&engine.state);
        Some(Self {
            job,
            engine,
            order: splitter.order(),
            splitter,
            cache: Cache::default(),
            is_projected,
            frames: Vec::new(),
            held: 0,
            total: Count::default(),
            greatest_bits: 0,
        })
    }

    pub(crate) fn work(&self) -> u64 {
        self.engine.budget.spent()
    }

    /// Counts on until its work reaches `pause`.
    pub(crate) fn advance(
        &mut self,
        pause: u64,
        statistics: &mut Statistics,
    ) -> Result<Ending, Error> {
        let ending = loop {
            self.engine.budget.check_if_due().map_err(Limit::error)?;
            if self.engine.is_unsettled() || self.held > CACHE_BYTES {
                break Ending::Abandoned;
            } else if self.work() >= pause {
                break Ending::Paused;
            } else if !self.frames.is_empty() {
                self.step(statistics)?;
            } else if let Some(subtree) = self.job.subtrees.pop_front() {
                let component = Component { vars: self.order.clone(), key: Vec::new() };
                self.push(Frame { component, ..Frame::default() });
                self.enter(&[&self.job.assumptions[..], &subtree].concat(), statistics)?;
            } else {
                break Ending::Counted(self.total.clone());
            }
        };
        statistics.propagations += std::mem::take(&mut self.engine.propagations);
        Ok(ending)
    }

    /// Takes the top frame's next part, or else its next branch, or else ends it.
    fn step(&mut self, statistics: &mut Statistics) -> Result<(), Error> {
        let level = self.frames.len() - 1;
        let frame = &mut self.frames[level];
        if let Some(part) = frame.parts.pop() {
            self.engine.budget.spend(LOOKUP_COST + part.key.len() as u32);
            match self.cache.get(&part.key) {
                Some(count) => frame.multiply(&count),
                None => self.begin(part),
            }
            return Ok(());
        }
        frame.sum += &std::mem::take(&mut frame.product);
        self.engine.backtrack(level);
        match frame.branches.pop().filter(|_| !frame.is_existential || frame.sum.is_zero()) {
            Some(atom) => self.enter(&[atom], statistics)?,
            None => self.end(),
        }
        Ok(())
    }

    fn begin(&mut self, component: Component) {
        let projected = component.vars.iter().find(|var| self.is_projected[var.index()]);
        let branches =
            self.engine.state.cases(*projected.unwrap_or(&component.vars[0]), MAX_ENUMERATED);
        self.push(Frame {
            is_existential: projected.is_none(),
            branches,
            component,
            ..Frame::default()
        });
    }

    fn push(&mut self, frame: Frame) {
        self.held += frame.component.bytes();
        self.frames.push(frame);
    }

    fn end(&mut self) {
        let Some(Frame { component, sum, .. }) = self.frames.pop() else { return };
        self.held -= component.bytes();
        self.greatest_bits = self.greatest_bits.max(sum.bits());
        match self.frames.last_mut() {
            Some(parent) => {
                self.cache.insert(&component.key, &sum);
                parent.multiply(&sum);
            }
            None => self.total += &sum,
        }
    }

    /// Makes `atoms` the top frame's current branch.
    fn enter(&mut self, atoms: &[Atom], statistics: &mut Statistics) -> Result<(), Error> {
        let engine = &mut self.engine;
        statistics.nodes += 1;
        statistics.peak_depth = statistics.peak_depth.max(engine.state.level() as u64);
        engine.budget.spend(NODE_COST);
        engine.push_level();
        match atoms
            .iter()
            .try_for_each(|&atom| assume(engine, atom))
            .and_then(|()| engine.propagate())
        {
            Ok(()) => {}
            Err(Halt::Interrupted) => return Err(engine.take_interruption()),
            Err(_) => {
                statistics.failures += 1;
                return Ok(());
            }
        }
        let frame = self.frames.last_mut().expect("a branch is of a frame");
        let Split { free, components } = self.splitter.split(&frame.component.vars, engine);
        let sizes = free
            .into_iter()
            .filter(|var| self.is_projected[var.index()])
            .map(|var| engine.state.slot(var).size());
        (frame.product, frame.parts) = (product(&Vec::from_iter(sizes)), components);
        Ok(())
    }
}

/// Multiplying halves keeps a long product from taking quadratic time.
fn product(factors: &[u64]) -> Count {
    match *factors {
        [] => 1_u64.into(),
        [factor] => factor.into(),
        _ => product(&factors[..factors.len() / 2]) * product(&factors[factors.len() / 2..]),
    }
}
