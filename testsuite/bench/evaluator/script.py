"""A small writer of .uir programs, so that a workload reads like the formula that it is."""
import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Value:
    name: str
    shape: tuple[int, ...] = ()

    def __str__(self) -> str:
        return self.name


Operand = Value | int | float


def listed(numbers: Sequence[int]) -> str:
    return f"[{' '.join(map(str, numbers))}]"


class Script:
    """The statements so far. Inputs and `out` are buffers of one dtype."""

    def __init__(self, dtype: str = "f32") -> None:
        self.dtype = dtype
        self.lines: list[str] = []
        self.inputs: dict[str, int] = {}
        self.output_size = 0

    def add(self, text: str, shape: Sequence[int] = ()) -> Value:
        value = Value(f"%v{len(self.lines)}", tuple(shape))
        self.lines.append(f"{value} = {text}")
        return value

    def op(self, name: str, *operands: Operand) -> Value:
        """An elementwise op, with NumPy's broadcasting between equal ranks and from literals."""
        shapes = [x.shape for x in operands if isinstance(x, Value) and x.shape]
        shape = tuple(map(max, zip(*shapes)))
        return self.add(" ".join([name, *(str(self.expand(x, shape)) for x in operands)]), shape)

    # Buffers

    def input(self, name: str, size: int) -> Value:
        self.inputs[name] = size
        return Value(f"%{name}", (size,))

    def output(self, size: int) -> Value:
        self.output_size = size
        return Value("%out", (size,))

    def alloc(self, size: int) -> Value:
        return self.add(f"alloc {size} dtype={self.dtype}", [size])

    # Tensors

    def tensor(self, name: str, *shape: int) -> Value:
        return self.reshape(self.add(f"load {self.input(name, math.prod(shape))}"), *shape)

    def result(self, x: Value) -> None:
        out = self.output(math.prod(x.shape))
        self.after(out, self.add(f"store {out} {self.reshape(x, *out.shape)}"))

    def reshape(self, x: Value, *shape: int) -> Value:
        return self.add(f"reshape {x} shape={listed(shape)}", shape)

    def expand(self, x: Operand, shape: tuple[int, ...]) -> Operand:
        if not shape or (isinstance(x, Value) and x.shape == shape):
            return x
        return self.add(f"expand {x} shape={listed(shape)}", shape)

    def permute(self, x: Value, *order: int) -> Value:
        return self.add(f"permute {x} order={listed(order)}", [x.shape[axis] for axis in order])

    def reduce(self, x: Value, fold: str, pop: int = 1) -> Value:
        return self.add(f"reduce {x} op={fold} pop={pop}", x.shape[pop:])

    def matmul(self, a: Value, b: Value) -> Value:
        return self.add(f"matmul {a} {b}", [a.shape[0], b.shape[1]])

    # Loops

    def range(self, count: int, axis: str = "loop") -> Value:
        return self.add(f"range {count} axis={axis}")

    def index(self, *terms: tuple[Operand, int]) -> Value:
        """The sum of each value times its stride."""
        total, *rest = [self.op("mul", value, stride) for value, stride in terms]
        for term in rest:
            total = self.op("add", total, term)
        return total

    def get(self, memory: Value, at: Operand) -> Value:
        return self.add(f"load {self.add(f'shrink {memory} {at} shape=[]')}")

    def set(self, memory: Value, at: Operand, value: Operand) -> Value:
        return self.add(f"store {self.add(f'shrink {memory} {at} shape=[]')} {value}")

    def end(self, effect: Value | str, *ranges: Value) -> Value:
        """Closes the ranges, which are given outermost first."""
        *outer, inner = ranges
        closed = self.add(f"end {effect} {inner}")
        return self.end(closed, *outer) if outer else closed

    def after(self, version: Value, effect: Value) -> Value:
        return self.add(f"after {version} {effect}", version.shape)
