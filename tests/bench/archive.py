"""How fast a backlog drains, and what 500,000 files with 50,000 of them waiting cost beside an empty folder."""
import dataclasses
import datetime
import os
import pathlib
import sqlite3
import tempfile
import time

import lab

IDLE_S = 30
UPLOADS = 1500


def fill(folder: pathlib.Path, files: int, waiting: int) -> None:
    """Snapshots of ten cameras over twenty days, in an index of version 1, so that its migration is measured too. The
    oldest are those that wait, and are past keep_days, which is the most that retention can have to step over."""
    (folder / "data").mkdir()
    now, rows = time.time(), []
    for n in range(files):
        taken = now - (files - n) * 20 * 86400 / max(files, 500_000) - (n < waiting) * 20 * 86400
        stamp = datetime.datetime.fromtimestamp(taken, datetime.UTC).isoformat(timespec="milliseconds")[:-6].replace(":", "-")
        name = f"cameras/s{n % 10}/{stamp[:10]}/s{n % 10}_{stamp}Z.jpg"
        path, size = folder / "data" / name, 20_000 * (n < min(waiting, 2 * UPLOADS))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(size))
        rows.append((n + 1, name, f"s{n % 10}", int(taken * 1000), size))
    index = sqlite3.connect(folder / "data/index.sqlite")
    index.executescript("".join(line for line in (lab.ROOT / "tests/released/index-1.sql").open() if not line.startswith("INSERT")))
    index.executemany("INSERT INTO files VALUES (?1, ?2, ?3, 1, ?4, ?4, ?5)", rows)
    index.execute("INSERT INTO outbox SELECT id, 'NAS', 3, '' FROM files WHERE id <= ?", [waiting])
    index.commit()
    index.close()
    os.sync()


def uplink_toml(port: int) -> str:
    return f'[storage]\nmin_free_gb = 0\n[[uplink]]\nname = "NAS"\nurl = "http://127.0.0.1:{port}/"\n'


def backlog() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        fill(pathlib.Path(folder), 300, 300)
        received: dict[str, bytes] = {}
        started = time.monotonic()
        program = lab.Watchpost(uplink_toml(lab.upload_server(received, 0.05)) + lab.cameras_toml(["rtsp://127.0.0.1:1/"], "paused = true"), folder=folder)
        lab.wait_for(lambda: len(received) == 300, 600)
        rate = 300 / (time.monotonic() - started)
        program.stop()
    return lab.verdict("300 snapshots drain at 50 a second to a server that takes 50 ms", f"{rate:.0f} a second, from launch", rate >= 50)


@dataclasses.dataclass
class Cost:
    start_s: float
    idle_percent: float
    upload_ms: float


def cost_with(files: int, waiting: int, server: lab.RtspServer) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        fill(folder, files, waiting)
        started = time.time()
        program = lab.Watchpost(uplink_toml(1) + lab.cameras_toml([server.url("sub")] * 4, 'record = "always"'), folder=name)
        lab.wait_for(lambda: len(program.live_cameras()) == 4 and len(list(folder.glob("data/cameras/c?/*/*.mp4"))) == 4)
        start_s = time.time() - started
        program.stop()

        paused = lab.cameras_toml([server.url("sub")], "paused = true")
        program = lab.Watchpost(uplink_toml(1) + paused, folder=name)
        time.sleep(10)  # The files are compared with the index once at each start.
        before = lab.cpu_seconds(program.pid)
        time.sleep(IDLE_S)
        idle_percent = (lab.cpu_seconds(program.pid) - before) * 100 / IDLE_S
        program.stop()
        if not waiting:
            return Cost(start_s, idle_percent, 0)

        received: dict[str, bytes] = {}
        program = lab.Watchpost(uplink_toml(lab.upload_server(received, 0.05)) + paused, folder=name)
        lab.wait_for(lambda: len(received) >= UPLOADS // 2, 600)
        before, sent = lab.cpu_seconds(program.pid), len(received)
        lab.wait_for(lambda: len(received) >= sent + UPLOADS, 600)
        upload_ms = (lab.cpu_seconds(program.pid) - before) * 1000 / (len(received) - sent)
        program.stop()
        return Cost(start_s, idle_percent, upload_ms)


def run() -> bool:
    with lab.RtspServer("sub") as server:
        empty, short, large = (cost_with(files, waiting, server) for files, waiting in ((0, 0), (2 * UPLOADS, 2 * UPLOADS), (500_000, 50_000)))
    return all([
        backlog(),
        lab.verdict("live and recording within 1 s of an empty folder", f"{large.start_s:.2f} s against {empty.start_s:.2f} s", large.start_s <= empty.start_s + 1),
        lab.verdict("idle, under 1% of a core more", f"{large.idle_percent:.2f}% against {empty.idle_percent:.2f}%", large.idle_percent < empty.idle_percent + 1),
        lab.verdict("an upload costs what it does with a short queue, to within a quarter", f"{large.upload_ms:.2f} ms against {short.upload_ms:.2f} ms",
                    large.upload_ms <= 1.25 * short.upload_ms),
    ])
