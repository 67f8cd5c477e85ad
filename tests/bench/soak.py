"""usage: ./dev soak [SECONDS]. Sixteen cameras that record and upload, and a random fault every second. Half as long
again follows with kills, to check the ledger, then an audit of it through 500 faults, and then ten power cuts."""
import os
import pathlib
import random
import statistics
import sys
import tempfile
import time

import frames
import lab
import soak_audit
import soak_ledger
import soak_power

CAMERAS = 16
LATEST_MS = 250


class RecordedFrames(dict[str, bytes]):
    """Notes the frames of each clip that the server gets, since retention soon deletes it."""

    def __init__(self) -> None:
        self.marks: dict[str, list[bytes]] = {}

    def __setitem__(self, path: str, body: bytes) -> None:
        if not path.endswith(".jpg"):
            with tempfile.NamedTemporaryFile(suffix=path[-4:]) as clip:
                pathlib.Path(clip.name).write_bytes(body)
                self.marks[path.rsplit("/", 1)[1]] = frames.marks_in(pathlib.Path(clip.name))

    def of(self, camera: str, folder: pathlib.Path) -> list[bytes]:
        clips = self.marks | {clip.name: frames.marks_in(clip) for clip in folder.glob(f"{camera}/*/*.m*") if clip.name not in self.marks}
        return [mark for name, marks in clips.items() if name.startswith(f"{camera}_") for mark in marks]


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
    server, web, recorded = lab.RtspServer("sub", shared=True), lab.mjpeg_camera(), RecordedFrames()
    relays = [lab.Relay(web if n % 4 == 0 else server.port) for n in range(CAMERAS)]
    urls = [f"{'http' if relay.camera_port == web else 'rtsp'}://127.0.0.1:{relay.port}/sub" for relay in relays]
    program = lab.Watchpost(f'[storage]\nmax_gb = 0.5\n[[uplink]]\nurl = "http://127.0.0.1:{lab.upload_server(recorded)}/"\n'
                            + lab.cameras_toml(urls, 'record = "always"\nsnapshot_every_s = 30'))
    misbehave(relays, seconds / 5, rng)
    warm = level(program)
    misbehave(relays, seconds * 4 / 5, rng)
    end, live = level(program), len(program.live_cameras())
    late = [event["late_ms"] for event in program.all("cancellation", cause="deadline") if "late_ms" in event]
    compared_until = time.time()
    time.sleep(1)
    status = program.stop()
    balances = [frames.compare(relay.deliveries, recorded.of(f"c{n}", program.folder / "data/cameras"), compared_until) for n, relay in enumerate(relays)]
    delivered, missing, doubled = (sum(getattr(one, field) for one in balances) for field in ("delivered", "missing", "doubled"))
    return all([
        lab.verdict("every camera is live again", f"{live} of {CAMERAS}, after {len(program.all('camera.lost'))} losses", live == CAMERAS),
        lab.verdict("every frame delivered is recorded once", f"{missing} missing and {doubled} doubled of {delivered}", missing == doubled == 0 < delivered),
        lab.verdict("a clean exit", f"status {status}", status == 0),
        lab.verdict("every deadline fired on time", f"{len(late)} fired, the latest by {max(late)} ms", max(late) <= LATEST_MS),
        *[lab.verdict(f"{name} level", f"{warm[name]:.0f} after warm-up, {end[name]:.0f} at the end", end[name] <= warm[name] * 1.1) for name in warm],
        soak_ledger.run(relays, urls, seconds / 2, rng),
        soak_audit.run(int(seconds * 5 / 6), rng),
        soak_power.run(max(int(seconds / 60), 1), rng),
    ])


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
