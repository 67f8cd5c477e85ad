"""The model's speed, how well people are followed, how soon they are announced, and what a slow model costs.

WATCHPOST_MODEL names yolox_nano.onnx. WATCHPOST_TRUTH names a folder with PETS09-S2L1.txt, TUD-Stadtmitte.txt and
TUD-Stadtmitte.mp4, from MOTChallenge 2015 (Leal-Taixé, Milan, Reid, Roth and Schindler; CC BY-NC-SA 3.0). WATCHPOST_FOOTAGE lists
the folders with the files of scene_list.py."""
import collections
import itertools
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

import lab
import scenes

Box = Sequence[float]
WIDTH, HEIGHT, REPLY = 416, 256, struct.Struct("<i" + "i5f" * 100)


class Helper:
    def __init__(self, model: str, *arguments: str) -> None:
        self.process = subprocess.Popen([lab.BUILD / "watchpost-detect", model, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdout
        side, _, text = struct.unpack("<ii504s", self.process.stdout.read(512))
        self.library = text.rstrip(bytes(1)).decode()
        assert side, f"the model was refused: {self.library}"

    def run(self, picture: bytes, width: int = WIDTH, height: int = HEIGHT) -> tuple[float, Sequence[float]]:
        assert self.process.stdin and self.process.stdout
        start = time.perf_counter()
        self.process.stdin.write(struct.pack("<ii", width, height) + picture)
        self.process.stdin.flush()
        reply = REPLY.unpack(self.process.stdout.read(REPLY.size))
        return time.perf_counter() - start, reply


def speed(*arguments: str) -> list[bool]:
    size, ours, stock = WIDTH * HEIGHT * 4, Helper(lab.MODEL, *arguments), Helper(lab.MODEL, "--stock")
    video = subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-i", lab.FOOTAGE, "-vf", f"fps=0.5,scale={WIDTH}:{HEIGHT}",
                                     "-pix_fmt", "bgra", "-f", "rawvideo", "-"])
    runs = [(ours.run(video[at:at + size]), stock.run(video[at:at + size])) for at in range(0, len(video), size)]
    fast, slow = (statistics.median(run[side][0] for run in runs) * 1000 for side in (0, 1))
    difference = max(abs(a - b) for one, other in runs for a, b in zip(one[1], other[1]))
    target = 0.38 if ours.library.startswith("ONNX Runtime") else 0.65
    return [lab.verdict(f"with {ours.library}, a run takes at most {target}× stock OpenCV's time", f"{fast:.1f} ms against {slow:.1f} ms, {fast / slow:.2f}×",
                        fast <= target * slow),
            lab.verdict("with the same boxes", f"{sum(run[0][1][0] for run in runs)} boxes, at most {difference:.4f} px apart", difference < 0.1)]


def analyse(video: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in subprocess.check_output([lab.BUILD / "watchpost", "--analyse", video, "--model", lab.MODEL]).splitlines()]


def overlap(a: Box, b: Box) -> float:
    shared = max(min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0]), 0) * max(min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1]), 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


def people_of(path: pathlib.Path, left: int = 0, top: int = 0, counted: bool = True) -> dict[int, dict[int, Box]]:
    """Each frame's boxes, by person. The truth marks some, such as distant bystanders, as counting neither way."""
    frames: dict[int, dict[int, Box]] = collections.defaultdict(dict)
    for line in path.read_text().splitlines():
        frame, who, x, y, width, height, counts = map(float, line.split(",")[:7])
        if bool(counts) == counted:
            frames[int(frame) - 1][int(who)] = (x + left, y + top, width, height)
    return frames


def following(name: str, video: str, path: pathlib.Path, targets: tuple[float, float, float], left: int = 0, top: int = 0) -> bool:
    """IDF1 pairs people with tracks greedily, which can only understate it."""
    truth, uncounted = people_of(path, left, top), people_of(path, left, top, counted=False)
    wanted = reported = 0
    together: collections.Counter[tuple[int, int]] = collections.Counter()
    for line in analyse(video)[10:]:
        people = dict(truth[line["frame"]])
        tracks = {found["track"]: found["box"] for found in line["objects"] if found["label"] == "person"}
        wanted, reported = wanted + len(people), reported + len(tracks)
        for share, who, track in sorted(((overlap(people[who], tracks[track]), who, track) for who in people for track in tracks), reverse=True):
            if share >= 0.3 and who in people and track in tracks:
                together[who, track] += 1
                del people[who], tracks[track]
        reported -= sum(any(overlap(box, other) >= 0.3 for other in uncounted[line["frame"]].values()) for box in tracks.values())
    paired: dict[int, int] = {}
    for (who, track), _ in together.most_common():
        if track not in paired.values():
            paired.setdefault(who, track)
    figures = together.total() / wanted, together.total() / reported, 2 * sum(together[pair] for pair in paired.items()) / (wanted + reported)
    return lab.verdict(f"{name}: recall, precision and IDF1 of {targets}", ", ".join(f"{one:.3f}" for one in figures),
                       all(figure >= target for figure, target in zip(figures, targets)))


def accuracy(truth: pathlib.Path) -> list[bool]:
    pets = truth / "PETS09-S2L1.txt"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-i", lab.FOOTAGE, "-frames:v", "300", "-vf", "pad=1920:1080:900:300:gray",
                        "-bf", "0", "-g", "20", f"{folder}/far.mp4"], check=True)
        far = following("far", f"{folder}/far.mp4", pets, (0.90, 0.92, 0.75), 900, 300)
    in_tree = sum(len(line["objects"]) for line in analyse(lab.FOOTAGE.replace("vtest", "tree"))[:53])
    return [far, following("PETS", lab.FOOTAGE, pets, (0.93, 0.93, 0.78)),
            following("TUD-Stadtmitte", str(truth / "TUD-Stadtmitte.mp4"), truth / "TUD-Stadtmitte.txt", (0.82, 0.93, 0.80)),
            lab.verdict("a tree in the wind gives no object", f"{in_tree} objects", in_tree == 0)]


def true_crossings(truth: pathlib.Path, line: float, seconds: int) -> int:
    """A true crossing is one that gets 10 pixels clear of the line."""
    ways: dict[int, list[float]] = collections.defaultdict(list)
    for _, people in sorted(people_of(truth / "PETS09-S2L1.txt").items())[:seconds * 10]:
        for who, box in people.items():
            ways[who].append(box[0] + box[2] / 2 - line * 768)
    sides = ([x > 0 for x in way if abs(x) > 10] for way in ways.values())
    return sum(before != after for one in sides for before, after in itertools.pairwise(one))


def crossings(truth: pathlib.Path) -> list[bool]:
    lines, seconds = (0.35, 0.5, 0.65), 79
    places = ", ".join(f'{{name = "{x}", line = [[{x}, 0], [{x}, 1]]}}' for x in lines)
    program = lab.Watchpost(f'[detection]\nmodel = "{lab.MODEL}"\n' + lab.cameras_toml([lab.FOOTAGE], f"places = [{places}]"))
    lab.wait_for(lambda: program.all("camera.live"))
    time.sleep(seconds)
    program.stop()
    verdicts = []
    for line in lines:
        true = true_crossings(truth, line, seconds)
        told = len(program.all("line.crossed", place=str(line)))
        verdicts.append(lab.verdict(f"live crossings of x = {line} are within a tenth", f"{told} of {true}", abs(told - true) <= true / 10))
    return verdicts


def busy_site(truth: pathlib.Path, cameras: int) -> bool:
    """Either each camera's count is within a fifth, or the station says that it is behind."""
    line, seconds = 0.7, 28
    with lab.RtspServer("sub") as server:
        places = f'places = [{{name = "Gate", line = [[{line}, 0], [{line}, 1]]}}]'
        program = lab.Watchpost(f'[detection]\nmodel = "{lab.MODEL}"\n' + lab.cameras_toml([server.url("sub")] * cameras, places))
        lab.wait_for(lambda: len(program.all("camera.live")) >= cameras / 2)
        time.sleep(seconds)
        program.stop()
    true, told = true_crossings(truth, line, seconds), [len(program.all("line.crossed", camera=f"c{n}")) for n in range(cameras)]
    behind = [event["reason"] for event in program.all("detection.behind")]
    return lab.verdict(f"{cameras} busy cameras count within a fifth, or say that they cannot", f"{min(told)} to {max(told)} of {true}; {behind or 'not behind'}",
                       bool(behind) or all(abs(count - true) <= true / 5 for count in told))


def announcing(kind: str, cameras: int, within: float) -> bool:
    with lab.RtspServer(kind) as server:
        program = lab.Watchpost(f'[detection]\nmodel = "{lab.MODEL}"\n' + lab.cameras_toml([server.url(kind)] * cameras))
        lab.wait_for(lambda: len({event["camera"] for event in program.all("object.start", label="person")}) == cameras)
        program.stop()
    delays = sorted(program.all("object.start", camera=f"c{n}")[0]["at"] - program.all("motion.start", camera=f"c{n}")[0]["at"] for n in range(cameras))
    return lab.verdict(f"{kind} × {cameras}: each first person is told within {within} s of motion.start",
                       f"median {statistics.median(delays):.2f} s, worst {delays[-1]:.2f} s", delays[-1] <= within)


def slow_model() -> list[bool]:
    with tempfile.TemporaryDirectory() as folder, lab.RtspServer("sub") as server:
        model, rounds, seconds = f"{folder}/slow.onnx", 2, 2.5
        while seconds < 5:
            rounds = round(rounds * 5.5 / seconds)
            subprocess.run([sys.executable, lab.ROOT / "tests/support/tiny_model.py", model, str(rounds)], check=True)
            seconds = Helper(model).run(bytes(320 * 320 * 4), 320, 320)[0]  # It takes only this shape.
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
    truth = pathlib.Path(os.environ["WATCHPOST_TRUTH"])
    return all([*speed(), *speed("--opencv"), *accuracy(truth), scenes.run(), *crossings(truth), *(busy_site(truth, count) for count in (16, 40, 64)),
                announcing("mixed-sub", 1, 1), announcing("sub", 16, 2), *slow_model()])
