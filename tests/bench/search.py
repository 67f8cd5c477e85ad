"""How fast a search is, and how well colours and More like this find people in PETS.

WATCHPOST_MODEL and WATCHPOST_TRUTH are as for objects.py."""
import collections
import contextlib
import json
import os
import pathlib
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from typing import Any

import lab
import objects
import stations

Card = dict[str, Any]
COLOURS = ["black", "grey", "white", "red", "orange", "yellow", "green", "blue", "brown"]
# The truth gives a person a new number at each return. Those who can be recognised are model-labelled here.
RED_FIRST, RED_SECOND = 10, 6
EARLIER_NUMBER = {RED_SECOND: RED_FIRST, 3: 11, 4: 12, 2: 13, 5: 9}
WIDTH, HEIGHT, SECONDS = 768, 576, 79
OTHER_CAMERA = "colorchannelmixer=rr=0.80:gg=0.68:bb=0.54"


def ask(port: int, route: str, **arguments: object) -> list[Card]:
    query = urllib.parse.urlencode({name: value if isinstance(value, str) else json.dumps(value) for name, value in arguments.items()},
                                   quote_via=urllib.parse.quote)
    request = urllib.request.Request(f"http://127.0.0.1:{port}/api/v1/{route}?{query}", headers={"Authorization": f"Bearer {stations.PASSWORD}"})
    cards: list[Card] = json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))
    return cards


def example_of(card: Card) -> dict[str, Any]:
    return {"camera": card["camera"], "label": "person", "range": card["range"], "signature": card["visit"]["signature"]}


def million(model: Card) -> list[bool]:
    """The visits are copies of a real one with other colours, over 90 days and 16 cameras."""
    program, port = stations.station("Bench", "")
    lab.wait_for(lambda: program.all("api.listening"))
    dice, end = random.Random(1), int(time.time() * 1000)
    short = model["visit"] | {"path": model["visit"]["path"][:4]}
    with contextlib.closing(sqlite3.connect(next((program.folder / "data").rglob("index.sqlite")), timeout=60)) as index:
        for first in range(0, 1_000_000, 20_000):
            visits = (short | {"track": track, "start": (start := end - 7776 * (1_000_000 - track)), "end": start + 5000,
                               "colours": {"upper": dice.choice(COLOURS), "lower": dice.choice(COLOURS)}} for track in range(first, first + 20_000))
            with index:
                index.executemany("INSERT INTO visits VALUES (?, ?, ?, ?, ?)",
                                  ((f"c{one['track'] % 16}", one["start"], one["track"], one["end"], json.dumps(one)) for one in visits))
        assert index.execute("SELECT count(*) FROM visit_traits").fetchone()[0] == 1_000_000
    questions: dict[str, tuple[str, dict[str, object]]] = {
        "everything": ("search", {}), "two colours on one camera": ("search", {"upper": "red", "lower": "green", "cameras": ["c3"]}),
        "a colour that nobody wears": ("search", {"upper": "pink"}), "a label that nothing has": ("search", {"label": "bear"}),
        "a camera with no visit": ("search", {"cameras": ["none", "other"]}),
        "More like this": ("similar", {"example": example_of(model) | {"range": {"from": end - 10**9, "to": end - 10**9}}})}
    verdicts = []
    for name, (route, arguments) in questions.items():
        began = time.perf_counter()
        cards = ask(port, route, **arguments, **{"from": "2000-01-01T00:00Z"})
        took = (time.perf_counter() - began) * 1000
        verdicts.append(lab.verdict(f"a million visits, {name}: within 200 ms", f"{took:.0f} ms for {len(cards)} cards", took <= 200))
    program.stop()
    return verdicts


def film_halves(folder: str) -> list[str]:
    """Each file has every other eight seconds of PETS, and the empty scene between them, so no frame is in both."""
    ffmpeg = ["ffmpeg", "-nostdin", "-v", "error"]
    subprocess.run([*ffmpeg, "-i", lab.FOOTAGE, "-vf", "fps=0.4,tmedian=radius=14", "-frames:v", "1", f"{folder}/empty.png"], check=True)
    for half, light in enumerate(["null", OTHER_CAMERA]):
        subprocess.run([*ffmpeg, "-i", lab.FOOTAGE, "-i", f"{folder}/empty.png", "-filter_complex",
                        f"overlay=enable='eq(mod(floor(t/8),2),{1 - half})',{light},format=yuv420p", "-preset", "veryfast", "-bf", "0", "-g", "20",
                        f"{folder}/{half}.mp4"], check=True)
    return [f"{folder}/{half}.mp4" for half in (0, 1)]


def person_of(card: Card, began_ms: float, truth: dict[int, dict[int, objects.Box]]) -> int | None:
    votes: collections.Counter[int] = collections.Counter()
    for point in card["visit"]["path"]:
        (x, y), (width, height) = point["feet"], point["size"]
        box = [(x - width / 2) * WIDTH, (y - 0.95 * height) * HEIGHT, width * WIDTH, height * HEIGHT]
        people = truth[round((card["visit"]["start"] + point["after_ms"] - began_ms) / 100)]
        votes.update(sorted((who for who in people if objects.overlap(box, people[who]) >= 0.3), key=lambda who: -objects.overlap(box, people[who]))[:1])
    return votes.most_common(1)[0][0] if votes else None


def length_of(card: Card) -> int:
    return int(card["range"]["to"] - card["range"]["from"])


def people(truth: dict[int, dict[int, objects.Box]]) -> tuple[list[bool], Card]:
    with tempfile.TemporaryDirectory() as folder:
        program, port = stations.station("Bench", f'[detection]\nmodel = "{lab.MODEL}"\n' + lab.cameras_toml([lab.FOOTAGE, *film_halves(folder)]))
        began = {event["camera"]: event["at"] * 1000 for event in program.all("camera.live")}
        time.sleep(SECONDS)

    def who(card: Card) -> int | None:
        return person_of(card, began[card["camera"]], truth)

    def longest(cards: list[Card], person: int) -> Card:
        return max((card for card in cards if who(card) == person), key=length_of)

    def rank(example: Card, numbers: set[int], cameras: list[str]) -> int:
        found = [who(card) for card in ask(port, "similar", example=example_of(example), cameras=cameras)]
        return next((place for place, number in enumerate(found, 1) if number in numbers), 99)

    def numbers_of(person: int) -> set[int]:
        return {number for pair in EARLIER_NUMBER.items() if person in pair for number in pair} | {person}

    whole, plain, altered = (ask(port, "search", label="person", cameras=[f"c{number}"]) for number in range(3))
    red = [who(card) for card in ask(port, "search", upper="red", cameras=["c0"])]
    second = rank(longest(whole, RED_FIRST), {RED_SECOND}, ["c0"])
    in_both = {person for card in plain if (person := who(card))} & {who(card) for card in altered}
    across = [rank(longest(plain, person), {person}, ["c2"]) for person in in_both]
    among_all = [rank(longest(plain, person), numbers_of(person), ["c1", "c2"]) for person in in_both]
    program.stop()
    print(f"       {len(whole)} visits of {len({who(card) for card in whole} - {None})} people in the truth")
    return [lab.verdict('"red" finds both visits of the walker in red', f"people {red}", {RED_FIRST, RED_SECOND} <= set(red)),
            lab.verdict("More like this on the first has the second among its first three", f"place {second}", second <= 3),
            *(lab.verdict(f"with half of the visits in another light, 80% are among the first three of {among}",
                          f"{sum(one <= 3 for one in ranks)} of {len(ranks)}; places {sorted(ranks)}", sum(one <= 3 for one in ranks) >= 0.8 * len(ranks))
              for among, ranks in [("all visits", among_all), ("that half", across)])], whole[0]


def run() -> bool:
    if not lab.MODEL or "WATCHPOST_TRUTH" not in os.environ:
        sys.exit("This benchmark needs WATCHPOST_MODEL and WATCHPOST_TRUTH.")
    verdicts, model = people(objects.people_of(pathlib.Path(os.environ["WATCHPOST_TRUTH"]) / "PETS09-S2L1.txt"))
    return all(verdicts + million(model))
