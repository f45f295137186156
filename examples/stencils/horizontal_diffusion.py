# Fourth-order horizontal diffusion with a flux limiter. It needs a halo of two points.
I = Dimension("I")
J = Dimension("J")


@gt.local_operator
def laplacian(u):
    return -4.0 * u + u(I + 1) + u(I - 1) + u(J + 1) + u(J - 1)


@gt.local_operator
def limited_flux(u, axis):
    lap = laplacian[...](u)
    flux = lap - lap(axis + 1)
    if flux * (u(axis + 1) - u) > 0.0:
        flux = 0.0
    return flux


@gt.local_operator
def diffuse(u, coeff):
    fx = limited_flux[...](u, I)
    fy = limited_flux[...](u, J)
    return u - coeff * (fx - fx(I - 1) + fy - fy(J - 1))


@gt.program
def horizontal_diffusion(u, coeff, out):
    diffuse[out.domain](u, coeff, out=out)


inside = Domain[I, J]((0, 5), (0, 7))
u = Field(Domain[I, J]((-2, 7), (-2, 9)), random(2))
coeff = Field(inside, random(3))
out = Field(inside)
horizontal_diffusion(u, coeff, out)
