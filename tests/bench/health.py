"""Opening the Health window on a month of 64 cameras."""
import json
import statistics
import subprocess
import tempfile

import lab


def run() -> bool:
    lab.build_benchmarks()
    with lab.Display(), tempfile.NamedTemporaryFile("w") as config:
        config.write(lab.cameras_toml(["rtsp://127.0.0.1:1/"] * 64, "paused = true"))
        config.flush()
        times = json.loads(subprocess.check_output([lab.BUILD / "window-bench", "health", config.name], stderr=subprocess.DEVNULL))["open_ms"]
    return lab.verdict("Health opens a month of 64 cameras in under 200 ms",
                       f"{statistics.median(times):.0f} ms (median of {', '.join(f'{time:.0f}' for time in times)})", statistics.median(times) < 200)
