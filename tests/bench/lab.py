"""What the measurements share: loopback cameras, a relay that misbehaves, and a running Watchpost."""
import datetime
import http.server
import itertools
import json
import os
import pathlib
import select
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

import frames

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("WATCHPOST_BUILD", ROOT / "build/release"))
FOOTAGE = "/usr/share/doc/opencv-doc/examples/data/vtest.avi"  # PETS 2009 S2L1, University of Reading
CACHE = ROOT / "build/footage"
MODEL = os.environ.get("WATCHPOST_MODEL", "")  # yolox_nano.onnx
Event = dict[str, Any]


def verdict(name: str, figure: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'} {name}: {figure}", flush=True)
    return met


def build_benchmarks() -> None:
    subprocess.run(["cmake", "--build", BUILD, "--target", "benchmarks"], check=True, stdout=subprocess.DEVNULL)


class Display:
    """Xvfb at 1920×1080 with a window manager, as DISPLAY."""

    def __enter__(self) -> None:
        self.server = subprocess.Popen("Xvfb -displayfd 1 -screen 0 1920x1080x24".split(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.server.stdout
        os.environ["DISPLAY"] = f":{int(self.server.stdout.readline())}"
        subprocess.Popen("openbox", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        time.sleep(0.5)

    def __exit__(self, *_: object) -> None:
        self.server.terminate()


def wait_for(holds: Callable[[], object], seconds: float = 60) -> None:
    end = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > end:
            raise TimeoutError("the awaited state never came")
        time.sleep(0.01)


def stream_file(kind: str) -> pathlib.Path:
    """Fifteen minutes of "sub" or "main" video, with a keyframe every 2 s. "quiet-" before either holds one frame and
    adds sensor noise at the same bit rate; "clean-" holds it as a camera with noise reduction and variable rate does.
    "mixed-" is like "clean-", but moves for 4 s in every 40."""
    path = CACHE / f"{kind}.mkv"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        size, rate, bits, seconds = ("1920:1080", 25, "4M", 20) if "main" in kind else ("640:360", 15, "500k", 40)
        still = "trim=end_frame=1,loop=-1:1,setpts=N/10/TB," * ("-" in kind)
        if "mixed" in kind:
            still = "trim=end_frame=40,tpad=stop_mode=clone:stop=360,"
        noise = {"mixed": ",noise=alls=2:allf=t", "quiet": ",noise=alls=6:allf=t", "clean": ",noise=alls=2:allf=t"}.get(kind.split("-")[0], "")
        quality = ["-qp", "30"] if "clean" in kind or "mixed" in kind else ["-b:v", bits, "-maxrate", bits, "-bufsize", bits]
        once = CACHE / "once.mkv"
        ffmpeg = ["ffmpeg", "-nostdin", "-v", "error", "-y"]
        subprocess.run([*ffmpeg, "-i", FOOTAGE, "-t", str(seconds), "-vf", f"{still}scale={size},fps={rate}{noise}",
                        "-c:v", "libx264", "-preset", "veryfast", "-bf", "0", "-g", str(2 * rate), "-sc_threshold", "0", *quality, once], check=True)
        subprocess.run([*ffmpeg, "-stream_loop", str(900 // seconds), "-i", once, "-c", "copy", path], check=True)
        once.unlink()
    return path


class RtspServer(subprocess.Popen[bytes]):
    """Serves each kind of stream_file at /KIND."""

    def __init__(self, *kinds: str, shared: bool = False) -> None:
        mounts = [f'/{kind}=filesrc location="{stream_file(kind)}" ! matroskademux ! h264parse ! '
                  "rtph264pay name=pay0 pt=96 config-interval=-1" for kind in kinds]
        super().__init__([str(BUILD / "test-rtsp-server"), *["--shared"] * shared, *mounts],
                         stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.stdout
        self.port = int(self.stdout.readline())
        threading.Thread(target=self.stdout.read, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.kill()

    def url(self, kind: str) -> str:
        return f"rtsp://127.0.0.1:{self.port}/{kind}"


def serve(handle: Callable[[socket.socket], None]) -> int:
    """Runs `handle` on a thread for each connection to the returned loopback port."""
    listener = socket.create_server(("127.0.0.1", 0), backlog=128)

    def run(client: socket.socket) -> None:
        with client:
            try:
                handle(client)
            except OSError:
                pass  # Watchpost hangs up on purpose.

    def accept() -> None:
        while True:
            threading.Thread(target=run, args=(listener.accept()[0],), daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    return int(listener.getsockname()[1])


class Relay:
    """`fault` is "", "stall", "drop", "trickle" or "corrupt". `deliveries` has what each connection has passed on."""

    def __init__(self, camera_port: int) -> None:
        self.camera_port, self.fault, self.last_sent = camera_port, "", 0.0
        self.deliveries: list[frames.Delivery] = []
        self.dead_up_to, self.serves_one_client, self.clients = 0, False, 0
        self.port = serve(self.admit)

    def black_hole(self) -> None:
        """The connections that are open now never deliver again, while new ones work."""
        self.dead_up_to = len(self.deliveries)

    def admit(self, client: socket.socket) -> None:
        if self.serves_one_client and self.clients:
            return
        self.clients += 1
        try:
            self.carry(client)
        finally:
            self.clients -= 1

    def carry(self, client: socket.socket) -> None:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with socket.create_connection(("127.0.0.1", self.camera_port)) as camera:
            held, delivery = b"", frames.Delivery()
            self.deliveries.append(delivery)
            number = len(self.deliveries)
            while self.fault != "drop":
                for side in select.select([client, camera], [], [], 0.05)[0]:
                    data = side.recv(65536)
                    if not data:
                        return
                    if side is client:
                        camera.sendall(data)
                    elif self.fault == "corrupt" and len(data) > 600:
                        held += data[:300] + bytes(200) + data[500:]
                        delivery.take(data, damaged=True)
                    else:
                        held += data
                        delivery.take(data)
                count = {"stall": 0, "trickle": 1}.get(self.fault, len(held)) * (number > self.dead_up_to)
                if held and count:
                    client.sendall(held[:count])
                    held, self.last_sent = held[count:], time.time()
                    delivery.pass_on(count)
            # A plain close would answer the client's next keep-alive with a reset, which discards bytes that count as passed on.
            client.shutdown(socket.SHUT_WR)
            client.settimeout(1)
            while client.recv(65536):
                pass


def mjpeg_camera() -> int:
    video = subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-i", FOOTAGE, "-t", "20", "-q:v", "6", "-f", "mjpeg", "-"],
                           check=True, stdout=subprocess.PIPE).stdout
    pictures = [b"\xff\xd8" + rest for rest in video.split(b"\xff\xd8")[1:]]

    def stream(client: socket.socket) -> None:
        client.recv(4096)
        client.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")
        for number in itertools.count(int(time.time() * 10) + 1):
            time.sleep(max(number / 10 - time.time(), 0))
            picture = frames.numbered(pictures[number % len(pictures)], number)
            client.sendall(b"--frame\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(picture), picture))

    return serve(stream)


def upload_server(files: dict[str, bytes], seconds_each: float = 0) -> int:
    """Keeps each whole PUT of a clip or a snapshot in `files`, by its path. It ignores `Expect: 100-continue`."""
    sizes: dict[str, int] = {}
    backup: dict[str, bytes] = {}

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def handle_expect_100(self) -> bool:
            return True

        def do_PUT(self) -> None:
            length = int(self.headers["Content-Length"])
            if len(body := self.rfile.read(length)) == length:
                time.sleep(seconds_each)
                (backup if "/backup/" in self.path else files)[self.path] = body
                sizes[self.path] = length
                self.wfile.write(b"HTTP/1.1 201 Created\r\nContent-Length: 0\r\n\r\n")

        def do_HEAD(self) -> None:
            self.wfile.write(b"HTTP/1.1 %d -\r\nContent-Length: %d\r\n\r\n" % (200 if self.path in sizes else 404, sizes.get(self.path, 0)))

        def do_GET(self) -> None:
            body = backup.get(self.path, b"")
            self.wfile.write(b"HTTP/1.1 %d -\r\nContent-Length: %d\r\n\r\n%s" % (200 if body else 404, len(body), body))

    def handle(client: socket.socket) -> None:
        Handler(client, ("127.0.0.1", 0), None)  # type: ignore[arg-type]

    return serve(handle)


def cameras_toml(urls: Sequence[str], more: str = "") -> str:
    return "".join(f'[[camera]]\nname = "c{n}"\nurl = "{url}"\n{more}\n' for n, url in enumerate(urls))


def children_of(pid: int) -> list[int]:
    return [int(child) for child in subprocess.run(["pgrep", "-P", str(pid)], stdout=subprocess.PIPE).stdout.split()]


def cpu_seconds(pid: int) -> float:
    """With that of its helpers."""
    fields = pathlib.Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, children_of(pid)))


def stolen_and_total_ticks() -> tuple[int, int]:
    """Since boot. Stolen time is what the host of a virtual machine gave to others while this one had work."""
    ticks = [int(field) for field in pathlib.Path("/proc/stat").read_text().split()[1:9]]
    return ticks[7], sum(ticks)


def status_of(pid: int, field: str) -> int:
    """A number from /proc/PID/status; memory is in KiB."""
    return int(pathlib.Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0])


class Watchpost(subprocess.Popen[bytes]):
    """Each event gets "at", the time at which it was told, in seconds since 1970."""

    def __init__(self, config: str, arguments: Sequence[str] = ("--headless",), folder: str | None = None, launcher: Sequence[str] = ()) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = pathlib.Path(folder or self.scratch.name)
        (self.folder / "config.toml").write_text(config)
        self.events: list[Event] = []
        super().__init__([*launcher, str(BUILD / "watchpost"), *arguments, "--events", "-", "--config", self.folder / "config.toml",
                          "--data-dir", self.folder / "data"], stdout=subprocess.PIPE,
                         stderr=(self.folder / "stderr").open("wb"), env=os.environ | {"XDG_CONFIG_HOME": str(self.folder)})
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self) -> None:
        assert self.stdout
        for line in self.stdout:
            event = json.loads(line)
            dated_back = event["event"] in ("motion.start", "motion.end", "camera.blind")
            self.events.append(event | {"at": time.time() if dated_back else datetime.datetime.fromisoformat(event["time"]).timestamp()})

    def all(self, name: str, **having: object) -> list[Event]:
        return [e for e in self.events if e["event"] == name and all(e.get(key) == value for key, value in having.items())]

    def live_cameras(self) -> set[str]:
        newest = {e["camera"]: e["event"] for e in self.events if e["event"] in ("camera.live", "camera.lost")}
        return {name for name, event in newest.items() if event == "camera.live"}

    def stop(self, how: int = signal.SIGTERM) -> int:
        self.send_signal(how)
        status = self.wait()
        self.reader.join()
        return status
