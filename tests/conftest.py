import os

# Test workers already fill the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from click.testing import CliRunner
from hypothesis import settings

from cribstats.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more, status=0, stdin=None):
        result = CliRunner().invoke(main, [*line.split(), *more], stdin, catch_exceptions=False)
        assert status is None or result.exit_code == status, result.output
        return result

    return run
