#!/usr/bin/env python3
"""Writes large seeded instances for compare.py into a folder: generate.py FOLDER.

Each kind comes in two sizes, of which the second has a file ten times as long. The column `best` of their table is a
plain lower bound for shops and projects. For routes it is the expected length of one tour through all the stops.
"""

import json
import math
import sys
from pathlib import Path
from random import Random

from plans import Instance


def shop(random: Random, count: int) -> tuple[Instance, int]:
    """Jobs that each visit 20 machines in a random order, as in Taillard (1993)."""
    jobs = [[[[machine, random.randint(1, 99)]] for machine in random.sample(range(20), 20)] for _ in range(count)]
    loads = [sum(time for job in jobs for [[used, time]] in job if used == machine) for machine in range(20)]
    return {"machines": 20, "jobs": jobs}, max(loads)


def project(random: Random, count: int) -> tuple[Instance, int]:
    capacities = [random.randint(20, 40) for _ in range(4)]
    tasks: list[Instance] = [
        {
            "duration": random.randint(1, 10),
            "demands": [random.randint(1, 10) * (random.random() < 0.75) for _ in capacities],
            "successors": [later for later in random.sample(range(number + 1, number + 100), 2) if later < count],
        }
        for number in range(count)
    ]
    work = [sum(task["duration"] * task["demands"][resource] for task in tasks) for resource in range(4)]
    return {"capacities": capacities, "tasks": tasks}, max(map(int.__floordiv__, work, capacities))


def routing(random: Random, count: int) -> tuple[Instance, int]:
    """Stops in a square of side 1,000, with loads and time windows."""
    places = [(500, 500)] + [(random.randint(0, 1000), random.randint(0, 1000)) for _ in range(count)]
    openings = [random.randint(750, 4500) for _ in range(count)]
    fleet = {
        "distances": [[round(math.dist(here, there)) for there in places] for here in places],
        "vehicles": count // 4,
        "capacity": 200,
        "demands": [0] + [random.randint(1, 20) for _ in range(count)],
        "service": [0] + [10] * count,
        "windows": [[0, 6000]] + [[opening, opening + 500] for opening in openings],
    }
    return fleet, round(712 * math.sqrt(count))


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = ["name\tkind\tbest"]
    for make, counts in [(shop, [100, 1000]), (project, [2000, 20000]), (routing, [1000, 3162])]:
        for count in counts:
            name, (instance, best) = f"{make.__name__}_{count}", make(Random(count), count)
            (folder / f"{name}.json").write_text(json.dumps(instance))
            rows.append(f"{name}\t{make.__name__}\t{best}")
    (folder / "suite.tsv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
