"""usage: tiny_model.py FILE KIND. Writes an ONNX model that takes red for a person and blue for a car.

KIND is "grids" (the layout of YOLOX), "columns" (that of YOLOv8), "other" (neither), or a number: "grids" with that many
large convolutions in front, which change nothing and take time."""
import math
import pathlib
import struct
import sys
from collections.abc import Sequence

SIDE, PERSON, CAR = 320, 0, 2


def varint(number: int) -> bytes:
    number &= (1 << 64) - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def declared(name: str, shape: Sequence[int]) -> bytes:
    return field(1, name) + field(2, field(1, field(1, 1) + field(2, b"".join(field(1, field(1, size)) for size in shape))))


class Graph:
    def __init__(self) -> None:
        self.body, self.names = b"", 0

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def constant(self, shape: Sequence[int], values: Sequence[float], kind: str = "f") -> str:
        name = self.name()
        self.body += field(5, b"".join(field(1, size) for size in shape) + field(2, {"f": 1, "q": 7}[kind]) + field(8, name)
                           + field(9, struct.pack(f"<{len(values)}{kind}", *values)))
        return name

    def integers(self, *values: int) -> str:
        return self.constant([len(values)], values, "q")

    def node(self, operator: str, *inputs: str, **attributes: int | list[int]) -> str:
        output = self.name()
        settings = b"".join(field(5, field(1, key) + (field(3, value) + field(20, 2) if isinstance(value, int)
                                                      else b"".join(field(8, one) for one in value) + field(20, 7)))
                            for key, value in attributes.items())
        self.body += field(1, b"".join(field(1, one) for one in inputs) + field(2, output) + field(3, f"n{output}") + field(4, operator) + settings)
        return output

    def mix(self, source: str, rows: Sequence[Sequence[float]], biases: Sequence[float]) -> str:
        weights = self.constant([len(rows), len(rows[0]), 1, 1], [weight for row in rows for weight in row])
        return self.node("Conv", source, weights, self.constant([len(rows)], biases), kernel_shape=[1, 1])

    def cells(self, source: str, stride: int) -> str:
        return self.node("AveragePool", source, kernel_shape=[stride, stride], strides=[stride, stride])

    def scores(self, cells: str, red: int, scale: float, wanted: bool = True) -> str:
        """A class for each of the 80. A cell must be nearly all of the colour."""
        rows, biases = [[0.0] * 3 for _ in range(80)], [-9.0] * 80
        for label, channel in ((PERSON, red), (CAR, 2 - red)):
            rows[label] = [(1 if index == channel else -0.5) * scale * wanted / 20 for index in range(3)]
        return self.node("Sigmoid", self.mix(cells, rows, biases))


def waste_time(graph: Graph, picture: str, rounds: int) -> str:
    width = 48
    wide = graph.mix(picture, [[float(row == column) for column in range(3)] for row in range(width)], [0] * width)
    same = graph.constant([width, width, 5, 5], [float(a == b and tap == 12) for a in range(width) for b in range(width) for tap in range(25)])
    for _ in range(rounds):
        wide = graph.node("Conv", wide, same, kernel_shape=[5, 5], pads=[2, 2, 2, 2])
    return graph.mix(wide, [[float(row == column) for column in range(width)] for row in range(3)], [0] * 3)


def grids(graph: Graph, picture: str) -> str:
    """Like YOLOX, it begins by taking every second line and column."""
    for axis in (2, 3):
        picture = graph.node("Slice", picture, graph.integers(1), graph.integers(SIDE), graph.integers(axis), graph.integers(2))
    parts = []
    for stride in (8, 16, 32):
        cells = graph.cells(picture, stride // 2)
        boxes = graph.mix(cells, [[0, 0, 0]] * 5, [0.5, 0.5, math.log(2), math.log(2), 1])
        both = graph.node("Concat", boxes, graph.scores(cells, 2, 1, stride == 32), axis=1)
        parts.append(graph.node("Reshape", both, graph.integers(1, 85, (SIDE // stride) ** 2)))
    return graph.node("Transpose", graph.node("Concat", *parts, axis=2), perm=[0, 2, 1])


def columns(graph: Graph, picture: str) -> str:
    across, cells = SIDE // 32, graph.cells(picture, 32)
    centres = [(place + 0.5) * 32 for places in ([n % across for n in range(across ** 2)], [n // across for n in range(across ** 2)]) for place in places]
    boxes = graph.node("Add", graph.mix(cells, [[0, 0, 0]] * 4, [0] * 4), graph.constant([1, 4, across, across], centres + [64] * len(centres)))
    return graph.node("Reshape", graph.node("Concat", boxes, graph.scores(cells, 0, 255), axis=1), graph.integers(1, 84, across ** 2))


def write(path: pathlib.Path, kind: str) -> None:
    graph = Graph()
    if kind == "other":
        output, shape = graph.cells("picture", 32), [1, 3, 10, 10]
    elif kind == "columns":
        output, shape = columns(graph, "picture"), [1, 84, 100]
    else:
        output, shape = grids(graph, waste_time(graph, "picture", int(kind)) if kind.isdigit() else "picture"), [1, 2100, 85]
    body = graph.body + field(2, "tiny") + field(11, declared("picture", [1, 3, SIDE, SIDE])) + field(12, declared(output, shape))
    path.write_bytes(field(1, 6) + field(7, body) + field(8, field(2, 11)))


if __name__ == "__main__":
    write(pathlib.Path(sys.argv[1]), sys.argv[2])
