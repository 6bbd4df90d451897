"""Everything that trades a search's accuracy for its speed, and the settings of each caller."""

from typing import Literal, NamedTuple

from cribstats.stakes import A_POINT


class SearchSettings(NamedTuple):
    # Whom it answers: an expert, who plays for points; the opponent who was named; or a stranger,
    # who is as likely to be an expert as that opponent until their cards say otherwise.
    rival: Literal["expert", "opponent", "stranger"]
    # Their suits are ignored; or read for what they hold, with the usual crib, flush and nobs in
    # the show; or counted throughout.
    suits: Literal["ignored", "averaged", "counted"]
    most_holdings: int | None = None  # more are sampled. Only pone's lead has over a thousand
    rare_holding: float = 0  # one with less than this share of the average chance is left out
    any_holding: float = 0  # the weight of a rival who might hold anything
    for_points: float = 0  # what a point pegged is worth, beyond what it does to win
    reply_only: bool = False  # the network is asked about their next card, and no later one
    # In a line with less chance than this, an expert stands in for the network...
    light_line: float = 0
    many_lines: int = 0  # ...if there are more lines than this


# `peg`, `review`, `train` and hints: one search for `value`, and with a score one for `win`.
FOR_POINTS = SearchSettings(rival="expert", suits="ignored")
ADVICE = SearchSettings(rival="opponent", suits="counted", light_line=2e-5, many_lines=2000)

# The player `champion`, which must play ten games a second. A reply to the network alone, or to an
# expert alone, would give away over a point of games to the other. Its next card has nearly all of
# the network's bearing on the choice.
PLAYER = SearchSettings(
    rival="expert", suits="averaged", most_holdings=1000, rare_holding=0.04, for_points=A_POINT
)
PLAYER_NEAR_HOME = SearchSettings(
    rival="stranger",
    suits="counted",
    most_holdings=500,
    any_holding=0.01,
    for_points=A_POINT,
    reply_only=True,
    light_line=2e-4,
)
NEAR_HOME = 24  # points needed by either side, from which this deal may well be the last
DECIDED = 0.001  # where a point is worth less of a game than this, more care gains nothing

# A real opponent is less sure-footed than the network. This is the chance allowed for any keep at
# all, and for each card that the network would not lay.
NETWORK_TREMBLE = 0.005
# Looking ahead, a card that is laid less often than this is left out. Every card has some chance,
# and following them all would take ten times as long.
RARE_CARD = 0.03
# With the starter unknown, the most pairs of a keep and a starter that are searched, by my seat.
# The starter bears more on how pone pegs than on how the dealer does.
MOST_WORLDS = 2000, 4000


def player_settings(least_need: int, point_worth: float) -> SearchSettings:
    """The champion's, when the leader needs so many and a point is worth so much."""
    return PLAYER_NEAR_HOME if least_need <= NEAR_HOME and point_worth > DECIDED else PLAYER
