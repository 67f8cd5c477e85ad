"""The fourth part of the soak: the power fails during events, on a real ext4 that is shut down without flushing. It needs root."""
import fcntl
import os
import pathlib
import random
import signal
import struct
import subprocess
import sys
import tempfile
import time

import frames
import lab
from audited_camera import RATE, AuditedCamera
from soak_audit import ledger_of

EXT4_IOC_SHUTDOWN, WITHOUT_FLUSHING = 0x8004587D, struct.pack("I", 2)
MOST_LOST_S = 2


def cut_power(disk: pathlib.Path) -> float:
    handle = os.open(disk, os.O_RDONLY)
    moment = time.time()
    fcntl.ioctl(handle, EXT4_IOC_SHUTDOWN, WITHOUT_FLUSHING)
    os.close(handle)
    return moment


def newest_frame(folder: pathlib.Path) -> float:
    """Returns when the last frame ends that FFmpeg can read."""
    newest = 0
    for clip in folder.glob("*/*.m*"):
        readable = subprocess.run(["ffmpeg", "-v", "fatal", "-i", clip, "-map", "0:v", "-c", "copy", "-f", "data", "-"], stdout=subprocess.PIPE).stdout
        newest = max([newest, *(int(mark[-12:]) for mark in frames.NUMBER.findall(readable))])
    return (newest + 1) / RATE


def suffer_cut(cameras: dict[str, AuditedCamera], image: pathlib.Path, disk: pathlib.Path, rng: random.Random) -> tuple[float, int]:
    """Returns the most seconds that a camera has lost, and how many spans the ledger calls deleted."""
    subprocess.run(["mkfs.ext4", "-q", "-F", image], check=True)
    subprocess.run(["mount", "-o", "loop", image, disk], check=True)
    config = f"[storage]\nclip_length_s = {rng.choice([4, 300])}\n" + "".join(
        f'[[camera]]\nname = "{name}"\nurl = "{camera.url}"\nrecord = "{rng.choice(["always", "motion"])}"\n' for name, camera in cameras.items())
    launcher = ["env", f"XDG_STATE_HOME={disk}"]  # The station must not remember the disk of the cut before.
    program = lab.Watchpost(config, folder=str(disk), launcher=launcher)
    os.sync()
    lab.wait_for(lambda: len(program.live_cameras()) == len(cameras))
    start = time.time()
    time.sleep(rng.uniform(8, 18))
    cut = cut_power(disk)
    program.stop(signal.SIGKILL)
    subprocess.run(["umount", disk], check=True)
    subprocess.run(["mount", "-o", "loop", image, disk], check=True)
    program = lab.Watchpost(config.replace("[[camera]]", "[[camera]]\npaused = true"), folder=str(disk), launcher=launcher)
    time.sleep(3)
    program.stop()
    lost = max(cut - newest_frame(disk / "data/cameras" / name) for name in cameras)
    deleted = sum(state == "deleted" for spans in ledger_of(program, start, cut + 1).values() for _, _, state in spans)
    subprocess.run(["umount", disk], check=True)
    return lost, deleted


def run(cuts: int, rng: random.Random) -> bool:
    if os.geteuid() != 0:
        return lab.verdict("power cuts", "not tried, since mounting a disk image needs root", False)
    cameras = {f"c{n}": AuditedCamera("mjpeg" if n == 0 else "h264", rng) for n in range(4)}
    for camera in cameras.values():
        camera.moving.update(range(int(time.time()), int(time.time()) + 60 * cuts))
    with tempfile.TemporaryDirectory() as folder:
        image, disk = pathlib.Path(folder, "disk.img"), pathlib.Path(folder, "disk")
        disk.mkdir()
        image.touch()
        os.truncate(image, 4 << 30)
        try:
            lost, deleted = zip(*(suffer_cut(cameras, image, disk, rng) for _ in range(cuts)))
        finally:
            if disk.is_mount():
                subprocess.run(["umount", "--lazy", disk], check=True)
    return all([
        lab.verdict(f"a power cut takes at most {MOST_LOST_S} s of an event", f"{cuts} cuts, the worst {max(lost):.2f} s", max(lost) <= MOST_LOST_S),
        lab.verdict("no power cut passes for a deletion", f"{sum(deleted)} spans", sum(deleted) == 0),
    ])


if __name__ == "__main__":
    sys.exit(0 if run(int(sys.argv[1]) if sys.argv[1:] else 10, random.Random(1)) else 1)
