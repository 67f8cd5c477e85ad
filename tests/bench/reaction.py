"""How soon a silent camera is reported and back, what a stall costs, and how soon SIGTERM ends a station that is stuck everywhere."""
import pathlib
import socket
import time

import frames
import lab

GRAB_MS = 2000
ROUNDS = 5
FRAMES_IN_A_BATCH = 4  # Frames that nobody sees wait 250 ms to be decoded together.


def silence(server: lab.RtspServer) -> bool:
    """The neighbours have the quiet stream, since every frame of that one must be decoded."""
    relay = lab.Relay(server.port)
    program = lab.Watchpost(lab.cameras_toml([f"rtsp://127.0.0.1:{relay.port}/sub", *[server.url("quiet-sub")] * 3], 'record = "off"'))
    delays = []
    for n in range(ROUNDS):
        lab.wait_for(lambda: len(program.live_cameras()) == 4)
        time.sleep(1)
        relay.fault = "stall"
        lab.wait_for(lambda: len(program.all("camera.lost")) > n)
        delays.append((program.all("camera.lost")[n]["at"] - relay.last_sent) * 1000)
        relay.fault = ""
    lab.wait_for(lambda: len(program.live_cameras()) == 4)
    program.stop()

    stats = program.all("camera.stats", camera="c1")
    first, last = next(e for e in stats if e["decoded"] > 0), stats[-1]
    expected, received = round((last["at"] - first["at"]) * 15), last["received"] - first["received"]
    undecoded = last["received"] - last["decoded"]
    owned = len(program.all("cancellation", scope="grab", camera="c0"))
    return all([
        lab.verdict("silence reported within grab + 250 ms", f"worst {max(delays):.0f} ms of {ROUNDS}", max(delays) <= GRAB_MS + 250),
        lab.verdict("owned by grab", f"{owned} of {ROUNDS}", owned == ROUNDS),
        lab.verdict("a neighbour loses no frames", f"{received} received, {expected} by the clock, {last['shed']} shed, {undecoded} not yet decoded",
                    received >= expected - 1 and last["shed"] == 0 and undecoded <= FRAMES_IN_A_BATCH),
    ])


def stalls() -> bool:
    with lab.RtspServer("sub", shared=True) as server:
        relay = lab.Relay(server.port)
        program = lab.Watchpost(lab.cameras_toml([f"rtsp://127.0.0.1:{relay.port}/sub"], 'record = "always"'))
        delays = []
        for n in range(3):
            time.sleep(8)
            relay.fault = "stall"
            time.sleep(4)
            delays.append((program.all("camera.lost")[n]["at"] - relay.last_sent) * 1000)
            relay.fault = ""
        time.sleep(8)
        compared_until = time.time()
        time.sleep(1)
        program.stop()
    marks = [mark for saved in program.all("clip.saved") for mark in frames.marks_in(pathlib.Path(saved["path"]))]
    balance = frames.compare(relay.deliveries, marks, compared_until)
    # Frames that a relay held when its client left were never delivered, so the clock judges too.
    by_clock = (compared_until - program.all("camera.live")[0]["at"]) * 15
    return lab.verdict("three stalls of 4 s cost no frame", f"{len(marks)} recorded, {by_clock:.0f} or more by the clock, {balance.missing} missing, "
                       f"{balance.doubled} doubled; lost after {min(delays):.0f} to {max(delays):.0f} ms",
                       balance.missing == balance.doubled == 0 and len(marks) >= by_clock and max(delays) <= GRAB_MS + 250)


def dead_connection(server: lab.RtspServer, serves_one_client: bool) -> bool:
    relay = lab.Relay(server.port)
    relay.serves_one_client = serves_one_client
    program = lab.Watchpost(lab.cameras_toml([f"rtsp://127.0.0.1:{relay.port}/sub"], 'record = "always"'))
    returns = []
    for n in range(ROUNDS):
        time.sleep(6.5)
        relay.black_hole()
        lab.wait_for(lambda: len(program.all("camera.live")) > n + 1)
        returns.append((program.all("camera.live")[-1]["at"] - program.all("camera.lost")[n]["at"]) * 1000)
    program.stop()
    return lab.verdict(f"a {'camera that serves one client' if serves_one_client else 'dead connection'} is back within the first back-off + 250 ms",
                       f"{min(returns):.0f} to {max(returns):.0f} ms after its loss", max(returns) <= 750)


def shutdown() -> bool:
    uploads: list[socket.socket] = []

    def hang(client: socket.socket) -> None:
        uploads.append(client)
        time.sleep(600)

    times, statuses = [], set()
    for _ in range(ROUNDS):
        uploads.clear()
        server = lab.RtspServer("sub")
        relay = lab.Relay(server.port)
        program = lab.Watchpost(f'[[uplink]]\nurl = "http://127.0.0.1:{lab.serve(hang)}/"\n'
                                + lab.cameras_toml([f"rtsp://127.0.0.1:{relay.port}/sub"] * 16, "snapshot_every_s = 60"))
        lab.wait_for(lambda: len(program.live_cameras()) == 16 and uploads)
        time.sleep(3)
        relay.fault = "stall"
        time.sleep(1)
        start = time.monotonic()
        statuses.add(program.stop())
        times.append((time.monotonic() - start) * 1000)
        server.kill()
    return lab.verdict("SIGTERM with 16 stalled cameras and a hung upload, within 300 ms",
                       f"worst {max(times):.0f} ms of {ROUNDS}, status {statuses}", max(times) <= 300 and statuses == {0})


def run() -> bool:
    with lab.RtspServer("sub", "quiet-sub") as server:
        return all([silence(server), stalls(), dead_connection(server, False), dead_connection(server, True), shutdown()])
