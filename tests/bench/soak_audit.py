"""The third part of the soak: an audit in both directions. The ledger is held against the frames in the files, and
against what the cameras know that they showed and sent."""
import collections
import datetime
import json
import mmap
import os
import pathlib
import random
import signal
import struct
import subprocess
import sys
import tempfile
import threading
import time

import frames
import lab
from audited_camera import RATE, AuditedCamera

CAMERAS = 16
OF_NETWORK = ["stall", "drop", "trickle", "corrupt"]
OF_CAMERA = [*OF_NETWORK, "black hole", "silence", "silence", "silence", "covered lens"]
OF_COMPUTER = ["overload", "stopped process", "slow disk", "clock step"]
Span = tuple[float, float, str]
HISTORY: list[tuple[object, str, float, int]] = []  # The victim, the fault, when it began, and its seconds.


class Computer:
    """Does to the station what a bad computer does. The station and the programs that crowd it out share one core."""

    def __init__(self, config: str) -> None:
        self.control_file = tempfile.NamedTemporaryFile()
        self.control_file.truncate(16)
        self.control = mmap.mmap(self.control_file.fileno(), 16)
        self.steps: list[tuple[float, int]] = []  # When, and how far ahead the clock was from then on.
        self.core = max(os.sched_getaffinity(0))
        preloaded = {"LD_PRELOAD": str(lab.ROOT / "build/release/libtest-hangs.so"), "WATCHPOST_TEST_CONTROL": self.control_file.name}
        self.program = lab.Watchpost(config, launcher=["taskset", "-c", str(self.core), "env", *map("=".join, preloaded.items())])

    def suffer(self, kind: str, seconds: int) -> None:
        if kind == "clock step":
            self.steps.append((time.time(), 1000 * (len(self.steps) + 1)))
            struct.pack_into("q", self.control, 0, self.steps[-1][1])
        elif kind == "slow disk":
            struct.pack_into("q", self.control, 8, 20_000)
            time.sleep(seconds)
            struct.pack_into("q", self.control, 8, 0)
        elif kind == "stopped process":
            self.program.send_signal(signal.SIGSTOP)
            time.sleep(seconds)
            self.program.send_signal(signal.SIGCONT)
        else:
            hogs = [subprocess.Popen(["taskset", "-c", str(self.core), "timeout", str(seconds), "sh", "-c", "while :; do :; done"]) for _ in range(30)]
            for hog in hogs:
                hog.wait()

    def clock_offsets_of(self, moment: float) -> set[int]:
        """A frame that was held up may be dated by the clock as it was set a little later."""
        return {max((ahead for at, ahead in self.steps if at <= moment + delay), default=0) for delay in range(-2, 40)}


def suffer(camera: AuditedCamera, kind: str, seconds: int) -> None:
    coming = range(int(time.time()) + 1, int(time.time()) + 1 + seconds)
    if kind == "black hole":
        camera.relay.black_hole()
    elif kind in OF_NETWORK:
        camera.relay.fault = kind
    else:
        (camera.silent if kind == "silence" else camera.covered).update(coming)
    time.sleep(min(seconds, 8) if kind in OF_NETWORK else seconds + 1)
    camera.relay.fault = ""
    time.sleep(2)


def inject(cameras: list[AuditedCamera], computer: Computer, count: int, rng: random.Random) -> collections.Counter[str]:
    done: collections.Counter[str] = collections.Counter()
    busy: dict[object, threading.Thread] = {}
    while done.total() < count:
        time.sleep(0.6)
        busy = {victim: thread for victim, thread in busy.items() if thread.is_alive()}
        victim = computer if rng.random() < 0.05 else rng.choice([camera for camera in cameras if camera not in busy] or cameras)
        if victim not in busy:
            kind = OF_COMPUTER[sum(done[one] for one in OF_COMPUTER) % 4] if victim is computer else rng.choice(OF_CAMERA)
            seconds = rng.randint(1, 15)
            HISTORY.append((victim, kind, time.time(), seconds))
            busy[victim] = threading.Thread(target=Computer.suffer if victim is computer else suffer, args=(victim, kind, seconds))
            busy[victim].start()
            done[kind] += 1
    for thread in busy.values():
        thread.join()
    return done


def ledger_of(program: lab.Watchpost, start: float, end: float) -> dict[str, list[Span]]:
    ends = [datetime.datetime.fromtimestamp(at, datetime.UTC).isoformat(timespec="seconds") for at in (start, end)]
    spans = collections.defaultdict(list)
    for line in subprocess.check_output([lab.BUILD / "watchpost", "--report", "--config", program.folder / "config.toml",
                                         "--data-dir", program.folder / "data", "--from", ends[0], "--to", ends[1]]).splitlines():
        span = json.loads(line)
        start, end = (datetime.datetime.fromisoformat(span[key]).timestamp() for key in ("from", "to"))
        spans[span["camera"]].append((start, end, span["state"]))
    return spans


def audit(name: str, camera: AuditedCamera, always: bool, spans: list[Span], computer: Computer, seconds: range) -> collections.Counter[str]:
    def share(state: str, start: float, end: float) -> float:
        return max(sum(max(min(b, end + ahead) - max(a, start + ahead), 0) for a, b, one in spans if one == state)
                   for ahead in computer.clock_offsets_of(start)) / (end - start)

    clips = pathlib.Path(computer.program.folder, "data/cameras", name).glob("*/*.m*")
    on_disk = {int(mark[-12:]) for clip in clips for mark in frames.NUMBER.findall(clip.read_bytes())}
    delivered, counts = camera.numbers_delivered(time.time()), collections.Counter[str]()
    for second in seconds:
        numbers, moved = set(range(second * RATE, (second + 1) * RATE)), camera.scene_at(second) == "moving"
        recorded, owed = share("recorded", second, second + 1) > 0.9, (numbers & delivered) if always or moved else set()
        missing = owed - on_disk if share("fault", second - 0.3, second + 1.3) == 0 else set()
        found = {"recorded": recorded, "recorded wrongly": recorded and not numbers & on_disk, "moved": moved,
                 "idle wrongly": moved and share("idle", second, second + 1) > 0.5, "owed": len(owed), "missing": len(missing)}
        counts.update(found)
        if found["recorded wrongly"] or found["idle wrongly"] or missing:
            faults = [(kind, round(at - second, 1), length) for victim, kind, at, length in HISTORY if victim in (camera, computer) and -30 < at - second < 5]
            print(f"       {name} ({camera.codec}): {found}, frames {sorted(number % RATE for number in missing)}, near {faults}")
    return counts


def run(count: int, rng: random.Random) -> bool:
    cameras = {f"c{n}": AuditedCamera("mjpeg" if n < 4 else "h264", rng) for n in range(CAMERAS)}
    always = list(cameras)[::2]
    computer = Computer("[storage]\nclip_length_s = 30\n" + "".join(
        f'[[camera]]\nname = "{name}"\nurl = "{camera.url}"\nrecord = "{"always" if name in always else "motion"}"\n' for name, camera in cameras.items()))
    lab.wait_for(lambda: len(computer.program.live_cameras()) == CAMERAS)
    start = int(time.time()) + 3
    done = inject(list(cameras.values()), computer, count, rng)
    end = int(time.time())
    time.sleep(15)
    computer.program.stop()
    ledger = ledger_of(computer.program, start - 10, end + 1000 * (len(computer.steps) + 1))
    counts = sum((audit(name, camera, name in always, ledger[name], computer, range(start, end)) for name, camera in cameras.items()), collections.Counter[str]())
    print(f"       {done.total()} faults in {end - start} s: {dict(done)}")
    return all([
        lab.verdict("no second is recorded without its frames", f"{counts['recorded wrongly']} of {counts['recorded']}", counts["recorded wrongly"] == 0 < counts["recorded"]),
        lab.verdict("no second with movement is idle", f"{counts['idle wrongly']} of {counts['moved']}", counts["idle wrongly"] == 0 < counts["moved"]),
        lab.verdict("no wanted frame that reached us is missing, unless the ledger says fault", f"{counts['missing']} of {counts['owed']}", counts["missing"] == 0 < counts["owed"]),
    ])


if __name__ == "__main__":
    sys.exit(0 if run(int(sys.argv[1]) if sys.argv[1:] else 500, random.Random(1)) else 1)
