"""The benchmark: `python tests/benchmarks/run.py [OPTION] [NAME ...]`.

It needs the extra `bench`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import sympy as sp

from exactodds._kernels.field import to_number

# Storm uses the quickest of its exact solvers for each workload.
RACES = {
    "ruin 10,000": (("ours.ruin",), [("storm.ruin", "EIGEN")], 40),
    "ruin 100, symbolic": (("ours.symbolic_ruin",), [("storm.symbolic_ruin", "TOPOLOGICAL")], 20),
    "tennis match, symbolic": (("ours.tennis",), [("storm.tennis", "TOPOLOGICAL")], 20),
    "grid 30": (("ours.grid",), [("storm.grid", "TOPOLOGICAL")], 50),
    "grid 100": (("ours.grid", 100), [], None),
    "coupons": (("ours.coupons",), [("storm.coupons", "TOPOLOGICAL")], 5),
    "pity": (("ours.pity",), [("storm.pity", "TOPOLOGICAL")], 1),
    "1000d6": (("ours.many_dice",), [("peers.dyce_dice",), ("peers.icepool_dice",)], 200),
    "best 50 of 100d20": (("ours.pool",), [("peers.icepool_pool",)], 15),
    "poker census": (("ours.census",), [("peers.loop_census",)], 15),
    "7-card table": (("ours.seven_cards",), [("peers.phevaluator_table",)], 100),
    "craps simulation": (("ours.simulation",), [("peers.loop_craps",)], 10),
    "sets": (("ours.sets",), [("peers.icepool_sets",)], 20),
    "runs": (("ours.runs",), [("peers.icepool_runs",)], 10),
    "mixed pool": (("ours.mixed_pool",), [("peers.icepool_mixed_pool",)], 2),
    "versus": (("ours.versus",), [("peers.icepool_versus",)], 5),
    "cancel": (("ours.cancel",), [("peers.icepool_cancel",)], 5),
    "a rule of one's own": (("ours.own_rule",), [("peers.icepool_own_rule",)], 2),
    "hold'em": (("ours.holdem",), [("peers.phevaluator_holdem",)], 10),
    "programs": (("ours.programs",), [("peers.runs_of_programs",)], 10),
    "duel": (("ours.duel",), [("peers.runs_of_duel",)], 2),
    "Pig 200": (("ours.pig",), [("storm.pig", "TOPOLOGICAL", "ELIMINATION")], 3),
    "stakes 500": (("ours.stakes",), [("storm.stakes", "TOPOLOGICAL", "TOPOLOGICAL")], 2),
}

SIZES = {
    "ruin": ("states", [10_000, 100_000]),
    "median_ruin": ("states", (1_000, 10_000)),
    "symbolic_ruin": ("states", [100, 1_000]),
    "tennis": ("sets to win", [2, 6]),
    "grid": ("cells a side", [30, 100, 200]),
    "coupons": ("items", [12, 120]),
    "pity": ("copies", [7, 70]),
    "many_dice": ("dice", [1_000, 10_000]),
    "pool": ("dice", [100, 1_000]),
    "seven_cards": ("ranks", [13, 130]),
    "simulation": ("games", [1_000_000, 10_000_000]),
    "sets": ("dice", [100, 1_000]),
    "runs": ("dice", [30, 300]),
    "mixed_pool": ("dice", [100, 1_000]),
    "versus": ("dice a side", [15, 150]),
    "cancel": ("dice a side", [12, 120]),
    "own_rule": ("dice", [10, 30, 100]),
    "holdem": ("hands", [2, 9]),
    "duel": ("hit points", [12, 38]),
    "pig": ("points", [200, 632]),
    "stakes": ("to reach", [500, 1_580, 5_000]),
}


PATIENCE, CONTINUOUS_TARGET = 60, 5  # seconds for sympy.stats, and the ratio
COOKBOOK_SLACK = 0.010  # seconds


def measure_once(name, *arguments):
    command = [sys.executable, str(Path(__file__).with_name("worker.py")), json.dumps([name, arguments])]
    # Idle BLAS threads spin, and would count as CPU time.
    quiet = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    may_fail = {"timeout": PATIENCE, "stderr": subprocess.DEVNULL} if name.endswith("sympy_stats") else {}
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, env=quiet, **may_fail)
    return json.loads(done.stdout.splitlines()[-1])


@cache
def measure(*call):
    """Each figure's best in three fresh processes, or in one if the value takes over five seconds."""
    runs = [measure_once(*call)]
    runs += [measure_once(*call) for _ in range(2 * (runs[0]["seconds"] < 5))]
    return {key: min(run[key] for run in runs) for key in runs[0]}


def agreement(name, ours, theirs):
    if name == "craps simulation":
        return "close" if abs(float(ours[0]) - float(theirs[0])) < 0.003 else "DIFFER"
    if name in ("programs", "duel"):
        gaps = [float(sp.Rational(exact)) / float(mean) - 1 for exact, mean in zip(ours, theirs, strict=True)]
        return "close" if max(map(abs, gaps)) < 0.015 else "DIFFER"
    numbers = ([to_number(sp.sympify(answer)) for answer in answers] for answers in (ours, theirs))
    return "equal" if next(numbers) == next(numbers) else "DIFFER"


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def heads(*names):
    row(*names)
    row(":--", *["--:"] * (len(names) - 1))


def race(names):
    heads(
        "Workload",
        "Value, s",
        "With working and check, s",
        "MB",
        "Peer",
        "Value, s",
        "MB",
        "Ratio",
        "Target",
        "Answers",
    )
    passed = True
    for name in names or RACES:
        call, peers, target = RACES[name]
        ours = measure(*call)
        own = name, ours["seconds"], ours.get("in all", ""), round(ours["megabytes"])
        if not peers:
            row(*own, *[""] * 6)
        for peer in peers:
            theirs = measure(*peer)
            ratio, same = theirs["seconds"] / ours["seconds"], agreement(name, ours["answers"], theirs["answers"])
            who = "Storm" if peer[0].startswith("storm") else peer[0].removeprefix("peers.").split("_")[0]
            other = who, theirs["seconds"], round(theirs["megabytes"])
            row(*own, *other, f"{ratio:,.{int(ratio < 10)}f}×", f"{target}×", same)
            passed &= ratio >= target and same != "DIFFER"
    return passed


def scale(names):
    parts = "Lines printed", "Printing, s", "Check, s", "With working and check, s"
    heads("Workload", "Size", "Answer, characters", "Value, s", "MB", *parts)
    for name in names or SIZES:
        unit, sizes = SIZES[name]
        for size in sizes:
            run = measure_once(f"ours.{name}", size)
            working = (run.get(key, "") for key in ("lines", "printing", "checking", "in all"))
            length = f"{max(map(len, run['answers'])):,}"
            row(name.replace("_", " "), f"{size:,} {unit}", length, run["seconds"], round(run["megabytes"]), *working)
    return True


def peer_of(name, ours):
    """The seconds that sympy.stats takes to give the same value, or what it does instead."""
    try:
        theirs = measure("continuous.sympy_stats", name)
    except subprocess.TimeoutExpired:
        return f"over {PATIENCE} s"
    except subprocess.CalledProcessError:
        return "an error"
    if any(sign in theirs["answers"][0] for sign in ("Integral", "Probability", "Expectation", "Sum")):
        return "unfinished"
    point = {"a": sp.S.Half, "r": sp.S(3), "B": sp.S(2)}
    value, truth = (sp.sympify(run["answers"][0], point) for run in (theirs, ours))
    is_right = isinstance(value, sp.Expr) and value.is_number and abs(complex(value - truth)) < 1e-12
    return theirs["seconds"] if is_right else f"wrong: {theirs['answers'][0][:20]}"


def continuous(names):
    from continuous import EXERCISES

    heads("Exercise", "Value, s", "With working and check, s", "sympy.stats, s")
    rows = []
    for name in names or EXERCISES:
        ours = measure("continuous.ours", name)
        rows.append((ours["seconds"], ours["in all"], peer_of(name, ours) if EXERCISES[name][1] else ""))
        row(name, *rows[-1])
    answered = [each for each in rows if isinstance(each[2], float)]
    value, in_all, theirs = (sum(each[place] for each in answered) for place in range(3))
    row(f"the {len(answered)} that both answer", value, in_all, theirs)
    return theirs >= CONTINUOUS_TARGET * in_all and all(each[1] < 1 for each in rows)


def cookbook(names):
    from tabletop import PEERS

    heads("Recipe", "Value, ms", "With working and check, ms", "icepool, ms", "Answers")
    passed = True
    for name in names or PEERS:
        ours, theirs = measure("tabletop.ours", name), measure("tabletop.icepool", name)
        same = agreement(name, ours["answers"], theirs["answers"])
        row(name, *(1000 * seconds for seconds in (ours["seconds"], ours["in all"], theirs["seconds"])), same)
        passed &= ours["seconds"] <= theirs["seconds"] + COOKBOOK_SLACK and same == "equal"
    return passed


def cpu_of(*arguments):
    before = os.times()
    subprocess.run([sys.executable, *arguments], capture_output=True, check=True, cwd=Path(__file__).parent)
    return sum(os.times()[2:4]) - sum(before[2:4])


def marking(_):
    import classes

    heads("Answers", "CSV to CSV, s", "xlsx to xlsx, s")
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        for answer in (classes.usual, classes.all_different):
            jobs = [
                (*classes.write(folder, answer, kind), "--output", f"{folder}/m.{kind}") for kind in ("csv", "xlsx")
            ]
            seconds = [min(cpu_of("-m", "exactodds", "mark", *job) for _ in range(3)) for job in jobs]
            row(answer.__name__.replace("_", " "), *seconds)
            passed &= answer is not classes.usual or max(seconds) < 10
    return passed


def playground(_):
    import browsing  # only this needs Playwright

    return browsing.meets_targets()


def start_up(_):
    runs = [(cpu_of("-m", "exactodds", "craps"), cpu_of("-c", "import sympy")) for _ in range(15)]
    ours, theirs = map(min, zip(*runs, strict=True))
    print(f"exactodds craps: {ours:.2f} s; import sympy: {theirs:.2f} s; ratio {ours / theirs:.2f}")
    return ours <= 2 * theirs


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only these workloads")
    parser.add_argument("--scale", dest="job", action="store_const", const=scale, default=race)
    parser.add_argument("--continuous", dest="job", action="store_const", const=continuous)
    parser.add_argument("--cookbook", dest="job", action="store_const", const=cookbook)
    parser.add_argument("--marking", dest="job", action="store_const", const=marking)
    parser.add_argument("--playground", dest="job", action="store_const", const=playground)
    parser.add_argument("--start-up", dest="job", action="store_const", const=start_up)
    options = parser.parse_args()
    sys.exit(0 if options.job(options.names) else 1)
