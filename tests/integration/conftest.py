import pytest

from tests.support.clients import Clients
from tests.support.mock_model import MockModel


@pytest.fixture
def model():
    with MockModel() as server:
        yield server


@pytest.fixture
def clients(home, model):
    return Clients(home, model)
