//! Literals: numbers for the atoms that clauses mention, with their truth in one array.
//!
//! An atom gets a literal only when a clause needs it, so a wide domain costs nothing. The
//! domains stay the authority: a literal's truth follows them as their changes are announced.

use std::ops::Not;

use crate::store::{Atom, Side, Slot, State, Test, Var, bits_between, ones};

/// An atom that a clause mentions. The lowest bit negates it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Literal(pub u32);

impl Literal {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Truth {
    Unknown,
    True,
    False,
}

/// The literals for one test of one variable, sorted by value.
#[derive(Clone, Debug, Default)]
struct Ladder {
    rungs: Vec<(i64, Literal)>,
    /// Which of the values below 64 have a literal.
    low_values: u64,
}

impl Ladder {
    /// The number of literals for values less than `value`, which is not negative.
    #[inline]
    fn rank(&self, value: i64) -> usize {
        if value < 64 {
            (self.low_values & !(u64::MAX << value)).count_ones() as usize
        } else if let (Some(first), Some(last)) = (self.rungs.first(), self.rungs.last())
            && last.0 - first.0 < self.rungs.len() as i64
        {
            // Every value in between has a literal, as is usual in a flattened model.
            (value - first.0).clamp(0, self.rungs.len() as i64) as usize
        } else {
            self.rungs.partition_point(|rung| rung.0 < value)
        }
    }

    #[inline]
    fn get(&self, value: i64) -> Option<Literal> {
        self.rungs.get(self.rank(value)).filter(|rung| rung.0 == value).map(|rung| rung.1)
    }

    #[inline]
    fn between(&self, low: i64, high: i64) -> impl Iterator<Item = Literal> {
        let from = if low <= high { self.rank(low) } else { self.rungs.len() };
        self.rungs[from..].iter().take_while(move |rung| rung.0 <= high).map(|rung| rung.1)
    }

    fn retain(&mut self, is_kept: impl Fn(&Literal) -> bool) {
        self.rungs.retain(|rung| is_kept(&rung.1));
        self.low_values =
            self.rungs.iter().fold(0, |values, rung| values | bits_between(rung.0, rung.0));
    }

    fn insert(&mut self, value: i64, literal: Literal) {
        self.rungs.insert(self.rank(value), (value, literal));
        self.low_values |= bits_between(value, value);
    }
}

/// The literals of one variable.
#[derive(Clone, Debug, Default)]
enum Index {
    #[default]
    Empty,
    /// The literal that says it is 1.
    Boolean(Literal),
    /// Likewise, but the literal is that of the atom which this Boolean names.
    Name(Literal),
    /// The literals `>= value` and `== value`.
    Integer(Box<[Ladder; 2]>),
}

/// Which literals are true, and in what order they became so.
#[derive(Clone, Debug, Default)]
struct Assignment {
    truth: Vec<Truth>,
    trail: Vec<Literal>,
}

impl Assignment {
    #[inline]
    fn set(&mut self, literal: Literal) {
        if self.truth[literal.index()] == Truth::Unknown {
            self.truth[literal.index()] = Truth::True;
            self.truth[(!literal).index()] = Truth::False;
            self.trail.push(literal);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Literals {
    atoms: Vec<Atom>,
    /// For each pair of literals, the side of a Boolean that is raised when the first is true.
    names: Vec<Option<Side>>,
    by_var: Vec<Index>,
    assignment: Assignment,
    /// How many of the true literals the clauses have seen.
    visited: usize,
    /// For each level, the literals that were made after their atoms became true at that level.
    late: Vec<Vec<Literal>>,
    /// Literals whose name has become true. They are set only once their atom is, since reasons
    /// cite the atom.
    pub(super) named: Vec<Literal>,
}

impl Literals {
    /// The number of literals, negations included.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.atoms.len()
    }

    #[inline]
    pub(crate) fn atom(&self, literal: Literal) -> Atom {
        self.atoms[literal.index()]
    }

    #[inline]
    pub(crate) fn truth(&self, literal: Literal) -> Truth {
        self.assignment.truth[literal.index()]
    }

    /// The literal of an atom that the variable's first domain did not decide. A new literal's
    /// truth is unknown.
    pub(crate) fn intern(&mut self, state: &State, atom: Atom) -> Literal {
        let atom = state.canonical(atom);
        if atom.test() == Test::IsNot || atom.side().is_negated() {
            return !self.intern(state, !atom);
        }
        self.by_var.resize(state.var_count(), Index::Empty);
        let fresh = Literal(self.atoms.len() as u32);
        let index = &mut self.by_var[atom.var().index()];
        if let Index::Empty = index {
            let is_boolean = state.slot(atom.var()).is_boolean();
            *index =
                if is_boolean { Index::Boolean(fresh) } else { Index::Integer(Box::default()) };
        }
        let literal = match index {
            Index::Integer(ladders) => {
                let ladder = &mut ladders[usize::from(atom.test() == Test::Is)];
                ladder.get(atom.value).unwrap_or_else(|| {
                    ladder.insert(atom.value, fresh);
                    fresh
                })
            }
            Index::Boolean(literal) | Index::Name(literal) => *literal,
            Index::Empty => fresh,
        };
        if literal == fresh {
            self.atoms.extend([atom, !atom]);
            self.names.push(None);
            self.assignment.truth.extend([Truth::Unknown; 2]);
        }
        literal
    }

    /// Makes the Boolean atom `name` share the literal of `meaning`, unless either is taken. That
    /// costs less than two clauses, and learning sees through the name.
    pub(super) fn share(&mut self, state: &State, name: Atom, meaning: Atom) -> bool {
        let (literal, name) = (self.intern(state, meaning), state.canonical(name));
        let (index, known) =
            (&mut self.by_var[name.var().index()], &mut self.names[literal.index() / 2]);
        let is_free = matches!(index, Index::Empty) && known.is_none();
        if is_free {
            *index = Index::Name(if name.side().is_negated() { !literal } else { literal });
            *known = Some(if literal.0.is_multiple_of(2) { name.side() } else { -name.side() });
        }
        is_free
    }

    /// The Boolean atom that shares `literal`.
    #[inline]
    pub(crate) fn name(&self, literal: Literal) -> Option<Atom> {
        let side = self.names[literal.index() / 2]?;
        let side = if literal.0.is_multiple_of(2) { side } else { -side };
        Some(side.at_least(i64::from(!side.is_negated())))
    }

    /// Records that the atom of `literal` has become true.
    #[inline]
    pub(crate) fn set(&mut self, literal: Literal) {
        self.assignment.set(literal);
    }

    /// Records that the atom of `literal`, which may be new, has been true since `level`.
    pub(super) fn set_since(&mut self, literal: Literal, level: u32) {
        if self.truth(literal) == Truth::Unknown {
            self.assignment.truth[literal.index()] = Truth::True;
            self.assignment.truth[(!literal).index()] = Truth::False;
            self.late.resize_with(self.late.len().max(level as usize + 1), Vec::new);
            self.late[level as usize].push(literal);
        }
    }

    /// Drops all but the first `count` literals, which include all that are true at level 0.
    pub(super) fn truncate(&mut self, count: usize) {
        let is_kept = |literal: &Literal| literal.index() < count;
        let mut vars: Vec<Var> = self.atoms.drain(count..).step_by(2).map(Atom::var).collect();
        vars.sort_unstable();
        vars.dedup();
        for var in vars {
            match &mut self.by_var[var.index()] {
                Index::Integer(ladders) => {
                    ladders.iter_mut().for_each(|ladder| ladder.retain(is_kept));
                }
                boolean => *boolean = Index::Empty,
            }
        }
        self.names.truncate(count / 2);
        self.assignment.truth.truncate(count);
        self.visited =
            self.assignment.trail[..self.visited].iter().filter(|literal| is_kept(literal)).count();
        self.assignment.trail.retain(is_kept);
        self.late.clear();
    }

    /// Sets the literals that the change from `before` to `now` decides.
    #[inline]
    pub(super) fn follow(&mut self, before: &Slot, now: &Slot) {
        let assignment = &mut self.assignment;
        match self.by_var.get(now.var().index()) {
            None | Some(Index::Empty) => {}
            Some(&Index::Boolean(one)) => assignment.set(Literal(one.0 ^ (1 - now.min() as u32))),
            Some(&Index::Name(one)) => {
                let literal = Literal(one.0 ^ (1 - now.min() as u32));
                if assignment.truth[literal.index()] != Truth::True {
                    self.named.push(literal);
                }
            }
            Some(Index::Integer(ladders)) => {
                let [bounds, values] = &**ladders;
                if now.is_fixed()
                    && let Some(literal) = values.get(now.min())
                {
                    assignment.set(literal);
                }
                bounds.between(before.min() + 1, now.min()).for_each(|bound| assignment.set(bound));
                bounds
                    .between(now.max() + 1, before.max())
                    .for_each(|bound| assignment.set(!bound));
                if now.is_word() {
                    for value in ones(before.word() & !now.word() & values.low_values) {
                        assignment.set(!values.rungs[values.rank(value as i64)].1);
                    }
                } else if !values.rungs.is_empty() {
                    let below = values.between(before.min(), now.min() - 1);
                    let above = values.between(now.max() + 1, before.max());
                    below.chain(above).for_each(|value| assignment.set(!value));
                }
            }
        }
    }

    /// Sets the literal that a new hole in a wide domain decides.
    #[inline]
    pub(super) fn follow_hole(&mut self, var: Var, value: i64) {
        if let Some(Index::Integer(ladders)) = self.by_var.get(var.index())
            && let Some(literal) = ladders[1].get(value)
        {
            self.assignment.set(!literal);
        }
    }

    /// The next true literal that the clauses have not seen.
    #[inline]
    pub(super) fn next_true(&mut self) -> Option<Literal> {
        let literal = *self.assignment.trail.get(self.visited)?;
        self.visited += 1;
        Some(literal)
    }

    #[inline]
    pub(super) fn has_news(&self) -> bool {
        self.visited < self.assignment.trail.len() || !self.named.is_empty()
    }

    #[inline]
    pub(super) fn true_count(&self) -> usize {
        self.assignment.trail.len()
    }

    /// Goes back to `level`, at which `count` literals were on the trail.
    #[inline]
    pub(super) fn backtrack(&mut self, level: usize, count: usize) {
        if self.atoms.is_empty() {
            return;
        }
        let Assignment { truth, trail } = &mut self.assignment;
        let mut unset = |literal: &Literal| truth[literal.index() & !1..][..2].fill(Truth::Unknown);
        trail[count..].iter().for_each(&mut unset);
        trail.truncate(count);
        while self.late.len() > level + 1 {
            self.late.pop().iter().flatten().for_each(&mut unset);
        }
        self.visited = count;
        self.named.clear();
    }
}
