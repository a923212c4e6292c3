"""The passages that support tags, with the subsections that they stand in."""

from collections.abc import Iterable

from lexweave.ml.text.pinpoints import pinpoint_of_quotation


def with_pinpoints(passages: Iterable[dict[str, str]], text: str) -> list[dict[str, str]]:
    """A passage has a `pinpoint` only where it stands in one subsection of `text`."""
    result = []
    for passage in passages:
        pinpoint = pinpoint_of_quotation(text, passage["quote"])
        result.append({**passage, "pinpoint": pinpoint} if pinpoint else passage)
    return result
