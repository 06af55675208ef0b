"""Writes assets/data/synthetic-quake.at2, an artificial earthquake in PEER's form.

    python3 tests/studies/synthetic_quake.py > assets/data/synthetic-quake.at2

Noise with a Kanai-Tajimi spectrum, cut at low frequencies as Clough and Penzien do, is put under
an envelope and corrected so that the ground ends at rest where it began.
"""

import math
import random

SEED = 1
STEP = 0.02  # s
POINTS = 1001
PEAK = 0.3  # g
SOIL_FREQUENCY, SOIL_DAMPING = 2.5, 0.6  # Hz; firm ground
CUT_FREQUENCY, CUT_DAMPING = 0.25, 0.6  # Hz
TOP_FREQUENCY, WAVES = 15.0, 600  # Hz
RISE_END, DECAY_START = 2.0, 8.0  # s
DURATION = STEP * (POINTS - 1)


def power(frequency: float) -> float:
    """The spectral density, up to a constant."""
    soil = (frequency / SOIL_FREQUENCY) ** 2
    cut = (frequency / CUT_FREQUENCY) ** 2
    damping = 4 * SOIL_DAMPING**2 * soil
    kanai_tajimi = (1 + damping) / ((1 - soil) ** 2 + damping)
    return kanai_tajimi * cut**2 / ((1 - cut) ** 2 + 4 * CUT_DAMPING**2 * cut)


def noise(times: list[float]) -> list[float]:
    """A sum of waves with random phases."""
    generator = random.Random(SEED)
    frequencies = [TOP_FREQUENCY * (k + 1) / WAVES for k in range(WAVES)]
    waves = [(math.sqrt(power(f)), f, generator.random()) for f in frequencies]
    return [
        sum(size * math.cos(math.tau * (f * time + phase)) for size, f, phase in waves)
        for time in times
    ]


def envelope(time: float) -> float:
    if time < RISE_END:
        return (time / RISE_END) ** 2
    return min(1.0, (DURATION - time) / (DURATION - DECAY_START)) ** 2


def final_motion(accelerations: list[float]) -> tuple[float, float]:
    """The last velocity and displacement, exact for straight lines between the points."""
    velocity = displacement = 0.0
    for before, after in zip(accelerations, accelerations[1:], strict=False):
        displacement += STEP * velocity + STEP**2 * (2 * before + after) / 6
        velocity += STEP * (before + after) / 2
    return velocity, displacement


def brought_to_rest(accelerations: list[float], times: list[float]) -> list[float]:
    """Subtracts the multiples of envelope and time x envelope that cancel the final motion."""
    flat = [envelope(time) for time in times]
    ramp = [time * envelope(time) for time in times]
    (v, d), (v_flat, d_flat), (v_ramp, d_ramp) = map(final_motion, (accelerations, flat, ramp))
    determinant = v_flat * d_ramp - v_ramp * d_flat
    flats = (v * d_ramp - v_ramp * d) / determinant
    ramps = (v_flat * d - v * d_flat) / determinant
    return [a - flats * f - ramps * r for a, f, r in zip(accelerations, flat, ramp, strict=True)]


def main() -> None:
    times = [STEP * i for i in range(POINTS)]
    shaken = [envelope(time) * value for time, value in zip(times, noise(times), strict=True)]
    record = brought_to_rest(shaken, times)
    scale = PEAK / max(map(abs, record))
    print("SYNTHETIC RECORD FOR RUBBLE'S EXAMPLES: NOT A REAL EARTHQUAKE, NOT FOR DESIGN")
    print(f"Kanai-Tajimi noise ({SOIL_FREQUENCY} Hz, damping {SOIL_DAMPING}), seed {SEED}")
    print("ACCELERATION TIME SERIES IN UNITS OF G")
    print(f"NPTS= {POINTS:6d}, DT= {STEP:7.4f} SEC")
    for first in range(0, POINTS, 5):
        print("".join(f"{scale * value + 0.0:15.6E}" for value in record[first : first + 5]))


if __name__ == "__main__":
    main()
