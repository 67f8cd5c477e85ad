"""What a privacy mask costs a 1080p camera: CPU beside FFmpeg's for the same work, and delay."""
import http.client
import statistics
import struct
import subprocess
import time

import lab
import stations

MASK = "privacy = [[[0, 0], [0.4, 0], [0.4, 0.4], [0, 0.4]]]"
SECONDS, VIDEO_RECORD = 15, 1


def delays_ms(port: int) -> list[float]:
    """Each packet tells when it came in from the camera, by the clock that this process reads too."""
    link = http.client.HTTPConnection("127.0.0.1", port)
    link.request("GET", "/api/v1/cameras/c0/packets", headers={"Authorization": f"Bearer {stations.PASSWORD}"})
    stream, began, delays = link.getresponse(), time.monotonic(), []
    while time.monotonic() < began + SECONDS:
        record = stream.read(struct.unpack(">I", stream.read(4))[0])
        if record[0] == VIDEO_RECORD and time.monotonic() > began + 1:
            delays.append(time.monotonic() * 1000 - struct.unpack_from(">q", record, 1)[0] / 1000)
    link.close()
    return delays


def measure(url: str, more: str) -> tuple[float, list[float]]:
    program, port = stations.station("Bench", lab.cameras_toml([url], f'record = "always"\n{more}'))
    time.sleep(4)
    result = stations.percent_of_a_core(program, SECONDS), delays_ms(port)
    program.stop()
    return result


def percent_of_ffmpeg(url: str) -> float:
    with subprocess.Popen(["ffmpeg", "-nostdin", "-v", "error", "-threads", "1", "-rtsp_transport", "tcp", "-i", url, "-vf", "drawbox=0:0:iw*0.4:ih*0.4:t=fill",
                           *"-threads 1 -c:v libx264 -preset veryfast -tune zerolatency -profile:v main -crf 23 -maxrate 8.3M -bufsize 8.3M -g 50 -f null -".split()]) as ffmpeg:
        time.sleep(6)
        before = lab.cpu_seconds(ffmpeg.pid)
        time.sleep(SECONDS)
        used = lab.cpu_seconds(ffmpeg.pid) - before
        ffmpeg.kill()
    return used * 100 / SECONDS


def run() -> bool:
    with lab.RtspServer("main") as server:
        (plain, plain_delays), (masked, delays) = measure(server.url("main"), ""), measure(server.url("main"), MASK)
        peer = percent_of_ffmpeg(server.url("main"))
    usual = statistics.median(plain_delays)
    return all([lab.verdict("a masked station takes at most 1.3× FFmpeg's CPU", f"{masked:.1f}% against {peer:.1f}%, {masked / peer:.2f}×; {plain:.1f}% with no mask",
                            masked <= 1.3 * peer),
                lab.verdict("the mask adds under 200 ms", f"{statistics.median(delays) - usual:.0f} ms, and {max(delays) - usual:.0f} ms at worst", max(delays) - usual < 200),
                lab.verdict("and leaves out no frame", f"{len(delays)} of {len(plain_delays)}", len(delays) >= len(plain_delays) - 2)])
