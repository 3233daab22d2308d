"""The objective of a plan for a shop, a project or a fleet, worked out apart from any solver.

Each function fails an assertion if the plan breaks a rule. docs/scheduling.md and docs/routing.md describe the data.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

Instance = dict[str, Any]


def shop(data: Instance, plan: list[list[tuple[int, int]]]) -> int:
    lanes, setup = defaultdict(list), data.get("setup")
    for job, (operations, places) in enumerate(zip(data["jobs"], plan, strict=True)):
        ready: int = 0
        for options, (machine, start) in zip(operations, places, strict=True):
            assert start >= ready, f"job {job} is out of order"
            ready = start + dict(options)[machine]
            lanes[machine].append((start, ready, job))
    for machine, lane in lanes.items():
        for (_, end, job), (start, _, other) in pairwise(sorted(lane)):
            assert end + (setup[job][other] if setup else 0) <= start, f"machine {machine} is overbooked"
    return int(max(end for lane in lanes.values() for _, end, _ in lane))


def project(data: Instance, starts: list[int]) -> int:
    tasks = data["tasks"]
    ends: list[int] = [start + task["duration"] for task, start in zip(tasks, starts, strict=True)]
    assert min(starts) >= 0
    for number, task in enumerate(tasks):
        assert all(starts[later] >= ends[number] for later in task["successors"]), f"task {number} ends too late"
    for resource, capacity in enumerate(data["capacities"]):
        demands = [task["demands"][resource] for task in tasks]
        changes = sorted(zip(starts + ends, demands + [-demand for demand in demands], strict=True))
        assert max(accumulate(change for _, change in changes)) <= capacity, f"resource {resource} is overbooked"
    return max(ends)


def routing(data: Instance, routes: list[list[int]]) -> int:
    distances, total = data["distances"], 0
    assert sorted(stop for route in routes for stop in route) == list(range(1, len(distances)))
    assert len(routes) <= data["vehicles"]
    for route in routes:
        assert "demands" not in data or sum(data["demands"][stop] for stop in route) <= data["capacity"]
        time = 0
        for here, there in pairwise([0, *route, 0]):
            total += distances[here][there]
            if "windows" in data:
                opens, closes = data["windows"][there]
                time = max(time + data["service"][here] + distances[here][there], opens)
                assert time <= closes, f"place {there} is reached too late"
    return total


OBJECTIVES: dict[str, Callable[[Instance, Any], int]] = {"shop": shop, "project": project, "routing": routing}
