"""Real footage is covered, blurred, turned or frozen after twelve seconds, and played to a station as a camera.
The first folder that WATCHPOST_FOOTAGE lists has the .mp4 files."""
import os
import pathlib
import subprocess
import time

import lab

CHANGE_S, LENGTH_S, TOLD_WITHIN_S = 12, 38, 20
AFTER = f"enable='gte(t,{CHANGE_S})'"
SPLIT = "split[a][b];[b]{}[c];[a][c]overlay=" + AFTER
FROZEN = f"trim=end={CHANGE_S},tpad=stop_mode=clone:stop_duration={LENGTH_S}"
CLOCK = "drawtext=text='%{pts\\:gmtime\\:0}':x=12:y=12:fontsize=18:fontcolor=white:borderw=1"
BLINDING = {
    "covered": f"drawbox=c=black:t=fill:{AFTER},noise=alls=4:allf=t:{AFTER}",
    "hand": f"gblur=sigma=70:{AFTER},eq=brightness=-0.15:{AFTER},noise=alls=4:allf=t:{AFTER}",
    "blurred": f"gblur=sigma=7:{AFTER}",
    "turned": SPLIT.format("crop=iw/2:ih/2:iw/2:0,scale=640:360,unsharp,hflip"),
    "frozen": FROZEN,
    "frozen under a clock": f"{FROZEN},{CLOCK}",
}
HARMLESS = {
    "as it is": "null",
    "still under a clock": f"{FROZEN},noise=alls=3:allf=t,{CLOCK}",
    "lamp": f"lutyuv=y=16+(val-16)*0.25:{AFTER},noise=alls=3:allf=t",
    "infrared": SPLIT.format("colorchannelmixer=0:1.3:-0.2:0:0:1.3:-0.2:0:0:1.3:-0.2,eq=gamma=1.5,vignette,gblur=sigma=0.7"),
    "passer-by": f"drawbox=c=0x303030:t=fill:enable='between(t,{CHANGE_S},{CHANGE_S + 4})'",
    "light off": f"lutyuv=y=16+(val-16)/25:u=128:v=128:{AFTER},noise=alls=3:allf=t",
    "floodlight": f"lutyuv=y=16+(val-16)/12:enable='lt(t,{CHANGE_S})',vignette=enable='lt(t,{CHANGE_S})',noise=alls=3:allf=t",
    "patrol": SPLIT.format("crop=iw/2:ih/2:iw/2:0,scale=640:360,unsharp,hflip").replace(AFTER, f"enable='between(t,{CHANGE_S},{CHANGE_S + 14})'"),
    "no noise": f"trim=end_frame=1,tpad=stop_mode=clone:stop_duration={LENGTH_S}",
    "dusk": f"fade=out:st=2:d={LENGTH_S - 8},noise=alls=3:allf=t",
}


def altered(source: pathlib.Path, name: str, change: str) -> pathlib.Path:
    path = lab.CACHE / f"sight-{source.stem}-{name}.mp4"
    if not path.exists():
        lab.CACHE.mkdir(parents=True, exist_ok=True)
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-stream_loop", "-1", "-i", source, "-t", str(LENGTH_S), "-an", "-filter_complex",
                        f"fps=10,scale=640:360,{change},format=yuv420p", "-c:v", "libx264", "-preset", "superfast", "-bf", "0", "-g", "20",
                        "-sc_threshold", "0", "-crf", "25", path], check=True)
    return path


def seconds_until_told(videos: dict[str, pathlib.Path]) -> dict[str, float]:
    """From the change, for each video that is called blind."""
    program = lab.Watchpost("".join(f'[[camera]]\nname = "{name}"\nurl = "{path}"\n' for name, path in videos.items()))
    time.sleep(LENGTH_S - 1)
    program.stop()
    began = {event["camera"]: event["at"] for event in reversed(program.all("camera.live"))}
    return {event["camera"]: event["at"] - began[event["camera"]] - CHANGE_S for event in reversed(program.all("camera.blind"))}


def run() -> bool:
    if not (folder := os.environ.get("WATCHPOST_FOOTAGE", "").split(":")[0]):
        return lab.verdict("blindness", "WATCHPOST_FOOTAGE is not set", False)
    sources = [*sorted(pathlib.Path(folder).glob("*.mp4")), pathlib.Path(lab.FOOTAGE)]
    results = []
    for changes in (BLINDING, HARMLESS):
        told = seconds_until_told({f"{source.stem} {name}": altered(source, name, change) for source in sources for name, change in changes.items()})
        for name in changes:
            times = {source.stem: told.get(f"{source.stem} {name}") for source in sources}
            if changes is BLINDING:
                late = [stem for stem, seconds in times.items() if seconds is None or not 0 < seconds <= TOLD_WITHIN_S]
                worst = max((seconds for seconds in times.values() if seconds is not None), default=float("nan"))
                results.append(lab.verdict(f"{name} is told within {TOLD_WITHIN_S} s", f"the slowest in {worst:.1f} s; missed: {late}", not late))
            else:
                wrong = [stem for stem, seconds in times.items() if seconds is not None]
                results.append(lab.verdict(f"{name} raises no alarm", f"{len(wrong)} of {len(sources)} did: {wrong}", not wrong))
    return all(results)
