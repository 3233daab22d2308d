#!/usr/bin/env python3
"""The usual CP-SAT models of shops, projects and fleets: cpsat.py KIND INSTANCE.json WORKERS.

It prints plans as Ferz's examples do, and needs `pip install ortools`.
"""

import json
import sys
from collections.abc import Callable
from itertools import combinations, permutations
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model
from plans import Instance

# An objective, and a function that reads the plan, given one that reads a value.
Formulation = tuple[Any, Callable[[Callable[[Any], int]], object]]


def shop(model: Any, data: Instance) -> Formulation:
    setup = data.get("setup")
    pause = max(map(max, setup)) if setup else 0
    horizon = sum(max(time for _, time in options) + pause for job in data["jobs"] for options in job)
    makespan, plan = model.new_int_var(0, horizon, ""), []
    lanes: list[list[Any]] = [[] for _ in range(data["machines"])]
    for job, operations in enumerate(data["jobs"]):
        ready, places = 0, []
        for options in operations:
            start, end = (model.new_int_var(0, horizon, "") for _ in range(2))
            duration = model.new_int_var_from_domain(cp_model.Domain.from_values([time for _, time in options]), "")
            model.new_interval_var(start, duration, end, "")
            choices = [(machine, time, model.new_bool_var("")) for machine, time in options]
            model.add_exactly_one(used for _, _, used in choices)
            model.add(start >= ready)
            for machine, time, used in choices:
                model.add(duration == time).only_enforce_if(used)
                lanes[machine].append((job, start, time, used))
            places.append((sum(machine * used for machine, _, used in choices), start))
            ready = end
        model.add(makespan >= ready)
        plan.append(places)
    for lane in lanes:
        model.add_no_overlap(model.new_optional_fixed_size_interval_var(*task[1:], "") for task in lane)
        if setup:
            for (a, a_start, a_time, a_used), (b, b_start, b_time, b_used) in combinations(lane, 2):
                first = model.new_bool_var("")
                model.add(b_start >= a_start + a_time + setup[a][b]).only_enforce_if(first, a_used, b_used)
                model.add(a_start >= b_start + b_time + setup[b][a]).only_enforce_if(~first, a_used, b_used)
    return makespan, lambda value: [[list(map(value, place)) for place in job] for job in plan]


def project(model: Any, data: Instance) -> Formulation:
    tasks = data["tasks"]
    horizon = sum(task["duration"] for task in tasks)
    makespan, *starts = (model.new_int_var(0, horizon, "") for _ in range(len(tasks) + 1))
    intervals = []
    for start, task in zip(starts, tasks, strict=True):
        intervals.append(model.new_fixed_size_interval_var(start, task["duration"], ""))
        for later in [starts[after] for after in task["successors"]] or [makespan]:
            model.add(later >= start + task["duration"])
    for resource, capacity in enumerate(data["capacities"]):
        model.add_cumulative(intervals, [task["demands"][resource] for task in tasks], capacity)
    return makespan, lambda value: list(map(value, starts))


def routing(model: Any, data: Instance) -> Formulation:
    distances, demands, windows = data["distances"], data.get("demands"), data.get("windows")
    times = [model.new_int_var(*window, "") for window in windows or []]
    loads = [model.new_int_var(demand, data["capacity"], "") for demand in demands or []]
    arcs = [(here, there, model.new_bool_var("")) for here, there in permutations(range(len(distances)), 2)]
    for here, there, used in arcs:
        if windows:
            leaves = times[here] + data["service"][here] if here else 0
            model.add(leaves + distances[here][there] <= (times[there] if there else windows[0][1])).only_enforce_if(
                used
            )
        if demands and here and there:
            model.add(loads[there] >= loads[here] + demands[there]).only_enforce_if(used)
    (model.add_circuit if data["vehicles"] == 1 else model.add_multiple_circuit)(arcs)
    model.add(sum(used for here, _, used in arcs if here == 0) <= data["vehicles"])

    def routes(value: Callable[[Any], int]) -> list[list[int]]:
        taken = [(here, there) for here, there, used in arcs if value(used)]
        following, found = dict(taken), [[there] for here, there in taken if here == 0]
        for route in found:
            while following[route[-1]]:
                route.append(following[route[-1]])
        return found

    costs = [distances[here][there] for here, there, _ in arcs]
    return cp_model.LinearExpr.weighted_sum([used for _, _, used in arcs], costs), routes


def main(kind: str, path: str, workers: str) -> None:
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    formulate = {"shop": shop, "project": project, "routing": routing}[kind]
    objective, plan = formulate(model, json.loads(Path(path).read_text()))
    model.minimize(objective)
    solver.parameters.num_workers = int(workers)

    class Printer(cp_model.CpSolverSolutionCallback):  # type: ignore[misc, unused-ignore]
        def on_solution_callback(self) -> None:
            quality = {"objective": round(self.objective_value), "bound": round(self.best_objective_bound)}
            print(json.dumps(quality | {"solution": plan(self.value)}), flush=True)

    print(json.dumps({"optimal": solver.solve(model, Printer()) == cp_model.OPTIMAL}))


if __name__ == "__main__":
    main(*sys.argv[1:])
