"""Cameras behind a real RTSP server, whose pictures show their own time as a bar code."""
import contextlib
import http.server
import os
import pathlib
import random
import socket
import subprocess
import threading
import time
from typing import Any

from browser import Browser, free_port

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("WATCHPOST_BUILD", ROOT / "build/release"))
WIDTH, HEIGHT, FRAMES_PER_SECOND = 128, 72, 15
BITS, BAR_HEIGHT = 32, 4

READ_BAR_CODE = f"""
    const isShown = (one) => one.getClientRects().length && getComputedStyle(one).opacity > 0 && (one.naturalWidth || one.readyState > 1);
    const shown = [...document.querySelector(arguments[0])?.querySelectorAll('img, video') ?? []].filter(isShown).pop();
    if (!shown) return null;
    const canvas = Object.assign(document.createElement('canvas'), {{width: {WIDTH}, height: {HEIGHT}}}).getContext('2d');
    canvas.drawImage(shown, 0, 0, {WIDTH}, {HEIGHT});
    const row = canvas.getImageData(0, {BAR_HEIGHT // 2}, {WIDTH}, 1).data;
    let code = 0;
    for (let bit = 0; bit < {BITS}; ++bit) code = 2 * code + (row[4 * (4 * bit + 2) + 1] > 96);
    const age = (Date.now() - code) % 2 ** {BITS} / 1000;
    if (!(age < 3600)) return null; // A browser may hand out a blank frame while it seeks.
    return {{age, taken: Date.now() / 1000 - age, is_video: shown.tagName === 'VIDEO', is_dim: getComputedStyle(shown).opacity < 1}};
"""


def picture_in(browser: Browser, stage: str) -> dict[str, Any]:
    """Reads the pixels on show, and so owes nothing to the page's own dates. The result is empty if there is no picture."""
    return dict(browser.run(READ_BAR_CODE, stage) or {})


def h264(width: int, kbit: int) -> str:
    return (f"videoscale ! video/x-raw,format=I420,width={width},height={width * 9 // 16} ! x264enc tune=zerolatency speed-preset=ultrafast "
            f"threads=1 key-int-max={2 * FRAMES_PER_SECOND} bitrate={kbit} option-string=filler=1:scenecut=0 ! "
            "rtph264pay name=pay0 pt=96 config-interval=-1")


STREAMS = {
    "small": h264(384, 300),
    "large": h264(640, 4000),
    "sound": h264(384, 300) + " audiotestsrc is-live=true ! audio/x-raw,rate=8000 ! mulawenc ! rtppcmupay name=pay1",
    "jpeg": "videoscale ! video/x-raw,format=I420,width=256,height=144 ! jpegenc ! rtpjpegpay name=pay0",
}


class Scene(contextlib.ExitStack):
    """One view, served as each of the named `STREAMS`."""

    def __init__(self, *streams: str) -> None:
        super().__init__()
        self.is_stalled = False
        self.visit_began = 0.0
        self.ports = {name: free_port(socket.SOCK_DGRAM) for name in streams}
        caps = f"video/x-raw,format=RGB,width={WIDTH},height={HEIGHT},framerate={FRAMES_PER_SECOND}/1"
        mounts = [f'/{name}=udpsrc address=127.0.0.1 port={port} caps="{caps}" ! videoconvert ! {STREAMS[name]}' for name, port in self.ports.items()]
        server = self.enter_context(subprocess.Popen([BUILD / "test-rtsp-server", "--shared", *mounts], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.callback(server.kill)
        assert server.stdout
        self.port = int(server.stdout.readline())
        ended = threading.Event()
        self.callback(ended.set)
        threading.Thread(target=self.film, args=(ended,), daemon=True).start()

    def url(self, stream: str) -> str:
        return f"rtsp://127.0.0.1:{self.port}/{stream}"

    def visit(self) -> None:
        """Somebody in red, whom the tiny model takes for a person, walks through the view in six seconds."""
        self.visit_began = time.time()

    def film(self, ended: threading.Event) -> None:
        shades = random.Random(1)
        paving = b"".join(b"".join(bytes([shades.randrange(70, 150)]) * 3 * 8 for _ in range(WIDTH // 8)) * 8 for _ in range(HEIGHT // 8))
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            while not ended.wait(1 / FRAMES_PER_SECOND - time.time() % (1 / FRAMES_PER_SECOND)):
                frame = bytearray(paving)
                code = format(int(time.time() * 1000) % 2**BITS, f"0{BITS}b")
                frame[:3 * WIDTH * BAR_HEIGHT] = b"".join(bytes([192 * int(bit)]) * 3 * (WIDTH // BITS) for bit in code) * BAR_HEIGHT
                if (share := (time.time() - self.visit_began) / 6) < 1:
                    for row in range(24, 64):
                        start = 3 * (row * WIDTH + int(share * (WIDTH - 16)))
                        frame[start:start + 3 * 16] = b"\xff\0\0" * 16
                for port in () if self.is_stalled else self.ports.values():
                    sender.sendto(frame, ("127.0.0.1", port))


class Recorder(http.server.ThreadingHTTPServer):
    """Keeps every POST. It answers as an ONVIF camera with motors, which also satisfies a sender of alerts."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), RecordingHandler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.requests: list[tuple[dict[str, str], bytes]] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def steering(self) -> list[str]:
        calls = [body.decode().split("<s:Body><")[1].split(" ")[0] for _, body in self.requests if b"<s:Body><" in body]
        return [call for call in calls if call in ("ContinuousMove", "Stop", "GotoPreset")]


class RecordingHandler(http.server.BaseHTTPRequestHandler):
    server: Recorder

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((dict(self.headers), body))
        replies = {
            b"GetServices": "".join(f"<Service><Namespace>http://www.onvif.org/ver20/{name}/wsdl</Namespace><XAddr>{self.server.url}/{name}</XAddr></Service>"
                                    for name in ("media", "ptz")),
            b"GetProfiles": "<Profiles token='main'><VideoEncoder><Encoding>H264</Encoding>"
                            "<Resolution><Width>384</Width><Height>216</Height></Resolution></VideoEncoder><PTZ/></Profiles>",
            b"GetPresets": "<Preset token='1'><Name>Gate</Name></Preset>"}
        reply = f"<Envelope><Body>{next((text for call, text in replies.items() if call in body), '<Response/>')}</Body></Envelope>".encode()
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(reply), reply))

    do_PUT = do_POST
