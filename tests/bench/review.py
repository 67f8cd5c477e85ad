"""Seeking in 1080p and exporting an hour of it, in an archive of 500,000 files."""
import datetime
import json
import os
import pathlib
import sqlite3
import statistics
import subprocess
import tempfile
import time

import archive
import lab

CLIP_S, CLIPS = 300, 12


def iso(seconds: float) -> str:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def add_clips(folder: pathlib.Path, start: int) -> list[pathlib.Path]:
    """In fragments of 0.4 s, as the recorder writes them."""
    one, clips = folder / "clip.mp4", []
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-i", lab.stream_file("main"), "-t", str(CLIP_S), "-c", "copy",
                    "-movflags", "empty_moov+default_base_moof", "-frag_duration", "400000", one], check=True)
    index = sqlite3.connect(folder / "data/index.sqlite")
    for at in range(start, start + CLIPS * CLIP_S, CLIP_S):
        name = f"cameras/c0/{iso(at)[:10]}/c0_{iso(at).replace(':', '-')}.mp4"
        clips.append(folder / "data" / name)
        clips[-1].parent.mkdir(parents=True, exist_ok=True)
        os.link(one, clips[-1])
        index.execute("INSERT INTO files VALUES (NULL, ?, 'c0', 2, ?, ?, ?)", [name, at * 1000, (at + CLIP_S) * 1000, one.stat().st_size])
    index.commit()
    index.close()
    return clips


def timed(output: pathlib.Path, *command: str | pathlib.Path) -> float:
    os.sync()
    start = time.monotonic()
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)
    took = time.monotonic() - start
    output.unlink()
    return took


def run() -> bool:
    lab.build_benchmarks()
    with tempfile.TemporaryDirectory() as name:
        folder, start = pathlib.Path(name), int(time.time()) - 2 * CLIPS * CLIP_S
        archive.fill(folder, 500_000, 0)
        clips, config, output = add_clips(folder, start), folder / "config.toml", folder / "hour.mp4"
        config.write_text('[storage]\nfolder = "data"\nmin_free_gb = 0\n' + lab.cameras_toml(["rtsp://127.0.0.1:1/"], "paused = true"))
        subprocess.run([lab.BUILD / "watchpost", "--headless", "--config", config, "--quit-after", "20"], stderr=subprocess.DEVNULL, check=True)
        with lab.Display():
            seeks = sorted(json.loads(subprocess.check_output([lab.BUILD / "window-bench", "seek", config], stderr=subprocess.DEVNULL))["seek_ms"])
        (folder / "list").write_text("".join(f"file '{clip}'\n" for clip in clips))
        ours, peer = sorted(((timed(output, lab.BUILD / "watchpost", "--config", config, "--export", output, "--camera", "c0",
                                    "--from", iso(start), "--to", iso(start + CLIPS * CLIP_S)),
                              timed(output, "ffmpeg", "-v", "error", "-f", "concat", "-safe", "0", "-auto_convert", "0", "-i", folder / "list", "-c", "copy", output))
                             for _ in range(3)), key=lambda pair: pair[0] / pair[1])[1]
    return all([lab.verdict("a seek in 1080p shows its picture within 150 ms", f"median {statistics.median(seeks):.0f} ms, worst of {len(seeks)} {seeks[-1]:.0f} ms", seeks[-1] <= 150),
                lab.verdict("an hour exports at half of ffmpeg's speed", f"{ours:.1f} s against {peer:.1f} s", ours <= 2 * peer)])
