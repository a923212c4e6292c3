"""What has changed from one release to the next."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from lexweave.publishing.content import Answer, Change, Content, Question

_OF_THE_MAKING = {"number", "made_at", "made_with", "citation", "changes"}


def is_same_study(before: Content, after: Content) -> bool:
    first, second = (content.model_dump(mode="json", exclude=_OF_THE_MAKING) for content in (before, after))
    return first == second


def changes_between(before: Content, after: Content) -> list[Change]:
    changes = [
        Change(kind="protocol", before=old, after=new)
        for _, old, new in _differing(_protocol(before), _protocol(after))
    ]
    names = ({each.key: each.name for each in content.jurisdictions} for content in (before, after))
    changes += [
        Change(kind="jurisdiction", jurisdiction=key, before=old, after=new) for key, old, new in _differing(*names)
    ]
    questions = ({each.key: _question(each) for each in content.questions} for content in (before, after))
    changes += [
        Change(kind="question", question=key, before=old, after=new) for key, old, new in _differing(*questions)
    ]
    earlier = periods_by_cell(before)
    # The cells of a question or a jurisdiction that came or went are not listed one by one.
    for (jurisdiction, question), periods in periods_by_cell(after).items():
        if (old_periods := earlier.get((jurisdiction, question))) is None:
            continue
        old, new = _answers(old_periods), _answers(periods)
        if old != new:
            changes.append(Change(kind="answer", jurisdiction=jurisdiction, question=question, before=old, after=new))
        elif (old := _evidence(old_periods)) != (new := _evidence(periods)):
            changes.append(Change(kind="evidence", jurisdiction=jurisdiction, question=question, before=old, after=new))
    return changes


def periods_by_cell(content: Content) -> dict[tuple[str, str], list[Answer]]:
    """By jurisdiction and question, each answer that a person settled. One that spans several rows stands once."""
    cells: dict[tuple[str, str], list[Answer]] = defaultdict(list)
    for row in content.rows:
        for question, answer in row.answers.items():
            periods = cells[row.jurisdiction, question]
            if answer.state in ("confirmed", "silent") and answer not in periods[-1:]:
                periods.append(answer)
    return dict(cells)


def _differing(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    for key in {**before, **after}:
        if before.get(key, "") != after.get(key, ""):
            yield key, before.get(key, ""), after.get(key, "")


def _protocol(content: Content) -> dict[str, str]:
    fields = content.protocol.model_dump(mode="json") | {"authors": "; ".join(content.protocol.authors)}
    fields["search_log"] = "; ".join(log.name for log in content.logs if log.kind != "survey")
    return {name: f"{name.replace('_', ' ')}: {value}" for name, value in fields.items() if value}


def _question(question: Question) -> str:
    parts = [question.text, f"[{'; '.join(question.options) or question.kind}]", question.unit, question.definition]
    if question.parent:
        parts.append(f"Only if {question.parent} is {' or '.join(question.applies_after)}.")
    if question.exclusive:
        parts.append(f"Exclusive: {'; '.join(question.exclusive)}.")
    return " ".join(filter(None, parts))


def _answers(periods: list[Answer]) -> str:
    return " | ".join(map(_dated_answer, periods)) or "unanswered"


def _dated_answer(period: Answer) -> str:
    words = "; ".join(period.answer) or period.state
    return f"{words}, {period.period}"


def _evidence(periods: list[Answer]) -> str:
    parts = []
    for period in periods:
        for cited in period.citations:
            parts += [cited.citation, cited.url, f"“{cited.quote}”" if cited.quote else ""]
        parts.append(period.note)
    return " ".join(filter(None, parts))
