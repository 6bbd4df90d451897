"""How often the champion would make each choice in my place."""

import numpy as np

from cribstats.analysis.champion.estimate import Hands
from cribstats.analysis.champion.rough import point_worth
from cribstats.analysis.champion.throws import throw_chances
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.analysis.search.endgame_style import endgame_of
from cribstats.analysis.search.search import Search
from cribstats.analysis.winning.after_play import FOR_A_POINT
from cribstats.combinatorics import set_number
from cribstats.models.network import softmax
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import DEFAULT_OPPONENT
from cribstats.stakes import Stakes

# A card that is behind by this many points' worth of winning is laid 1/e times as often. It is
# just enough to mix cards that all but tie, so that the keep cannot be read from the play.
SEARCH_TEMPERATURE = 0.005


def how_it_throws(
    forecaster: Forecaster, hands: Hands, own: np.ndarray, theirs: np.ndarray, stakes: Stakes
) -> np.ndarray:
    """[deal, throw]: its chance. Each deal has its scores, `own` and `theirs`."""
    rules, prizes = forecaster.opponent.rules, np.array(stakes.prizes, np.float32)
    scores = np.array([own, theirs]) + np.array(rules.head_starts)[..., None]  # [contest, 2, deal]
    contests, deals = np.nonzero((scores.max(axis=1) < rules.target) & (prizes[:, None] > 0))
    wins = forecaster.wins_to_throw_by(hands.part(deals), *scores[contests, :, deals].T)
    worths = np.zeros(hands.totals.shape, wins.dtype)
    np.add.at(worths, deals, prizes[contests, None] * wins)
    return throw_chances(forecaster.champion, rules, hands, own, theirs, worths, stakes)


def how_it_lays(
    opponent: Opponent, turn: Turn, position: Position, stakes: Stakes, search: Search | None = None
) -> np.ndarray:
    """[rank that I may lay, lowest first]: its chance. `search` spares making the same one again.

    A lead's search takes longer than all the others of a deal together. So before the endgame the
    champion leads from the opening book.
    """
    forecaster = Forecaster(opponent)
    if not turn.laid and not endgame_of(forecaster, turn, position):
        book = opponent.built_in(DEFAULT_OPPONENT, scored=False).opening_book()
        assert book
        leads = book["leads"][set_number(turn.held), turn.playable].astype(float)
        return softmax(leads / SEARCH_TEMPERATURE)
    worths = (search or Search(Beliefs(opponent, turn, position), stakes)).for_the_game.values
    points = point_worth(forecaster.champion, opponent.rules, stakes)
    point = points.item(turn.seat, *position) + FOR_A_POINT
    return softmax(worths / (SEARCH_TEMPERATURE * point))
