#!/usr/bin/env python3
"""Times Ferz, CP-SAT and python-constraint from Python, on one thread, from the first variable to the answer.

It needs `pip install . ortools python-constraint2`. SUDOKUS is a file with one puzzle of 81 characters on each line.
"""

import argparse
import itertools
import multiprocessing
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import constraint
import ferz
from ortools.sat.python import cp_model

Shop = list[list[tuple[int, int]]]
UNITS = [
    *([9 * row + column for column in range(9)] for row in range(9)),
    *([9 * row + column for row in range(9)] for column in range(9)),
    *([27 * (box // 3) + 3 * (box % 3) + 9 * (cell // 3) + cell % 3 for cell in range(9)] for box in range(9)),
]


def random_shop(jobs: int, machines: int, seed: int) -> Shop:
    """For each job, its machines in a random order, each with a time from 1 to 99, as Taillard draws them."""
    rng = random.Random(seed)
    return [[(machine, rng.randint(1, 99)) for machine in rng.sample(range(machines), machines)] for _ in range(jobs)]


def horizon(shop: Shop) -> int:
    return sum(length for job in shop for _, length in job)


def triples(count: int) -> list[list[int]]:
    rng = random.Random(0)
    return [rng.sample(range(count // 10), 3) for _ in range(count)]


class Ferz:
    def queens(self, size: int) -> int:
        model = ferz.Model()
        columns = model.int_vars(size, 0, size - 1)
        for slope in (0, 1, -1):
            model.add(ferz.all_different(column + slope * row for row, column in enumerate(columns)))
        return model.count()

    def sudoku(self, clues: Sequence[int]) -> list[int]:
        model = ferz.Model()
        cells = [model.int_var(clue or 1, clue or 9) for clue in clues]
        model.add(ferz.all_different(cells[cell] for cell in unit) for unit in UNITS)
        solution = model.solve()
        return solution[cells] if solution else []

    def shop(self, shop: Shop) -> int:
        model, end = ferz.Model(), horizon(shop)
        jobs = [{machine: model.interval(0, end, length) for machine, length in job} for job in shop]
        model.add(a.precedes(b) for job in jobs for a, b in itertools.pairwise(job.values()))
        model.add(ferz.no_overlap(job[machine] for job in jobs) for machine in jobs[0])
        best = model.minimize(ferz.max([*job.values()][-1].end for job in jobs))
        return best.objective if best else 0

    def build(self, rows: list[list[int]]) -> int:
        model = ferz.Model()
        xs = [model.int_var(0, 100) for _ in range(len(rows) // 10)]
        for a, b, c in rows:
            model.add(xs[a] + 2 * xs[b] - xs[c] <= 150)
        return len(rows)


class CpSat:
    def solve(self, model: cp_model.CpModel, callback: cp_model.CpSolverSolutionCallback | None = None) -> Any:
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        solver.parameters.enumerate_all_solutions = callback is not None
        assert solver.solve(model, callback) == cp_model.OPTIMAL
        return solver

    def queens(self, size: int) -> int:
        class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]
            count = 0

            def on_solution_callback(self) -> None:
                self.count += 1

        model, counter = cp_model.CpModel(), Counter()
        columns = [model.new_int_var(0, size - 1, "") for _ in range(size)]
        for slope in (0, 1, -1):
            model.add_all_different(column + slope * row for row, column in enumerate(columns))
        self.solve(model, counter)
        return counter.count

    def sudoku(self, clues: Sequence[int]) -> list[int]:
        model = cp_model.CpModel()
        cells = [model.new_int_var(clue or 1, clue or 9, "") for clue in clues]
        for unit in UNITS:
            model.add_all_different(cells[cell] for cell in unit)
        return list(map(self.solve(model).value, cells))

    def shop(self, shop: Shop) -> int:
        model, end = cp_model.CpModel(), horizon(shop)

        def task(length: int) -> cp_model.IntervalVar:
            return model.new_fixed_size_interval_var(model.new_int_var(0, end - length, ""), length, "")

        jobs = [{machine: task(length) for machine, length in job} for job in shop]
        for job in jobs:
            for a, b in itertools.pairwise(job.values()):
                model.add(a.end_expr() <= b.start_expr())
        for machine in jobs[0]:
            model.add_no_overlap(job[machine] for job in jobs)
        makespan = model.new_int_var(0, end, "")
        model.add_max_equality(makespan, [[*job.values()][-1].end_expr() for job in jobs])
        model.minimize(makespan)
        return int(self.solve(model).value(makespan))

    def build(self, rows: list[list[int]]) -> int:
        model = cp_model.CpModel()
        xs = [model.new_int_var(0, 100, "") for _ in range(len(rows) // 10)]
        for a, b, c in rows:
            model.add(xs[a] + 2 * xs[b] - xs[c] <= 150)
        return len(rows)


class PythonConstraint:
    def queens(self, size: int) -> int:
        problem = constraint.Problem()
        problem.addVariables(range(size), range(size))
        for a, b in itertools.combinations(range(size), 2):
            problem.addConstraint(lambda x, y, gap=b - a: x != y and abs(x - y) != gap, (a, b))
        return len(problem.getSolutions())

    def sudoku(self, clues: Sequence[int]) -> list[int]:
        problem = constraint.Problem(constraint.BacktrackingSolver())
        for cell, clue in enumerate(clues):
            problem.addVariable(cell, [clue] if clue else range(1, 10))
        for unit in UNITS:
            problem.addConstraint(constraint.AllDifferentConstraint(), unit)
        return [value for _, value in sorted(problem.getSolution().items())]

    def shop(self, shop: Shop) -> int:
        """It cannot optimise, so it is asked for ever shorter plans."""
        tasks = [(job, machine, length) for job, steps in enumerate(shop) for machine, length in steps]
        best = horizon(shop) + 1
        while best > max(length for _, _, length in tasks):
            problem = constraint.Problem(constraint.BacktrackingSolver())
            for task in tasks:
                problem.addVariable(task, range(best - task[2] - 1, -1, -1))
            for a, b in itertools.combinations(tasks, 2):
                if a[0] == b[0]:
                    problem.addConstraint(lambda x, y, m=a[2]: x + m <= y, (a, b))
                elif a[1] == b[1]:
                    problem.addConstraint(lambda x, y, m=a[2], n=b[2]: x + m <= y or y + n <= x, (a, b))
            if (plan := problem.getSolution()) is None:
                break
            best = max(start + task[2] for task, start in plan.items())
        return best

    def build(self, rows: list[list[int]]) -> int:
        problem = constraint.Problem()
        problem.addVariables(range(len(rows) // 10), range(101))
        for row in rows:
            problem.addConstraint(lambda a, b, c: a + 2 * b - c <= 150, row)
        return len(rows)


def timed(task: Callable[[Any], object], inputs: Sequence[Any]) -> tuple[float, list[object]]:
    began = time.perf_counter()
    answers = list(map(task, inputs))
    return time.perf_counter() - began, answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sudokus", type=Path, metavar="SUDOKUS")
    parser.add_argument("--time-limit", type=float, default=60, help="the seconds for each cell of the table")
    flags = parser.parse_args()
    lines = [line for line in flags.sudokus.read_text(encoding="utf-8-sig").split() if len(line) == 81][:200]
    jobs: list[tuple[str, str, Sequence[Any]]] = [
        ("counting 11 queens", "queens", [11]),
        (f"{len(lines)} sudokus", "sudoku", [[int(cell) if cell.isdigit() else 0 for cell in line] for line in lines]),
        ("5 job shops of 10 by 10", "shop", [random_shop(10, 10, seed) for seed in range(5)]),
        ("building 100,000 constraints", "build", [triples(100_000)]),
    ]
    print(f"{'':30}{'ferz':>20}{'ortools':>20}{'python-constraint':>20}")
    for title, method, inputs in jobs:
        results = []
        for solver in (Ferz(), CpSat(), PythonConstraint()):
            with multiprocessing.Pool(1) as pool:
                run = pool.apply_async(timed, (getattr(solver, method), inputs))
                run.wait(flags.time_limit)
                results.append(run.get() if run.ready() else None)
        finished = [result for result in results if result]
        assert all(answers == finished[0][1] for _, answers in finished), f"the answers differ for {title}"
        cells = (
            f"{r[0]:.3f} s {r[0] / finished[0][0]:6.1f}x" if r else f"over {flags.time_limit:g} s" for r in results
        )
        print(f"{title:30}" + "".join(f"{cell:>20}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
