"""Runs one workload in a process of its own, so that nothing is cached and its peak memory is its own."""

import gc
import importlib
import json
import resource
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))  # for the simulations
LAZY = (
    "_variables.combining",
    "games.poker._equity",
    "_programs.exact",
    "_decisions.process",
    "_decisions.solving.floats",
)


def timed(work):
    began = time.process_time()
    result = work()
    return result, time.process_time() - began


def main(name, arguments):
    module, function = name.split(".")
    workload = getattr(importlib.import_module(module), function)
    if module in ("ours", "continuous"):
        # What would otherwise be imported on first use.
        for lazy in ("exactodds._kernels.lifting", "numpy.random", "sympy.tensor.tensor", "sympy.combinatorics"):
            importlib.import_module(lazy)
    if module in ("ours", "tabletop"):
        for lazy in LAZY:
            importlib.import_module(f"exactodds.{lazy}")
    gc.freeze()  # or one sweep of what the imports left, some 30 ms, falls into any of the figures by chance
    answers, seconds = timed(lambda: workload(*arguments))
    record = {"seconds": seconds, "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}
    if sys.platform == "darwin":
        record["megabytes"] /= 1024
    if hasattr(answers[0], "check"):
        record["lines"], record["printing"] = timed(lambda: max(len(str(d).splitlines()) for d in answers))
        _, record["checking"] = timed(lambda: [d.check() for d in answers])
        record["in all"] = seconds + record["printing"] + record["checking"]
    sys.set_int_max_str_digits(0)
    record["answers"] = [str(getattr(answer, "value", answer)) for answer in answers]
    print(json.dumps(record))


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
