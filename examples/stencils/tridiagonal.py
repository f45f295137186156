# Solves a x(k-1) + b x(k) + c x(k+1) = d in each column: a scan down it and a scan back up.
I = Dimension("I")
J = Dimension("J")
K = Dimension("K")


@gt.scan(forward=True, init=(0.0, 0.0))
def eliminate(state, a, b, c, d):
    p, q = state
    m = b - a * p
    return c / m, (d - a * q) / m


@gt.scan(forward=False, init=0.0)
def substitute(x_next, p, q):
    return q - p * x_next


@gt.column_operator
def solve(a, b, c, d):
    p, q = eliminate(a, b, c, d)
    return substitute(p, q)


@gt.program(sequential_axis=K)
def tridiagonal(a, b, c, d, x):
    solve[x.domain](a, b, c, d, out=[x])


grid = Domain[I, J, K]((0, 3), (0, 7), (0, 5))
a = Field(grid, random(1))
b = Field(grid, random(2, low=3, high=4))
c = Field(grid, random(3))
d = Field(grid, random(4))
x = Field(grid)
tridiagonal(a, b, c, d, x)
