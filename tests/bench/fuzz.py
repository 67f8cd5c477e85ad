"""usage: ./dev fuzz [SECONDS]. Fuzzes the MJPEG, address, configuration and ONVIF parsers; finds land in build/fuzz."""
import subprocess
import sys

import lab

if __name__ == "__main__":
    corpus = lab.ROOT / "build/fuzz/corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    picture = subprocess.check_output("ffmpeg -nostdin -v error -f lavfi -i testsrc=s=16x16 -frames:v 2 -f mpjpeg -".split())
    seeds = [b"\x07" + picture, b"artsp://user:p%40ss@[::1]:554/live?x=a@b", b"c" + (lab.ROOT / "resources/config.example.toml").read_bytes(),
             b"x<e><RelatesTo>1</RelatesTo><d:ProbeMatch a='b'><Scopes>onvif://www.onvif.org/name/a</Scopes>"
             b"<XAddrs>http://127.0.0.1/</XAddrs></d:ProbeMatch></e>"]
    for number, seed in enumerate(seeds):
        (corpus / f"seed{number}").write_bytes(seed)
    subprocess.run(["cmake", "--build", lab.BUILD, "--target", "watchpost-fuzz"], check=True)
    seconds = sys.argv[1] if sys.argv[1:] else "300"
    sys.exit(subprocess.call([lab.BUILD / "watchpost-fuzz", f"-max_total_time={seconds}", "-timeout=5", corpus], cwd=corpus.parent))
