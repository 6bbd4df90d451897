"""The one style of every chart. The colours are Okabe and Ito's, which are colour-blind safe."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442",
)  # fmt: skip
INK, GREY, PALE = "#222222", "#777777", "#E6E6E6"
SERIES = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW)
ROLE_COLOURS = {"dealer": BLUE, "pone": ORANGE, "partner": GREEN}
ROLE_TITLES = {
    "dealer": "Dealer: own crib",
    "pone": "Pone: their crib",
    "partner": "Dealer's partner",
}
RISING = LinearSegmentedColormap.from_list("rising", ["#F7FBFF", SKY, BLUE, "#06304D"])
TWO_SIDED = LinearSegmentedColormap.from_list("two-sided", [RED, ORANGE, "#FFFFFF", SKY, BLUE])


@contextmanager
def own_style() -> Iterator[None]:
    """Sets aside the user's matplotlib style: a dark one would put white text on our white."""
    with matplotlib.style.context("default"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # from a player's name
        yield


class Chart(Figure):
    """A figure that draws itself in Jupyter, with no need of pyplot or its global state."""

    @own_style()
    def savefig(self, *file: Any, **settings: Any) -> None:
        super().savefig(*file, **settings)

    @own_style()
    def draw(self, renderer: Any) -> None:
        super().draw(renderer)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=80)
        return picture.getvalue()


def new_chart(
    title: str, size: tuple[float, float], rows: int = 1, columns: int = 1, **grid: Any
) -> tuple[Figure, list[Axes]]:
    figure = Chart(size, dpi=110, layout="constrained", facecolor="white")
    figure.suptitle(title, fontsize=13, fontweight="bold", color=INK, parse_math=False)
    panels = list(figure.subplots(rows, columns, squeeze=False, **grid).flat)
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.spines[["left", "bottom"]].set_color(GREY)
        panel.tick_params(color=GREY, labelcolor=INK, labelsize=9)
        panel.set_axisbelow(True)
    return figure, panels


def one_panel(title: str, size: tuple[float, float], given: Axes | None) -> tuple[Figure, Axes]:
    """Returns a titled figure and its one panel: a new chart, or the user's `given` axes."""
    if given is None:
        figure, (panel,) = new_chart(title, size)
        return figure, panel
    given.annotate(
        title,
        (0, 1),
        (0, 36),
        "axes fraction",
        "offset points",
        fontweight="bold",
        parse_math=False,
    )
    return given.figure.figure, given


def label(panel: Axes, title: str = "", x: str = "", y: str = "") -> None:
    panel.set_title(title, loc="left", fontsize=11, color=INK)
    panel.set_xlabel(x, fontsize=9, color=INK)
    panel.set_ylabel(y, fontsize=9, color=INK)


def setting(attrs: dict[Any, Any]) -> str:
    """Returns the end of a chart's title from a DataFrame's `attrs`, such as "against expert". It
    also names the variant, unless that is the standard one."""
    variant = attrs.get("variant", "standard")
    name = attrs["opponent"] + (" (sampled)" if "sampling" in attrs else "")
    return f"against {name}" + ("" if variant == "standard" else f", {variant} game")
