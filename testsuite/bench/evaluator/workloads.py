"""Each workload writes a program and gives the same work as plain C, which must get the same bits."""
from collections.abc import Callable
from dataclasses import dataclass

from script import Script, Value

# What the C may call: the language's own exp, and max for operands that are not NaN or zeros.
PRELUDE = """
static float power_of_two(int e) { union { int i; float f; } u = {(e + 127) << 23}; return u.f; }
static float larger(float a, float b) { return a > b ? a : b; }
static float exponential(float x) {
  float y = larger(x * 1.442695f, -150.0f);
  if (y > 128.0f) y = 128.0f;
  int n = (int)(y + 0.5f);
  n -= y + 0.5f < (float)n;
  float f = y - (float)n;
  float p = ((((((1.5252734e-05f * f + 0.0001540353f) * f + 0.0013333558f) * f + 0.009618129f) * f
              + 0.05550411f) * f + 0.2402265f) * f + 0.6931472f) * f + 1.0f;
  return p * power_of_two(n / 2) * power_of_two(n - n / 2);
}
#define FOR(i, n) for (int i = 0; i < (n); i++)
"""


@dataclass(frozen=True)
class Workload:
    name: str
    kind: str
    dtype: str
    write: Callable[[Script], str]


WORKLOADS: list[Workload] = []


def workload(kind: str, dtype: str = "f32") -> Callable[[Callable[[Script], str]], None]:
    return lambda write: WORKLOADS.append(Workload(write.__name__, kind, dtype, write))


def product(s: Script, m: int, k: int, n: int, transposed: bool = False) -> str:
    b = s.permute(s.tensor("b", n, k), 1, 0) if transposed else s.tensor("b", k, n)
    s.result(s.matmul(s.tensor("a", m, k), b))
    at = f"j * {k} + q" if transposed else f"q * {n} + j"
    return f"""FOR(i, {m}) FOR(j, {n}) {{
      T t = -0.0f; FOR(q, {k}) t += a[i * {k} + q] * b[{at}]; out[i * {n} + j] = t; }}"""


def softmax_of_rows(s: Script, x: Value) -> Value:
    def each_row(y: Value, fold: str) -> Value:
        return s.reshape(s.reduce(s.permute(y, 1, 0), fold), x.shape[0], 1)

    e = s.op("exp", s.op("sub", x, each_row(x, "max")))
    return s.op("mul", e, s.op("recip", each_row(e, "add")))


def softmax_in_c(row: str, n: int) -> str:
    return f"""float top = {row}[0], sum = 0; FOR(j, {n}) top = larger(top, {row}[j]);
      FOR(j, {n}) sum += {row}[j] = exponential({row}[j] - top);
      FOR(j, {n}) {row}[j] *= 1.0f / sum;"""


def current(s: Script, memory: Value, at: int, counter: Value) -> Value:
    """A load that stays in the counter's loop even if a user of it has no open range."""
    return s.get(memory, s.index((counter, 0), (at, 1)))


@workload("tensor")
def odd_matmul(s: Script) -> str:
    return product(s, 509, 613, 467)


@workload("tensor")
def skinny_matmul(s: Script) -> str:
    return product(s, 10, 300, 6000)


@workload("tensor")
def transposed_matmul(s: Script) -> str:
    return product(s, 500, 600, 550, transposed=True)


@workload("tensor", "i32")
def integer_matmul(s: Script) -> str:
    return product(s, 520, 500, 540)


@workload("tensor")
def distances(s: Script) -> str:
    m, n, k = 900, 1100, 120
    d = s.op("sub", s.tensor("a", m, 1, k), s.tensor("b", 1, n, k))
    s.result(s.reduce(s.permute(s.op("mul", d, d), 2, 0, 1), "add"))
    return f"""FOR(i, {m}) FOR(j, {n}) {{ float t = 0;
      FOR(q, {k}) {{ float d = a[i * {k} + q] - b[j * {k} + q]; t += d * d; }} out[i * {n} + j] = t; }}"""


@workload("tensor")
def pooling(s: Script) -> str:
    c, h, w = 96, 150, 200
    scaled = s.op("mul", s.tensor("x", 1, h, 2, w, 2), s.tensor("g", c, 1, 1, 1, 1))
    s.result(s.reduce(s.permute(scaled, 2, 4, 0, 1, 3), "max", 2))
    return f"""FOR(k, {c}) FOR(i, {h}) FOR(j, {w}) {{ float t = -1e30f;
      FOR(u, 2) FOR(v, 2) t = larger(t, x[(2 * i + u) * {2 * w} + 2 * j + v] * g[k]);
      out[(k * {h} + i) * {w} + j] = t; }}"""


@workload("tensor")
def softmax(s: Script) -> str:
    m, n = 1500, 2000
    s.result(softmax_of_rows(s, s.op("mul", s.tensor("a", m, 1), s.tensor("b", 1, n))))
    return f"""FOR(i, {m}) {{ float *row = out + i * {n}; FOR(j, {n}) row[j] = a[i] * b[j];
      {softmax_in_c('row', n)} }}"""


@workload("tensor")
def attention(s: Script) -> str:
    n, d = 1200, 64
    scores = s.matmul(s.tensor("q", n, d), s.permute(s.tensor("k", n, d), 1, 0))
    s.result(s.matmul(softmax_of_rows(s, s.op("mul", scores, 0.125)), s.tensor("v", n, d)))
    return f"""FOR(i, {n}) {{ float row[{n}];
      FOR(j, {n}) {{ float t = 0; FOR(e, {d}) t += q[i * {d} + e] * k[j * {d} + e]; row[j] = t * 0.125f; }}
      {softmax_in_c('row', n)}
      FOR(e, {d}) {{ float t = 0; FOR(j, {n}) t += row[j] * v[j * {d} + e]; out[i * {d} + e] = t; }} }}"""


@workload("tensor")
def training(s: Script) -> str:
    rows, features, classes, steps = 100, 784, 10, 100
    x, y = s.tensor("x", rows, features), s.tensor("y", rows, classes)
    w = s.tensor("w", features, classes)
    for _ in range(steps):
        miss = s.op("sub", s.op("relu", s.matmul(x, w)), y)
        loss = s.reduce(s.op("mul", miss, miss), "add", 2)
        w = s.op("add", w, s.op("mul", s.add(f"gradient {loss} {w}", w.shape), -0.0001))
    s.result(w)
    return f"""static float g[{rows}][{classes}]; memcpy(out, w, sizeof w);
      FOR(step, {steps}) {{
        FOR(i, {rows}) FOR(c, {classes}) {{
          float z = 0; FOR(f, {features}) z += x[i * {features} + f] * out[f * {classes} + c];
          g[i][c] = z > 0 ? 2 * (z - y[i * {classes} + c]) : 0; }}
        FOR(f, {features}) FOR(c, {classes}) {{
          float t = 0; FOR(i, {rows}) t += g[i][c] * x[i * {features} + f];
          out[f * {classes} + c] += t * -0.0001f; }} }}"""


@workload("loops")
def stencil(s: Script) -> str:
    n, steps = 300, 400
    grid, spare = s.output(n * n), s.alloc(n * n)
    grid = s.after(grid, s.add(f"store {grid} {s.tensor('a', n * n)}"))

    def smooth(source: Value, target: Value, heat: Value) -> Value:
        i, j = s.range(n - 2), s.range(n - 2)
        at = s.index((i, n), (j, 1), (n + 1, 1))
        total = heat
        for step in (-n, -1, 1, n):
            total = s.op("add", total, s.get(source, s.op("add", at, step)))
        return s.end(s.set(target, at, s.op("mul", total, 0.25)), i, j)

    t = s.range(steps)
    heat = s.get(s.input("h", steps), t)
    there = smooth(grid, spare, heat)
    back = smooth(s.after(spare, there), grid, heat)
    s.after(grid, s.end(f"{there} {back}", t))
    sweep = f"""FOR(i, {n - 2}) FOR(j, {n - 2}) {{ int at = i * {n} + j + {n + 1};
      TO[at] = (h[t] + FROM[at - {n}] + FROM[at - 1] + FROM[at + 1] + FROM[at + {n}]) * 0.25f; }}"""
    return f"""static float spare[{n * n}]; memcpy(out, a, sizeof a); FOR(t, {steps}) {{
      {sweep.replace('TO', 'spare').replace('FROM', 'out')}
      {sweep.replace('TO', 'out').replace('FROM', 'spare')} }}"""


@workload("loops")
def clamped_filter(s: Script) -> str:
    n, taps = 200_000, 301
    out, i, k = s.output(n), s.range(n), s.range(taps)
    low = s.op("max", s.index((i, 1), (k, 1), (-(taps // 2), 1)), 0)
    at = s.op("neg", s.op("max", s.op("neg", low), 1 - n))
    term = s.op("mul", s.get(s.input("x", n), at), s.get(s.input("w", taps), k))
    s.after(out, s.end(s.set(out, i, s.op("add", s.get(out, i), term)), i, k))
    return f"""FOR(i, {n}) FOR(k, {taps}) {{ int at = i + k - {taps // 2};
      out[i] += x[at < 0 ? 0 : at > {n - 1} ? {n - 1} : at] * w[k]; }}"""


@workload("loops")
def dot_products(s: Script) -> str:
    m, n, k = 450, 420, 500
    out, total = s.output(m * n), s.alloc(1)
    i, j, q = s.range(m), s.range(n), s.range(k)
    at = s.index((i, n), (j, 1))
    start = s.set(total, 0, s.get(out, at))
    running = s.after(total, start)
    a, b = s.get(s.input("a", m * k), s.index((i, k), (q, 1))), s.get(s.input("b", n * k), s.index((j, k), (q, 1)))
    summed = s.end(s.set(running, 0, s.op("add", s.get(running, 0), s.op("mul", a, b))), q)
    s.after(out, s.end(s.set(out, at, s.get(s.after(running, summed), 0)), i, j))
    return f"""FOR(i, {m}) FOR(j, {n}) {{ float t = out[i * {n} + j];
      FOR(q, {k}) t += a[i * {k} + q] * b[j * {k} + q]; out[i * {n} + j] = t; }}"""


@workload("loops")
def flat_counter(s: Script) -> str:
    m, n, k = 400, 380, 420
    out, t, q = s.output(m * n), s.range(m * n), s.range(k)
    a = s.get(s.input("a", m * k), s.index((s.op("div", t, n), k), (q, 1)))
    b = s.get(s.input("b", k * n), s.index((q, n), (s.op("mod", t, n), 1)))
    s.after(out, s.end(s.set(out, t, s.op("add", s.get(out, t), s.op("mul", a, b))), t, q))
    return f"FOR(t, {m * n}) FOR(q, {k}) out[t] += a[t / {n} * {k} + q] * b[q * {n} + t % {n}];"


@workload("loops")
def forces(s: Script) -> str:
    n = 9000
    out, x, i, j = s.output(n), s.input("x", n), s.range(n), s.range(n)
    d = s.op("sub", s.get(x, i), s.get(x, j))
    pull = s.op("fdiv", d, s.op("add", s.op("mul", d, d), 0.01))
    s.after(out, s.end(s.set(out, i, s.op("add", s.get(out, i), pull)), i, j))
    return f"FOR(i, {n}) FOR(j, {n}) {{ float d = x[i] - x[j]; out[i] += d * (1.0f / (d * d + 0.01f)); }}"


def square_product_in_c(n: int) -> str:
    return f"FOR(i, {n}) FOR(j, {n}) FOR(q, {n}) out[i * {n} + j] += a[i * {n} + q] * b[q * {n} + j];"


@workload("loops")
def register_blocks(s: Script) -> str:
    n, rows = 480, 4
    out, sums = s.output(n * n), s.alloc(rows * n)
    block, q, u, j = s.range(n // rows, "thread"), s.range(n), s.range(rows, "upcast"), s.range(n)
    a = s.get(s.input("a", n * n), s.index((block, rows * n), (u, n), (q, 1)))
    term = s.op("mul", a, s.get(s.input("b", n * n), s.index((q, n), (j, 1))))
    at = s.index((u, n), (j, 1))
    summed = s.after(sums, s.end(s.set(sums, at, s.op("add", s.get(sums, at), term)), q, u, j))
    e = s.range(rows * n)
    s.after(out, s.end(s.set(out, s.index((block, rows * n), (e, 1)), s.get(summed, e)), block, e))
    return square_product_in_c(n)


@workload("loops")
def shared_tiles(s: Script) -> str:
    n, side = 400, 16
    out, tiles = s.output(n * n), n // side
    block, step = s.range(tiles * tiles, "global"), s.range(tiles)
    row, column = s.op("div", block, tiles), s.op("mod", block, tiles)

    def phase() -> tuple[Value, Value, Value]:
        t = s.range(side * side, "local")
        return t, s.op("div", t, side), s.op("mod", t, side)

    def staged(name: str, down: Value, across: Value) -> Value:
        shared, (t, y, x) = s.alloc(side * side), phase()
        element = s.get(s.input(name, n * n), s.index((down, side * n), (y, n), (across, side), (x, 1)))
        return s.after(shared, s.end(s.set(shared, t, element), t))

    a, b = staged("a", row, step), staged("b", step, column)
    (t, y, x), q = phase(), s.range(side)
    term = s.op("mul", s.get(a, s.index((y, side), (q, 1))), s.get(b, s.index((q, side), (x, 1))))
    at = s.index((row, side * n), (y, n), (column, side), (x, 1))
    s.after(out, s.end(s.set(out, at, s.op("add", s.get(out, at), term)), block, step, t, q))
    return square_product_in_c(n)


@workload("serial")
def two_pole_filter(s: Script) -> str:
    steps = 20_000_000
    out, i = s.output(2), s.range(steps)
    x, near, far = s.get(s.input("x", 4096), s.op("mod", i, 4096)), current(s, out, 0, i), current(s, out, 1, i)
    first = s.set(out, 0, s.op("add", s.op("mul", near, 0.5), s.op("add", s.op("mul", far, -0.3), x)))
    second = s.set(s.after(out, first), 1, near)
    s.after(out, s.end(f"{first} {second}", i))
    return f"""FOR(i, {steps}) {{ float near = out[0];
      out[0] = near * 0.5f + (out[1] * -0.3f + x[i % 4096]); out[1] = near; }}"""


@workload("serial", "i32")
def generator(s: Script) -> str:
    steps = 20_000_000
    out, i = s.output(1), s.range(steps)
    state = s.op("mod", s.op("add", s.op("mul", current(s, out, 0, i), 75), i), 65537)
    s.after(out, s.end(s.set(out, 0, state), i))
    return f"FOR(i, {steps}) out[0] = (out[0] * 75 + i) % 65537;"


@workload("serial")
def prefix_sums(s: Script) -> str:
    n, rounds = 10_000, 3000
    out, t, i = s.output(n + 1), s.range(rounds), s.range(n)
    term = s.op("mul", s.get(s.input("x", n), i), s.get(s.input("g", rounds), t))
    s.after(out, s.end(s.set(out, s.op("add", i, 1), s.op("add", s.get(out, i), term)), t, i))
    return f"FOR(t, {rounds}) FOR(i, {n}) out[i + 1] = out[i] + x[i] * g[t];"
