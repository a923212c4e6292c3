import pytest

from lexweave.prediction.models import NamedModel


@pytest.fixture
def train(dataset, cli):
    return lambda *options, **how: cli("train", "cases", "--model", "se", "--name", "m", *options, **how)


@pytest.fixture
def paste(worker):
    """Returns the address of the answer."""
    return lambda person, fact: person.post("/predict/", {"model": NamedModel.objects.get().pk, "fact": fact}).url
