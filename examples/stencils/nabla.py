# A finite-volume gradient on an open mesh, whose corners have fewer edges than its middle:
#
#     0 - 1 - 2
#     |   |   |
#     3 - 4 - 5
Vertex = Dimension("Vertex")
Edge = Dimension("Edge")


class E2V(Connectivity[Edge, Vertex]):
    max_neighbors = 2
    has_skip_values = False
    table = [[0, 1], [1, 2], [3, 4], [4, 5], [0, 3], [1, 4], [2, 5]]


class V2E(Connectivity[Vertex, Edge]):
    max_neighbors = 3
    has_skip_values = True
    table = [[0, 4, -1], [0, 1, 5], [1, -1, 6], [2, 4, -1], [2, 3, 5], [-1, 3, 6]]


@gt.local_operator
def on_edge(p, normal):
    return normal * (p(E2V(0)) + p(E2V(1))) / 2


@gt.local_operator
def component(p, normal, sign, volume):
    z = on_edge[...](p, normal)
    return sum(flux * s for flux, s in zip(z(V2E), sign(V2E))) / volume


@gt.local_operator
def gradient(p, normals, sign, volume):
    return [component(p, normal, sign, volume) for normal in normals]


@gt.program(connectivities=[E2V, V2E])
def nabla(p, normals, sign, volume, dx, dy):
    gradient[p.domain](p, normals, sign, volume, out=(dx, dy))


vertices = IndexRange[Vertex](0, 6)
edges = IndexRange[Edge](0, 7)
p = Field(vertices, random(1))
sx = Field(edges, random(2, low=-1))
sy = Field(edges, random(3, low=-1))
sign = Field(
    vertices * IndexRange[V2E](0, 3),
    [[1, 1, 0], [-1, 1, 1], [-1, 0, 1], [1, -1, 0], [-1, 1, -1], [0, -1, -1]],
    dtype=float,
)
volume = Field(vertices, random(4, low=1, high=2))
dx = Field(vertices)
dy = Field(vertices)
nabla(p, (sx, sy), sign, volume, dx, dy)
