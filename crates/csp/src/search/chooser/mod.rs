//! A branching, compiled: picks the next decision.

mod impact;
mod ranking;
mod values;
mod vars;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use impact::Impacts;
use ranking::Ranking;
use vars::{Order, Scores};

use super::branching::{AnyBrancher, Stage};
use super::{ValueOrder, VarOrder};
use crate::engine::propagate::{Budget, Engine, Lists, Store};
use crate::engine::store::{Atom, Bindings, State, View};
use crate::model::Error;
use crate::parameters::search::{MAX_SCANNED_VARS, RANKING_COST};
use crate::random::Random;

/// How far the groups have got on a branch: all variables before this point are fixed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    group: u32,
    first: u32,
}

#[derive(Clone)]
enum Group {
    Vars {
        views: Arc<[View]>,
        var: VarOrder,
        /// The value order, which the default search does not have.
        value: Option<ValueOrder>,
        /// The scanning order, if the list is short enough to be scanned.
        order: Option<Order>,
        ranking: Ranking,
    },
    Impact {
        views: Arc<[View]>,
        value: Option<ValueOrder>,
        impacts: Impacts,
    },
    Custom(Box<dyn AnyBrancher>),
}

impl Group {
    fn new(state: &State, views: Arc<[View]>, var: VarOrder, value: Option<ValueOrder>) -> Self {
        if var == VarOrder::Impact {
            return Self::Impact { impacts: Impacts::new(&views), views, value };
        }
        let order = (views.len() <= MAX_SCANNED_VARS && var != VarOrder::InputOrder)
            .then(|| Order::new(state, &views));
        Self::Vars { views, var, value, order, ranking: Ranking::default() }
    }

    fn views(&self) -> &[View] {
        match self {
            Self::Vars { views, .. } | Self::Impact { views, .. } => views,
            Self::Custom(_) => &[],
        }
    }

    /// The variables of a group that keeps a ranking.
    fn ranked(&self) -> &[View] {
        match self {
            Self::Vars { views, var, .. }
                if views.len() > MAX_SCANNED_VARS && *var != VarOrder::InputOrder =>
            {
                views
            }
            _ => &[],
        }
    }
}

#[derive(Clone)]
pub(crate) struct Chooser {
    groups: Vec<Group>,
    /// The variables that tell solutions apart, if not all do.
    projection: Option<FixedBitSet>,
    /// The groups from this one on only complete a solution, and one completion is enough.
    first_completing: u32,
    /// For each variable, its groups and its places in their rankings. The lists are built on first
    /// use.
    places: Option<Lists<(u32, u32)>>,
    scores: Scores,
    bindings: Arc<Bindings>,
}

/// What a search wants of its chooser, besides the user's branching.
pub(crate) struct Wishes<'a> {
    pub projection: Option<&'a [View]>,
    /// The view to minimise.
    pub objective: Option<View>,
    /// The order for the variables that the branching leaves open.
    pub fallback: VarOrder,
    pub seed: u64,
}

impl Chooser {
    pub(crate) fn new(
        engine: &Engine,
        bindings: &Arc<Bindings>,
        stages: &[Stage<View>],
        wishes: &Wishes,
    ) -> Self {
        let state = &engine.state;
        let projection =
            wishes.projection.map(|views| views.iter().map(|view| view.var().index()).collect());
        let mut groups = Vec::new();
        let mut first_completing = u32::MAX;
        for only in projection.iter().map(Some).chain([None]) {
            let is_wanted = |view: &View| {
                !state.is_fixed(*view)
                    && only.is_none_or(|set: &FixedBitSet| set.contains(view.var().index()))
            };
            for stage in stages {
                groups.push(match stage {
                    Stage::Vars(views, var, value) => {
                        let wanted = || views.iter().copied().filter(is_wanted).collect();
                        Group::new(
                            state,
                            only.map_or_else(|| Arc::clone(views), |_| wanted()),
                            *var,
                            Some(*value),
                        )
                    }
                    Stage::Custom(brancher) => Group::Custom(brancher.clone()),
                });
            }
            let mut is_covered = FixedBitSet::with_capacity(state.var_count());
            groups
                .iter()
                .flat_map(Group::views)
                .for_each(|view| is_covered.insert(view.var().index()));
            // The objective goes last, so that it is pushed to its best value.
            let is_objective = |view: &View| {
                wishes.objective.is_some_and(|objective| objective.var() == view.var())
            };
            let rest = state.vars().map(View::from).filter(|view| {
                is_wanted(view) && !is_objective(view) && !is_covered[view.var().index()]
            });
            groups.push(Group::new(state, rest.collect(), wishes.fallback, None));
            groups.extend(wishes.objective.map(|view| {
                Group::new(state, [view].into(), VarOrder::InputOrder, Some(ValueOrder::Split))
            }));
            if only.is_some() {
                first_completing = groups.len() as u32;
            }
        }
        let choices = groups.iter().filter_map(|group| {
            if let Group::Vars { var, .. } = group { Some(*var) } else { None }
        });
        let scores = Scores::new(engine, &choices.collect::<Vec<_>>(), Random::new(wishes.seed));
        Self {
            groups,
            projection,
            first_completing,
            places: None,
            scores,
            bindings: Arc::clone(bindings),
        }
    }

    /// The variables of each group.
    pub(crate) fn stages(&self) -> impl Iterator<Item = &[View]> {
        self.groups.iter().map(Group::views)
    }

    /// The same branching for a copy of the engine, whose rankings must be made anew.
    pub(crate) fn for_copy(&self) -> Self {
        let mut copy = self.clone();
        for group in &mut copy.groups {
            if let Group::Vars { ranking, .. } = group {
                *ranking = Ranking::default();
            }
        }
        copy
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.scores.random = Random::new(seed);
    }

    pub(crate) fn projects(&self) -> bool {
        self.projection.is_some()
    }

    pub(crate) fn is_projected(&self, atom: Atom) -> bool {
        self.projection.as_ref().is_none_or(|set| set.contains(atom.var().index()))
    }

    /// Whether a decision made at `cursor` can lead to a solution that differs from the last.
    #[inline]
    pub(crate) fn distinguishes(&self, cursor: Cursor) -> bool {
        cursor.group < self.first_completing
    }

    /// The next decision, or `None` if every variable is fixed. Moves `cursor` up to it.
    #[inline]
    pub(crate) fn choose(
        &mut self,
        engine: &mut Engine,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        while let Some(group) = self.groups.get_mut(cursor.group as usize) {
            let state = &mut engine.state;
            match group {
                Group::Vars { views, var, value, order: Some(order), .. } => {
                    if let Some(view) =
                        self.scores.scan(*var, state, views, order, &mut cursor.first)
                    {
                        return Ok(Some(values::decide(
                            *value,
                            state,
                            view,
                            &mut self.scores.random,
                        )));
                    }
                }
                Group::Vars { views, var, value, .. } => {
                    let rest = &views[cursor.first as usize..];
                    if let Some(skipped) = rest.iter().position(|&view| !state.is_fixed(view)) {
                        cursor.first += skipped as u32;
                        let value = *value;
                        let view = match var {
                            VarOrder::InputOrder => rest[skipped],
                            _ => {
                                engine.budget.spend(RANKING_COST);
                                self.ranked_best(state, cursor.group as usize)
                            }
                        };
                        return Ok(Some(values::decide(
                            value,
                            state,
                            view,
                            &mut self.scores.random,
                        )));
                    }
                }
                Group::Impact { views, value, impacts } => {
                    engine.budget.spend(4 * views.len() as u32);
                    let decide =
                        |view| values::decide(*value, state, view, &mut self.scores.random);
                    if let decision @ Some(_) = impacts.choose(state, views, decide) {
                        return Ok(decision);
                    }
                }
                Group::Custom(brancher) => {
                    engine.budget.spend(Budget::HOOK_COST);
                    let decision = brancher.decide(&Store::new(state, &self.bindings, None))?;
                    let only =
                        self.projection.as_ref().filter(|_| cursor.group < self.first_completing);
                    if decision
                        .is_some_and(|atom| only.is_none_or(|set| set.contains(atom.var().index())))
                    {
                        return Ok(decision);
                    }
                }
            }
            *cursor = Cursor { group: cursor.group + 1, first: 0 };
        }
        Ok(None)
    }

    fn ranked_best(&mut self, state: &mut State, group: usize) -> View {
        let groups = &mut self.groups;
        let places = self.places.get_or_insert_with(|| {
            let ranked = groups.iter().zip(0..).flat_map(|(group, number)| {
                group
                    .ranked()
                    .iter()
                    .zip(0..)
                    .map(move |(view, place)| (view.var().index(), (number, place)))
            });
            Lists::grouped(state.var_count(), ranked)
        });
        state.drain_changes(|_, var| touch(groups, &places[var.index()]));
        let Group::Vars { views, var, ranking, .. } = &mut groups[group] else {
            unreachable!("only variables are ranked")
        };
        views[ranking.best(views.len(), |place| self.scores.key(*var, state, views[place]))]
    }

    /// Learns from the conflict that `engine` has just found.
    #[inline(always)]
    pub(crate) fn note_conflict(&mut self, engine: &Engine) {
        if self.scores.counts_failures() {
            engine.blame(|var| {
                self.scores.blame(var);
                if let Some(places) = &self.places {
                    touch(&mut self.groups, &places[var.index()]);
                }
            });
        }
    }
}

fn touch(groups: &mut [Group], places: &[(u32, u32)]) {
    for &(group, place) in places {
        if let Group::Vars { ranking, .. } = &mut groups[group as usize] {
            ranking.touch(place);
        }
    }
}
