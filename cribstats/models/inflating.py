"""Inflates a model's arrays, and can start on the largest while numpy is still being imported.

The solved play takes as long to inflate as numpy does to load, and needs no numpy itself.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

# By deflated length: a function that waits for the thread, and returns [deflated, inflated].
_AHEAD: dict[int, Callable[[], list[bytes]]] = {}


def inflated(data: memoryview, size: int) -> bytes:
    """Returns a model's array `data` decompressed to `size` bytes. If a background thread began on
    the same data at start-up, it waits for that result instead."""
    wait = _AHEAD.pop(len(data), None)
    ahead = wait() if wait else []
    if len(ahead) == 2 and ahead[0] == bytes(data):
        return ahead[1]
    return zlib.decompress(data, bufsize=size + 1)


def start_on_the_play(variant: str) -> None:
    """Starts decompressing the shipped pegging policy in a background thread, to shorten start-up.
    It ignores a missing or damaged file, which `load_model` will report."""
    path = Path(__file__).with_name(f"{variant}-play.model")
    with suppress(OSError, ValueError, StopIteration), path.open("rb") as stream:
        first = stream.readline().split()
        body = int(first[4]) if len(first) > 4 else 1024  # as `store.py` has it
        entry = next(line for line in stream if line.startswith(b"thresholds "))
        _, _, shape, start, size, _ = entry.split()
        stream.seek(body + int(start))
        found = [stream.read(int(size))]

        def inflate() -> None:
            with suppress(zlib.error):
                found.append(zlib.decompress(found[0], bufsize=int(shape) + 1))

        def wait() -> list[bytes]:
            thread.join()
            return found

        thread = Thread(target=inflate, daemon=True)
        thread.start()
        _AHEAD[int(size)] = wait
