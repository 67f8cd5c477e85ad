"""Films the demo for the README: a camera stalls and comes back, and a scene plays. It writes docs/demo.gif."""
import contextlib
import os
import pathlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import lab

LARGEST_BYTES = 2_000_000
SECONDS = 19
STALL, HEALTHY, OUTER_WINS = "ctrl+3", "ctrl+1", "alt+2"


def xdotool(*arguments: object) -> str:
    return subprocess.run(["xdotool", *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@contextlib.contextmanager
def demo_window(home: pathlib.Path) -> Iterator[str]:
    """Runs the demo with nothing of the user's own, and gives its window's id."""
    folders = {name: str(home) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR")}
    with subprocess.Popen([lab.BUILD / "watchpost"], env=os.environ | folders, stdout=subprocess.DEVNULL) as program:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "^Demo")
            time.sleep(4)
            yield window
        finally:
            program.terminate()


def main() -> int:
    animation = lab.ROOT / "docs/demo.gif"
    ffmpeg = ["ffmpeg", "-nostdin", "-v", "error", "-y"]
    with tempfile.TemporaryDirectory() as folder, lab.Display():
        film = f"{folder}/film.mkv"
        with demo_window(pathlib.Path(folder)) as window:
            grab = ["-f", "x11grab", "-framerate", "4", "-window_id", window, "-i", os.environ["DISPLAY"]]
            with subprocess.Popen([*ffmpeg, *grab, "-t", str(SECONDS), "-c:v", "ffv1", film]):
                time.sleep(1)
                xdotool("key", STALL)
                time.sleep(7)
                xdotool("key", OUTER_WINS)
                time.sleep(6)
                xdotool("key", HEALTHY)
        palette = "split[a][b];[a]palettegen=max_colors=96[colours];[b][colours]paletteuse=dither=none:diff_mode=rectangle"
        subprocess.run([*ffmpeg, "-i", film, "-vf", f"scale=1080:-1:flags=area,{palette}", animation], check=True)
    size = animation.stat().st_size
    return 0 if lab.verdict("the animation is under 2 MB", f"{size / 1e6:.2f} MB", size < LARGEST_BYTES) else 1


if __name__ == "__main__":
    sys.exit(main())
