"""Everything that trades a search's accuracy for its speed, and the settings of each caller."""

from typing import Literal, NamedTuple


class SearchSettings(NamedTuple):
    # Whom it answers: an expert, who plays for points; or a stranger, who is as likely to be an
    # expert as the opponent who was named, until their cards say otherwise.
    rival: Literal["expert", "stranger"]
    # Their suits are ignored; or read for what they hold, with the usual crib, flush and nobs in
    # the show; or counted throughout.
    suits: Literal["ignored", "averaged", "counted"]
    # The chance allowed for each card that their model would not lay, once they hold few enough.
    tremble: float = 0
    most_holdings: int | None = None  # more are sampled. Only pone's lead has over a thousand
    rare_holding: float = 0  # one with less than this share of the average chance is left out


# A real opponent is less sure-footed than a model. This is the chance allowed for any keep at all,
# and for each card that the model would not lay.
TREMBLE = 0.005
# With more cards than this in their hand, following each one would take ten times as long.
TREMBLES_WITH = 2

FOR_POINTS = SearchSettings(rival="expert", suits="ignored")  # with no score
# With a score: `peg`, `review`, `train`, hints, and in the endgame the player `champion`. A reply
# to the network alone, or to an expert alone, would give away over a point of games to the other.
FOR_THE_GAME = SearchSettings(rival="stranger", suits="counted", tremble=TREMBLE)
# The player before the endgame, which is most of the ten games a second that it must play. There
# every rival is an expert, and these short cuts move a card's chance by hundredths of a point.
EARLY_PLAYER = SearchSettings(
    rival="expert", suits="averaged", most_holdings=1000, rare_holding=0.04
)

# In a line with less chance than this, an expert stands in for the network.
LIGHT_LINE = 1e-4
# Looking ahead, a card that the network lays less often than this is left out, but for `tremble`.
RARE_CARD = 0.03
# With the starter unknown, the most pairs of a keep and a starter that are searched, by my seat.
# The starter bears more on how pone pegs than on how the dealer does.
MOST_WORLDS = 2000, 4000
