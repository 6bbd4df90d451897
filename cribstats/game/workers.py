"""Does jobs in other processes, none of which outlives the work."""

import os
import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import active_children, get_context, parent_process
from threading import Thread
from typing import TypeVar

from cribstats.errors import ModelNote, PlayError

Job = TypeVar("Job")
Done = TypeVar("Done")


@contextmanager
def in_workers(
    work: Callable[[Job], Done], jobs: Iterable[Job], workers: int
) -> Iterator[Iterator[Done]]:
    """The results in order. If the block fails or is interrupted, the workers stop at once."""
    others = set(active_children())
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)

    def results() -> Iterator[Done]:
        waiting: deque[Future[Done]] = deque()
        for job in jobs:
            with _ctrl_c_held_back():
                waiting.append(pool.submit(work, job))
            if len(waiting) > 4 * workers:  # only a few at once, so that memory stays level
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)

    try:
        yield results()
    except BaseException as error:
        for worker in set(active_children()) - others:
            worker.kill()  # a player that hangs would never let it finish
        if isinstance(error, BrokenExecutor):
            raise PlayError(
                "A worker process died. A player may have crashed it or made it exit, or the "
                "memory may have run out. Try with one worker to see which."
            ) from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker inherits this, and so cannot be interrupted while it is starting."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    # Ctrl-C reaches the whole process group; the parent alone should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", ModelNote)
    Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
