"""CPU and memory per camera beside Motion, mpv and a bare decode loop, all reading one loopback RTSP server."""
import dataclasses
import os
import pathlib
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence

import lab
import onvif_camera

ROUNDS = int(os.environ.get("BENCH_ROUNDS", 5))
WARM_UP_S = 5
measured_s = 10


@dataclasses.dataclass
class Cost:
    cpu: float  # percent of one core, per camera
    mib: float
    frames: str = ""

    def __str__(self) -> str:
        return f"{self.cpu:.2f}%, {self.mib:.0f} MiB{self.frames}"


def cost_of(processes: Sequence[subprocess.Popen[bytes]], cameras: int) -> Cost:
    time.sleep(WARM_UP_S)
    before = sum(lab.cpu_seconds(process.pid) for process in processes)
    time.sleep(measured_s)
    assert all(process.poll() is None for process in processes), "a program ended while it was measured"
    cost = Cost((sum(lab.cpu_seconds(process.pid) for process in processes) - before) * 100 / measured_s / cameras,
                sum(lab.status_of(pid, "VmRSS") for process in processes for pid in [process.pid, *lab.children_of(process.pid)]) / 1024)
    for process in processes:
        process.kill()
        process.wait()
    return cost


def quietly(*command: str | pathlib.Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def watchpost(url: str, cameras: int, more: str = "", arguments: Sequence[str] = ("--headless",), top: str = "") -> tuple[Cost, lab.Watchpost]:
    program = lab.Watchpost(top + lab.cameras_toml([url] * cameras, more), arguments)
    cost = cost_of([program], cameras)
    stats = program.all("camera.stats")
    first, last = stats[-cameras * (measured_s + 1):][:cameras], stats[-cameras:]
    cost.frames = "".join(f", {sum(e[key] for e in last) - sum(e[key] for e in first)} {key}" for key in ("received", "analysed", "shown"))
    return cost, program


def motion(url: str, cameras: int, kind: str) -> Cost:
    width, height, rate = (1920, 1080, 25) if "main" in kind else (640, 360, 15)
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        for n in range(cameras):
            (folder / f"{n}.conf").write_text(f"netcam_url {url}\nmovie_filename {n}-%v\n")
        (folder / "motion.conf").write_text(
            f"target_dir {folder}\nwidth {width}\nheight {height}\nframerate {rate}\nnetcam_params rtsp_transport=tcp\nmovie_output on\n"
            "movie_passthrough on\npicture_output off\nwebcontrol_port 0\nstream_port 0\n" + "".join(f"camera {folder}/{n}.conf\n" for n in range(cameras)))
        cost = cost_of([quietly("motion", "-n", "-c", folder / "motion.conf")], cameras)
        cost.frames = f", {len(list(folder.glob('*.mkv')) + list(folder.glob('*.mp4')))} clips"
        return cost


def mpv(url: str, cameras: int) -> Cost:
    return cost_of([quietly("mpv", "--no-config", "--vo=x11", "--no-audio", "--no-osc", "--rtsp-transport=tcp", "--profile=low-latency",
                            f"--geometry=480x270+{n % 4 * 480}+{n // 4 * 270}", url) for n in range(cameras)], cameras)


def served(kind: str, client: Callable[[str], Cost]) -> Cost:
    """A server of its own, so that each client gets the same stretch of video."""
    with lab.RtspServer(kind) as server:
        return client(server.url(kind))


def in_turns(kind: str, ours: Callable[[str], Cost], peer: Callable[[str], Cost]) -> tuple[Cost, Cost, str]:
    """A shared machine's speed drifts, so the two take turns. Returns the round with the median ratio, and every ratio."""
    rounds = sorted(((served(kind, ours), served(kind, peer)) for _ in range(ROUNDS)), key=lambda pair: pair[0].cpu / pair[1].cpu)
    ratios = [f"{a.cpu / b.cpu:.3f}×" for a, b in rounds]
    return *rounds[ROUNDS // 2], f"{ratios[ROUNDS // 2]} (median of {', '.join(ratios)})"


def against_motion(kind: str, cameras: int, target: float | None, seconds: int = 10, model: str = "") -> list[bool]:
    """`seconds` must span all that comes round only now and then."""
    global measured_s
    name, detection = kind + " with the detector" * bool(model), f'[detection]\nmodel = "{model}"\n' * bool(model)
    floor = served(kind, lambda url: cost_of([quietly(lab.BUILD / "decode-bench", *[url] * cameras)], cameras))
    measured_s = seconds
    ours, peer, ratio = in_turns(kind, lambda url: watchpost(url, cameras, top=detection)[0], lambda url: motion(url, cameras, kind))
    measured_s = 10
    assert peer.cpu > floor.cpu / 2, "Motion did not read its cameras"
    print(f"       {name} × {cameras}: Watchpost {ours} | Motion {peer} | decoding alone {floor} | {ratio}", flush=True)
    cpu = [lab.verdict(f"{name}: at most {target}× Motion's CPU", ratio, ours.cpu <= target * peer.cpu)] if target else []
    return cpu + ([] if model else [lab.verdict(f"{name}: no more than Motion's memory", f"{ours.mib / peer.mib:.2f}×", ours.mib <= peer.mib)])


def on_own_events() -> list[bool]:
    keys = f'triggers = ["camera"]\nonvif_url = "{onvif_camera.start()}"'

    def subscribed(url: str) -> Cost:
        cost, program = watchpost(url, 16, keys)
        assert len(program.all("subscription.up")) == 16 and not program.all("subscription.down")
        return cost

    ours, peer, ratio = in_turns("quiet-sub", subscribed, lambda url: motion(url, 16, "quiet-sub"))
    print(f"       quiet-sub × 16 on their own events: Watchpost {ours} | Motion {peer}")
    return [lab.verdict("own events: at most 0.2× Motion's CPU", ratio, ours.cpu <= 0.2 * peer.cpu)]


def against_mpv() -> list[bool]:
    seconds_to_live = []

    def wall(url: str) -> Cost:
        started = time.time()
        cost, program = watchpost(url, 16, 'record = "off"', ["--kiosk"])
        seconds_to_live.append(max(event["at"] for event in program.all("camera.live")) - started)
        return cost

    with lab.Display():
        ours, peer, ratio = in_turns("sub", wall, lambda url: mpv(url, 16))
    print(f"       wall of 16: Watchpost {ours} | mpv {peer}")
    return [lab.verdict("wall: at most 0.6× mpv's CPU", ratio, ours.cpu <= 0.6 * peer.cpu),
            lab.verdict("wall: within 300 MiB", f"{ours.mib:.0f} MiB", ours.mib <= 300),
            lab.verdict("16 cameras live within a keyframe interval + 1 s", f"worst {max(seconds_to_live):.2f} s from launch", max(seconds_to_live) <= 3)]


def scaling() -> list[bool]:
    many, few, ratio = in_turns("sub", lambda url: watchpost(url, 60)[0], lambda url: watchpost(url, 6)[0])
    print(f"       6 cameras: {few} | 60 cameras: {many}")
    with lab.RtspServer("sub", "main") as server:
        _, program = watchpost(server.url("main"), 2, f'sub_url = "{server.url("sub")}"\nrecord = "always"')
    last = program.all("camera.stats")[-1]
    return [lab.verdict("from 6 to 60 cameras, the cost of each does not grow", ratio, many.cpu <= few.cpu and many.mib / 60 <= few.mib / 6),
            lab.verdict("a main stream that is only recorded is not decoded", f"{last['main_decoded']} of {last['main_received']}",
                        last["main_decoded"] == 0 < last["main_received"])]


def run() -> bool:
    lab.build_benchmarks()
    detector = ([*against_motion("sub", 16, None, 34, lab.MODEL), *against_motion("mixed-sub", 16, 0.8, 40, lab.MODEL)] if lab.MODEL
                else [lab.verdict("the detector", "WATCHPOST_MODEL is not set", False)])
    return all([*detector, *against_motion("sub", 16, 0.35), *against_motion("main", 4, 0.25), *against_motion("mixed-sub", 16, None, 40),
                *against_motion("quiet-sub", 16, None), *against_motion("clean-sub", 16, 0.3), *on_own_events(),
                *against_mpv(), *scaling()])
