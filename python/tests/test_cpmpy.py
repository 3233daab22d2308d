"""CPMpy's models on Ferz, against CPMpy's own evaluation of every assignment."""

import itertools

import cpmpy as cp
import ferz.cpmpy  # noqa: F401
import pytest
from cpmpy.expressions.utils import argval


@pytest.mark.parametrize(
    "build",
    [
        lambda x, y, z: cp.AllDifferent(x, y, z) == (x // y == z),
        lambda x, y, z: (x % y == 1) | (cp.Element([x, y, 2], z) > 0),
        lambda x, y, z: (x > 0).implies(cp.Circuit([x, y, z])),
        lambda x, y, z: cp.Cumulative([x, y], [z, 2], demand=[1, z], capacity=2),
        lambda x, y, z: cp.NoOverlap([x, y], [z, 2]),
        lambda x, y, z: cp.NoOverlapOptional([x, y], [z, 2], is_present=[x > 0, True]),
        lambda x, y, z: cp.GlobalCardinalityCount([x, y], [0, 1], [z, 1], closed=True),
        lambda x, y, z: cp.Regular([x, y, z], [("a", 0, "a"), ("a", 1, "b"), ("b", 2, "a")], "a", ["a"]),
        lambda x, y, z: ~cp.Increasing([x, y, z]) & cp.Table([x, y], [[1, 0], [0, 2]]),
    ],
)
def test_every_solution_is_found_once(build):
    xs = cp.intvar(-1, 2, shape=3)
    constraint, found, expected = build(*xs), [], []
    cp.Model(constraint).solveAll(solver="ferz", display=lambda: found.append(tuple(xs.value())))
    for values in itertools.product(range(-1, 3), repeat=3):
        for x, value in zip(xs, values, strict=True):
            x._value = value
        expected += [values] if argval(constraint) else []
    assert sorted(found) == expected


def test_objectives_hints_and_cores():
    x, y = cp.intvar(0, 9, shape=2)
    low, high, even = cp.boolvar(shape=3)
    solver = cp.SolverLookup.get(
        "ferz", cp.Model(x + y == 10, low.implies(x < 3), high.implies(y < 3), even == (x % 2 == 0))
    )
    solver.solution_hint([x], [7])
    assert solver.solve() and y.value() == 3
    assert not solver.solve(assumptions=[low, ~even, high])
    assert [var.name for var in solver.get_core()] == [low.name, high.name]
    solver.maximize(x * y)
    assert solver.solve(time_limit=60) and solver.objective_value() == 25


def test_a_list_takes_an_array_of_assumptions():
    flags = cp.boolvar(shape=4)
    solver = cp.SolverLookup.get("ferz", cp.Model(cp.sum(flags) == 3))
    assert solver.solveAll(assumptions=flags[:2]) == 2
    assert solver.solveAll() == 4
