"""Gives the instances of compare.py to the textbook MiniZinc models beside this file, and reads their plans."""

import json
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from plans import Instance


@dataclass
class Textbook:
    model: str
    data: Instance
    # Turns the model's array `plan` into a plan as the examples print it.
    convert: Callable[[list[int]], object]

    def command(self, ferz: Path, work: Path) -> list[str | Path]:
        """Flattens the model, and returns the command that solves it."""
        subprocess.run([ferz, "minizinc", "install", "--dir", work / "ferz"], check=True, capture_output=True)
        (work / "data.json").write_text(json.dumps(self.data))
        files = [Path(__file__).with_name(self.model), work / "data.json", "--fzn", work / "model.fzn", "-O-"]
        subprocess.run(["minizinc", "-c", "--solver", next(work.rglob("*.msc")), *map(str, files)], check=True)
        return [ferz, "fzn", "-f", "-a", work / "model.fzn"]

    def records(self, output: str) -> list[Instance]:
        """The last solution and the verdict, in the form in which the examples print them."""
        *solutions, ending = output.split("----------\n")
        records: list[Instance] = [{"optimal": "==========" in ending}]
        for solution in solutions[-1:]:
            (objective,), (plan,) = re.findall(r"objective = (\d+)", solution), re.findall(r"\[.*\]", solution)
            records.append({"objective": int(objective), "solution": self.convert(json.loads(plan))})
        return records


def job_shop(data: Instance) -> Textbook | None:
    jobs, steps = data["jobs"], len(data["jobs"][0])
    if "setup" in data or any(len(job) != steps or len(options) > 1 for job in jobs for options in job):
        return None
    machine, duration = ([[options[0][field] for options in job] for job in jobs] for field in (0, 1))

    def convert(starts: list[int]) -> object:
        return [list(zip(row, starts[job * steps :], strict=False)) for job, row in enumerate(machine)]

    return Textbook(
        "job_shop.mzn", {"jobs": len(jobs), "steps": steps, "machine": machine, "duration": duration}, convert
    )


def project(data: Instance) -> Textbook:
    tasks = data["tasks"]
    numbers = {
        "duration": [task["duration"] for task in tasks],
        "capacity": data["capacities"],
        "demand": [task["demands"] for task in tasks],
        "successors": [{"set": [later + 1 for later in task["successors"]]} for task in tasks],
    }
    return Textbook("project.mzn", numbers, list)


def tour(data: Instance) -> Textbook | None:
    def convert(following: list[int]) -> object:
        route = [following[0] - 1]
        while route[-1]:
            route.append(following[route[-1]] - 1)
        return [route[:-1]]

    if data["vehicles"] > 1 or "windows" in data:
        return None
    return Textbook("tour.mzn", {"cities": len(data["distances"]), "distance": data["distances"]}, convert)


# Each returns nothing for an instance that its model cannot state.
TEXTBOOKS: dict[str, Callable[[Instance], Textbook | None]] = {"shop": job_shop, "project": project, "routing": tour}
