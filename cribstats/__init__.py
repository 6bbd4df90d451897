"""Which cards to throw in cribbage, and why.

The names in `__all__` are the whole public API. Each loads on first use, so that importing
the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if TYPE_CHECKING:
    from cribstats.analysis.throw_advice import Option
    from cribstats.api.batch import batch
    from cribstats.api.chart import chart
    from cribstats.api.discard import Analysis, analyse
    from cribstats.api.games import make_player, play_game, simulate
    from cribstats.api.many import analyse_many
    from cribstats.api.odds import odds, odds_many
    from cribstats.api.peg import peg
    from cribstats.api.picker import picker
    from cribstats.api.review import review, review_page
    from cribstats.api.sheet import sheet
    from cribstats.api.tables import board_map, table
    from cribstats.errors import CardError, InputError, ModelError, PlayError
    from cribstats.game.view import Player, View
    from cribstats.notation import card_numbers, card_text
    from cribstats.scoring.show import score
    from cribstats.scoring.tables import score_table

__all__ = [
    "Analysis", "CardError", "InputError", "ModelError", "Option", "PlayError", "Player", "View",
    "analyse", "analyse_many", "batch", "board_map", "card_numbers", "card_text", "chart",
    "make_player", "odds", "odds_many", "peg", "picker", "play_game", "review", "review_page",
    "score", "score_table", "sheet", "simulate", "table",
]  # fmt: skip

_HOMES = {
    "analysis.throw_advice": "Option",
    "api.discard": "Analysis analyse",
    "notation": "card_numbers card_text",
    "api.odds": "odds odds_many",
    "api.peg": "peg",
    "errors": "CardError InputError ModelError PlayError",
    "api.games": "make_player play_game simulate",
    "game.view": "Player View",
    "api.batch": "batch",
    "api.chart": "chart",
    "api.many": "analyse_many",
    "api.review": "review review_page",
    "api.sheet": "sheet",
    "api.tables": "table board_map",
    "api.picker": "picker",
    "scoring.show": "score",
    "scoring.tables": "score_table",
}

if not TYPE_CHECKING:  # or a type checker would accept any name at all

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"cribstats.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'cribstats' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
