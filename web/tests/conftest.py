import pytest
from browsing import chromium, serving


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def server():
    with serving() as server:
        yield server
