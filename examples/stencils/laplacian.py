# The five-point Laplacian, its diagonal form, and the Laplacian of the Laplacian.
I = Dimension("I")
J = Dimension("J")


@gt.local_operator
def laplacian(u):
    return -4.0 * u + u(I + 1) + u(I - 1) + u(J + 1) + u(J - 1)


@gt.local_operator
def diagonal(u):
    return -4.0 * u + u(I + 1, J + 1) + u(I + 1, J - 1) + u(I - 1, J + 1) + u(I - 1, J - 1)


@gt.local_operator
def twice(u):
    return laplacian(laplacian[...](u))


@gt.program
def laplacians(u, lap, skew, laplap):
    laplacian[lap.domain](u, out=lap)
    diagonal[skew.domain](u, out=skew)
    twice[laplap.domain](u, out=laplap)


inside = Domain[I, J]((0, 5), (0, 7))
u = Field(Domain[I, J]((-2, 7), (-2, 9)), random(1))
lap = Field(inside)
skew = Field(inside)
laplap = Field(inside)
laplacians(u, lap, skew, laplap)
