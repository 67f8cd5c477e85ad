"""The second part of the soak: faults and kills at known times, and then the ledger is held against them and the files."""
import contextlib
import dataclasses
import datetime
import itertools
import json
import pathlib
import random
import re
import signal
import sqlite3
import subprocess
import tempfile
import time

import lab

Span = tuple[float, float]
CAUSES = {"stall": "grab deadline", "black hole": "grab deadline", "drop": "closed|ended"}
GRAB_S = 2


@dataclasses.dataclass
class Fault:
    camera: int
    kind: str
    start: float
    mend_at: float


def seconds_of(text: str) -> float:
    return datetime.datetime.fromisoformat(text).timestamp()


def inject(relays: list[lab.Relay], program: lab.Watchpost, seconds: int, rng: random.Random) -> list[Fault]:
    """Each fault hits a camera that is live, so that it has an outage of its own."""
    faults: list[Fault] = []
    for second in range(seconds + 8):
        busy = {fault.camera for fault in faults if time.time() < fault.mend_at + 8}
        free = [n for n in range(len(relays)) if n not in busy and f"c{n}" in program.live_cameras()]
        if free and second < seconds:
            fault = Fault(rng.choice(free), rng.choice(list(CAUSES)), time.time(), time.time() + rng.randint(3, 6))
            faults.append(fault)
            if fault.kind == "black hole":
                relays[fault.camera].black_hole()
                fault.mend_at = fault.start
            else:
                relays[fault.camera].fault = fault.kind
        time.sleep(1)
        for camera, fault in {fault.camera: fault for fault in faults}.items():
            if time.time() >= fault.mend_at:
                relays[camera].fault = ""
    lab.wait_for(lambda: len(program.live_cameras()) == len(relays))
    time.sleep(3 + rng.random() * 2)
    return faults


def fault_errors(fault: Fault, relay: lab.Relay, index: sqlite3.Connection) -> tuple[float, float]:
    """How far the outage in the ledger is from the last frame before it, and from the first usable one after."""
    rows = index.execute("SELECT start_ms / 1000.0, state, reason FROM states WHERE camera = ? AND end_ms > ? ORDER BY 1",
                         (f"c{fault.camera}", fault.start * 1000)).fetchall()
    rows = list(itertools.dropwhile(lambda row: not row[2], rows))
    outage = list(itertools.takewhile(lambda row: row[2], rows))
    if not outage or not re.search(CAUSES[fault.kind], outage[0][2]):
        print(f"       not found: {fault} in {rows[:3]}")
        return float("inf"), float("inf")
    passed = (frame.passed_at or 0 for delivery in relay.deliveries for frame in delivery.usable(float("inf")))
    return abs(outage[0][0] - fault.start), abs(rows[len(outage)][0] - min(at for at in passed if at > fault.start + 0.3))


def footage_in(clip: pathlib.Path) -> list[Span]:
    stamp = re.search(r"(\d{4}-\d\d-\d\d)[T_](\d\d)-(\d\d)-([\d.]+)Z", clip.name)
    assert stamp, clip
    start = seconds_of("{}T{}:{}:{}Z".format(*stamp.groups()))
    lines = subprocess.run(["ffprobe", "-v", "fatal", "-select_streams", "v", "-show_entries", "packet=pts_time", "-of", "csv=p=0", clip],
                           stdout=subprocess.PIPE).stdout.split()
    times = sorted(start + float(line.strip(b",")) for line in lines)
    return [(a, b) for a, b in itertools.pairwise(times) if b - a <= GRAB_S]


def longest_disagreement(ours: list[Span], theirs: list[Span]) -> float:
    tenths = [{tenth for start, end in spans for tenth in range(round(start * 10), round(end * 10))} for spans in (ours, theirs)]
    runs = itertools.groupby(enumerate(sorted(tenths[0] ^ tenths[1])), lambda pair: pair[1] - pair[0])
    return max((len(list(run)) for _, run in runs), default=0) / 10


def run(relays: list[lab.Relay], urls: list[str], seconds: float, rng: random.Random) -> bool:
    folder, began = tempfile.TemporaryDirectory(), time.time()
    faults, kills, config = [], [], "[storage]\nclip_length_s = 20\n" + lab.cameras_toml(urls, 'record = "always"')
    for last in [False] * max(int(seconds / 45), 1) + [True]:
        program = lab.Watchpost(config, folder=folder.name)
        lab.wait_for(lambda: len(program.live_cameras()) == len(relays))
        time.sleep(2)
        faults += [] if last else inject(relays, program, 20, rng)
        kills += [] if last else [time.time()]
        program.stop(signal.SIGTERM if last else signal.SIGKILL)
        time.sleep(rng.uniform(1, 3))

    ends = [datetime.datetime.fromtimestamp(int(at), datetime.UTC).isoformat() for at in (began, time.time())]
    report = [json.loads(line) for line in subprocess.check_output(
        [lab.BUILD / "watchpost", "--report", "--config", program.folder / "config.toml", "--data-dir", program.folder / "data",
         "--from", ends[0], "--to", ends[1]]).splitlines()]
    filled, kill_errors, disagreements = 0, [], []
    for n in range(len(relays)):
        spans = [(seconds_of(s["from"]), seconds_of(s["to"]), s["state"], s.get("reason", "")) for s in report if s["camera"] == f"c{n}"]
        filled += [seconds_of(ends[0]), *(span[1] for span in spans)] == [*(span[0] for span in spans), seconds_of(ends[1])]
        kill_errors += [min((abs(span[0] - kill) for span in spans if "a kill" in span[3]), default=float("inf")) for kill in kills]
        disagreements.append(longest_disagreement([span[:2] for span in spans if span[2] == "recorded"],
                                                  [span for clip in program.folder.glob(f"data/cameras/c{n}/*/*.m*") for span in footage_in(clip)]))
    with contextlib.closing(sqlite3.connect(program.folder / "data/index.sqlite")) as index:
        starts, mends = zip(*(fault_errors(fault, relays[fault.camera], index) for fault in faults))
    unexplained = [span for span in report if span["state"] == "fault"]
    return all([
        lab.verdict("the ledger's spans fill the run", f"for {filled} of {len(relays)} cameras, with {len(unexplained)} gaps unexplained",
                    filled == len(relays) and not unexplained),
        lab.verdict("each fault is there with its cause, to within 1 s", f"{len(faults)} faults; the worst start is off by {max(starts):.2f} s, "
                    f"and the worst end by {max(mends):.2f} s", max(*starts, *mends) <= 1),
        lab.verdict("each kill is there, to within 5 s", f"{len(kills)} kills, the worst off by {max(kill_errors):.2f} s", max(kill_errors) <= 5),
        lab.verdict("recorded agrees with ffprobe", f"the longest disagreement is {max(disagreements):.1f} s", max(disagreements) <= 1),
    ])
