"""Runs clang-tidy on all of build/lint's sources. Each folder is one batch, so that Qt is parsed once for it, and a batch
that has passed is not run again until something that it reads has changed."""
import collections
import concurrent.futures
import hashlib
import json
import os
import pathlib
import shlex
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[1]
WORK = ROOT / "build/lint/tidy"
TIDY = "clang-tidy-19"


def batch_folder(file: pathlib.Path) -> pathlib.Path:
    parts = file.parent.relative_to(ROOT).parts
    return ROOT.joinpath(*(parts[:2] if parts[0] == "tests" else parts))


def batches() -> dict[tuple[pathlib.Path, tuple[str, ...]], list[pathlib.Path]]:
    """By folder and compiler flags."""
    tracked = {ROOT / name for name in subprocess.check_output(["git", "ls-files", "*.cpp"], cwd=ROOT, text=True).splitlines()}
    found = collections.defaultdict(list)
    entries = json.loads((ROOT / "build/lint/compile_commands.json").read_text())
    for entry in sorted(entries, key=lambda entry: "-fsanitize=fuzzer" in entry["command"]):  # It builds some a second time.
        if (file := pathlib.Path(entry["file"])) in tracked:
            tracked.remove(file)
            words = shlex.split(entry["command"])
            is_program = "int main(" in file.read_text()
            found[file if is_program else batch_folder(file), tuple(words[:words.index("-o")])].append(file)
    if (optional := ROOT / "camera/detect/helper/onnx_runtime_engine.cpp") in tracked:
        tracked.remove(optional)
        print(f"{optional.name} is not checked, since ONNX Runtime is not installed")
    if tracked:
        sys.exit(f"No target builds {', '.join(map(str, tracked))}")
    return found


def check(command: tuple[str, ...], files: list[pathlib.Path], setup: bytes) -> bool:
    batch = WORK / (files[0].relative_to(ROOT).as_posix().replace("/", "-"))
    batch.write_text("".join(f'#include "{file}" // NOLINT(bugprone-suspicious-include)\n' for file in files))
    text = subprocess.run([*command, "-E", "-frewrite-includes", batch], stdout=subprocess.PIPE, check=True).stdout
    passed, digest = batch.with_suffix(".passed"), hashlib.sha256(setup + shlex.join(command).encode() + text).hexdigest()
    if passed.exists() and passed.read_text() == digest:
        return True
    run = subprocess.run([TIDY, "--quiet", f"--config-file={ROOT}/.clang-tidy", batch, "--", *command[1:]], capture_output=True, text=True)
    if run.returncode == 0:
        passed.write_text(digest)
    else:
        print(run.stdout, run.stderr, flush=True)
    return run.returncode == 0


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    setup = subprocess.check_output([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    longest_first = sorted(batches().items(), key=lambda item: -sum(file.stat().st_size for file in item[1]))
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda item: check(item[0][1], item[1], setup), longest_first))
    sys.exit(0 if all(results) else 1)
