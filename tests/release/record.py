"""Asks the installed cribstats what its public surface is, and what it answers.

A folder here is named for a released commit. Its fixtures were written by running
`python -m tests.release.record COMMIT` with that commit's package first on the path, and its
`models/` holds some of the files that it shipped. Never rewrite them with later code.
"""

import dataclasses
import inspect
import json
import shlex
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import click
from click.testing import CliRunner

import cribstats
from cribstats.cli.main import main

HERE = Path(__file__).parent
HAND = "5H 5S JD 6C 7C 9D"
FIVE = "4C 5C 6C JC JD"


class Release(NamedTuple):
    commit: str
    same_results: list[str]  # commands that must give the same figures for ever
    same_shape: list[str]  # these keep their columns and keys: they are long, or may be corrected
    from_models: list[str]  # asked of the released files in `models/`

    @property
    def folder(self):
        return HERE / self.commit

    def pinned(self, name):
        return json.loads((self.folder / f"{name}.json").read_text())


SAME_RESULTS = [
    *(f"discard {HAND} --top 3 --opponent {name}" for name in ("random", "casual", "book")),
    f"discard {HAND}",
    "discard A-2-7-9-J-Q --pone --by net --top 4",
    "discard 2H 5H 9H TH JH QH --dealer --by hand --top 4",
    "discard 5C 5D 5H 5S KC KD --pone --top 1 --joint",
    f"discard {FIVE} --variant five-card --top 3",
    f"discard {FIVE} --variant three-player --top 2",
    f"discard {FIVE} --variant four-player --partner --top 2",
    "discard 2-5-6-8-9-Q --score 119*-113 --opponent expert --top 5",
    f"discard {HAND} --score 88-104* --opponent expert --by game-points --top 3",
    f"discard {FIVE} --variant five-card --score 56-55* --opponent expert --top 3",
    "score 5H 5S 5C JD 5D",
    "score 9S 8S 7S 6S --starter 5H --crib",
    "peg K Q 9 go 7 4 T 6 8",
    "peg 4H 6S --hand 4H,5C,JD,KS --pone --seen 2D-9C-9S",
    "peg K 5 --hand 2-3-9-J --variant three-player --dealer",
    "peg 7 --hand 2-5-8-9 --dealer --seen K-6-Q --score 119-113 --opponent expert",
    "batch hands.csv",
    "batch hands.csv --all --by net --opponent book --pone --variant standard",
    "review log.csv --opponent expert",
    "table scores --variant five-card",
    "table crib --variant three-player --opponent book",
    "simulate expert book --games 20 --seed 1 --workers 1",
    "simulate casual random book --games 3 --seed 1 --workers 1 --variant three-player",
]
SAME_SHAPE = [
    f"discard {HAND} --score 110*-113 --explain",
    "peg 7 --hand 2-5-8-9 --dealer --score 119-113",
    "batch log.csv",
    "review log.csv",
    f"map {FIVE} --dealer --variant five-card",
    "table keeps --variant five-card",
    "table win --variant five-card",
    "table hands --ranks --variant five-card --opponent random",
]
FROM_MODELS = [
    f"discard {FIVE} --variant five-card --score 50-52* --opponent expert --top 2",
    "peg 7 --hand 2-8-9 --dealer --variant five-card",
    f"discard {FIVE} --variant three-player --opponent book --top 2",
]
FIRST = Release("878b961", SAME_RESULTS, SAME_SHAPE, FROM_MODELS)
SECOND = Release(
    "71fb960",
    same_results=[
        "odds 96*-104 --opponent expert",
        "peg K --hand 3-5-7-9 --dealer --explain",
        "peg '5 K 6 9 7 8 7 J' --hand 5-6-7-7 --pone --seen 8-2-K",
        "simulate expert expert --score 119*-113 --cards 2-5-6-8-9-Q --discard 8-Q --games 20 "
        "--seed 1 --workers 1",
    ],
    same_shape=[
        "odds 96*-104",
        "peg 7 --hand 2-5-8-9 --dealer --seen K-6-Q --score 119-113 --explain",
        "peg '7 8 9' --hand 2-5-8-9 --dealer --seen K-6-Q --score 50-53",
        "review log.csv",
        "review log.csv --plays",
        "review log.csv --group source",
        "table leads --variant five-card",
        "table replies --variant five-card",
    ],
    from_models=[
        "odds 55*-54 --variant five-card",
        f"discard {FIVE} --variant five-card --score 50-52* --opponent expert --top 2",
        f"discard {FIVE} --variant five-card --score 52*-54 --top 3",
    ],
)
RELEASES = [FIRST, SECOND]


def ask(release, line, form, **environment):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copy(release.folder / "log.csv", "log.csv")
        Path("hands.csv").write_text("cards,note\n555J79,first\n2H 3H 8H TH QH KS,second\n")
        result = CliRunner().invoke(main, [*shlex.split(line), "--format", form], env=environment)
    assert result.exit_code == 0, result.output
    return result


def answer(release, line):
    return json.loads(ask(release, line, "json").stdout)


def header(release, line):
    return ask(release, line, "csv").stdout.partition("\n")[0].split(",")


def keys(value, above=""):
    """The path of every key in some JSON."""
    if isinstance(value, list):
        return {path for item in value[:20] for path in keys(item, above)}
    if not isinstance(value, dict):
        return set()
    own = {f"{above}/{key}" for key in value}
    return own | {path for key, item in value.items() for path in keys(item, f"{above}/{key}")}


def arguments(function):
    return [
        [name, argument.kind.name, argument.default is not argument.empty]
        for name, argument in inspect.signature(function).parameters.items()
    ]


def functions():
    found = {name: getattr(cribstats, name) for name in cribstats.__all__}
    for name in ("option", "joint", "for_role", "to_frame", "explain"):
        found[f"Analysis.{name}"] = getattr(cribstats.Analysis, name, None)
    return {
        name: arguments(thing)
        for name, thing in found.items()
        if inspect.isfunction(thing) or name in ("Option", "View")
    }


def commands():
    def flags(command):
        return {
            flag if flag.startswith("-") else "argument": list(getattr(option.type, "choices", ()))
            for option in command.params
            for flag in option.opts
        }

    context = click.Context(main)
    return {name: flags(main.get_command(context, name)) for name in main.list_commands(context)}


def plain(value):
    """A result of the Python API as JSON holds it, with the fields in their order."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if dataclasses.is_dataclass(value):
        value = {name: item for name, item in vars(value).items() if not name.startswith("_")}
    if hasattr(value, "columns"):
        value = json.loads(value.head(3).to_json(orient="records")), value.attrs
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


class Modest:
    """Lays its lowest card, and never claims more than two points."""

    def __init__(self):
        self.views = []

    def discard(self, view):
        self.views.append(view._replace(random=None))
        return view.hand[-2:]

    def play(self, view):
        self.views.append(view._replace(random=None))
        return view.legal[0]

    def claim(self, event):
        return 2


def python_results(release):
    """What came with that release, beyond the one before it."""
    return plain(first_results() if release is FIRST else second_results())


def first_results():
    analysis, modest, deals = cribstats.analyse(HAND, "dealer"), Modest(), []
    expert = cribstats.make_player("expert")
    about = ("cards", "roles", "opponent", "variant", "by", "best")
    return {
        "analyse": {name: getattr(analysis, name) for name in about},
        "to_frame": analysis.to_frame(),
        "analyse_many": cribstats.analyse_many([HAND, "A-2-7-9-J-Q"]),
        "score": cribstats.score("5H 5S 6C 7C KD"),
        "score_table": cribstats.score_table()[100_000].tolist(),
        "peg": cribstats.peg("4 6", hand="4 5 J K", role="pone"),
        "table": cribstats.table("keeps", variant="five-card"),
        "board_map": cribstats.board_map(FIVE, "pone", variant="five-card", opponent="expert"),
        "batch": cribstats.batch(FIRST.folder / "log.csv", opponent="expert"),
        "review": cribstats.review(FIRST.folder / "log.csv", opponent="expert"),
        "play_game": cribstats.play_game([modest, expert], seed=3, scores=[95, 85], muggins=True),
        "views": modest.views[:4],
        "five-card game": cribstats.play_game([expert] * 2, seed=5, variant="five-card")[:5],
        "four-player game": cribstats.play_game([expert] * 4, seed=5, variant="four-player")[:5],
        "simulate": cribstats.simulate(["book", "casual"], games=2, seed=2, on_deal=deals.append),
        "deals": deals[:2],
    }


def second_results():
    late, log = {"score": "119*-113", "opponent": "expert"}, SECOND.folder / "log.csv"
    pegging = cribstats.peg("K 5 5", hand="3 5 7 9", role="dealer", explain=True)
    rollout = cribstats.simulate(["expert"] * 2, games=4, seed=1, score="119*-113")
    return {
        "explain": cribstats.analyse("3-4-5-9-Q-K", "pone").explain(),
        "endings": cribstats.analyse("2-5-6-8-9-Q", **late).explain(),
        "peg": pegging,
        "peg's explain": pegging.explain(),
        "odds": cribstats.odds("96*-104", opponent="expert"),
        "analyse_many": cribstats.analyse_many([HAND], **late),
        "plays": list(cribstats.review(log, plays=True, opponent="expert")),
        "groups": list(cribstats.review(log, group="source", opponent="expert")),
        "rollout": rollout,
        "events": sorted({type(e).__name__ for e in cribstats.play_game(["book"] * 2, seed=1)[5]}),
    }


def write_log(release):
    """Two drills, then the start of a game in each variant, by typing every card in turn."""
    log = release.folder / "log.csv"
    log.unlink(missing_ok=True)
    every_card = "".join(f"{a}{s}\n" for a in "A23456789TJQK" for s in "CDHS")
    every_pair = "".join(f"{a} {b}\n" for a in every_card.split() for b in every_card.split())
    whole_deals = "" if release is FIRST else (every_card * 4 + every_pair) * 2
    for line, typed in (
        ("train --hands 2 --seed 1", every_pair * 2),
        ("play --seed 1", every_pair + whole_deals),
        ("play --seed 2 --variant five-card", every_pair + whole_deals),
        ("play --seed 3 --variant three-player", every_card),
        ("play --seed 4 --variant four-player", every_card),
    ):
        CliRunner().invoke(main, [*line.split(), "--log", str(log)], typed)


def write(path, found):
    """An entry a line, so that the file can be searched."""
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in found.items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record(release):
    _, same_results, same_shape, from_models = release
    folder = release.folder
    write_log(release)
    write(folder / "functions.json", {"__all__": cribstats.__all__} | functions())
    write(folder / "commands.json", commands())
    write(
        folder / "headers.json", {line: header(release, line) for line in same_results + same_shape}
    )
    write(folder / "keys.json", {line: sorted(keys(answer(release, line))) for line in same_shape})
    write(
        folder / "answers.json",
        {line: answer(release, line) for line in same_results + from_models},
    )
    write(folder / "python.json", python_results(release))


if __name__ == "__main__":
    record(next(release for release in RELEASES if release.commit == sys.argv[1]))
