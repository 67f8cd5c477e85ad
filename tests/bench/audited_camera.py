"""A camera that knows the truth: each frame carries the tenth of a second at which it was made, and the camera remembers
in which seconds something moved, the lens was covered, or it sent nothing."""
import functools
import random
import re
import socket
import subprocess
import threading
import time

import frames
import lab

RATE = 10
VARIANTS = 3  # Of each second of video, so that a still scene is not a frozen one.
STILL = "trim=end_frame=1,loop=-1:1,setpts=N/10/TB,scale=640:360"
SCENES = {
    "still": f"{STILL},noise=alls=5:allf=t",
    "moving": f"{STILL}[scene];color=white:s=40x90:r=10[figure];[scene][figure]overlay=x=60+150*t:y=200,noise=alls=5:allf=t",
    "covered": f"{STILL},drawbox=c=black:t=fill,noise=alls=3:allf=t",
}


@functools.cache
def pictures(scene: str, codec: str) -> list[bytes]:
    """Each second begins with a keyframe."""
    options = "-c:v libx264 -preset veryfast -bf 0 -g 10 -sc_threshold 0 -crf 26 -x264-params aud=1 -f h264" if codec == "h264" else "-q:v 12 -f mjpeg"
    video = subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-i", lab.FOOTAGE, "-filter_complex", SCENES[scene], "-r", str(RATE),
                                     "-frames:v", str(VARIANTS * RATE), "-pix_fmt", "yuvj420p", *options.split(), "-"])
    start = b"\0\0\0\1\x09" if codec == "h264" else b"\xff\xd8"
    return [start + rest for rest in video.split(start)[1:]]


class AuditedCamera:
    def __init__(self, codec: str, rng: random.Random) -> None:
        self.codec = codec
        self.silent: set[int] = set()
        self.covered: set[int] = set()
        self.moving: set[int] = set()
        second = int(time.time())
        for _ in range(1000):
            second += rng.randint(5, 30)
            self.moving.update(range(second, second + VARIANTS))
        for scene in SCENES:
            pictures(scene, codec)
        self.relay = lab.Relay(lab.serve(self.serve_rtsp if codec == "h264" else self.serve_mjpeg))
        self.url = f"{'rtsp' if codec == 'h264' else 'http'}://127.0.0.1:{self.relay.port}/"

    def scene_at(self, second: int) -> str:
        return "covered" if second in self.covered else "moving" if second in self.moving else "still"

    def stream(self, client: socket.socket) -> None:
        number = int(time.time() * RATE)
        while True:
            number += 1
            time.sleep(max(number / RATE - time.time(), 0))
            if number // RATE not in self.silent:
                picture = pictures(self.scene_at(number // RATE), self.codec)[number % (VARIANTS * RATE)]
                client.sendall(self.as_rtp(picture, number) if self.codec == "h264" else self.as_part(picture, number))

    @staticmethod
    def as_part(picture: bytes, number: int) -> bytes:
        picture = frames.numbered(picture, number)
        return b"--frame\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(picture), picture)

    def as_rtp(self, picture: bytes, number: int) -> bytes:
        note = b"watchpost audit.frame no. %012d" % number
        units = [unit.rstrip(b"\0") for unit in picture.split(b"\0\0\1")[2:]]
        units.insert(-1, b"\x06\x05" + bytes([len(note)]) + note + b"\x80")
        packets = b""
        for place, unit in enumerate(units):
            self.sequence.value = (getattr(self.sequence, "value", 0) + 1) % 65536
            head = bytes([0x80, 96 + 128 * (place == len(units) - 1)]) + self.sequence.value.to_bytes(2) + (number * 9000 % 2**32).to_bytes(4) + b"wpst"
            packets += b"$\0" + (len(head) + len(unit)).to_bytes(2) + head + unit
        return packets

    sequence = threading.local()  # Each connection has a thread.

    def serve_mjpeg(self, client: socket.socket) -> None:
        client.recv(4096)
        client.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")
        self.stream(client)

    def serve_rtsp(self, client: socket.socket) -> None:
        description = "v=0\r\ns=audit\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while request := client.recv(4096).decode(errors="replace"):
            body = description * request.startswith("DESCRIBE")
            client.sendall(f"RTSP/1.0 200 OK\r\nCSeq: {re.findall('CSeq: ([0-9]+)', request)[0]}\r\nSession: 1;timeout=3600\r\n"
                           f"Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
            if request.startswith("PLAY"):
                self.stream(client)

    def numbers_delivered(self, before: float) -> set[int]:
        """Of the frames that have reached the station whole, after a keyframe."""
        latest = int(before * RATE)
        moments = {frame.moment for delivery in self.relay.deliveries for frame in delivery.usable(before)}
        return {int(moment[-12:]) if isinstance(moment, bytes) else latest - (latest * 9000 - moment) % 2**32 // 9000 for moment in moments}
