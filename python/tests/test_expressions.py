"""Expressions mean what they mean in Python, and bad input raises an error that names its cause."""

import functools
import itertools
import operator
import random

import ferz
import numpy as np
import pytest

INTEGER = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


def random_integer(rng, depth):
    """A function that takes either variables or their values."""
    if depth == 0:
        place = rng.randrange(3)
        return lambda at: at[place]
    left, right, apply = random_integer(rng, depth - 1), random_integer(rng, rng.randrange(depth)), rng.choice(INTEGER)
    number = rng.choice([-3, -1, 2, np.int64(3), np.int8(-2)])
    kind = rng.randrange(4)
    if kind == 0:
        return lambda at: apply(left(at), number if isinstance(at[0], ferz.Expr) else int(number))
    if kind == 1:
        return lambda at: apply(number if isinstance(at[0], ferz.Expr) else int(number), abs(left(at)))
    return lambda at: apply(-left(at) if kind == 2 else left(at), right(at))


def holds(compare, left, right, at):
    try:
        return compare(left(at), right(at))
    except ZeroDivisionError:
        return False


@pytest.mark.parametrize("seed", range(150))
def test_operators_agree_with_python(seed):
    rng, model = random.Random(seed), ferz.Model()
    domains = [range(-3, 4), range(4), [-2, 1, 5]]
    xs = [model.int_var(domain) for domain in domains]
    parts = [(rng.choice(COMPARISONS), random_integer(rng, 2), random_integer(rng, rng.randrange(2))) for _ in range(3)]
    a, b, c = (compare(left(xs), right(xs)) for compare, left, right in parts)
    model.add([a | ~b & c, a ^ b ^ c, a + b + c == 2, a.implies(b.iff(c))][seed % 4])

    def is_solution(at):
        a, b, c = (holds(*part, at) for part in parts)
        return [a or not b and c, a ^ b ^ c, a + b + c == 2, not a or b == c][seed % 4]

    expected = list(filter(is_solution, itertools.product(*domains)))
    assert sorted(tuple(solution[xs]) for solution in model.solutions()) == expected


def test_arrays_broadcast():
    model = ferz.Model()
    picks = model.bool_array((3, 3))
    model.add([picks.sum(axis=0) == 1, picks.sum(axis=1) == 1, np.eye(3, dtype=int) + picks <= 1])
    limit = model.int_var(np.int64(1), np.int32(1))
    model.add([np.array([1, 1, 1]) >= limit, np.int64(1) <= limit, picks[0] <= limit, np.bool_(True)])
    assert model.count() == 2
    costs = np.array([[0, 1, 9], [9, 0, 1], [1, 9, 0]])
    best = model.minimize((costs * picks).sum() + costs[0] @ picks[0] * limit)
    assert (best.objective, best[picks].tolist()) == (4, (costs == 1).tolist())


@pytest.mark.parametrize(
    "function",
    [
        lambda a: np.concatenate([a, a.T]) <= 1,
        lambda a: np.dot(np.array([[1, 2], [3, 4]]), a) == 4,
        lambda a: np.stack([a.max(axis=0), np.min(a, axis=-1), np.maximum(a[0], 2), a[1] - a.max()]),
        lambda a: np.where((a > 1).any(axis=1, keepdims=True), a, 7),
        lambda a: np.array([(a > 0).all(), a.sum(), a.ravel()[a[0, 1]]]),
    ],
)
def test_numpy_functions_mean_the_same_on_variables(function):
    model, values = ferz.Model(), np.array([[0, 2], [1, 1]])
    cells = model.int_array((2, 2), 0, 3)
    assert model.solve(assume=cells == values)[function(cells)].tolist() == function(values).tolist()


def test_dictionaries_and_nested_lists_are_read_by_their_values():
    model = ferz.Model()
    xs = {key: model.int_var(0, 2, f"x{key}") for key in range(3)}
    model.add([ferz.all_different(xs), ferz.lex_le(xs, [2, 2, 2]), ferz.max(xs[0], [[xs[1]]]) == 2])
    model.add((xs[0] == 0).only_if([xs[1] == 2, xs[2] > 0]) & (xs[0] == 2).implies([xs[1] == 0, xs[2] == 1]))
    assert model.count() == 3
    assert repr([xs[0] <= 1, ~(xs[1] == 2)]) == "[x0 <= 1, ~(x1 == 2)]"


def test_long_chains_are_neither_slow_nor_deep():
    model = ferz.Model()
    flags = model.bool_vars(100_000)
    total, either = sum(flags), functools.reduce(lambda rest, flag: flag | rest, flags)
    model.add([total <= 1, either])
    assert model.solve(assume=[flags[7]])[total] == 1
    del total, either


@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        (lambda m, x, y: 0 < x < 5, TypeError, "(a < x) & (x < b)"),
        (lambda m, x, y: 1 if x == 1 else 0, TypeError, "implies"),
        (lambda m, x, y: max(x, y), TypeError, "ferz.max"),
        (lambda m, x, y: x < 3 | y, TypeError, "brackets"),
        (lambda m, x, y: m.add(x), TypeError, "expected a condition"),
        (lambda m, x, y: m.add("x < 3"), TypeError, "expected an integer"),
        (lambda m, x, y: m.add(ferz.all_different([x, y]) and x > 1), TypeError, "no truth value"),
        (lambda m, x, y: (x > 1) | ferz.all_different([x, y]), TypeError, "model.reify"),
        (lambda m, x, y: x == 1.5, TypeError, "scale and round"),
        (lambda m, x, y: x / 2, TypeError, "`//`"),
        (lambda m, x, y: x + 2**70, ferz.ModelError, "2^60"),
        (lambda m, x, y: m.add(x * 2**59 * 4 == y), ferz.ModelError, "2^60"),
        (lambda m, x, y: m.add(x == ferz.Model().int_var(0, 1)), ferz.ModelError, "another model"),
        (lambda m, x, y: m.solve()[m.int_var(0, 1)], ferz.ModelError, "made after"),
        (lambda m, x, y: m.add(ferz.table([x, y], [[1]])), ferz.ModelError, "expected 2"),
        (lambda m, x, y: functools.reduce(lambda e, _: e + e, range(99), x), ferz.ModelError, "operands"),
        (lambda m, x, y: m.add(functools.reduce(lambda e, _: abs(e - 1), range(3000), x) > 0), ferz.ModelError, "256"),
        (lambda m, x, y: m.int_var((0, 9)), TypeError, "two values or two bounds"),
        (lambda m, x, y: m.int_var(0, 2**63 - 1), ferz.ModelError, "2^60"),
        (lambda m, x, y: m.int_vars(3, 0, 9) == 1, TypeError, "ferz.array"),
        (lambda m, x, y: m.int_vars((2, 3), 0, 9), TypeError, "int_array"),
        (lambda m, x, y: m.add(x == 1, y == 2), TypeError, "in a list"),
        (lambda m, x, y: m.add_soft(x == 1, "wish"), TypeError, "a weight"),
        (lambda m, x, y: m.interval(x, 3, y), TypeError, "interval_of"),
        (lambda m, x, y: m.new_int_var(0, 1, ""), AttributeError, "CP-SAT"),
        (lambda m, x, y: (x == 1).OnlyEnforceIf(y), AttributeError, "only_if"),
        (lambda m, x, y: ferz.weighted_sum([x], [1]), TypeError, "known before the search"),
        (lambda m, x, y: ferz.sum((loop := [x]).append(loop) or loop), ferz.ModelError, "levels"),
        (lambda m, x, y: m.solve(assume={"x": 1}), TypeError, "must be variables"),
        (lambda m, x, y: m.solve(warm_start={m.routes([[0]]): "junk"}), ferz.ModelError, "lists stops"),
        (lambda m, x, y: m.int_var(5), TypeError, "both bounds"),
        (lambda m, x, y: m.int_vars(10**12, 0, 1), ferz.ModelError, "at once"),
        (lambda m, x, y: m.bool_vars(-1), ferz.ModelError, "negative"),
        (lambda m, x, y: m.interval(0, 9, -1), ferz.ModelError, "negative"),
        (lambda m, x, y: m.routes([[0, 1], [1, 0]]).next(2), IndexError, "no place 2"),
        (lambda m, x, y: m.routes([[0, 1], [1, 0]]).arrival(1), ferz.ModelError, "windows"),
        (lambda m, x, y: m.routes([[0, 1], [1]]), ferz.ModelError, "2"),
        (lambda m, x, y: m.solve(timeout=1), TypeError, "no option `timeout`"),
        (lambda m, x, y: m.solve(time_limit=float("nan")), ferz.ModelError, "0 or more"),
        (lambda m, x, y: m.solve(threads=10**6), ferz.ModelError, "threads"),
        (lambda m, x, y: m.solve(assume=[x + y == 1]), TypeError, "model.reify"),
        (lambda m, x, y: m.solve(hint={x: 1}), TypeError, "warm_start"),
        (lambda m, x, y: m.solve(branch=ferz.Branching([x], "best")), ferz.ModelError, "first_fail"),
        (lambda m, x, y: ferz.queens.count(99), ferz.ModelError, "too large"),
        (lambda m, x, y: ferz.queens.solve(4, given=[(9, 9)]), ferz.ModelError, "4"),
        (lambda m, x, y: ferz.puzzles.sudoku([[1, 2], [3]]), ferz.ModelError, "2 cells"),
    ],
)
def test_a_mistake_names_its_cause(mistake, kind, words):
    model = ferz.Model()
    with pytest.raises(kind) as raised:
        mistake(model, *model.int_vars(2, 0, 9))
    assert words in str(raised.value)
