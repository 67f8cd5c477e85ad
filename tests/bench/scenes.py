"""Prints the table of missed visits and false alarms in the scenes of scene_list.py, as `--analyse` finds them."""
import concurrent.futures
import dataclasses
import fractions
import hashlib
import itertools
import json
import os
import pathlib
import subprocess

import lab
from scene_list import PETS, SCENES, Scene

SLACK_S = 1.5  # The labels are good to about a second, and doubt lingers a little.


@dataclasses.dataclass
class Outcome:
    unnamed: int  # Visits with no track of their kind, which raise no alert of objects.
    unrecorded: int  # Those of them in which nothing else, not even doubt, would start a recording.
    false_alarms: int
    needless_recordings: int


def video_of(scene: Scene) -> pathlib.Path | None:
    folders = [pathlib.Path(lab.FOOTAGE).parent, *map(pathlib.Path, os.environ.get("WATCHPOST_FOOTAGE", "").split(":"))]
    source = next((folder / scene.source for folder in folders if (folder / scene.source).exists()), None)
    if not source or not scene.graph:
        return source
    path = lab.CACHE / f"scene-{hashlib.sha256(f'{scene.source}{scene.graph}{scene.seconds}'.encode()).hexdigest()[:12]}.mp4"
    if not path.exists():
        lab.CACHE.mkdir(parents=True, exist_ok=True)
        grain = ",noise=alls=4:allf=t" * (scene.source == PETS or scene.light == "night")
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", source, "-filter_complex", f"{scene.graph},format=yuv420p{grain}", "-an",
                        "-t", str(scene.seconds), "-r", str(scene.fps), "-c:v", "libx264", "-preset", "veryfast", "-crf", "23", "-bf", "0",
                        "-g", str(2 * scene.fps), path.with_suffix(".part.mp4")], check=True)
        path.with_suffix(".part.mp4").rename(path)
    return path


def frames_a_second(video: pathlib.Path) -> float:
    return float(fractions.Fraction(subprocess.check_output(["ffprobe", "-v", "error", "-select_streams", "v", "-show_entries", "stream=avg_frame_rate",
                                                             "-of", "csv=p=0", video], text=True).strip()))


def outcome_of(scene: Scene) -> Outcome | None:
    if not (video := video_of(scene)):
        return None
    rate = frames_a_second(video)
    lines = [json.loads(line) for line in subprocess.check_output([lab.BUILD / "watchpost", "--analyse", video, "--model", lab.MODEL]).splitlines()]
    tracks: dict[tuple[int, str], list[float]] = {}
    for line in lines:
        for found in line["objects"]:
            tracks.setdefault((found["track"], "person" if found["label"] == "person" else "vehicle"), []).append(line["frame"] / rate)
    doubts = [[line["frame"] / rate for line in run] for doubt, run in itertools.groupby(lines, lambda line: "doubt" in line) if doubt]

    def meets(times: list[float], from_s: float, to_s: float, slack: float = SLACK_S) -> bool:
        return times[0] <= to_s + slack and times[-1] >= from_s - slack

    unpaired, unnamed = dict(tracks), []
    for visit in sorted(scene.visits, key=lambda visit: visit.to_s):
        if own := next((key for key, times in unpaired.items() if key[1] == visit.kind and meets(times, visit.from_s, visit.to_s, 0)), None):
            del unpaired[own]
        else:
            unnamed.append(visit)
    unrecorded = [visit for visit in unnamed if not any(meets(times, visit.from_s, visit.to_s) for times in [*tracks.values(), *doubts])]
    false_alarms = [key for key, times in tracks.items() if not any(key[1] == visit.kind and meets(times, visit.from_s, visit.to_s) for visit in scene.visits)]
    needless = [times for times in doubts if not any(meets(times, visit.from_s, visit.to_s) for visit in scene.visits)]
    return Outcome(len(unnamed), len(unrecorded), len(false_alarms), len(needless))


def run() -> bool:
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = dict(zip(SCENES, pool.map(outcome_of, SCENES)))
    print("| Scene | Light | Shows | Tuned on | Visits | Missed by alerts | Not recorded | False alarms | Needless recordings |\n" + "|---" * 9 + "|")
    for scene, one in outcomes.items():
        if not one:
            figures = f"{scene.source} is not in WATCHPOST_FOOTAGE | | |"
        else:
            figures = f"{one.unnamed} | {one.unrecorded} | " + ("Not known | Not known" if scene.has_others else f"{one.false_alarms} | {one.needless_recordings}")
        print(f"| {scene.name} | {scene.light} | {scene.shows} | {'Yes' if scene.tuned else 'No'} | {len(scene.visits)} | {figures} |")
    tried = {scene: one for scene, one in outcomes.items() if one}
    untuned, lost = sum(not scene.tuned for scene in tried), sum(one.unrecorded for one in tried.values())
    return all([lab.verdict("at least a third of the scenes were not used for tuning", f"{untuned} of {len(tried)}", 3 * untuned >= len(tried)),
                lab.verdict("every visit is recorded", f"{lost} of {sum(len(scene.visits) for scene in tried)} are not", lost == 0)])
