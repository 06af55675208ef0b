"""How densely equal spheres pack when a cloud of them collapses."""

import numpy as np
from laboratory import SELF_GRAVITY, draw_published, panels, print_table, rough, vectors, verdict

COUNT = 1500
INSIDE = 0.7  # of the pile's radius, which leaves out the two outer layers
# Agnolin and Roux 2007: packing and contacts a loaded grain, by friction.
PUBLISHED = {0: (0.639, 6), 0.3: (0.593, 4.5)}
BANDS = (0.02, 0.5)
SEEDS = (1, 2)
HOURS = {0: 18, 0.3: 6}  # without friction a pile sloshes for longer
YOUNG = 10_000  # Pa, for overlaps under a thousandth of a diameter


def collapsed(lab, friction, seed):
    cloud = {"grains.count": COUNT, "grains.radius": 1, "grains.fill": 0.2, "world.seed": seed}
    keys = SELF_GRAVITY | rough(friction) | cloud | {"contact.young": YOUNG}
    return lab.run(f"packing-{friction}-{seed}", keys | {"time.until": f"{HOURS[friction]} h"})


def share_within(reach, distance):
    """The share of a unit sphere that lies within `reach` of a point at that distance from it."""
    d = np.clip(distance, reach - 1, reach + 1)
    return (reach + 1 - d) ** 2 * (d**2 + 2 * d * (reach + 1) - 3 * (reach - 1) ** 2) / (16 * d)


def loaded_contacts(touching, least):
    """Each grain's contacts once those with too few to bear a load have been taken away."""
    while True:
        contacts = touching.sum(1)
        loose = (contacts > 0) & (contacts < least)
        if not loose.any():
            return contacts
        touching = touching & ~loose & ~loose[:, None]


class Pile:
    def __init__(self, grains, friction):
        position = vectors(grains[grains["clump"] == 0])
        self.distance = np.linalg.norm(position - position.mean(0), axis=1)
        self.radius = np.sqrt(5 / 3 * np.mean(self.distance**2))
        self.overlap = 2 - np.linalg.norm(position[:, None] - position, axis=2)
        np.fill_diagonal(self.overlap, 0)
        self.contacts = loaded_contacts(self.overlap > 0, 2 if friction else 4)

    def within(self, share):
        """Packing, contacts a loaded grain, and mean overlap over diameter."""
        reach = share * self.radius
        inside = self.distance < reach
        overlap = self.overlap[inside]
        return (
            share_within(reach, self.distance).sum() / reach**3,
            self.contacts[inside & (self.contacts > 0)].mean(),
            overlap[overlap > 0].mean() / 2,
        )


def study(lab, name, friction):
    across = "Radius of the sample over the pile's"
    figure, *plots = panels((across, "Packing"), (across, "Contacts a loaded grain"))
    shares, rows = np.linspace(0.35, 1, 27), []
    for axes, value, band in zip(plots, PUBLISHED[friction], BANDS):
        draw_published(axes, shares, value, value - band, value + band, "Agnolin and Roux")
        axes.axvline(INSIDE, color="0.5", linewidth=0.5)
    for seed in SEEDS:
        pile = Pile(collapsed(lab, friction, seed).grains, friction)
        for axes, curve in zip(plots, np.transpose([pile.within(share) for share in shares])):
            axes.plot(shares, curve, label=f"rubble, seed {seed}")
        packing, contacts, overlap = pile.within(INSIDE)
        dense, linked = PUBLISHED[friction]
        rows.append(
            {
                "Seed": seed,
                "Mean overlap, of a diameter": f"{overlap:.3%}",
                "Packing": f"{packing:.3f}",
                f"Within {BANDS[0]} of {dense}": verdict(abs(packing - dense) <= BANDS[0]),
                "Contacts a loaded grain": f"{contacts:.2f}",
                f"Within {BANDS[1]} of {linked}": verdict(abs(contacts - linked) <= BANDS[1]),
                "In the whole pile": f"{pile.contacts[pile.contacts > 0].mean():.2f}",
            }
        )
    print_table(f"Packing at friction {friction}", rows)
    plots[0].legend()
    lab.save(figure, name)


def smooth_packing(lab):
    """The inside of a frictionless pile, against Agnolin and Roux."""
    study(lab, "smooth-packing", 0)


def rough_packing(lab):
    """The same at a friction of 0.3."""
    study(lab, "rough-packing", 0.3)
