"""The searches of a model."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar, Unpack

from . import _engine
from ._engine import Condition, Expr
from .builder import Builder
from .errors import ModelError, Stopped
from .options import Facts, Integer, Objective, Options, facts, flat, native
from .solution import Explanation, Plan, Solution, Statistics

T = TypeVar("T")


class Model(Builder):
    """Variables, constraints over them, and the questions that can be asked of them.

    Every search takes the keyword arguments of `Options`, and sees the model as it is at the call. It releases the
    GIL, and Ctrl-C stops it. If a limit stops it before it has an answer, it raises `Stopped`.
    """

    def solve(self, **options: Unpack[Options]) -> Solution | None:
        """A solution, or `None` if there is none."""
        [found] = self._search(options).solve()
        return None if found is None else Solution(found)

    def solutions(self, **options: Unpack[Options]) -> Iterator[Solution]:
        """Every solution, one at a time. It ends quietly at a `solution_limit`."""
        return map(Solution, _up_to_limit(self._search(options).solutions()))

    def count(self, **options: Unpack[Options]) -> int:
        """The number of solutions, which need not all be visited."""
        [count] = self._search(options).count()
        return count

    def samples(self, **options: Unpack[Options]) -> Iterator[Solution]:
        """An endless stream of solutions, each drawn uniformly at random. It is empty if there is no solution."""
        return map(Solution, self._search(options).samples())

    def frequencies(self, vars: Iterable[Expr], **options: Unpack[Options]) -> list[dict[int, int]]:
        """For each of `vars`, in how many solutions it takes each value."""
        [frequencies] = self._search(options).frequencies(flat(vars))
        return frequencies

    def minimize(self, objective: Integer, **options: Unpack[Options]) -> Plan | None:
        """The solution with the least `objective`, or `None` if there is no solution.

        After a limit or Ctrl-C it is the best so far, and `is_optimal` is false.
        """
        return self.optimize([Objective.min(objective)], **options)

    def maximize(self, objective: Integer, **options: Unpack[Options]) -> Plan | None:
        """Like `minimize`, for the greatest `objective`."""
        return self.optimize([Objective.max(objective)], **options)

    def optimize(self, objectives: Iterable[Objective], **options: Unpack[Options]) -> Plan | None:
        """Like `minimize`, for objectives in order of priority. Each is optimised among the best of those before it."""
        [(found, values, bounds, is_optimal, limit)] = self._search(options).optimize(_goals(objectives))
        if found is not None:
            return Plan(found, values, bounds, is_optimal, limit)
        if limit == "cancelled":
            raise KeyboardInterrupt
        if limit is not None:
            raise Stopped(f"the search reached its limit ({limit}) before it found a solution", limit)
        return None

    def improvements(self, objective: Objective, **options: Unpack[Options]) -> Iterator[Plan]:
        """Ever better solutions. Unless it ends with `Stopped`, the last is optimal."""
        [(expr, maximize, *_)] = _goals([objective])
        return map(_improvement, self._search(options).improvements(expr, maximize))

    def pareto_front(self, objectives: Iterable[Objective], **options: Unpack[Options]) -> Iterator[Solution]:
        """One solution for each trade-off that no other beats in one objective without being worse in another."""
        return map(Solution, _up_to_limit(self._search(options).pareto_front(_goals(objectives))))

    def conflicting_constraints(self, **options: Unpack[Options]) -> list[str] | None:
        """If there is no solution, names that cannot hold together, but can without any one of them.

        Constraints without a name always hold, so the list is empty if those alone conflict.
        """
        [names] = self._search(options).conflicting_constraints()
        return names

    def conflicting_assumptions(self, **options: Unpack[Options]) -> list[Condition] | None:
        """If `assume` leaves no solution, some of its facts that cannot hold together, but can without any one."""
        assumed = options["assume"] = _assumed(options)
        [places] = self._search(options).conflicting_assumptions()
        return None if places is None else [assumed[place] for place in places]

    def broken_constraints(self, plan: Solution | Facts, **options: Unpack[Options]) -> list[str]:
        """The constraints that an earlier solution, or some facts, would break."""
        given = self.carry_over(plan) if isinstance(plan, Solution) else facts(plan)
        [names] = self._search(options).broken_constraints(given)
        return names

    def possible_values(self, vars: Iterable[Expr], **options: Unpack[Options]) -> list[list[int]]:
        """For each of `vars`, the values that it has in some solution. Only `assume` and `time_limit` apply."""
        [values] = self._search(options).possible_values(flat(vars))
        return values

    def why_not(self, fact: Condition, **options: Unpack[Options]) -> Explanation | None:
        """What rules `fact` out, or `None` if some solution has it. Only `assume` and `time_limit` apply."""
        assumed = options["assume"] = _assumed(options)
        [found] = self._search(options).why_not(fact)
        return None if found is None else Explanation(found[0], [assumed[place] for place in found[1]])

    def carry_over(self, solution: Solution) -> list[Condition]:
        """The values of a solution of this model or an earlier one as facts, matched by name or else by order."""
        return self._native.carry_over(solution._native)

    @property
    def statistics(self) -> Statistics:
        """The effort of the last search that has ended."""
        counters, seconds = self._native.statistics()
        return Statistics._make([*counters, seconds])

    def _search(self, options: Options) -> _engine.Search:
        return _engine.Search(self._native, native(options, self.carry_over))


def _assumed(options: Options) -> list[Condition]:
    given = options.get("assume")
    return [] if given is None else facts(given)


def _goals(objectives: Iterable[Objective]) -> list[tuple[Any, ...]]:
    goals = flat(objectives)
    if not all(isinstance(goal, Objective) for goal in goals):
        raise TypeError("expected objectives such as `ferz.Objective.min(cost)`")
    if not goals:
        raise ModelError("there is no objective; call `solve` for any solution")
    return [(goal.expr, goal.maximize, goal.tolerance, goal.relative_tolerance, goal.time_limit) for goal in goals]


def _improvement(found: _engine.Solution) -> Plan:
    objective, bound = found.quality()
    return Plan(found, [objective], [bound], objective == bound, None)


def _up_to_limit(replies: Iterator[T]) -> Iterator[T]:
    try:
        yield from replies
    except Stopped as stopped:
        if stopped.limit != "solutions":
            raise
