from functools import partial

import pytest

from lexweave.errors import Unavailable
from lexweave.ml.evidence.base import Asked, Found, Section
from lexweave.ml.evidence.chat import ChatServer, Consultation, Rejected, without_address
from lexweave.surveys.cells.answers import checked_value
from tests.surveys import stand_ins
from tests.surveys.stand_ins import completion, error, openai

TEXT = "A minor may marry at sixteen years of age. " + "Fees are due. " * 200
EVIDENCE = [Found(Section(pk, 1, "Age", TEXT), (0, 42), (0, 42)) for pk in (7, 8, 9)]
ASKED = Asked("May minors marry?", ("Yes", "No"))
REPLY = {"outcome": "answer", "search": "", "provision": 1, "quotation": "may marry at sixteen", "answer": ["Yes"]}


@pytest.fixture(scope="module")
def running():
    with stand_ins.stand_in() as server:
        yield server


@pytest.fixture
def server(running):
    running.asked.clear()
    running.client = ChatServer(running.url, "m", "sk-secret", 5, 0)
    return running


@pytest.mark.parametrize("product", ["openai", "ollama", "vllm", "vllm_that_files_all_as_thoughts", "llama_cpp"])
def test_each_products_reasoning_model_gives_a_proposal(server, product):
    server.answer = partial(getattr(stand_ins, product), reply=REPLY)
    proposal = server.client.propose(ASKED, EVIDENCE)
    assert (proposal.answer, proposal.pk, TEXT[slice(*proposal.span)]) == (("Yes",), 7, "may marry at sixteen")
    assert proposal.model == f"m at 127.0.0.1:{server.server_port}"
    assert without_address(proposal.model) == "m"


def test_a_reply_that_is_cut_off_is_asked_for_again_with_more_room(server):
    server.answer = partial(openai, reply=REPLY, thinks=9000)
    assert server.client.propose(ASKED, EVIDENCE).answer == ("Yes",)
    assert [body["max_completion_tokens"] for body in server.asked] == [4000, 16000]


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        (partial(openai, reply=REPLY, thinks=10**6), "still cut off after 32,000", 3),
        (lambda body: completion({"content": "<think>So"}, "length", 900), "context is full", 2),
        (lambda body: completion({"content": None, "refusal": "I can't help."}), "refused, saying “I can't help.”", 1),
        (lambda body: completion({"content": None}, "content_filter"), "content filter", 1),
        (lambda body: completion({"content": "", "reasoning": stand_ins.THOUGHTS}), "not in the form", 1),
        (partial(openai, reply=REPLY | {"outcome": "unsure"}), "found no answer", 1),
    ],
)
def test_a_reply_without_an_answer_is_rejected_with_its_cause(server, answer, cause, requests):
    server.answer = answer
    with pytest.raises(Rejected, match=cause):
        server.client.propose(ASKED, EVIDENCE)
    assert len(server.asked) == requests


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (error(401, "Incorrect API key provided: sk-secret."), "status 401. It said: “Incorrect API key provided: ….”"),
        ((404, {"error": "model 'm' not found"}), "model 'm' not found"),
        ((404, {"object": "error", "message": "The model does not exist."}), "does not exist"),
        ((200, ["something", "else"]), "no chat completion"),
    ],
)
def test_the_servers_own_reason_is_given_without_the_key(server, reply, reason):
    server.answer = lambda body: reply
    with pytest.raises(Unavailable, match=reason):
        server.client.propose(ASKED, EVIDENCE)


def test_a_number_is_read_as_a_persons_would_be(server):
    asked = Asked("From what age?", (), value_kind="number", unit="years", definition="With consent.")
    consultation = Consultation(server.client, asked, EVIDENCE, read_value=partial(checked_value, "number", "years"))
    for given in ("16 years", 16):
        server.answer = partial(openai, reply=REPLY | {"answer": [given]})
        assert consultation.ask().answer == ("16",)
    assert "Definition: With consent.\nUnit: years" in server.asked[0]["messages"][1]["content"]
    server.answer = partial(openai, reply=REPLY | {"answer": ["192 months"]})
    with pytest.raises(Rejected, match="number of years"):
        consultation.ask()


def test_an_exclusive_option_stands_alone(server):
    server.answer = partial(openai, reply=REPLY | {"answer": ["A parent", "Nobody"]})
    with pytest.raises(Rejected, match="exclusive"):
        server.client.propose(Asked("Who consents?", ("A parent", "Nobody"), True, exclusive=("Nobody",)), EVIDENCE)
