"""The module asteroid, against the course's formulas in NumPy."""

import unittest

import asteroid
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

N, RHO, G, K, GAMMA, DT = 30, 2.0, 0.864989, 1e4, 50.0, 1e-3
SCHEMES = asteroid.runge_kutta, asteroid.velocity_verlet


def offsets(x):
    apart = x[:, None] - x[None]
    distance = np.linalg.norm(apart, axis=2) + np.diag(np.full(len(x), np.inf))
    return apart / distance[..., None], distance


def gravity(x, mmG):
    normal, distance = offsets(x)
    return -(mmG * normal / distance[..., None] ** 2).sum(axis=1)


def contacts(x, v, sRad):
    normal, distance = offsets(x)
    overlap = np.maximum(sRad - distance, 0)
    parting = ((v[:, None] - v[None]) * normal).sum(axis=2)
    push = np.maximum(K * overlap**1.5 - GAMMA * parting, 0) * (overlap > 0)
    return (push[..., None] * normal).sum(axis=1)


class Course(unittest.TestCase):
    def setUp(self):
        random = np.random.default_rng(1)
        self.R = random.uniform(0.5, 1, (N, 1))
        self.x = asteroid.random_initial_conditions(N, 0.6, 0, 12, 0, 12, seed=1)
        self.v = random.normal(size=(N, 2))
        self.sRad, self.iM, self.mmG = asteroid.compute_prefactors(RHO, G, self.R)
        self.rest = self.sRad, self.iM, self.mmG, K, GAMMA, DT

    def acceleration(self, x, v):
        return self.iM * (gravity(x, self.mmG) + contacts(x, v, self.sRad))

    def test_positions_are_inside_and_apart_however_R_is_given(self):
        first = asteroid.random_initial_conditions(N, self.R.max(), -10, 10, 5, 30, 7)
        self.assertEqual(first.shape, (N, 2))
        self.assertTrue(((first - self.R >= [-10, 5]) & (first + self.R <= [10, 30])).all())
        self.assertTrue((offsets(first)[1] >= self.sRad).all())
        for n, R in [(N, self.R), (np.int64(N), self.R.ravel()), (float(N), self.R.tolist())]:
            again = asteroid.random_initial_conditions(
                n=n, R=R, xmin=-10, xmax=10, ymin=5, ymax=30, seed=7
            )
            assert_array_equal(again, first)

    def test_without_a_seed_numpy_decides(self):
        def draw():
            return asteroid.random_initial_conditions(3, 1, 0, 50, 0, 50)

        np.random.seed(4)
        first = draw()
        self.assertFalse(np.array_equal(draw(), first))
        np.random.seed(4)
        assert_array_equal(draw(), first)

    def test_prefactors(self):
        mass = RHO * 4 / 3 * np.pi * self.R**3
        for R in self.R, self.R.ravel(), self.R.tolist(), np.hstack([self.R, self.R])[:, :1]:
            sRad, iM, mmG = asteroid.compute_prefactors(rho=2, G=G, R=R)
            self.assertEqual((sRad.shape, iM.shape, mmG.shape), ((N, N), (N, 1), (N, N, 1)))
            assert_allclose(sRad, self.R + self.R.T)
            assert_allclose(iM, 1 / mass)
            assert_allclose(mmG[..., 0], G * mass * mass.T)

    def test_forces(self):
        pushes = contacts(self.x, self.v, self.sRad)
        self.assertGreater(np.count_nonzero(pushes), 10)
        found = asteroid.compute_contacts(x=self.x, v=self.v, sRad=self.sRad, k=K, gamma=GAMMA)
        assert_allclose(found, pushes, rtol=1e-10)
        for mmG in self.mmG, self.mmG[..., 0], np.asfortranarray(self.mmG):
            found = asteroid.compute_gravity(x=np.asfortranarray(self.x), mmG=mmG)
            assert_allclose(found, gravity(self.x, self.mmG), rtol=1e-10)

    def test_lists_of_integers_can_be_read(self):
        f = asteroid.compute_gravity([[0, 0], [2, 0]], [[0, 8], [8, 0]])
        assert_array_equal(f, [[2, 0], [-2, 0]])
        f = asteroid.compute_contacts(
            [[0, 0], [0, 1]], [[0, 0]] * 2, [[5, 5]] * 2, 3, np.array([0])
        )
        assert_array_equal(f, [[0, -24], [0, 24]])

    def test_runge_kutta_is_the_classical_scheme(self):
        def rate(state):
            return np.array([state[1], self.acceleration(*state)])

        state = np.array([self.x, self.v])
        k1 = rate(state)
        k2 = rate(state + DT / 2 * k1)
        k3 = rate(state + DT / 2 * k2)
        k4 = rate(state + DT * k3)
        names = dict(zip(["sRad", "iM", "mmG", "k", "gamma", "dt"], self.rest))
        asteroid.runge_kutta(x=self.x, v=self.v, **names)
        assert_allclose([self.x, self.v], state + DT / 6 * (k1 + 2 * k2 + 2 * k3 + k4), rtol=1e-10)

    def test_velocity_verlet(self):
        a = self.acceleration(self.x, self.v)
        x = self.x + DT * self.v + DT**2 / 2 * a
        v = self.v + DT / 2 * (a + self.acceleration(x, self.v + DT * a))
        names = dict(zip(["sRad", "iM", "mmG", "k", "gamma", "dt"], self.rest))
        asteroid.velocity_verlet(x=self.x, v=self.v, **names)
        assert_allclose([self.x, self.v], [x, v], rtol=1e-10)

    def test_any_view_is_updated_in_place_and_returned(self):
        for scheme in SCHEMES:
            expected = scheme(self.x.copy(), self.v.copy(), *self.rest)
            state, spaced = np.empty((N, 4)), np.empty((2 * N, 2))
            unaligned = np.zeros(16 * N + 1, dtype=np.uint8)[1:].view(float).reshape(N, 2)
            for x, v in [
                (state[:, :2], state[:, 2:]),
                (spaced[::2], spaced[::-2]),
                (np.empty((2, N)).T, np.empty((N, 2), dtype=">f8")),
                (unaligned, np.empty((N, 2), dtype=np.longdouble)),
            ]:
                x[:], v[:] = self.x, self.v
                returned = scheme(x, v, *self.rest)
                self.assertTrue(returned[0] is x and returned[1] is v)
                assert_array_equal([x, v], expected)

    def test_what_cannot_be_updated_is_refused_and_nothing_changes(self):
        x, v = self.x.copy(), self.v.copy()
        sRad, iM, mmG = self.rest[:3]
        for error, reason, arguments in [
            (TypeError, "v is updated in place.*not list", (x, v.tolist(), *self.rest)),
            (TypeError, "not of int64", (x, np.zeros((N, 2), dtype=np.int64), *self.rest)),
            (ValueError, "read-only", (x, np.broadcast_to(0.0, (N, 2)), *self.rest)),
            (ValueError, "share memory", (x, x[::-1], *self.rest)),
            (ValueError, r"x has shape \(2, 30\)", (x.T, v.T, *self.rest)),
            (ValueError, r"v has shape \(29, 2\); give \(30, 2\)", (x, v[1:], *self.rest)),
            (ValueError, r"sRad has shape \(30, 1\)", (x, v, iM, sRad, mmG, K, GAMMA, DT)),
            (ValueError, r"mmG has shape", (x, v, sRad, iM, mmG[1:], K, GAMMA, DT)),
            (ValueError, "k is -1", (x, v, sRad, iM, mmG, -1, GAMMA, DT)),
            (ValueError, "dt has shape", (x, v, sRad, iM, mmG, K, GAMMA, [DT, DT])),
            (TypeError, "gamma must be real", (x, v, sRad, iM, mmG, K, "50", DT)),
            (ArithmeticError, "dt", (x, v, sRad, iM, mmG, K, GAMMA, 1e300)),
        ]:
            for scheme in SCHEMES:
                self.assertRaisesRegex(error, reason, scheme, *arguments)
        assert_array_equal([x, v], [self.x, self.v])

    def test_a_step_that_overflows_single_precision_is_not_taken(self):
        x, v = self.x.copy(), self.v.astype(np.float32)
        heavy = self.sRad, self.iM, self.mmG * 1e45, K, GAMMA, DT
        self.assertRaisesRegex(ArithmeticError, "float32", asteroid.velocity_verlet, x, v, *heavy)
        assert_array_equal([x, v], [self.x, self.v.astype(np.float32)])

    def test_messages_name_the_remedy(self):
        with self.assertRaisesRegex(ValueError, r"\(1, 30\); give \(n, 1\)"):
            asteroid.compute_prefactors(RHO, G, self.R.T)
        with self.assertRaisesRegex(ValueError, "use compute_prefactors"):
            asteroid.compute_gravity(self.x, self.mmG * np.nan)
        with self.assertRaisesRegex(TypeError, "seed must be a whole number"):
            asteroid.random_initial_conditions(2, 1, 0, 9, 0, 9, np.random.default_rng())

    def test_wrong_starts_are_refused(self):
        place = asteroid.random_initial_conditions
        self.assertRaisesRegex(ValueError, "whole number", place, -1, 1, 0, 9, 0, 9)
        self.assertRaisesRegex(ValueError, "whole number", place, 2.5, 1, 0, 9, 0, 9)
        self.assertRaisesRegex(ValueError, "R has shape", place, 3, [1, 1], 0, 9, 0, 9)
        self.assertRaisesRegex(ValueError, "above 0", place, 2, [1, -1], 0, 9, 0, 9)
        self.assertRaisesRegex(ValueError, "xmax - xmin", place, 2, 1, 9, 0, 0, 9)
        self.assertRaisesRegex(ValueError, "seed", place, 2, 1, 0, 9, 0, 9, -1)
        self.assertRaises(ValueError, place, 100, 1, 0, 9, 0, 9)
        self.assertRaisesRegex(ValueError, "each grain", asteroid.compute_prefactors, 1, 1, 1)
        self.assertRaisesRegex(ValueError, "R has", asteroid.compute_prefactors, 1, 1, self.sRad)
        self.assertEqual(place(0, 1, 0, 9, 0, 9).shape, (0, 2))


if __name__ == "__main__":
    unittest.main()
