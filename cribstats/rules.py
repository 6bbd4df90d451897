"""The four variants, each a frozen value."""

from typing import Literal, NamedTuple, TypeAlias

from cribstats.errors import InputError, argument, one_of, quoted

# Pone is anyone who is not on the dealer's side. Only the four-player game has a partner.
Role: TypeAlias = Literal["dealer", "pone", "partner"]
ROLES: tuple[Role, ...] = ("dealer", "pone", "partner")
TWO_SEATS: tuple[Role, Role] = ("pone", "dealer")  # of a two-player game, in order

CRIB_SIZE = 4
MAX_COUNT = 31
HEELS = 2


class Rules(NamedTuple):
    """One variant. Seats run from the dealer's left, so seat 0 leads and the last one deals."""

    name: str
    players: int
    sides: int
    dealt: int
    thrown: int
    target: int = 121
    head_start: int = 0  # pegged by the first pone
    single_count: bool = False  # the play ends at the first 31 or go

    @property
    def kept(self) -> int:
        return self.dealt - self.thrown

    @property
    def from_pack(self) -> int:
        """How many cards are dealt straight into the crib."""
        return CRIB_SIZE - self.players * self.thrown

    @property
    def deck_size(self) -> int:
        """How many cards one deal uses, with the starter."""
        return self.players * self.dealt + self.from_pack + 1

    @property
    def skunk_line(self) -> int:
        """The highest score on which a loser is skunked."""
        return self.target - 31

    @property
    def head_starts(self) -> tuple[tuple[int, int], ...]:
        """The head starts, (mine, theirs), that let a table of win chances give skunk chances too.

        There is one each for winning, for skunking them and for escaping a skunk. Getting past the
        skunk line before the other player is out is the same as winning with a head start of 30.
        """
        holes = self.target - self.skunk_line - 1
        return (0, 0), (0, holes), (holes, 0)

    @property
    def roles(self) -> tuple[Role, ...]:
        return ROLES if self.players > self.sides else ROLES[:2]

    @property
    def seats(self) -> tuple[Role, ...]:
        """The role of each seat."""
        return tuple(self.role_at(seat) for seat in range(self.players))

    @property
    def seat_names(self) -> list[str]:
        """The name of each seat: its role, numbered where a larger table has two pones."""
        seats = self.seats
        return [
            f"pone {seats[: seat + 1].count(role)}" if seats.count(role) > 1 else role
            for seat, role in enumerate(seats)
        ]

    def hands_in(self, deck: tuple[int, ...]) -> list[tuple[int, ...]]:
        """Each seat's cards, low card first, from a deck that lists one whole hand at a time."""
        starts = range(0, self.players * self.dealt, self.dealt)
        return [tuple(sorted(deck[start : start + self.dealt])) for start in starts]

    def role_at(self, seat: int) -> Role:
        behind_dealer = self.players - 1 - seat
        if behind_dealer == 0:
            return "dealer"
        return "pone" if behind_dealer % self.sides else "partner"

    def others(self, role: Role) -> tuple[Role, ...]:
        """The roles of everyone else at the table."""
        seats = list(self.seats)
        seats.remove(role)
        return tuple(seats)

    def crib_share(self, role: Role) -> float:
        """Returns the weight of the crib's points in the value of a throw by this role.

        It is 1 for the dealer's side and -1 for pone, or -1/2 with three players, where only one of
        pone's two rivals gets the crib.
        """
        return -1 / (self.sides - 1) if role == "pone" else 1.0

    def skunks(self, losing_score: int) -> int:
        """How many times the loser is skunked: 0, 1, or 2 for a double skunk."""
        double_line = self.skunk_line - 30  # which the five-card game's short board lacks
        if double_line > 0 and losing_score <= double_line:
            return 2
        return 1 if losing_score <= self.skunk_line else 0

    def roles_for(self, role: str | None) -> tuple[Role, ...]:
        """Returns the roles to analyse: the one given, once checked, or all of them for None."""
        return self.roles if role is None else (self.checked_role(role),)

    def checked_role(self, name: str) -> Role:
        """The role of that name, or an InputError if this game has none."""
        name = plain_name(name)
        for role in self.roles:
            if role == name:
                return role
        if name == "partner":
            mend = argument("variant", "four-player")
            raise InputError(f"Only the four-player game has a partner: add {mend}.")
        raise InputError(f"Unknown role {quoted(name)}: choose {one_of(self.roles)}.")


STANDARD = Rules("standard", players=2, sides=2, dealt=6, thrown=2)
THREE_PLAYER = Rules("three-player", players=3, sides=3, dealt=5, thrown=1)
FOUR_PLAYER = Rules("four-player", players=4, sides=2, dealt=5, thrown=1)
FIVE_CARD = Rules(
    "five-card", players=2, sides=2, dealt=5, thrown=2, target=61, head_start=3, single_count=True
)
VARIANTS = {rules.name: rules for rules in (STANDARD, THREE_PLAYER, FOUR_PLAYER, FIVE_CARD)}

OPPONENTS = {
    "random": "throws any cards",
    "casual": "keeps the best hand and ignores the crib",
    "book": "throws for hand and crib",
    "expert": "throws for hand, crib and pegging",
    "champion": "throws and pegs to win the game",
    "stranger": "throws as a champion does, and may peg in any style",
}
THROWS_FOR = {"casual": "hand", "book": "net", "expert": "total"}
DEFAULT_OPPONENT = "stranger"
PLAYERS = tuple(name for name in OPPONENTS if name != DEFAULT_OPPONENT)  # from the weakest up
STAKES = ("win", "game-points", "net-games")
MEASURES = ("total", "net", "hand", *STAKES)
WIN_COLUMNS = ("win", "game_points", "skunk", "skunked", "net_games")  # they need a score
MOST_GAMES = 10**9  # in a match, and as many hands in a drill
TABLES = ("scores", "crib", "keeps", "hands", "win", "leads", "replies")


def plain_name(name: object) -> str:
    """Returns a name that a user gave, such as a role, stripped and in lower case for lookup.

    Anything but a string gives its repr, which matches no name and can be shown in the error.
    """
    return name.strip().lower() if isinstance(name, str) else repr(name)


def throws_as(opponent: str, scored: bool) -> str:
    """Returns the name of the built-in player whose way of throwing this opponent uses.

    `stranger` and `champion` throw as `champion` if the board score is known (`scored`), and as
    `expert` if not. Any other opponent throws as itself.
    """
    if plain_name(opponent) in ("stranger", "champion"):
        return "champion" if scored else "expert"
    return plain_name(opponent)


def player_name(given: object) -> str:
    """The name to show for a player given by name, as `module:Class`, or as a class or object."""
    if isinstance(given, str):
        return str(given) if ":" in given else plain_name(given)
    return (given if isinstance(given, type) else type(given)).__name__


def rules_for(variant: str) -> Rules:
    if plain_name(variant) not in VARIANTS:
        raise InputError(f"Unknown variant {quoted(variant)}: choose {one_of(list(VARIANTS))}.")
    return VARIANTS[plain_name(variant)]
