"""The model's speed and accuracy, how soon a person is announced, and what a slow model costs.

WATCHPOST_MODEL names yolox_nano.onnx, and WATCHPOST_TRUTH names PETS2009-S2L1.xml."""
import json
import os
import pathlib
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

import lab

Box = Sequence[float]
WIDTH, HEIGHT, REPLY = 320, 240, struct.Struct("<i" + "i5f" * 100)


class Helper:
    def __init__(self, model: str, *arguments: str) -> None:
        self.process = subprocess.Popen([lab.BUILD / "watchpost-detect", model, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdout and self.process.stdout.read(512)[:4] != bytes(4), "the model was refused"

    def run(self, picture: bytes) -> tuple[float, Sequence[float]]:
        assert self.process.stdin and self.process.stdout
        start = time.perf_counter()
        self.process.stdin.write(struct.pack("<ii", WIDTH, HEIGHT) + picture)
        self.process.stdin.flush()
        reply = REPLY.unpack(self.process.stdout.read(REPLY.size))
        return time.perf_counter() - start, reply


def speed() -> list[bool]:
    size, ours, stock = WIDTH * HEIGHT * 4, Helper(lab.MODEL), Helper(lab.MODEL, "--stock")
    video = subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-i", lab.FOOTAGE, "-vf", f"fps=0.5,scale={WIDTH}:{HEIGHT}",
                                     "-pix_fmt", "bgra", "-f", "rawvideo", "-"])
    runs = [(ours.run(video[at:at + size]), stock.run(video[at:at + size])) for at in range(0, len(video), size)]
    fast, slow = (statistics.median(run[side][0] for run in runs) * 1000 for side in (0, 1))
    difference = max(abs(a - b) for one, other in runs for a, b in zip(one[1], other[1]))
    return [lab.verdict("a run takes at most 0.65× stock OpenCV's time", f"{fast:.0f} ms against {slow:.0f} ms, {fast / slow:.2f}×", fast <= 0.65 * slow),
            lab.verdict("with the same boxes", f"{sum(run[0][1][0] for run in runs)} boxes, at most {difference:.4f} px apart", difference < 0.1)]


def analyse(video: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in subprocess.check_output([lab.BUILD / "watchpost", "--analyse", video, "--model", lab.MODEL]).splitlines()]


def overlap(a: Box, b: Box) -> float:
    shared = max(min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0]), 0) * max(min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1]), 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


def accuracy(truth: str) -> list[bool]:
    people = reported = matched = 0
    for frame, line in zip(ElementTree.parse(truth).iter("frame"), analyse(lab.FOOTAGE)):
        centred = [[float(box.attrib[key]) for key in ("xc", "yc", "w", "h")] for box in frame.iter("box")]
        unmatched = [(x - w / 2, y - h / 2, w, h) for x, y, w, h in centred]
        people += len(unmatched)
        for box in (found["box"] for found in line["objects"] if found["label"] == "person"):
            reported += 1
            best = max(unmatched, key=lambda person: overlap(box, person), default=None)
            if best and overlap(box, best) >= 0.3:
                unmatched.remove(best)
                matched += 1
    in_tree = sum(len(line["objects"]) for line in analyse(lab.FOOTAGE.replace("vtest", "tree"))[:53])
    return [lab.verdict("people: recall 0.90, precision 0.95", f"{matched / people:.3f}, {matched / reported:.3f}",
                        matched >= 0.9 * people and matched >= 0.95 * reported),
            lab.verdict("a tree in the wind gives no object", f"{in_tree} objects", in_tree == 0)]


def announcing() -> bool:
    delays = []
    with lab.RtspServer("mixed-sub") as server:
        for _ in range(5):
            program = lab.Watchpost(f'[detection]\nmodel = "{lab.MODEL}"\n' + lab.cameras_toml([server.url("mixed-sub")]))
            lab.wait_for(lambda: program.all("object.start", label="person"))
            delays.append(program.all("object.start", label="person")[0]["at"] - program.all("motion.start")[0]["at"])
            program.stop()
    return lab.verdict("a person is announced within 1 s of motion.start", f"the worst of five is {max(delays):.2f} s", max(delays) <= 1)


def slow_model() -> list[bool]:
    with tempfile.TemporaryDirectory() as folder, lab.RtspServer("sub") as server:
        model, rounds, seconds = f"{folder}/slow.onnx", 2, 2.5
        while seconds < 5:
            rounds = round(rounds * 5.5 / seconds)
            subprocess.run([sys.executable, lab.ROOT / "tests/support/tiny_model.py", model, str(rounds)], check=True)
            seconds = Helper(model).run(bytes(WIDTH * HEIGHT * 4))[0]
        program = lab.Watchpost(f'[detection]\nmodel = "{model}"\n' + lab.cameras_toml([server.url("sub")] * 16, 'record = "objects"'))
        time.sleep(40)
        asked = time.time()
        status, stats = program.stop(), program.all("camera.stats")[-16:]
        took = time.time() - asked
        received = {event["camera"]: event["received"] for event in stats}
        recorded = dict.fromkeys(received, 0)
        for clip in program.all("clip.saved"):
            recorded[clip["camera"]] += int(subprocess.check_output(["ffprobe", "-v", "error", "-count_packets", "-show_entries", "stream=nb_read_packets",
                                                                     "-of", "csv=p=0", pathlib.Path(clip["path"])]))
        whole, shed = sum(recorded[name] >= received[name] for name in received), sum(event["shed"] for event in stats)
        fell_back = len({event["camera"] for event in program.all("detection.failed")})
        return [lab.verdict(f"with a model of {seconds:.1f} s, no frame and no event is lost",
                            f"{fell_back} cameras fell back, {whole} recorded every frame, {shed} frames shed", fell_back == whole == 16 and shed == 0),
                lab.verdict("and shutdown keeps its deadline", f"status {status} after {took * 1000:.0f} ms", status == 0 and took < 3)]


def run() -> bool:
    if not lab.MODEL or "WATCHPOST_TRUTH" not in os.environ:
        return lab.verdict("objects", "WATCHPOST_MODEL or WATCHPOST_TRUTH is not set", False)
    return all([*speed(), *accuracy(os.environ["WATCHPOST_TRUTH"]), announcing(), *slow_model()])
