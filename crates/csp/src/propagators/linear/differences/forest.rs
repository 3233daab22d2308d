//! The sides whose rows are due, and the tree of the longest paths that one run has found.
//!
//! This is Tarjan's subtree disassembly (Cherkassky and Goldberg, 1999). When a side rises, all that
//! it has raised will rise again, so their rows need not be read before that. If the side that
//! raises it is among them, the path between the two closes a positive cycle.

use std::collections::VecDeque;

use crate::engine::store::{Side, Var};

/// The head of the ring that holds all the trees in preorder.
const HEAD: Side = Var::ZERO.side();

#[derive(Clone, Copy, Default)]
struct Node {
    previous: Side,
    next: Side,
    /// A root has the depth 1, and a side that is in no tree has 0.
    depth: u32,
    /// The row by which its parent has raised it.
    row: u32,
    is_queued: bool,
    is_due: bool,
}

/// One step of a path: `row` has raised `to` as far as the lower bound of `from` requires.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: Side,
    pub to: Side,
    pub row: u32,
}

#[derive(Clone)]
pub(super) struct Forest {
    nodes: Vec<Node>,
    queue: VecDeque<Side>,
}

impl Forest {
    pub(super) fn new(sides: usize) -> Self {
        Self { nodes: vec![Node::default(); sides], queue: VecDeque::new() }
    }

    #[inline]
    fn node(&mut self, side: Side) -> &mut Node {
        &mut self.nodes[side.index()]
    }

    #[inline]
    pub(super) fn make_due(&mut self, side: Side) {
        let node = self.node(side);
        node.is_due = true;
        if !std::mem::replace(&mut node.is_queued, true) {
            self.queue.push_back(side);
        }
    }

    #[inline]
    pub(super) fn next_due(&mut self) -> Option<Side> {
        loop {
            let side = self.queue.pop_front()?;
            let node = self.node(side);
            node.is_queued = false;
            if node.is_due {
                return Some(side);
            }
        }
    }

    /// Whether `edge` leads back to a side from which its own start was raised.
    #[inline]
    pub(super) fn closes_cycle(&self, edge: Edge) -> bool {
        let node = |side: Side| &self.nodes[side.index()];
        let top = node(edge.to);
        (1..node(edge.from).depth).contains(&top.depth)
            && std::iter::successors(Some(top.next), |&side| Some(node(side).next))
                .take_while(|&side| node(side).depth > top.depth)
                .any(|side| side == edge.from)
    }

    /// The cycle that `last` closes, backwards.
    pub(super) fn cycle(&self, last: Edge) -> impl Iterator<Item = Edge> {
        let node = |side: Side| &self.nodes[side.index()];
        std::iter::successors(Some(last), move |&Edge { from: to, .. }| {
            let mut earlier = std::iter::successors(Some(to), |&side| Some(node(side).previous));
            let parent = || earlier.find(|&side| node(side).depth < node(to).depth);
            (to != last.to).then(parent)?.map(|from| Edge { from, to, row: node(to).row })
        })
    }

    /// Notes that `side` has risen: it is due, and neither it nor its descendants are in a tree.
    #[inline]
    pub(super) fn uproot(&mut self, side: Side) {
        self.make_due(side);
        let Node { previous, mut next, depth, .. } = *self.node(side);
        if depth == 0 {
            return;
        }
        self.node(side).depth = 0;
        while self.node(next).depth > depth {
            let descendant = self.node(next);
            (descendant.depth, descendant.is_due) = (0, false);
            next = descendant.next;
        }
        (self.node(previous).next, self.node(next).previous) = (next, previous);
    }

    /// Adds `edge`, whose end is in no tree.
    #[inline]
    pub(super) fn attach(&mut self, edge: Edge) {
        if self.node(edge.from).depth == 0 {
            self.insert_below(HEAD, edge.from);
        }
        self.insert_below(edge.from, edge.to);
        self.node(edge.to).row = edge.row;
    }

    #[inline]
    fn insert_below(&mut self, parent: Side, child: Side) {
        let Node { next, depth, .. } = *self.node(parent);
        (self.node(parent).next, self.node(next).previous) = (child, child);
        let node = self.node(child);
        (node.previous, node.next, node.depth) = (parent, next, depth + 1);
    }

    /// Forgets the trees, whose paths are not longest once a bound has moved for another reason.
    #[inline]
    pub(super) fn fell(&mut self) {
        let mut side = std::mem::take(self.node(HEAD)).next;
        while side != HEAD {
            let node = self.node(side);
            (node.depth, side) = (0, node.next);
        }
    }

    pub(super) fn clear_queue(&mut self) {
        while self.next_due().is_some() {}
    }
}
