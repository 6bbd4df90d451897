"""Builds the site: static files that any web server can host. `make site` runs it.

index.html, manifest.json, offline.js    the only names that stay from build to build
BUILD/                                   the page's scripts, style and icons
downloads/NAME.DIGEST.bin                Python, the packages and the models, each gzipped
"""

import gzip
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from importlib import metadata
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from cribstats.cards import RANKS, SUITS
from cribstats.formats.blocks import SUIT_SYMBOLS
from cribstats.rules import OPPONENTS, PLAYERS, STAKES, VARIANTS
from cribstats.web.address import SHARED
from cribstats.web.answers import TEXT_READER

HERE = Path(__file__).resolve().parent
PACKAGE, PAGE, PYODIDE = HERE.parent / "cribstats", HERE / "page", HERE / "node_modules" / "pyodide"
PYODIDE_FILES = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json"
FOR_POINTS = ["standard-expert.model", "standard-pegging.model"]
# What each model is for, by the last word of its name.
PURPOSES = {
    "the models for a score": ("champion", "races", "board", "boards"),
    "the models of the play": ("play", "ranges", "openings"),
    "the models for points": ("pegging", "casual", "book", "expert"),
}
# By the features that the page and Pyodide use. The last of them to come were workers that are
# modules, ARIA as properties, and the selector :has().
OLDEST_BROWSERS = "Safari 16.4, Chrome 112 or Firefox 121"
COLOUR, DESCRIPTION = "#17603f", "Which cards to throw in cribbage, and why."

RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
SUIT_WORDS = ["clubs", "diamonds", "hearts", "spades"]


def build(site: Path) -> None:
    """The old site is replaced only once the new one is complete."""
    with zipfile.ZipFile(numpy_wheel()) as wheel:
        numpy = {name: wheel.read(name) for name in wheel.namelist()}
    files, downloads = {}, dict[str, dict[str, Any]]()
    for name, content in large_files(numpy).items():
        packed = gzip.compress(content, 6, mtime=0)
        # Not ".gz", which some servers would tell the browser to unpack.
        url = f"downloads/{name}.{digest(packed)}.bin"
        files[url], downloads[name] = packed, {"url": url, "size": len(packed)}
        downloads[name]["what"] = purpose_of(name)

    scripts = [path for path in sorted(PAGE.rglob("*")) if path.suffix in (".js", ".css")]
    shell = {path.relative_to(PAGE).as_posix(): path.read_bytes() for path in scripts}
    shell |= {f"icon-{size}.png": icon(size) for size in (192, 512)}
    shell["credits.txt"] = credits_for(numpy)
    template = (PAGE / "index.html").read_text(encoding="utf-8")
    folder = digest(repr([shell, downloads, template, facts(), for_beginners()]).encode())
    offline = shell.pop("workers/offline.js").decode()

    record = {
        "id": folder,
        "shell": ["./", "manifest.json", *(f"{folder}/{name}" for name in shell)],
        "downloads": downloads,
        "first": [*PYODIDE_FILES.split(), "numpy.tar", "cribstats.tar", *FOR_POINTS],
        "forGames": [name for name in downloads if is_for_games(name)],
    }
    files |= {f"{folder}/{name}": content for name, content in shell.items()}
    files["offline.js"] = offline.replace('"THE BUILD"', json.dumps(json.dumps(record))).encode()
    files["manifest.json"] = json.dumps(manifest(folder)).encode()
    files["index.html"] = page(template, record).encode()
    write_out(files, site)
    print(f"{site.name}/ is {sum(map(len, files.values())) / 1e6:.1f} MB.")


def is_for_games(download: str) -> bool:
    """The rest of what a standard game needs, against any player."""
    return download.startswith("standard-") and download not in FOR_POINTS


def purpose_of(download: str) -> str:
    if download == TEXT_READER:
        return "the reader of logs"
    if not download.endswith(".model"):
        return "Python"
    kind = download.removesuffix(".model").rpartition("-")[2]
    return next(purpose for purpose, kinds in PURPOSES.items() if kind in kinds)


def numpy_wheel() -> Path:
    """pip checks it against the pinned digest, and fetches it only once."""
    info = json.loads((PYODIDE / "pyodide-lock.json").read_text())["info"]
    folder = HERE / "node_modules" / ".wheels"
    platform = f"pyemscripten_{info['abi_version']}_wasm32"
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"]
    command += ["--platform", platform, "--python-version", info["python"]]
    if not any(folder.glob("numpy-*.whl")):
        subprocess.run([*command, "-r", HERE / "numpy.txt", "-d", folder], check=True)
    return next(folder.glob("numpy-*.whl"))


def large_files(numpy: dict[str, bytes]) -> dict[str, bytes]:
    used = {
        name: content
        for name, content in numpy.items()
        if name.endswith((".py", ".so")) and not {"tests", "f2py"} & set(name.split("/"))
    }
    source = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(PACKAGE.rglob("*.py"))
    }
    models = sorted((PACKAGE / "models").glob("*.model"))
    return (
        {name: (PYODIDE / name).read_bytes() for name in PYODIDE_FILES.split()}
        | {"numpy.tar": tar_of(used), "cribstats.tar": tar_of(source)}
        | {TEXT_READER: tar_of(installed(".py"))}
        | {path.name: path.read_bytes() for path in models if "expert-openings" not in path.name}
    )


def installed(*endings: str) -> dict[str, bytes]:
    """Some files of ftfy, which decodes a log, and of the library that it imports."""
    files = (file for name in ("ftfy", "wcwidth") for file in metadata.files(name) or ())
    return {str(file): file.read_binary() for file in files if file.name.endswith(endings)}


def tar_of(files: dict[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


def facts() -> dict[str, object]:
    """All that the page's scripts know of cribbage: `Facts`, in page/records.d.ts."""
    cards = {
        # The selector asks for the plain symbol, where a phone would draw an emoji.
        rank + suit: {
            "face": f"{rank.replace('T', '10')}{SUIT_SYMBOLS[suit]}\ufe0e",
            "spoken": f"{rank_word} of {suit_word}",
            "red": suit in "DH",
        }
        for rank, rank_word in zip(RANKS, RANK_WORDS, strict=True)
        for suit, suit_word in zip(SUITS, SUIT_WORDS, strict=True)
    }
    sizes = {
        name: {"dealt": rules.dealt, "kept": rules.kept, "thrown": rules.thrown}
        for name, rules in VARIANTS.items()
    }
    return {
        "cards": cards,
        "cardPattern": rf"\b([{RANKS}][{SUITS}])\b",
        "oldestBrowsers": OLDEST_BROWSERS,
        "sizes": sizes,
        "shared": list(SHARED),
    }


def page(template: str, record: dict[str, Any]) -> str:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    _, *other_stakes = STAKES
    return (
        environment.from_string(template)
        .render(
            facts=facts(),
            build=record,
            folder=record["id"],
            suits=[[rank + suit for rank in RANKS] for suit in "SHCD"],  # black and red in turn
            stakes={"": "the win"} | {name: name.replace("-", " ") for name in other_stakes},
            players={name: OPPONENTS[name] for name in PLAYERS},
            variants=[name for name, rules in VARIANTS.items() if rules.players == 2],
            **for_beginners(),
            megabytes=round(sum(each["size"] for each in record["downloads"].values()) / 1e6),
            colour=COLOUR,
            description=DESCRIPTION,
        )
        .strip()
    )


def for_beginners() -> dict[str, list[Any]]:
    """The numbered list and the table of the manual's glossary, so that each is written once."""
    text = (HERE.parent / "docs" / "glossary.md").read_text(encoding="utf-8")
    steps, words = r"(?m)^\d\. (.*)", r"(?m)^\| \*\*(.*?)\*\* \| (.*) \|"
    return {"how_it_goes": re.findall(steps, text), "glossary": re.findall(words, text)}


def manifest(folder: str) -> dict[str, object]:
    icons = [
        {"src": f"{folder}/icon-{size}.png", "sizes": f"{size}x{size}", "purpose": "any maskable"}
        for size in (192, 512)
    ]
    names = {"name": "cribstats", "description": DESCRIPTION, "start_url": ".", "icons": icons}
    return names | {"display": "standalone", "theme_color": COLOUR, "background_color": COLOUR}


def icon(size: int) -> bytes:
    """Two streets of a board, with a peg in each."""
    figure = Figure((1, 1), dpi=size, facecolor=COLOUR)
    board = figure.add_axes((0, 0, 1, 1), xlim=(-2, 6), ylim=(-2.2, 3.2))
    board.axis("off")
    board.scatter([*range(5)] * 2, [0] * 5 + [1] * 5, 16, "#0a2e1d", linewidths=0)
    board.scatter([1, 3], [0, 1], 110, ["#ffffff", "#ffc94a"], linewidths=0)
    stream = io.BytesIO()
    figure.savefig(stream, format="png", metadata={"Software": None})
    return stream.getvalue()


def credits_for(numpy: dict[str, bytes]) -> bytes:
    pyodide = json.loads((PYODIDE / "package.json").read_text())["version"]
    told = (
        (HERE / "licences" / "credits.txt")
        .read_text()
        .format(pyodide=pyodide, numpy=numpy_wheel().name.split("-")[1])
    )
    names = "python", "emscripten", "musl"
    licences = [(HERE / "licences" / f"{name}.txt").read_bytes() for name in names]
    licences += [content for name, content in numpy.items() if "/licenses/" in name and content]
    licences += installed("LICENSE", "LICENSE.txt").values()
    return b"\n\n".join([told.encode(), *licences])


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def write_out(files: dict[str, bytes], site: Path) -> None:
    fresh = site.with_name(f".{site.name}_cache")
    shutil.rmtree(fresh, ignore_errors=True)
    for name, content in files.items():
        (fresh / name).parent.mkdir(parents=True, exist_ok=True)
        (fresh / name).write_bytes(content)
    shutil.rmtree(site, ignore_errors=True)
    fresh.rename(site)


if __name__ == "__main__":
    build(HERE.parent / "site")
