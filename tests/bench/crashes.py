"""Fifty kill -9s at random moments, then a check of every file on the disk and on the server."""
import datetime
import pathlib
import random
import re
import signal
import subprocess
import tempfile
import time

import lab

KILLS = 50


def decodes_cleanly(path: pathlib.Path) -> bool:
    run = subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-i", path, "-vsync", "passthrough", "-enc_time_base", "-1", "-f", "null", "-"], capture_output=True)
    return run.returncode == 0 and not run.stderr


def start_of(clip: pathlib.Path) -> float:
    return datetime.datetime.strptime(re.findall(r"_([^_]+)Z", clip.name)[0] + "Z", "%Y-%m-%dT%H-%M-%S.%f%z").timestamp()


def end_of(clip: pathlib.Path) -> float:
    times = subprocess.check_output(["ffprobe", "-v", "error", "-select_streams", "v", "-show_entries", "packet=pts_time", "-of", "csv=p=0", clip])
    return start_of(clip) + max(map(float, times.replace(b",", b"").split()))


def run() -> bool:
    rng, folder, server = random.Random(1), tempfile.TemporaryDirectory(), lab.RtspServer("sub")
    uploaded: dict[str, bytes] = {}
    urls = [server.url("sub"), f"http://127.0.0.1:{lab.mjpeg_camera()}/"]
    head = f'station = "s"\n[storage]\nclip_length_s = 2\n[[uplink]]\nurl = "http://127.0.0.1:{lab.upload_server(uploaded)}/"\n'
    cameras = pathlib.Path(folder.name, "data/cameras")
    announced: set[pathlib.Path] = set()
    recording_at_kill: list[tuple[str, float]] = []
    for _ in range(KILLS):
        program = lab.Watchpost(head + lab.cameras_toml(urls, 'record = "always"\nsnapshot_every_s = 0.3'), folder=folder.name)
        time.sleep(rng.uniform(0.1, 5))
        killed_at = time.time()
        program.stop(signal.SIGKILL)
        announced |= {pathlib.Path(e["path"]) for e in program.all("clip.saved") + program.all("snapshot.saved")}
        recording_at_kill += [(e["camera"], killed_at) for e in program.all("camera.live") if e["at"] < killed_at - 2]

    def stored() -> dict[str, bytes]:
        return {f"/s/{path.relative_to(cameras)}": path.read_bytes() for path in cameras.rglob("*.*") if path.suffix in (".jpg", ".mp4", ".mkv")}

    program = lab.Watchpost(head + lab.cameras_toml(urls, "paused = true"), folder=folder.name)
    time.sleep(5)
    program.stop()
    clips = [path for path in cameras.rglob("*.m*")]
    ends = {clip: end_of(clip) for clip in clips}
    gaps = [at - max(end for clip, end in ends.items() if clip.name.startswith(camera) and start_of(clip) < at) for camera, at in recording_at_kill]
    broken = [path for path in announced if not (decodes_cleanly(path) if path in ends else path.read_bytes().endswith(b"\xff\xd9"))]
    interrupted = [clip for clip in clips if clip not in announced]
    unplayable = [clip for clip in interrupted if not decodes_cleanly(clip)]
    return all([
        lab.verdict("every announced file is whole", f"{len(broken)} broken of {len(announced)}", not broken),
        lab.verdict("every interrupted clip plays", f"{len(unplayable)} do not, of {len(interrupted)}", not unplayable),
        lab.verdict("to within 2 s of the kill", f"worst {max(gaps):.2f} s of {len(gaps)}", max(gaps) <= 2),
        lab.verdict("the server has every file, byte for byte", f"{len(uploaded)} of {len(stored())}", uploaded == stored()),
    ])
