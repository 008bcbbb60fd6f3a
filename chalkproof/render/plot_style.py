"""The one style of all figures. Each is drawn once, for a light page, and its colours are turned for a dark one."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Any

# After Okabe and Ito's colour-blind-safe palette: each colour for a light page, and its twin for a dark one.
PALETTE = {
    "#0072b2": "#5fb0ea",  # blue
    "#d98c00": "#f0b13c",  # orange
    "#009e73": "#38c9a0",  # green
    "#c4609a": "#e59bc5",  # magenta
    "#d1500a": "#f5814a",  # vermilion
    "#3fa9e0": "#a5ddf7",  # sky blue
    "#a89a00": "#f0e442",  # gold
    "#737b84": "#9aa3ad",  # grey
}
_DARK_INK, _DARK_PAPER = (0xDD, 0xE1, 0xE6), (0x16, 0x19, 0x1D)
_CHINESE_FONTS = ("Noto Serif CJK SC", "Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei")


@cache
def settings() -> dict[str, Any]:
    """Matplotlib's settings, to go on top of its defaults."""
    from matplotlib import colormaps, font_manager
    from matplotlib.colors import LinearSegmentedColormap, to_rgba

    blue = next(iter(PALETTE))
    # The ramp is one of opacity, so that it rises from either background.
    colormaps.register(LinearSegmentedColormap.from_list("chalkproof", [to_rgba(blue, 0.2), to_rgba(blue)]))
    installed = set(font_manager.get_font_names())
    return {
        "figure.constrained_layout.use": True,
        "figure.facecolor": "none",
        "axes.facecolor": "none",
        "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "0.45",
        "axes.linewidth": 0.7,
        "axes.labelsize": 13.5,
        "axes.titlesize": 12.5,
        "axes3d.xaxis.panecolor": "none",
        "axes3d.yaxis.panecolor": "none",
        "axes3d.zaxis.panecolor": "none",
        "font.family": ["STIXGeneral", "DejaVu Sans", *(font for font in _CHINESE_FONTS if font in installed)],
        "font.size": 12,
        "mathtext.fontset": "cm",
        "grid.color": "0.88",
        "grid.linewidth": 0.6,
        "image.cmap": "chalkproof",
        "legend.edgecolor": "none",
        "legend.facecolor": "white",
        "legend.framealpha": 0.8,
        "legend.fontsize": 12,
        "legend.handlelength": 1.6,
        "legend.labelspacing": 0.3,
        "lines.linewidth": 1.8,
        "lines.markersize": 5,
        "contour.linewidth": 1.1,
        "svg.hashsalt": "chalkproof",
        "xtick.color": "0.45",
        "ytick.color": "0.45",
        "xtick.labelcolor": "0.25",
        "ytick.labelcolor": "0.25",
    }


def size(rows: int, columns: int) -> tuple[float, float]:
    """In inches, small enough that the labels can still be read on a phone."""
    return (5.6, 1.4 + 2.2 * rows) if columns == 1 else (6.8, 0.5 + 2.7 * rows)


def tidy(svg: str) -> str:
    """Without its preamble, and with paths to a hundredth of a point."""
    shorten = re.compile(r"(?<=\.\d\d)\d+| (?=\n)")
    return re.sub(r' d="[^"]*"', lambda path: shorten.sub("", path[0]), svg[svg.index("<svg") :])


@lru_cache(maxsize=512)
def darken(svg: str) -> str:
    """The drawing for a dark page: the palette becomes its twins, and greys run from the paper to the ink."""
    turned = re.sub(r"(?<=: )#[0-9a-f]{6}\b", lambda colour: _dark(colour[0]), svg)
    return turned.replace("<svg ", f'<svg fill="{_dark("#000000")}" ', 1)  # black fills are left unstated


def _dark(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    if not red == green == blue:
        return PALETTE.get(colour, colour)
    return "#" + bytes(round(a + (b - a) * red / 255) for a, b in zip(_DARK_INK, _DARK_PAPER, strict=True)).hex()
