"""The course's Verlet step in vectorised NumPy, on the course's arrays, written two ways."""

import numpy as np


def contact_forces(i, offset, distance, parting, reach, k, gamma, count):
    """Sums the law over the touching pairs (i, j) alone, which are few."""
    normal = offset / distance[:, None]
    push = np.maximum(0, k * (reach - distance) ** 1.5 - gamma * (parting * normal).sum(1))
    return np.column_stack([np.bincount(i, push * part, count) for part in normal.T])


def broadcast_forces(x, v, sRad, mmG, k, gamma):
    """Offsets as n x n x 2, which is what the course's n x n x 1 shape of mmG is for."""
    offset = x[:, None] - x
    distance = np.sqrt(np.einsum("ijk,ijk->ij", offset, offset))
    np.fill_diagonal(distance, np.inf)
    gravity = -(mmG / (distance * distance * distance)[..., None] * offset).sum(1)
    i, j = np.nonzero(distance < sRad)
    touching = (offset[i, j], distance[i, j], v[i] - v[j], sRad[i, j])
    return gravity + contact_forces(i, *touching, k, gamma, len(x))


class TunedForces:
    """One matrix an axis, no temporaries, and the sum over pairs as a matrix product."""

    def __init__(self, count):
        self.squared, self.work = np.empty((2, count, count))

    def __call__(self, x, v, sRad, mmG, k, gamma):
        squared, work = self.squared, self.work
        for matrix, along in zip((squared, work), x.T.copy(), strict=True):
            np.square(np.subtract.outer(along, along, out=matrix), out=matrix)
        squared += work
        np.fill_diagonal(squared, np.inf)
        distance = np.sqrt(squared, out=work)
        i, j = np.divmod(np.flatnonzero(distance < sRad), len(x))
        touching = (x[i] - x[j], distance[i, j], v[i] - v[j], sRad[i, j])
        pull = np.divide(mmG[..., 0], np.multiply(squared, distance, out=work), out=work)
        sums = pull @ np.column_stack([x, np.ones(len(x))])
        return sums[:, :2] - sums[:, 2:] * x + contact_forces(i, *touching, k, gamma, len(x))


def velocity_verlet(forces, x, v, sRad, iM, mmG, k, gamma, dt):
    start = iM * forces(x, v, sRad, mmG, k, gamma)
    x += dt * (v + dt / 2 * start)
    v += dt / 2 * (start + iM * forces(x, v + dt * start, sRad, mmG, k, gamma))
