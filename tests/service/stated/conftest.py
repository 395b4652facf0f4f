import pytest

from tests.support.memory import Project


@pytest.fixture
def shop(home):
    return Project(home)


@pytest.fixture
def call(recalld, shop):
    """The use case behind a command, as if run in the project."""
    return lambda method, **params: recalld.call(method, directory=str(shop.root), **params)
