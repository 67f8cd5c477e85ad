"""How much of an event a server has when the station is killed, and what a large archive adds to the backup.

BENCH_KILLS stations are killed for each kind of link. MinIO, with versions and Object Lock, is used too if it is on the PATH."""
import concurrent.futures
import datetime
import json
import os
import pathlib
import random
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import threading
import time

import lab

KILLS = int(os.environ.get("BENCH_KILLS", 30))
AT_ONCE = 5
KEYS = {"WATCHPOST_USERNAME": "station", "WATCHPOST_PASSWORD": "bench-secret"}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def nginx(folder: pathlib.Path, port: int) -> subprocess.Popen[bytes]:
    (folder / "www").mkdir()
    (folder / "www/any.jpg").write_bytes(b"\xff\xd8")  # The rehearsal checks that a snapshot begins as a JPEG does.
    paths = " ".join(f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "conf").write_text(f"""daemon off; master_process off; pid pid; error_log log; events {{}}
        http {{ log_format bytes '$request_length $request_uri'; access_log access bytes; {paths} server {{ listen 127.0.0.1:{port};
        root www; dav_methods PUT DELETE; create_full_put_path on; client_max_body_size 0; location ~ ^/archive-.*jpg$ {{ try_files /any.jpg =404; }} }} }}""")
    return subprocess.Popen(["/usr/sbin/nginx", "-p", folder, "-c", folder / "conf", "-e", "stderr"])


def minio(folder: pathlib.Path, port: int) -> subprocess.Popen[bytes]:
    settings = {"MINIO_ROOT_USER": KEYS["WATCHPOST_USERNAME"], "MINIO_ROOT_PASSWORD": KEYS["WATCHPOST_PASSWORD"], "MINIO_UPDATE": "off", "MINIO_BROWSER": "off"}
    return subprocess.Popen(["minio", "server", "--quiet", "--address", f"127.0.0.1:{port}", "--certs-dir", folder / "certs", folder / "minio"],
                            env=os.environ | settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def make_locked_bucket(port: int) -> None:
    rule = ("<ObjectLockConfiguration><ObjectLockEnabled>Enabled</ObjectLockEnabled><Rule><DefaultRetention>"
            "<Mode>COMPLIANCE</Mode><Days>1</Days></DefaultRetention></Rule></ObjectLockConfiguration>")
    curl = ["curl", "-fsS", "--retry", "10", "--retry-all-errors", "--noproxy", "*", "--aws-sigv4", "aws:amz:us-east-1:s3", "-X", "PUT",
            "-u", ":".join(KEYS.values()), "-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]
    subprocess.run([*curl, "-H", "x-amz-bucket-object-lock-enabled: true", f"http://127.0.0.1:{port}/bucket"], check=True)
    subprocess.run([*curl, "--data-binary", rule, f"http://127.0.0.1:{port}/bucket?object-lock="], check=True)


def rclone(folder: pathlib.Path, port: int) -> subprocess.Popen[bytes]:
    (folder / "share").mkdir()
    return subprocess.Popen(["rclone", "--config", "/dev/null", "serve", "webdav", "--addr", f"127.0.0.1:{port}", folder / "share"], stderr=subprocess.DEVNULL)


def thin_link(port: int, bytes_per_second: int) -> int:
    """All its connections share the rate. It holds little back, like a real uplink's queue."""
    wire = threading.Lock()

    def carry(client: socket.socket) -> None:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16384)
        with socket.create_connection(("127.0.0.1", port)) as server:
            def answer() -> None:
                try:
                    while reply := server.recv(65536):
                        client.sendall(reply)
                except OSError:
                    pass  # The station has been killed.

            threading.Thread(target=answer, daemon=True).start()
            while not client.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR) and (data := client.recv(4096)):
                with wire:
                    time.sleep(len(data) / bytes_per_second)
                server.sendall(data)
            server.shutdown(socket.SHUT_RDWR)

    return lab.serve(carry)


def seconds_lost(cameras: lab.RtspServer, name: str, url: str, direct_url: str) -> float:
    """From the end of what a restored station can export, which FFmpeg must be able to decode, to the kill."""
    login = f'tls = false\nusername = "{KEYS["WATCHPOST_USERNAME"]}"\npassword = "{KEYS["WATCHPOST_PASSWORD"]}"\n'
    program = lab.Watchpost(f'station = "{name}"\n' + lab.cameras_toml([cameras.url("main")], f'sub_url = "{cameras.url("sub")}"') +
                            f'[[uplink]]\nlive = true\nurl = "{url}"\n{login}')
    lab.wait_for(lambda: program.all("motion.start"))
    time.sleep(random.uniform(5, 14))
    killed = time.time()
    program.stop(signal.SIGKILL)
    shutil.rmtree(program.folder / "data")
    command = [str(lab.BUILD / "watchpost"), "--config", str(program.folder / "new.toml"), "--data-dir", str(program.folder / "new")]
    subprocess.run([*command, "--restore", f"{direct_url}/{name}"], env=os.environ | KEYS, check=True, stdout=subprocess.DEVNULL)
    spans = [span for span in map(json.loads, subprocess.check_output([*command, "--report"]).splitlines()) if "where" in span]
    if not spans:
        return float("inf")
    subprocess.run([*command, "--export", program.folder / "last.mp4", "--camera", "c0", "--from", spans[-1]["from"], "--to", spans[-1]["to"]],
                   check=True, stderr=subprocess.DEVNULL)
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-xerror", "-sseof", "-1", "-i", program.folder / "last.mp4", "-f", "null", "-"], check=True)
    return killed - datetime.datetime.fromisoformat(spans[-1]["to"]).timestamp()


def kills(cameras: lab.RtspServer, kind: str, urls: list[str], direct_url: str) -> bool:
    with concurrent.futures.ThreadPoolExecutor(AT_ONCE) as pool:
        lost = sorted(pool.map(lambda n: seconds_lost(cameras, f"{kind}-{n}", urls[n], direct_url), range(len(urls))))
    return lab.verdict(f"{kind}: after {len(urls)} kills, a restored station has the event up to 5 s before",
                       f"median {lost[len(lost) // 2]:.1f} s, worst {lost[-1]:.1f} s, {sum(one > 5 for one in lost)} late", lost[-1] <= 5)


def backup_cost(url: str, log: pathlib.Path, copies: int) -> tuple[int, int, float]:
    """The bytes and the requests of four passes and the share of a core, once the first backup has been made."""
    name = f"archive-{copies}"
    config = f'station = "{name}"\n[[camera]]\nurl = "rtsp://127.0.0.1/"\npaused = true\n[[uplink]]\nname = "NAS"\nurl = "{url}"\n'
    with tempfile.TemporaryDirectory() as folder:
        lab.Watchpost(config, ["--headless", "--quit-after", "1"], folder).wait()
        with sqlite3.connect(f"{folder}/data/index.sqlite") as index:
            times = [int(time.time() * 1000) - 7_200_000 - n * 500 for n in range(copies)]
            index.executemany("INSERT INTO copies VALUES (NULL, 'NAS', ?2, 'cameras/a/2026-01-01/a_' || ?1 || 'Z.jpg', 'a', 1, ?1, ?1, 2, ?1, 0, 2)",
                              ((one, name) for one in times))
        program = lab.Watchpost(config, folder=folder)
        time.sleep(40)
        skipped, before = len(log.read_text().splitlines()), lab.cpu_seconds(program.pid)
        time.sleep(180)
        cpu = (lab.cpu_seconds(program.pid) - before) / 1.8
        program.stop()
    requests = [line for line in log.read_text().splitlines()[skipped:] if f"/{name}/" in line]
    return sum(int(line.split()[0]) for line in requests), len(requests), cpu


def run() -> bool:
    web, share, bucket = free_port(), free_port(), free_port()
    url = f"http://127.0.0.1:{web}"
    with tempfile.TemporaryDirectory() as name, lab.RtspServer("main", "sub") as cameras, concurrent.futures.ThreadPoolExecutor() as pool:
        folder = pathlib.Path(name)
        servers = [nginx(folder, web), rclone(folder, share), *([minio(folder, bucket)] if shutil.which("minio") else [])]
        try:
            time.sleep(1)
            costs = [pool.submit(backup_cost, url, folder / "access", copies) for copies in (500, 500_000)]
            results = [kills(cameras, "nginx", [url] * KILLS, url),
                       kills(cameras, "rclone", [f"http://127.0.0.1:{share}"] * KILLS, f"http://127.0.0.1:{share}"),
                       kills(cameras, "quarter-rate", [f"http://127.0.0.1:{thin_link(web, 125_000)}" for _ in range(KILLS)], url)]
            if len(servers) > 2:
                make_locked_bucket(bucket)
                results.append(kills(cameras, "MinIO", [f"s3://127.0.0.1:{bucket}/bucket"] * KILLS, f"s3://127.0.0.1:{bucket}/bucket"))
            (few, few_requests, few_cpu), (many, requests, many_cpu) = (cost.result() for cost in costs)
        finally:
            for server in servers:
                server.kill()
    return all([*results, lab.verdict("the backup of 500,000 copies costs as much as that of 500",
                                      f"{many * 20} and {few * 20} bytes an hour; {many_cpu:.2f}% and {few_cpu:.2f}% of a core", 0 < many <= 1.2 * few),
                lab.verdict("an idle station makes at most 220 requests an hour", f"{requests * 20} and {few_requests * 20}",
                            max(requests, few_requests) * 20 <= 220)])
