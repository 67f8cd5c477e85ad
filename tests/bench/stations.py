"""Eight stations in one window, and what viewers of the API cost a station."""
import contextlib
import json
import pathlib
import socket
import subprocess
import tempfile
import time

import frames
import lab

PASSWORD = "benchmark"


def station(name: str, cameras: str) -> tuple[lab.Watchpost, int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = int(probe.getsockname()[1])
    program = lab.Watchpost(f'station = "{name}"\n[api]\nlisten = "127.0.0.1:{port}"\npassword = "{PASSWORD}"\n{cameras}')
    lab.wait_for(lambda: len(program.live_cameras()) == cameras.count("[[camera]]"))
    return program, port


def measure_site(in_step: bool) -> dict[str, float]:
    """Each station has its own server, whose keyframes come with the others' or an eighth of an interval after the last's."""
    with contextlib.ExitStack() as servers, lab.Display(), tempfile.NamedTemporaryFile("w") as config:
        urls = [servers.enter_context(lab.RtspServer("sub", shared=True)).url("sub") for _ in range(8)]
        stations = []
        for n, url in enumerate(urls):
            time.sleep((n * 0.25 * (not in_step) - time.time()) % 2)
            stations.append(station(f"s{n}", lab.cameras_toml([url] * 16)))
        config.write("".join(f'[[remote]]\nurl = "http://127.0.0.1:{port}"\npassword = "{PASSWORD}"\n' for _, port in stations))
        config.flush()
        try:
            seen: dict[str, float] = json.loads(subprocess.check_output([lab.BUILD / "window-bench", "site", config.name, "20", str(stations[0][0].pid)],
                                                      stderr=subprocess.DEVNULL, timeout=180))
        finally:
            for program, _ in stations:
                program.kill()
    return seen


def site() -> list[bool]:
    worst, seen = measure_site(in_step=True), measure_site(in_step=False)
    print(f"       with all 128 keyframes in step: loop p99 {worst['loop_p99_ms']:.1f} ms, picture p99 {worst['paint_p99_ms']:.0f} ms")
    return [lab.verdict("8 stations of 16 cameras: the GUI loop's p99 delay under 16 ms", f"{seen['loop_p99_ms']:.1f} ms, {seen['live']} live",
                        seen["loop_p99_ms"] < 16 and seen["live"] == 128),
            lab.verdict("only the tiles on show are streamed", f"{seen['streamed']} of 128, {seen['shown']} pictures in 20 s", seen["streamed"] == 16),
            lab.verdict("packet in at the station to picture painted in the window, p99 under 150 ms", f"{seen['paint_p99_ms']:.0f} ms", 0 < seen["paint_p99_ms"] < 150),
            lab.verdict("a frozen station's tiles are marked within grab + 250 ms", f"{seen['frozen_ms']:.0f} ms", seen["frozen_ms"] <= 2250),
            lab.verdict("so are a killed one's, and no others", f"{seen['killed_ms']:.0f} ms, {seen['live_after']} still live",
                        seen["killed_ms"] <= 2250 and seen["live_after"] == 112)]


def percent_of_a_core(program: lab.Watchpost, seconds: int = 15) -> float:
    before = lab.cpu_seconds(program.pid)
    time.sleep(seconds)
    return (lab.cpu_seconds(program.pid) - before) * 100 / seconds


def viewers() -> list[bool]:
    with lab.RtspServer("main") as server, tempfile.TemporaryDirectory() as folder:
        program, port = station("s", lab.cameras_toml([server.url("main")], "sensitivity = 0"))
        url = f"http://any:{PASSWORD}@127.0.0.1:{port}/api/v1/cameras/c0/live.mp4"
        alone = percent_of_a_core(program)
        files = [pathlib.Path(folder, str(n)) for n in range(10)]
        readers = [subprocess.Popen(["curl", "-sN", "--noproxy", "*", "-o", file, url]) for file in files]
        watched = percent_of_a_core(program)
        for reader in readers:
            reader.kill()
        least = min(file.stat().st_size for file in files) / 1e6
        played = subprocess.run(["mpv", "--no-config", "--vo=null", "--ao=null", "--frames=50", url], capture_output=True, timeout=30)
        program.stop()
    return [lab.verdict("ten viewers of 1080p add under 10% of a core", f"{watched - alone:.1f}%, each got {least:.1f} MB or more", watched - alone < 10 and least > 5),
            lab.verdict("mpv plays live.mp4", f"status {played.returncode}", played.returncode == 0 and b"1920x1080" in played.stdout)]


def clients_that_never_read() -> list[bool]:
    with lab.RtspServer("main", shared=True) as server:
        relay = lab.Relay(server.port)
        program, port = station("s", lab.cameras_toml([f"rtsp://127.0.0.1:{relay.port}/main"], 'record = "always"'))
        clients = []
        for seconds in (15, 6):  # The first 50 meet their deadline, and the second are stuck at the end.
            for _ in range(50):
                clients.append(socket.create_connection(("127.0.0.1", port)))
                clients[-1].sendall(f"GET /api/v1/cameras/c0/live.mp4 HTTP/1.1\r\nHost: s\r\nAuthorization: Bearer {PASSWORD}\r\n\r\n".encode())
            time.sleep(seconds)
        start, compared_until = time.monotonic(), time.time() - 1
        status = program.stop()
        took = (time.monotonic() - start) * 1000
    marks = [mark for saved in program.all("clip.saved") for mark in frames.marks_in(pathlib.Path(saved["path"]))]
    balance, dropped = frames.compare(relay.deliveries, marks, compared_until), len(program.all("cancellation", scope="send"))
    return [lab.verdict("50 clients that never read cost no frame", f"{len(marks)} recorded, {balance.missing} missing; {dropped} clients dropped",
                        balance.missing == 0 and len(marks) > 20 * 25 and dropped == 50),
            lab.verdict("and SIGTERM takes under 300 ms", f"{took:.0f} ms, status {status}", took < 300 and status == 0)]


def run() -> bool:
    lab.build_benchmarks()
    return all([*viewers(), *clients_that_never_read(), *site()])
