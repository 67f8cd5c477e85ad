"""The runtime beside asyncio and Asio: the best of three runs of each. PYTHON names the interpreter for asyncio."""
import json
import os
import pathlib
import subprocess
import sys

import lab

TARGETS = {"timeouts/100": 10, "cancel/100000": 2, "yield/100": 2}


def native(program: str) -> dict[str, float]:
    report = subprocess.check_output([lab.BUILD / program, "--benchmark_format=json", "--benchmark_repetitions=3"])
    best: dict[str, float] = {}
    for row in json.loads(report)["benchmarks"]:
        if row["run_type"] == "iteration":
            name, cost = row["name"].removesuffix("/real_time"), 1e6 / row["items_per_second"]
            best[name] = min(best.get(name, cost), cost)
    return best


def run() -> bool:
    lab.build_benchmarks()
    python = os.environ.get("PYTHON", sys.executable)
    version = subprocess.check_output([python, "--version"], text=True).strip()
    asyncio = json.loads(subprocess.check_output([python, pathlib.Path(__file__).with_name("asyncio_bench.py")]))
    asio, ours = native("asio-bench"), native("runtime-bench")
    met = []
    for name, target in TARGETS.items():
        ratio = min(asyncio[name], asio[name]) / ours[name]
        met.append(lab.verdict(f"{name}, {target}× the faster peer", f"{ratio:.1f}× (ours {ours[name]:.3f} µs, Asio "
                               f"{asio[name]:.3f} µs, asyncio of {version} {asyncio[name]:.2f} µs)", ratio >= target))
    growth = ours["cancel/100000"] / ours["cancel/10000"]
    return all([*met, lab.verdict("cost per task from 10,000 to 100,000 within 2×", f"{growth:.2f}×", growth <= 2)])
