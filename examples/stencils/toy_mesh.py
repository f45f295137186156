# A periodic 3 x 3 mesh. Edge v goes right from vertex v, and edge 9 + v goes down from it.
Vertex = Dimension("Vertex")
Edge = Dimension("Edge")


def along_row(v, step):
    return v // 3 * 3 + (v + step) % 3


class V2E(Connectivity[Vertex, Edge]):
    max_neighbors = 4
    has_skip_values = False
    RIGHT, UP, LEFT, DOWN = range(4)
    table = [[v, 9 + (v + 6) % 9, along_row(v, -1), 9 + v] for v in range(9)]


class E2V(Connectivity[Edge, Vertex]):
    max_neighbors = 2
    has_skip_values = False
    table = [[e, along_row(e, 1)] if e < 9 else [e - 9, (e + 3) % 9] for e in range(18)]


@gt.local_operator
def around(edges):
    return sum(edges(V2E))


@gt.local_operator
def below(vertices):
    return vertices(V2E.DOWN | E2V(1))


@gt.local_operator
def weighted(edges, weights):
    return sum(e * w for e, w in zip(edges(V2E), weights(V2E)))


@gt.program(connectivities=[V2E, E2V])
def toy_mesh(edge_ids, vertex_ids, weights, sums, next_row, products):
    around[sums.domain](edge_ids, out=sums)
    below[next_row.domain](vertex_ids, out=next_row)
    weighted[products.domain](edge_ids, weights, out=products)


vertices = IndexRange[Vertex](0, 9)
edge_ids = Field(IndexRange[Edge](0, 18), range(18))
vertex_ids = Field(vertices, range(9))
weights = Field(vertices * IndexRange[V2E](0, 4), random(5))
sums = Field(vertices, dtype=int)
next_row = Field(vertices, dtype=int)
products = Field(vertices)
toy_mesh(edge_ids, vertex_ids, weights, sums, next_row, products)

assert sums == [26, 27, 31, 29, 30, 34, 41, 42, 46]
assert next_row == [3, 4, 5, 6, 7, 8, 0, 1, 2]
