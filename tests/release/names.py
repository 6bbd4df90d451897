"""Lists the names that the manual promises: functions, options, columns, JSON keys and fields.

`names.json` is what the last release gave. To write it for a new release, run
`python -m tests.release.names` with that release's package first on the path.
"""

import inspect
import json
import shlex
from pathlib import Path

import click
from click.testing import CliRunner

import cribstats
from cribstats.cli.main import main

RELEASED = Path(__file__).with_name("names.json")
LOG = shlex.quote(str(Path(__file__).parent / "8bb4b62" / "log.csv"))
FIVE = "4C 5C 6C JC JD --variant five-card"
COMMAND_LINES = {
    "discard": f"discard {FIVE} --score 50-52* --explain",
    "joint": f"discard {FIVE} --pone --top 1 --joint",
    "score": "score 5H 5S 5C JD 5D",
    "plays": "peg K Q 9 go 7 4 T 6 8",
    "peg": "peg '7 8 9' --hand 2-5-8-9 --dealer --seen K-6-Q --score 50-53 --explain --compare 2",
    "odds": "odds 96*-104",
    "batch": f"batch {LOG}",
    "review": f"review {LOG}",
    "review of cards": f"review {LOG} --plays",
    "review of groups": f"review {LOG} --group source",
    "sheet": "sheet --variant five-card",
    "simulate": "simulate book casual --games 2 --workers 1 --seed 1",
    "rollout": "simulate book book --score 119*-113 --games 2 --workers 1 --seed 1",
    **{
        f"table {name}": f"table {name} --variant five-card"
        for name in ("scores", "crib", "keeps", "win", "leads", "replies")
    },
}


def arguments():
    """By function: each argument's name, its kind, and whether it may be left out."""
    found = {name: getattr(cribstats, name) for name in cribstats.__all__}
    for name in ("option", "joint", "for_role", "to_frame", "explain"):
        found[f"Analysis.{name}"] = getattr(cribstats.Analysis, name)
    return {
        name: [
            [each.name, each.kind.name, each.default is not each.empty]
            for each in inspect.signature(function).parameters.values()
        ]
        for name, function in found.items()
        if inspect.isfunction(function)
    }


def options():
    """By command and flag: its choices, if it has a list of them."""
    context = click.Context(main)
    return {
        name: {
            flag: list(getattr(option.type, "choices", ()))
            for option in main.get_command(context, name).params
            for flag in option.opts
            if flag.startswith("-")
        }
        for name in main.list_commands(context)
    }


def output_names(line):
    """The columns of the command's CSV, and the path of each key in its JSON."""

    def printed(form):
        result = CliRunner().invoke(main, [*shlex.split(line), "--format", form])
        assert result.exit_code == 0, result.output
        return result.stdout

    columns = printed("csv").partition("\n")[0].split(",")
    return columns + sorted(_paths(json.loads(printed("json"))))


def results():
    """One of each record that the Python functions return."""
    analysis = cribstats.analyse("2-5-6-8-9-Q", score="119*-113")
    pegging = cribstats.peg("K 5 5", hand="3 5 7 9", role="dealer", explain=True)
    match = cribstats.simulate(["book", "casual"], games=2, seed=2)
    game = cribstats.play_game(["book"] * 2, seed=1)
    return {
        "option": analysis.best,
        "score": cribstats.score("5H 5S 6C 7C KD"),
        "odds": cribstats.odds("96*-104"),
        "peg": pegging,
        "laid": pegging.plays[0],
        "advice": pegging.advice[0],
        "reply": pegging.advice[0].replies[0],
        "grade": pegging.graded[0],
        "simulation": match,
        "standing": match.players[0],
        "game": game,
    }


def _paths(value, above=""):
    if isinstance(value, list):
        return {path for item in value[:20] for path in _paths(item, above)}
    if not isinstance(value, dict):
        return set()
    own = {f"{above}/{key}" for key in value}
    return own | {path for key, item in value.items() for path in _paths(item, f"{above}/{key}")}


if __name__ == "__main__":
    names = {
        "__all__": cribstats.__all__,
        "arguments": arguments(),
        "options": options(),
        "output": {name: output_names(line) for name, line in COMMAND_LINES.items()},
        "fields": {name: list(record._asdict()) for name, record in results().items()}
        | {"view": cribstats.View._fields},
    }
    lines = [f"{json.dumps(kind)}: {json.dumps(found)}" for kind, found in names.items()]
    RELEASED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
