"""Asking a language model on a server about a cell, and believing it only as far as it can be checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import NamedTuple
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, ValidationError

from lexweave.errors import InvalidInput
from lexweave.ml.evidence import prompts
from lexweave.ml.evidence.base import Asked, Found, Proposal, Searched
from lexweave.ml.evidence.completions import Completions, NoRoom, Rejected, one_line
from lexweave.ml.evidence.prompts import ANSWER, NO_SUCH_LAW, SEARCH, UNSURE
from lexweave.ml.text.quotations import locate

__all__ = ["METHOD", "ChatServer", "Consultation", "Rejected", "Reply", "SearchWanted", "without_address"]

METHOD = "server"
# Fewer would stand in almost any statute.
SHORTEST_QUOTATION = 12
LONGEST_QUOTATION = 2000
LONGEST_SEARCH = 200


class Reply(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    outcome: str = ANSWER
    search: str | None = None
    provision: int | None = None
    quotation: str | None = None
    answer: list[str] | str | None = None


class SearchWanted(NamedTuple):
    words: str


@dataclass(frozen=True)
class ChatServer(Completions):
    # How many cells it is asked about at once, and how many more searches it may ask for in each.
    parallel: int = 1
    searches: int = 0

    @property
    def name(self) -> str:
        """What its record is kept under."""
        address = urlsplit(self.url)
        effort = f" ({self.reasoning_effort})" if self.reasoning_effort else ""
        return f"{self.model}{effort} at {address.netloc}{address.path.rstrip('/').removesuffix('/v1')}"

    def propose(self, asked: Asked, evidence: Sequence[Found]) -> Proposal:
        """From this evidence alone."""
        outcome = Consultation(self, asked, evidence).ask()
        assert isinstance(outcome, Proposal)
        return outcome


def without_address(name: str) -> str:
    """A server's `name` as it may be published, since its address is often an internal one."""
    return name.rpartition(" at ")[0] or name


class Consultation:
    """The questions about one cell. Each is complete in itself, so that it fits a small context.

    `sections` is how many can be searched. Without any, the server can neither search nor say that a law is absent.
    `read_value` checks the answer to a question without options, and raises InvalidInput.
    """

    def __init__(
        self,
        server: ChatServer,
        asked: Asked,
        evidence: Sequence[Found],
        sections: int = 0,
        read_value: Callable[[str], str] = str.strip,
    ) -> None:
        self.server = server
        self.asked = asked
        self.evidence = list(evidence)
        self.sections = sections
        self.read_value = read_value
        self.searches: list[str] = []

    def ask(self) -> Proposal | SearchWanted:
        try:
            return self._ask(prompts.ALL_CHARACTERS)
        except NoRoom:
            return self._ask(prompts.ALL_CHARACTERS // 3)

    def add(self, words: str, found: Sequence[Found]) -> None:
        """New and earlier evidence take turns, since only the first few are shown."""
        self.searches.append(words)
        merged: dict[int, Found] = {}
        for each in filter(None, chain.from_iterable(zip_longest(found, self.evidence))):
            merged.setdefault(each.section.pk, each)
        self.evidence = list(merged.values())

    def _outcomes(self) -> list[str]:
        outcomes = [ANSWER]
        if self.sections and len(self.searches) < self.server.searches:
            outcomes.append(SEARCH)
        # A server that may look for the law must have done so before it says that there is none.
        if self.sections and (self.searches or not self.server.searches):
            outcomes.append(NO_SUCH_LAW)
        return [*outcomes, UNSURE]

    def _ask(self, room: int) -> Proposal | SearchWanted:
        shown = prompts.excerpts(self.evidence, room)
        outcomes = self._outcomes()
        question = prompts.question_text(self.asked, self.searches)
        provisions = (f"Provision {number}: {text}" for number, text in enumerate(shown, start=1))
        messages = [
            {"role": "system", "content": prompts.instructions(self.asked, outcomes)},
            {"role": "user", "content": "\n\n".join([*provisions, question])},
        ]
        shape = prompts.response_format(self.asked, len(shown), outcomes)
        reply = _reply(self.server.complete(messages, response_format=shape))
        if reply.outcome == UNSURE or (reply.outcome == ANSWER and not reply.answer):
            raise Rejected("it found no answer in the evidence")
        if reply.outcome not in outcomes:
            reasons = {SEARCH: "it asked for more searches than it may", NO_SUCH_LAW: "it did not search for the law"}
            raise Rejected(reasons.get(reply.outcome, "its reply was not in the form asked for"))
        if reply.outcome == SEARCH:
            if not (words := one_line(reply.search or "")):
                raise Rejected("it asked for a search without words")
            return SearchWanted(words[:LONGEST_SEARCH])
        if reply.outcome == NO_SUCH_LAW:
            answer = self._answer(reply) if self.asked.options else ()
            searched = Searched(self.sections, (self.asked.core, *self.searches))
            return Proposal(METHOD, answer, None, None, self.server.name, question, searched)
        answer = self._answer(reply)
        if not answer:
            raise Rejected("it found no answer in the evidence")
        if not 1 <= (number := reply.provision or 0) <= len(shown):
            raise Rejected("it cited a provision that it was not shown")
        section = self.evidence[number - 1].section
        quotation = (reply.quotation or "").strip(' \n"“”…')[:LONGEST_QUOTATION]
        if len(quotation) < SHORTEST_QUOTATION or not (span := locate(quotation, section.text)):
            raise Rejected("its quotation does not stand in the provision that it cited")
        return Proposal(METHOD, answer, section.pk, span, self.server.name, question)

    def _answer(self, reply: Reply) -> tuple[str, ...]:
        given = [reply.answer] if isinstance(reply.answer, str) else reply.answer or []
        said = set(map(one_line, given)) - {""}
        if len(said) > 1 and not self.asked.is_multi:
            raise Rejected("it gave several answers to a question that takes one")
        if not self.asked.options:
            try:
                return tuple(self.read_value(value) for value in said)
            except InvalidInput as error:
                raise Rejected(f"its answer could not be read ({str(error).rstrip('.')})") from error
        folded = {words.casefold() for words in said}
        answer = tuple(option for option in self.asked.options if option.casefold() in folded)
        if len(answer) < len(folded):
            raise Rejected("its answer was not one of the options")
        if len(answer) > 1 and not set(answer).isdisjoint(self.asked.exclusive):
            raise Rejected("it chose an exclusive option together with another")
        return answer


def _reply(content: str) -> Reply:
    # A server that ignores the schema may put words or a code fence around the object.
    try:
        return Reply.model_validate_json(content[content.find("{") : content.rfind("}") + 1])
    except ValidationError as error:
        raise Rejected("its reply was not in the form asked for") from error
