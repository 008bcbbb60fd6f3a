"""Samples in the plane, and ways to draw them, for the chapters on support vector machines."""

import numpy as np

from numeric import svm

POSITIVE = {"marker": "x", "color": "C4", "linestyle": "", "markersize": 5}
NEGATIVE = {"marker": "o", "color": "C0", "linestyle": "", "markersize": 5, "markerfacecolor": "none"}


def two_clouds(rng, count=15):
    """Class 1 in the unit disc around (1.5, 1.5), and class 0 in the one around (−1.5, −1.5)."""
    y = np.repeat([1, 0], count)
    angle, radius = rng.uniform(0, 2 * np.pi, 2 * count), np.sqrt(rng.uniform(0, 1, 2 * count))
    return (3 * y - 1.5)[:, None] + radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]), y


def wave(rng, count, noise=0.3):
    """Class 1 above a sine wave and class 0 below it, in equal numbers. Noise moves some across."""
    points = rng.uniform(-2, 2, (count, 2))
    height = above_wave(points) + rng.normal(0, noise, count)
    return points, (height > np.median(height)).astype(int)


def above_wave(points):
    return points[:, 1] - np.sin(2.5 * points[:, 0])


def frame(ax, low, high):
    """Equal scales, so that right angles and distances look true."""
    ax.set(xlim=(low, high), ylim=(low, high), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")


def draw_samples(ax, points, y):
    ax.plot(*points[y == 1].T, label="$y = 1$", **POSITIVE)
    ax.plot(*points[y == 0].T, label="$y = 0$", **NEGATIVE)


def draw_line(ax, theta, level=0, **style):
    """The line on which the score is `level`."""
    w = np.asarray(theta[1:])
    foot = (level - theta[0]) * w / (w @ w)
    ax.axline(foot, foot + [-w[1], w[0]], **style)


def on_grid(ax, function, steps=90):
    """Coordinates that fill the axes, and a function of a table of points at them."""
    across, up = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
    return across, up, function(np.column_stack([across.ravel(), up.ravel()])).reshape(across.shape)


def draw_regions(ax, machine: svm.Machine):
    """The machine's boundary, with each side tinted in the colour of its class."""
    grid = on_grid(ax, machine.decision)
    ax.contourf(*grid, levels=[-np.inf, 0, np.inf], colors=["C0", "C4"], alpha=0.12)
    ax.contour(*grid, levels=[0], colors="black")


def legend_beside(ax):
    ax.set_anchor("W")  # or the axes would shift as a slider changes the legend's width
    ax.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))
