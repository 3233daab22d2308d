"""Each constraint and function against its definition, by brute force."""

import itertools
from xml.etree import ElementTree

import ferz
import pytest


def apart(starts, lengths):
    pairs = itertools.combinations(zip(starts, lengths, strict=True), 2)
    return all(a + m <= b or b + n <= a for (a, m), (b, n) in pairs)


def tasks(model, xs):
    return [model.interval_of(x, length) for x, length in zip(xs, [1, 2, 1], strict=True)]


EDGES = [(0, 1), (1, 2), (0, 2)]


def edges(xs):
    return [(*ends, x > 0) for ends, x in zip(EDGES, xs, strict=True)]


def chosen(at):
    return sum(value > 0 for value in at)


CASES = [
    (lambda m, v: ferz.all_different(v), lambda v: len(set(v)) == 3),
    (lambda m, v: ferz.all_different(v, exempt=[0]), lambda v: len(set(v) - {0}) == chosen(v)),
    (lambda m, v: ferz.global_cardinality(v[:2], [1], [v[2]]), lambda v: v[:2].count(1) == v[2]),
    (lambda m, v: ferz.circuit(v), lambda v: v in [(1, 2, 0), (2, 0, 1)]),
    (lambda m, v: ferz.subcircuit(v), lambda v: sorted(v) == [0, 1, 2]),
    (lambda m, v: ferz.inverse(v, [2, 0, 1]), lambda v: v == (1, 2, 0)),
    (lambda m, v: ferz.lex_lt(v[:2], v[1:]), lambda v: v[:2] < v[1:]),
    (lambda m, v: ferz.lex_le(v[:2], v[1:]), lambda v: v[:2] <= v[1:]),
    (lambda m, v: ferz.table(v[:2], EDGES), lambda v: v[:2] in EDGES),
    (lambda m, v: ferz.forbidden(v[:2], EDGES), lambda v: v[:2] not in EDGES),
    (lambda m, v: ferz.regular(v, 7, [-1], [(7, 0, 7), (7, 2, -1), (-1, 0, -1)]), lambda v: sorted(v) == [0, 0, 2]),
    (lambda m, v: ferz.cumulative(v, [1, 1, 1], [1, 1, 1], 2), lambda v: len(set(v)) > 1),
    (lambda m, v: ferz.disjunctive(v, [1, 2, 1]), lambda v: apart(v, [1, 2, 1])),
    (lambda m, v: ferz.diffn(v, [0, 0, 0], [1, 2, 1], [1, 1, 1]), lambda v: apart(v, [1, 2, 1])),
    (
        lambda m, v: ferz.bin_packing(v[:2], [1, 2], [v[2], 3 - v[2]]),
        lambda v: max(v[:2]) < 2 and v[2] == 3 - v[0] - 2 * v[1],
    ),
    (lambda m, v: ferz.connected([True] * 3, edges(v)), lambda v: chosen(v) >= 2),
    (lambda m, v: ferz.connected([True] * 3, edges(v), root=0, directed=True), lambda v: v[0] > 0 and chosen(v) >= 2),
    (lambda m, v: ferz.tree([True] * 3, edges(v)), lambda v: chosen(v) == 2),
    (lambda m, v: ferz.path([True] * 3, edges(v), 0, 2), lambda v: chosen(v) == 2 and v[2] == 0),
    (lambda m, v: ferz.acyclic([True] * 3, edges(v)), lambda v: chosen(v) < 3),
    (lambda m, v: ferz.predicate(v, lambda a, b, c: a ^ b == c), lambda v: v[0] ^ v[1] == v[2]),
    (lambda m, v: ferz.no_overlap(tasks(m, v)), lambda v: apart(v, [1, 2, 1])),
    (lambda m, v: ferz.no_overlap(tasks(m, v)[::2], setups=[[1]], families=[0, 0]), lambda v: abs(v[0] - v[2]) > 1),
    (lambda m, v: ferz.resource([(task, 2) for task in tasks(m, v)], 3), lambda v: apart(v, [1, 2, 1])),
    (lambda m, v: ferz.varying_resource([(tasks(m, v)[1], 1)], [(0, 0), (1, 1), (4, 0)]), lambda v: v[1] in (1, 2)),
    (lambda m, v: ferz.reservoir([(v[0], 1, True), (v[1], -1, True)], 0, 0, 1), lambda v: v[0] <= v[1]),
    (lambda m, v: ferz.avoids(tasks(m, v)[1], [(2, 3)]), lambda v: v[1] in (0, 3)),
    (lambda m, v: ferz.stretches(m.interval_of(v[0], v[1]), 2, [(1, 2)]), lambda v: v[:2] in [(0, 3), (2, 2), (3, 2)]),
    (lambda m, v: ferz.span(m.interval_of(v[1], 2), tasks(m, v)[::2]), lambda v: {v[0], v[2]} == {v[1], v[1] + 1}),
    (lambda m, v: ferz.alternative(m.interval_of(v[0], 1), [m.interval_of(2, 1)]), lambda v: v[0] == 2),
    (lambda m, v: m.interval_of(v[0], 1).precedes(m.interval_of(v[1], 1), v[2]), lambda v: v[0] + 1 + v[2] <= v[1]),
    (lambda m, v: ferz.max(v) - ferz.min(v) == 2, lambda v: max(v) - min(v) == 2),
    (lambda m, v: ferz.arg_max(v) < ferz.arg_min(v), lambda v: v.index(max(v)) < v.index(min(v))),
    (lambda m, v: ferz.nvalue(v) == ferz.count(v, 1), lambda v: len(set(v)) == v.count(1)),
    (lambda m, v: ferz.element(v, v[0]) == 2, lambda v: v[0] < 3 and v[v[0]] == 2),
    (lambda m, v: ferz.element_2d(EDGES, v[0], v[1]) == 2, lambda v: v[:2] in [(1, 1), (2, 1)]),
    (lambda m, v: ferz.if_then_else(v[0] > 1, v[1], 1) == v[2], lambda v: (v[1] if v[0] > 1 else 1) == v[2]),
    (lambda m, v: ferz.piecewise_linear(v[0], [(0, 0), (1, 3), (3, 1)]) == v[1], lambda v: [0, 3, 2, 1][v[0]] == v[1]),
    (lambda m, v: ferz.quotient(-v[0], 2) == ferz.remainder(-v[1], 2), lambda v: v[0] // 2 == v[1] % 2),
    (lambda m, v: ferz.weighted_sum([1, 2], v[:2]) == 2 ** v[2], lambda v: v[0] + 2 * v[1] == 2 ** v[2]),
    (lambda m, v: ferz.exactly_one(x > 0 for x in v), lambda v: chosen(v) == 1),
    (lambda m, v: ferz.at_most_one(x > 0 for x in v), lambda v: chosen(v) <= 1),
    (lambda m, v: ferz.xor(x > 0 for x in v), lambda v: chosen(v) % 2 == 1),
    (lambda m, v: ferz.any(x.is_in([1, 3]) for x in v) & ferz.all([]), lambda v: any(x % 2 for x in v)),
]


@pytest.mark.parametrize(("build", "meaning"), CASES)
def test_a_constraint_has_the_solutions_of_its_definition(build, meaning):
    model = ferz.Model()
    xs = model.int_vars(3, 0, 3)
    constraint = build(model, xs)
    everything = list(itertools.product(range(4), repeat=3))
    for form, expected in [
        (constraint, filter(meaning, everything)),
        (~constraint, itertools.filterfalse(meaning, everything)),
        ((xs[2] > 1).implies(constraint), (at for at in everything if at[2] <= 1 or meaning(at))),
    ]:
        own = model.copy()
        own.add(form)
        assert sorted(tuple(solution[xs]) for solution in own.solutions()) == list(expected)


def texts(picture):
    return [node.text for node in ElementTree.fromstring(picture._repr_svg_()).iter() if node.tag.endswith("text")]


def test_a_flexible_shop_and_its_chart():
    model, name = ferz.Model(), "<b>&\0"
    jobs = [model.interval(0, 20, range(2, 7), name) for _ in range(3)]
    machines = list(zip(*(model.modes(job, [2, 3]) for job in jobs), strict=True))
    model.add(map(ferz.no_overlap, machines))
    best = model.minimize(ferz.max(job.end for job in jobs))
    assert (best.objective, best.is_optimal, best[machines[0]].count(None)) == (4, True, 1)
    assert texts(ferz.gantt(best, {"</svg>": machines[0], 2: machines[1]})).count("<b>& ") == 3


def test_routes_and_their_map():
    model = ferz.Model()
    distances = [[0, 4, 5, 6], [4, 0, 2, 9], [5, 2, 0, 8], [6, 9, 8, 0]]
    routes = model.routes(
        distances, vehicles=2, capacities=[([0, 3, 4, 5], 8)], windows=[(0, 50)] * 4, penalties={3: 20}
    )
    model.add(routes.arrival(2) <= 5)
    best = model.minimize(routes.cost)
    assert (best[routes], best.objective, best[routes.vehicles_used]) == ([[2, 1], [3]], 23, 2)
    assert model.minimize(routes.cost, assume=[~routes.is_visited(3)]).objective == 31
    assert model.solve(warm_start={routes: [[2], [1, 3]]})[routes] == [[1, 3], [2]]
    assert texts(ferz.route_map(best[routes], [(0, 0), (1, 1), (2, 1), (-1, 3)])) == ["1", "2", "3"]


def test_queens_and_puzzles():
    assert [ferz.queens.count(8), ferz.queens.count(8, unique=True), ferz.queens.count(8, given=[(0, 0)])] == [
        92,
        12,
        4,
    ]
    assert list(ferz.queens.solutions(4)) == [(1, 3, 0, 2), (2, 0, 3, 1)]
    assert ferz.queens.solve(3) is None
    assert texts(ferz.queens.solve(9, seed=1)) == ["♛"] * 9
    assert ferz.puzzles.sudoku("1... ..2. .3.. ...4").rows[0] == [1, 2, 4, 3]
    assert ferz.puzzles.sudoku([[0] * 4] * 4, count=True).number == 288
    assert ferz.puzzles.nonogram([[2], [1]], [[2], [1]]) == ("unique", [[1, 1], [1, 0]], None)
    assert ferz.puzzles.regions(["AABB", "CABB", "CCDB", "CDDD"]).verdict == "unique"
    assert ferz.puzzles.colour(5, [(vertex, (vertex + 1) % 5) for vertex in range(5)])[1:] == (3, 3)
