"""Compares the frames that a relay has passed on with those in the clips. An H.264 frame is known by its last bytes, and
a JPEG by a number in a comment."""
import collections
import dataclasses
import pathlib
import re
import subprocess
import time
from collections.abc import Iterable

TAIL = 16
NUMBER = re.compile(rb"frame no\. \d{12}")
JPEG = re.compile(rb"(frame no\. \d{12}).*?\xff\xd9", re.DOTALL)


def numbered(jpeg: bytes, number: int) -> bytes:
    comment = b"frame no. %012d" % number
    return jpeg[:2] + b"\xff\xfe\0" + bytes([len(comment) + 2]) + comment + jpeg[2:]


@dataclasses.dataclass
class Frame:
    moment: int | bytes  # The same on every connection to one camera.
    mark: bytes
    key: bool
    start: int  # Offsets in the connection's bytes.
    whole_at: int | None  # RTSP's client knows that a frame is whole only from the first packet of the next.
    passed_at: float | None = None


class Delivery:
    """One connection's bytes, from the camera to the client."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self.damage: list[range] = []
        self.unread, self.read, self.passed, self.frames_passed = b"", 0, 0, 0
        self.is_rtsp: bool | None = None

    def take(self, data: bytes, damaged: bool = False) -> None:
        if damaged:
            self.damage.append(range(self.read + len(self.unread) + 300, self.read + len(self.unread) + 500))
        self.is_rtsp = data.startswith(b"RTSP") if self.is_rtsp is None else self.is_rtsp
        self.unread += data
        while count := self.read_rtsp() if self.is_rtsp else self.read_jpeg():
            self.unread, self.read = self.unread[count:], self.read + count

    def read_jpeg(self) -> int:
        if not (found := JPEG.search(self.unread)):
            return 0
        self.frames.append(Frame(found[1], found[1], True, self.read, self.read + found.end()))
        return found.end()

    def read_rtsp(self) -> int:
        if not self.unread.startswith(b"$"):
            head, blank, _ = self.unread.partition(b"\r\n\r\n")
            size = len(head + blank) + sum(map(int, re.findall(rb"Content-Length: (\d+)", head)))
            return size if blank and size <= len(self.unread) else 0
        size = 4 + int.from_bytes(self.unread[2:4])
        if size > len(self.unread):
            return 0
        if self.unread[1] == 0:
            stamp, payload = int.from_bytes(self.unread[8:12]), self.unread[16:size]
            if not self.frames or self.frames[-1].moment != stamp:
                if self.frames:
                    self.frames[-1].whole_at = self.read + size
                self.frames.append(Frame(stamp, b"", False, self.read, None))
            frame, is_piece = self.frames[-1], payload[0] & 31 == 28
            frame.key |= payload[is_piece] & 31 == 5 and (not is_piece or payload[1] >= 128)
            frame.mark = (frame.mark + payload[2 * is_piece:])[-TAIL:]
        return size

    def pass_on(self, count: int) -> None:
        self.passed += count
        for frame in self.frames[self.frames_passed:]:
            if frame.whole_at is None or frame.whole_at > self.passed:
                break
            frame.passed_at, self.frames_passed = time.time(), self.frames_passed + 1

    def usable(self, before: float) -> Iterable[Frame]:
        """Those passed on whole, that follow a keyframe with no damage in between."""
        sound = False
        for frame in self.frames:
            if frame.passed_at is None or frame.whole_at is None or frame.passed_at > before:
                break
            sound = (sound or frame.key) and not any(frame.start < hit.stop and hit.start < frame.whole_at for hit in self.damage)
            if sound:
                yield frame


def marks_in(clip: pathlib.Path) -> list[bytes]:
    content = clip.read_bytes()
    if clip.suffix == ".mkv":
        return NUMBER.findall(content)
    places = subprocess.check_output(["ffprobe", "-v", "fatal", "-select_streams", "v", "-show_entries", "packet=size,pos", "-of", "csv=p=0", clip])
    return [content[end - TAIL:end] for end in (sum(map(int, line.split(b",")[:2])) for line in places.split())]


@dataclasses.dataclass
class Balance:
    delivered: int
    missing: int
    doubled: int


def compare(deliveries: list[Delivery], recorded: Iterable[bytes], before: float) -> Balance:
    """For one camera. A frame that two connections have delivered counts once; the video loops, so marks repeat."""
    usable = collections.Counter({frame.moment: frame.mark for one in deliveries for frame in one.usable(before)}.values())
    # A connection that begins or ends within a frame has another mark for it, which must not replace the whole one.
    sent = collections.Counter(mark for _, mark in {(frame.moment, frame.mark) for one in deliveries for frame in one.frames})
    held = collections.Counter(recorded)
    return Balance(usable.total(), (usable - held).total(), sum(count for mark, count in (held - sent).items() if mark in sent))
