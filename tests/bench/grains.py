"""Grains as a table of named columns, and their files."""

import numpy as np

DENSITY = 2.0  # t/m3
G = 6.67430e-11 * 1000 * 3600**2


class Grains(dict):
    @classmethod
    def read(cls, path):
        with open(path) as file:
            names = file.readline().strip().split(",")
            return cls(zip(names, np.loadtxt(file, delimiter=",", ndmin=2).T, strict=True))

    @classmethod
    def of(cls, position, radius, velocity=None):
        grains = cls(zip("xyz", position.T, strict=False))
        velocity = np.zeros_like(position) if velocity is None else velocity
        grains.update(zip(("vx", "vy", "vz"), velocity.T, strict=False))
        grains.update(radius=radius, mass=DENSITY * 4 * np.pi / 3 * radius**3)
        return grains

    @property
    def dim(self):
        return 3 if "z" in self else 2

    @property
    def count(self):
        return len(self["x"])

    def vector(self, prefix="", width=None):
        """Columns such as vx, vy and vz side by side, with zeros for a z that is absent."""
        absent = np.zeros(self.count)
        axes = "xyz"[: width or self.dim]
        return np.column_stack([self.get(prefix + axis, absent) for axis in axes])

    def write(self, path):
        draft = path.with_suffix(".part")
        table = np.column_stack(list(self.values()))
        np.savetxt(draft, table, "%.12g", ",", header=",".join(self), comments="")
        return draft.replace(path)

    def in_spatial_order(self):
        """Sorted along a Morton curve, so that a peer that never sorts has warm caches too."""
        position = self.vector()
        cell = ((position - position.min(0)) / np.ptp(position, axis=0).max() * 1023).astype(int)
        code = sum(
            (cell[:, axis] >> bit & 1) << (self.dim * bit + axis)
            for bit in range(10)
            for axis in range(self.dim)
        )
        order = np.argsort(code, kind="stable")
        return Grains({name: column[order] for name, column in self.items()})

    def exact_acceleration(self, rows):
        """All pairs, in double precision."""
        position, found = self.vector(width=3).T.copy(), []
        for row in rows:
            offset = position - position[:, [row]]
            squared = np.einsum("ij,ij->j", offset, offset)
            squared[row] = np.inf
            found.append(G * offset @ (self["mass"] / (squared * np.sqrt(squared))))
        return np.array(found)


def rms_error(found, exact):
    return np.linalg.norm(found - exact) / np.linalg.norm(exact)
