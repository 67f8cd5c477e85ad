"""The windows under load, on Xvfb at 1920×1080. BENCH_SECONDS sets how long the wall of 16 is watched."""
import json
import os
import subprocess
import tempfile

import lab


def measure(mode: str, cameras: int = 0, seconds: int = 0, in_step: bool = True) -> dict[str, float]:
    with tempfile.NamedTemporaryFile("w") as config, lab.RtspServer("sub") as server:
        config.write(lab.cameras_toml([server.url("sub")] * cameras, f'record = "off"\npaused = {str(not in_step).lower()}'))
        config.flush()
        stolen_before, total_before = lab.stolen_and_total_ticks()
        figures: dict[str, float] = json.loads(subprocess.check_output(
            [lab.BUILD / "window-bench", mode, config.name, str(seconds)], stderr=subprocess.DEVNULL, timeout=seconds * 2 + 90))
        stolen, total = lab.stolen_and_total_ticks()
        return figures | {"stolen_percent": 100 * (stolen - stolen_before) / (total - total_before)}


def wall(in_step: bool) -> list[bool]:
    seconds, phase = int(os.environ.get("BENCH_SECONDS", 20)), "keyframes in step" if in_step else "keyframes spread"
    few, many = measure("wall", 16, seconds, in_step), measure("wall", 48, 20, in_step)
    dropped = 100 * (1 - many["shown"] / many["received"])
    print(f"       {phase}: the host took {few['stolen_percent']:.0f}% of the cores from 16 cameras, and {many['stolen_percent']:.0f}% from 48")
    return [
        lab.verdict(f"16 cameras, {phase}: packet in to picture painted, p99 under 40 ms", f"{few['paint_p99_ms']:.1f} ms over {seconds} s "
                    f"(first tenth {few['first_tenth_p99_ms']:.1f}, last {few['last_tenth_p99_ms']:.1f})",
                    max(few["paint_p99_ms"], few["last_tenth_p99_ms"]) < 40),
        lab.verdict(f"48 cameras, {phase}: under 1% of frames dropped", f"{dropped:.2f}% ({many['shown']} shown of {many['received']})", dropped < 1),
        lab.verdict(f"48 cameras, {phase}: the GUI loop's p99 delay under 16 ms", f"{many['loop_p99_ms']:.1f} ms", many["loop_p99_ms"] < 16),
    ]


def run() -> bool:
    lab.build_benchmarks()
    with lab.Display():
        lists, panel, walls = measure("lists"), measure("panel", 64, 8), wall(True) + wall(False)
    return all([
        *[lab.verdict(f"100,000 entries: {name} under {limit} ms", f"{lists[name]:.1f}", lists[name] < limit)
          for name, limit in {"log_scroll_ms": 16, "review_scroll_ms": 16, "timeline_zoom_ms": 16, "log_search_ms": 100,
                              "log_open_stall_ms": 100, "review_open_stall_ms": 100}.items()],
        lab.verdict("the open panel with 64 cameras, under 5% of a core", f"{panel['open'] - panel['closed']:.1f}%", panel["open"] - panel["closed"] < 5),
        *walls,
    ])
