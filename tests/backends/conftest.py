import pytest

from difftest.engine.session import Session


@pytest.fixture(scope="module")
def session():
    with Session(timeout=120) as opened:
        yield opened
