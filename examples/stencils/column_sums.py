# Running sums. A scan is inclusive, and starts at the edge of the domain that it is applied to.
K = Dimension("K")


@gt.local_operator
def add(total, x):
    return total + x


@gt.program(sequential_axis=K)
def column_sums(x, forward, backward, partial):
    scan(add, forward=True, init=0)[x.domain](x, out=forward)
    scan(add, forward=False, init=0)[x.domain](x, out=backward)
    scan(add, forward=True, init=0)[IndexRange[K](2, 7)](x, out=partial)


column = IndexRange[K](0, 7)
x = Field(column, range(7))
forward = Field(column, dtype=int)
backward = Field(column, dtype=int)
partial = Field(column, dtype=int)
column_sums(x, forward, backward, partial)

assert forward == [0, 1, 3, 6, 10, 15, 21]
assert backward == [21, 21, 20, 18, 15, 11, 6]
assert partial == [0, 0, 2, 5, 9, 14, 20]
