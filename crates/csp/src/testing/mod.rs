//! Checks a constraint against brute force. Every built-in constraint passes this harness, and
//! your own [`Propagator`](crate::Propagator) can.
//!
//! ```
//! use ferz_csp::testing::Harness;
//! use ferz_csp::{Consistency, max};
//!
//! Harness::new([0..4, 0..4, 0..4])
//!     .claims(Consistency::Bounds)
//!     .check(|model, x| model.post(max([x[0], x[1]]).eq(x[2])), |x| x[0].max(x[1]) == x[2])?;
//! # Ok::<(), ferz_csp::testing::Failure>(())
//! ```
//!
//! It checks that:
//!
//! 1. search finds exactly the predicate's solutions: with learning off, on, with default reasons
//!    only, and on two threads;
//! 2. after random decisions no solution is lost, and running everything again prunes nothing;
//! 3. the claimed consistency holds;
//! 4. backtracking restores the domains and the reversible values;
//! 5. every reason held when it was used, and implies its pruning, and every learned clause holds;
//! 6. all this is so with variables fixed before and after posting, used twice, negated, scaled,
//!    and stored in each kind of domain;
//! 7. for a [`Condition`] or a global constraint, the negated, reified and half-reified forms agree.

mod dive;
mod methods;
mod staging;

use std::fmt;
use std::sync::Arc;

pub use methods::{compile_with_pass, force_subsolver, has_shared, passes, subsolvers, work_of};
use staging::{Staged, Staging};

use crate::api::{Model, Solver};
use crate::engine::store::Assignment;
use crate::load::Compiled;
use crate::model::{Condition, Consistency, Constraint, Domain, Error, IntVar, Solution};
use crate::portfolio::check;
use crate::random::Random;
use crate::search::{Audit, Branching, Learning, ValueOrder, VarOrder};
use crate::sync::lock;

/// The most assignments that brute force will try.
const MAX_ASSIGNMENTS: u64 = 1 << 20;

/// The most assignments, with those of the hidden variables, that the evaluator is tried on.
const MAX_EVALUATED: u64 = 1 << 13;

/// What a constraint got wrong, and in what setting.
#[derive(Clone, PartialEq, Eq)]
pub struct Failure(String);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, so that a failed test reads well.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

fn ensure(is_right: bool, complaint: impl FnOnce() -> String) -> Result<(), Failure> {
    if is_right { Ok(()) } else { Err(Failure(complaint())) }
}

type Post<'a> = &'a dyn Fn(&mut Model, &[IntVar]);
type Predicate<'a> = &'a dyn Fn(&[i64]) -> bool;

/// Small domains on which to check a constraint: at most 2^20 assignments.
///
/// ```
/// use ferz_csp::testing::Harness;
///
/// Harness::new([0..5, -3..3]).check(|model, x| model.post(x[0].eq(x[1].abs())), |x| x[0] == x[1].abs())?;
/// # Ok::<(), ferz_csp::testing::Failure>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Harness {
    domains: Vec<Domain>,
    claim: Consistency,
    seed: u64,
}

impl Harness {
    /// A harness with a variable for each of `domains`.
    pub fn new(domains: impl IntoIterator<Item: Into<Domain>>) -> Self {
        Self {
            domains: domains.into_iter().map(Into::into).collect(),
            claim: Consistency::Default,
            seed: 0,
        }
    }

    /// Also checks that the constraint has this consistency when its variables all differ. It is
    /// checked where at most 2^16 assignments could give support.
    pub fn claims(self, claim: Consistency) -> Self {
        Self { claim, ..self }
    }

    /// Seeds the random choices.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks that what `post` adds to a model has the solutions for which `holds` is true.
    ///
    /// # Errors
    ///
    /// The first thing that is wrong.
    pub fn check(
        &self,
        post: impl Fn(&mut Model, &[IntVar]),
        holds: impl Fn(&[i64]) -> bool,
    ) -> Result<(), Failure> {
        ensure(assignments(&self.domains) <= MAX_ASSIGNMENTS, || {
            format!("more than {MAX_ASSIGNMENTS} assignments to try")
        })?;
        let mut random = Random::new(self.seed);
        Staging::ALL.into_iter().try_for_each(|staging| {
            let staged = staging.stage(&self.domains, &post, &mut random);
            self.check_staged(&staged, &holds, &mut random)
                .map_err(|Failure(wrong)| Failure(format!("{wrong} ({staged})")))
        })
    }

    /// Like [`Self::check`] for a condition: posted, negated, reified and half-reified.
    ///
    /// # Errors
    ///
    /// The first thing that is wrong.
    pub fn check_condition(
        &self,
        condition: impl Fn(&[IntVar]) -> Condition,
        holds: impl Fn(&[i64]) -> bool,
    ) -> Result<(), Failure> {
        self.check_constraint(condition, holds)
    }

    /// Like [`Self::check`] for any constraint but a propagator: posted, negated, reified and under
    /// a condition.
    ///
    /// ```
    /// use ferz_csp::lex_lt;
    /// use ferz_csp::testing::Harness;
    ///
    /// Harness::new([0..3, 0..3]).check_constraint(|x| lex_lt([x[0]], [x[1]]), |x| x[0] < x[1])?;
    /// # Ok::<(), ferz_csp::testing::Failure>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first thing that is wrong.
    pub fn check_constraint<C: Into<Constraint>>(
        &self,
        constraint: impl Fn(&[IntVar]) -> C,
        holds: impl Fn(&[i64]) -> bool,
    ) -> Result<(), Failure> {
        let constraint = |vars: &[IntVar]| -> Constraint { constraint(vars).into() };
        let named = |form: &'static str| move |Failure(wrong)| Failure(format!("{form}: {wrong}"));
        self.check(|model, vars| model.post(constraint(vars)), &holds)?;
        let mut other = self.clone().claims(Consistency::Default);
        other
            .check(|model, vars| model.post(!constraint(vars)), |values| !holds(values))
            .map_err(named("negated"))?;
        other.domains.insert(0, (0..=1).into());
        let reified = other.check(
            |model, vars| model.post(constraint(&vars[1..]).iff(vars[0].is(1))),
            |values| (values[0] == 1) == holds(&values[1..]),
        );
        reified.map_err(named("reified"))?;
        let half_reified = other.check(
            |model, vars| model.post(constraint(&vars[1..]).only_if(vars[0].is(1))),
            |values| values[0] != 1 || holds(&values[1..]),
        );
        half_reified.map_err(named("half-reified"))
    }

    fn check_staged(
        &self,
        staged: &Staged,
        holds: Predicate,
        random: &mut Random,
    ) -> Result<(), Failure> {
        let mut solver = match staged.model.solver() {
            // Another form of a variable can take a result out of range.
            Err(Error::Overflow) if staged.may_overflow() => return Ok(()),
            compiled => compiled?,
        };
        solver.assume(&staged.assumptions).learning(Learning::Off);
        let mut expected = Vec::new();
        for_each_assignment(&staged.domains, |values| {
            if staged.allows(values) && holds(values) {
                expected.push(values.to_vec());
            }
        });
        let solutions = check_search(&mut solver, &staged.vars, &expected)?.solutions;
        // Random values would riddle a large domain with holes, which is slow and shows nothing new.
        let is_large = staged.domains.iter().any(|domain| domain.size() > 256);
        let value = if is_large { ValueOrder::Split } else { ValueOrder::Random };
        let shuffled = Branching::new(&staged.vars, VarOrder::Random, value);
        check_search(solver.branch(shuffled).seed(random.word()), &staged.vars, &expected)?;
        let claim = if staged.keeps_consistency() { self.claim } else { Consistency::Default };
        dive::check(&mut solver, staged, &solutions, (claim, holds), random)?;
        for default_reasons in [false, true] {
            check_learning(
                solver.seed(random.word()),
                default_reasons,
                &staged.vars,
                &expected,
                &solutions,
            )?;
        }
        if staged.staging == Staging::Plain {
            check_search(solver.threads(2), &staged.vars, &expected)?;
        }
        check_evaluator(&solver.model, &solutions, staged.assumptions.is_empty())
    }
}

/// Checks that the evaluator accepts `solutions`. If they are all that the model has, and there are
/// few assignments, it also checks that the evaluator accepts no more.
fn check_evaluator(
    model: &Compiled,
    solutions: &[Assignment],
    are_all: bool,
) -> Result<(), Failure> {
    let flat = &model.original;
    solutions.iter().try_for_each(|values| check(flat, &model.bindings.solution(values)))?;
    let domains: Vec<Domain> = flat.domains().cloned().collect();
    if !are_all || assignments(&domains) > MAX_EVALUATED {
        return Ok(());
    }
    let mut accepted = 0;
    for_each_assignment(&domains, |values| {
        accepted += usize::from(
            check(flat, &Solution::new(flat.id, &flat.legend, values.to_vec())).is_ok(),
        );
    });
    ensure(accepted == solutions.len(), || {
        format!("the check of solutions accepts {accepted}, but there are {}", solutions.len())
    })
}

/// Checks the search again with learning on, and that no nogood excludes one of `solutions`.
fn check_learning(
    solver: &mut Solver,
    default_reasons: bool,
    vars: &[IntVar],
    expected: &[Vec<i64>],
    solutions: &[Assignment],
) -> Result<(), Failure> {
    solver.learning(Learning::On).settings.default_reasons = default_reasons;
    let audit = check_search(solver, vars, expected)
        .map_err(|Failure(wrong)| Failure(format!("with learning, {wrong}")))?;
    solver.settings.default_reasons = false;
    let is_excluded = |solution: &&Assignment| {
        audit.nogoods.iter().any(|atoms| atoms.iter().all(|&atom| solution.satisfies(atom)))
    };
    solutions
        .iter()
        .find(is_excluded)
        .map_or(Ok(()), |_| Err(Failure("a learned clause excludes a solution".into())))
}

/// Checks that `solver` lists the `expected` values, which are sorted, and returns what it concluded.
fn check_search(
    solver: &mut Solver,
    vars: &[IntVar],
    expected: &[Vec<i64>],
) -> Result<Audit, Failure> {
    let audit = Arc::clone(solver.settings.audit.insert(Arc::default()));
    let solutions: Vec<Solution> =
        solver.solutions().take(2 * expected.len() + 1).collect::<Result<_, _>>()?;
    let audit = std::mem::take(&mut *lock(&audit));
    let mut found: Vec<Vec<i64>> = solutions.iter().map(|solution| solution.values(vars)).collect();
    found.sort_unstable();
    let stray = |list: &[Vec<i64>], other: &[Vec<i64>]| {
        list.iter().find(|values| other.binary_search(values).is_err()).cloned()
    };
    let wrong = stray(&found, expected)
        .map(|values| format!("search accepts {values:?}, which is no solution"));
    let repeated = || {
        found
            .windows(2)
            .find(|pair| pair[0] == pair[1])
            .map(|pair| format!("search finds {:?} twice", pair[0]))
    };
    let missed =
        || stray(expected, &found).map(|values| format!("search misses the solution {values:?}"));
    wrong.or_else(repeated).or_else(missed).map_or(Ok(audit), |complaint| Err(Failure(complaint)))
}

fn assignments(domains: &[Domain]) -> u64 {
    domains.iter().map(Domain::size).fold(1, u64::saturating_mul)
}

/// Visits every assignment, in lexicographic order.
fn for_each_assignment(domains: &[Domain], mut visit: impl FnMut(&[i64])) {
    fn extend(rest: &[Domain], values: &mut Vec<i64>, visit: &mut dyn FnMut(&[i64])) {
        let Some((domain, rest)) = rest.split_first() else { return visit(values) };
        for value in domain.values() {
            values.push(value);
            extend(rest, values, visit);
            values.pop();
        }
    }
    extend(domains, &mut Vec::new(), &mut visit);
}
