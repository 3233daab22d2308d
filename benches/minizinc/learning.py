#!/usr/bin/env python3
"""Times `--learning auto` against the better of `on` and `off`, on a table of suite.py.

    learning.py speed/suite.tsv --ferz target/release/ferz

Auto passes if it takes at most twice as long, or 0.1 s more. A model that no mode finishes within the
limit is left uncompared.
"""

import argparse
import csv
import math
import sys
import tempfile
from pathlib import Path

import suite

MODES = ("auto", "on", "off")


def tolerated(seconds: float) -> float:
    return max(2 * seconds, seconds + 0.1)


def best_times(config: Path, row: dict[str, str], args: argparse.Namespace, work: Path) -> list[float]:
    """Each mode's, or infinity if it does not finish. They take turns, since a machine's speed drifts."""
    best = dict.fromkeys(MODES, math.inf)
    for repeat in range(args.runs):
        for mode in (mode for mode in MODES if repeat == 0 or best[mode] < args.limit):
            run = suite.solve(config, ["--learning", mode, *args.flags.split()], row, args, work)
            if run.seconds >= args.limit:
                continue
            if run.fault:
                sys.exit(f"{row['name']} with learning {mode}: {run.fault}")
            best[mode] = min(best[mode], run.seconds)
    return list(best.values())


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("--ferz", type=Path, required=True, help="the ferz binary")
    parser.add_argument("--flags", default="", help="extra flags for Ferz, as in --flags=-f")
    parser.add_argument("--limit", type=float, default=10, help="seconds for one run")
    parser.add_argument("--runs", type=int, default=5, help="each time is the best of so many")
    args = parser.parse_args()
    args.root = args.table.parent
    return args


def main(args: argparse.Namespace, work: Path) -> int:
    config = suite.ferz_config(args.ferz.resolve(), work)
    with args.table.open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    print(f"{'':24}" + "".join(f"{mode:>8}" for mode in MODES) + "   auto / better")
    slow = []
    for row in rows:
        auto, *fixed = times = best_times(config, row, args, work)
        ratio = f"{auto / min(fixed):8.2f}" if min(times) < args.limit else "    none finishes"
        print(f"{row['name']:24}" + "".join(f"{seconds:8.2f}" for seconds in times) + ratio, flush=True)
        slow += [row["name"]] if auto > tolerated(min(fixed)) else []
    print(f"too slow: {slow}")
    return int(bool(slow))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(arguments(), Path(folder)))
