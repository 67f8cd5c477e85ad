"""usage: ./dev soak [SECONDS]. Sixteen cameras that record and upload, and a random fault every second."""
import os
import random
import statistics
import sys
import time

import lab

CAMERAS = 16
LATEST_MS = 250


class Discard(dict[str, bytes]):
    def __setitem__(self, path: str, body: bytes) -> None:
        pass


def misbehave(relays: list[lab.Relay], seconds: float, rng: random.Random) -> None:
    mended_at: dict[lab.Relay, float] = {}
    for second in range(int(seconds)):
        relay = rng.choice(relays)
        relay.fault, mended_at[relay] = rng.choice(["stall", "drop", "trickle", "corrupt"]), second + rng.uniform(1, 8)
        time.sleep(1)
        for relay in relays:
            if mended_at.get(relay, 0) <= second + 1:
                relay.fault = ""
    for relay in relays:
        relay.fault = ""


def level(program: lab.Watchpost) -> dict[str, float]:
    """Taken with every camera live, so that the two levels compare like with like."""
    lab.wait_for(lambda: len(program.live_cameras()) == CAMERAS)
    time.sleep(10)
    samples = []
    for _ in range(9):
        samples.append({"threads": lab.status_of(program.pid, "Threads"), "descriptors": len(os.listdir(f"/proc/{program.pid}/fd")),
                        "MiB": lab.status_of(program.pid, "VmRSS") / 1024})
        time.sleep(0.3)
    return {name: statistics.median(sample[name] for sample in samples) for name in samples[0]}


def main() -> bool:
    seconds, rng = float(sys.argv[1]) if sys.argv[1:] else 600, random.Random(1)
    server, web = lab.RtspServer("sub"), lab.mjpeg_camera()
    relays = [lab.Relay(web if n % 4 == 0 else server.port) for n in range(CAMERAS)]
    urls = [f"{'http' if relay.camera_port == web else 'rtsp'}://127.0.0.1:{relay.port}/sub" for relay in relays]
    program = lab.Watchpost(f'[storage]\nmax_gb = 0.5\n[[uplink]]\nurl = "http://127.0.0.1:{lab.upload_server(Discard())}/"\n'
                            + lab.cameras_toml(urls, 'record = "always"\nsnapshot_every_s = 30'))
    misbehave(relays, seconds / 5, rng)
    warm = level(program)
    misbehave(relays, seconds * 4 / 5, rng)
    end, live = level(program), len(program.live_cameras())
    late = [event["late_ms"] for event in program.all("cancellation", cause="deadline") if "late_ms" in event]
    status = program.stop()
    return all([
        lab.verdict("every camera is live again", f"{live} of {CAMERAS}, after {len(program.all('camera.lost'))} losses", live == CAMERAS),
        lab.verdict("a clean exit", f"status {status}", status == 0),
        lab.verdict("every deadline fired on time", f"{len(late)} fired, the latest by {max(late)} ms", max(late) <= LATEST_MS),
        *[lab.verdict(f"{name} level", f"{warm[name]:.0f} after warm-up, {end[name]:.0f} at the end", end[name] <= warm[name] * 1.1) for name in warm],
    ])


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
