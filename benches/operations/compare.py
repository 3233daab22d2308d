#!/usr/bin/env python3
"""Runs a solver on a table of shops, projects and fleets, checks its best plans, and compares them with the best known.

The table has the columns name, kind (shop, project or routing) and best. Each instance is NAME.json beside it. No
plan counts as 100% above the best. The status is 1 after a false claim.
"""

import argparse
import csv
import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from plans import OBJECTIVES, Instance
from textbook import TEXTBOOKS


@dataclass
class Run:
    output: str
    seconds_to_first: float
    seconds: float
    megabytes: float


def run(command: list[str | Path], cpu_seconds: float) -> Run:
    def limit() -> None:
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)

    began = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=limit) as process:
        assert process.stdout
        with ThreadPoolExecutor() as threads:
            memory = threads.submit(peak_megabytes, process.pid)
            first, first_at = process.stdout.readline(), time.monotonic()
            output = first + process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return Run(output, first_at - began, usage.ru_utime + usage.ru_stime, memory.result())


def peak_megabytes(process: int) -> float:
    """Watches a process until it ends. The peak that `wait4` reports would include this program's own."""
    kilobytes = 0
    while peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text()):
        kilobytes = int(peak[1])
        time.sleep(0.02)
    return kilobytes * 1024 / 1e6


def in_unit(data: Instance, unit: int) -> Instance:
    """The instance with all times and distances multiplied by `unit`."""
    for option in (option for job in data.get("jobs", []) for options in job for option in options):
        option[1] *= unit
    for task in data.get("tasks", []):
        task["duration"] *= unit
    for row in [*data.get("setup", []), *data.get("distances", []), *data.get("windows", []), data.get("service", [])]:
        row[:] = [unit * number for number in row]
    return data


def solve(kind: str, path: Path, args: argparse.Namespace) -> tuple[Run, list[Instance]] | None:
    if args.minizinc:
        textbook = TEXTBOOKS[kind](json.loads(path.read_text()))
        if not textbook:
            return None
        done = run(textbook.command(args.minizinc, path.parent), args.cpu)
        return done, textbook.records(done.output)
    cpsat: list[str | Path] = [sys.executable, Path(__file__).with_name("cpsat.py"), kind, path, str(args.cpsat)]
    done = run(cpsat if args.cpsat else [args.examples / kind, path], args.cpu)
    return done, [json.loads(line) for line in done.output.split("\n")[:-1]]


def judge(row: dict[str, str], path: Path, best: int, done: Run, records: list[Instance]) -> float:
    """Prints the result, and returns its excess in per cent."""
    plans = [record for record in records if "solution" in record]
    if not plans:
        print(f"{row['name']:14}{best:10}      none", flush=True)
        return 100
    value = OBJECTIVES[row["kind"]](json.loads(path.read_text()), plans[-1]["solution"])
    is_optimal = any(record.get("optimal") for record in records)
    bound = value if is_optimal else max(record.get("bound", 0) for record in records)
    assert value <= plans[-1]["objective"] and bound <= max(best, value * args.estimates), (
        f"a false claim on {row['name']}"
    )
    excess, verdict = 100 * (value - best) / best, f"proved in {done.seconds:.2f} s" if is_optimal else f"bound {bound}"
    effort = f"first in {done.seconds_to_first:.2f} s, {done.megabytes:4.0f} MB"
    print(f"{row['name']:14}{best:10}{value:10}{excess:7.2f}%  {effort}, {verdict}", flush=True)
    return excess


def main() -> None:
    excesses = defaultdict(list)
    for row in csv.DictReader(args.table.open(), delimiter="\t"):
        if args.only in (None, row["kind"], row["name"]):
            with tempfile.TemporaryDirectory() as work:
                source, path = args.table.with_name(f"{row['name']}.json"), Path(work, "instance.json")
                path.write_text(json.dumps(in_unit(json.loads(source.read_text()), args.unit)))
                if solved := solve(row["kind"], path, args):
                    excesses[row["kind"]].append(judge(row, path, int(row["best"]) * args.unit, *solved))
    excesses["all"] = [excess for kind in excesses.values() for excess in kind]
    print("above the best known:", ", ".join(f"{kind} {statistics.mean(each):.2f}%" for kind, each in excesses.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    solver = parser.add_mutually_exclusive_group(required=True)
    solver.add_argument("--examples", type=Path, metavar="FOLDER", help="run Ferz's examples, which are built there")
    solver.add_argument("--minizinc", type=Path, metavar="FERZ", help="run the textbook models with this command")
    solver.add_argument("--cpsat", type=int, metavar="WORKERS", help="run CP-SAT")
    parser.add_argument("--cpu", type=float, default=10, help="CPU seconds for one run, of all its threads together")
    parser.add_argument("--unit", type=int, default=1, help="multiply all times and distances by this")
    parser.add_argument("--only", help="one kind or one name")
    parser.add_argument("--estimates", action="store_true", help="no plan need reach the column `best`")
    args = parser.parse_args()
    main()
