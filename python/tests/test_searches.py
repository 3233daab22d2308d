"""The questions that a model answers, and how searches stop."""

import functools
import itertools
import math
import os
import signal
import subprocess
import sys
import threading

import ferz
import pytest
from ferz import Objective


def ruler(marks):
    """A Golomb ruler, which soon has a solution and is slow to prove."""
    model = ferz.Model()
    places = model.int_vars(marks, 0, marks**2)
    model.add(a < b for a, b in itertools.pairwise(places))
    model.add(ferz.all_different(b - a for a, b in itertools.combinations(places, 2)))
    return model, places[-1]


def interrupt_soon():
    """It takes another Python thread, so it also shows that a search releases the GIL."""
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()


def test_counts_are_integers_of_any_size():
    model = ferz.Model()
    flags = model.bool_vars(100)
    model.add(sum(flags) == 50)
    assert model.count() == math.comb(100, 50)
    assert model.count(assume={flags[0]: True}, counting="components") == math.comb(99, 49)
    assert model.frequencies(flags[:1]) == [{0: math.comb(99, 50), 1: math.comb(99, 49)}]
    assert model.count(project=flags[:3]) == 8
    draws = [[sample[flags] for sample in itertools.islice(model.samples(seed=seed), 2)] for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]


def test_solutions_up_to_symmetry():
    model = ferz.Model()
    cells = model.bool_array((3, 3))
    necklaces = model.copy()
    model.break_symmetries(cells, rows=cells, columns=cells.T)
    turn = {(place, value): ((place + 1) % 9, value) for place in range(9) for value in (0, 1)}
    necklaces.break_symmetries(cells, values=[0, 1], maps=[turn])
    assert (model.count(), necklaces.count()) == (36, 30)  # OEIS A002724 and A000013.


def test_priorities_fronts_and_wishes():
    model = ferz.Model()
    vans, hours = model.int_vars(2, 1, 6)
    model.add(vans * hours >= 12)
    goals = [Objective.min(vans), Objective.min(hours)]
    assert [plan[vans, hours] for plan in model.pareto_front(goals)] == [(2, 6), (3, 4), (4, 3), (6, 2)]
    assert model.optimize([Objective.min(vans, tolerance=1), goals[1]]).objectives == [3, 4]
    assert [plan.objective for plan in model.improvements(Objective.max(vans - hours))][-1] == 4
    model.add_soft(vans <= 2, 5, "few vans")
    model.add_soft(hours <= 2, 3, "short day")
    assert model.minimize(model.penalty).violations == [("short day", 3)]


def test_explanations_and_planning_again():
    model = ferz.Model()
    lunch, talk = model.int_var(9, 17, "lunch"), model.int_var(9, 17, "talk")
    model.add(talk > lunch, "talk after lunch")
    plan = model.solve(warm_start={lunch: 13, talk: 16})
    assert (repr(plan), model.display(talk > lunch)) == ("lunch = 13\ntalk = 16", "lunch < talk")
    late, early = lunch >= 14, talk <= 12
    assert list(map(id, model.conflicting_assumptions(assume=[late, talk != 9, early]))) == [id(late), id(early)]
    assert model.possible_values([talk], assume=[late]) == [[15, 16, 17]]
    assert model.why_not(early, assume=[late]).constraints == ["talk after lunch"]
    model.add(talk < 15, "talk before three")
    assert model.broken_constraints(plan) == ["talk before three"]
    assert model.solve(warm_start=plan)[lunch, talk] == (13, 14)
    model.add(late, "late lunch")
    assert (model.solve(), model.minimize(talk), model.count()) == (None, None, 0)
    assert model.conflicting_constraints() == ["talk after lunch", "talk before three", "late lunch"]


def test_a_plan_matches_an_array_that_has_grown():
    old, new = ferz.Model(), ferz.Model()
    before, after = old.int_array((2, 3), 0, 9, "x"), new.int_array((3, 4), 0, 9, "x")
    plan = old.solve(assume=before == [[1, 2, 3], [4, 5, 6]])
    assert new.solve(warm_start=plan)[after[:2, :3]].tolist() == [[1, 2, 3], [4, 5, 6]]


def test_a_limit_gives_the_best_so_far_or_says_that_there_is_none():
    model, length = ruler(13)
    events = []
    best = model.minimize(length, node_limit=3000, log=events.append)
    assert (best.is_optimal, best.limit) == (False, "nodes")
    assert best.bound <= 106 <= best.objective == min(event.objective for event in events if event.objective)
    assert model.statistics.nodes >= 3000
    with pytest.raises(ferz.Stopped, match="time limit"):
        model.count(time_limit=0.01)
    assert len(list(model.solutions(solution_limit=3))) == 3


def test_searches_can_nest_and_see_the_model_of_their_start():
    model = ferz.Model()
    x = model.int_var(0, 199)
    solutions = model.solutions(branch=ferz.Branching([x], value="max"))
    model.add(x < 5)
    assert [(solution[x], model.count()) for solution in itertools.islice(solutions, 2)] == [(199, 5), (198, 5)]


def test_ctrl_c_keeps_the_best_solution():
    model, length = ruler(14)
    once = functools.cache(interrupt_soon)
    best = model.minimize(length, log=lambda event: event.objective and once())
    assert (best.limit, best[length]) == ("cancelled", best.objective)


@pytest.mark.parametrize("search", [lambda: ruler(14)[0].count(threads=2), lambda: ferz.queens.count(26)])
def test_ctrl_c_ends_any_other_search(search):
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        search()


@pytest.mark.parametrize("values", [9, 9999])
def test_an_exception_in_a_predicate_reaches_the_caller(values):
    model = ferz.Model()
    xs = model.int_vars(2, 0, values)
    model.add(ferz.predicate(xs, lambda a, b: 1 / (a - b)))
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            model.count(threads=2)


def test_an_exception_in_the_log_reaches_the_caller():
    model, length = ruler(14)
    with pytest.raises(ZeroDivisionError):
        model.minimize(length, log=lambda _: 1 / 0)
    assert model.solve() is not None


def test_python_exits_cleanly_while_a_predicate_runs():
    program = """
import ferz, time
model = ferz.Model()
model.add(ferz.predicate(model.int_vars(2, 0, 200), lambda a, b: time.sleep(0.001) or True))
unread = model.solutions()
time.sleep(0.05)
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=30, check=False)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_an_abandoned_search_leaves_no_false_answers_behind():
    model = ferz.Model()
    model.add(ferz.predicate(model.int_vars(2, 0, 99), lambda a, b: a < b))
    for _ in range(5):
        model.solutions()
        assert model.count() == 4950
