"""What an answer that is sent to the API rests on."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from lexweave.errors import InvalidInput
from lexweave.surveys.cells.citing import MAX_CITATION_LENGTH, MAX_QUOTE_LENGTH, MAX_URL_LENGTH, Cited, cited_by_id
from lexweave.surveys.cells.typed_evidence import id_and_pinpoint
from lexweave.surveys.models import Cell


class OutsideSerializer(serializers.Serializer):
    citation = serializers.CharField(allow_blank=True, max_length=MAX_CITATION_LENGTH)
    url = serializers.CharField(default="", allow_blank=True, max_length=MAX_URL_LENGTH, help_text="http or https.")
    quote = serializers.CharField(default="", allow_blank=True, max_length=MAX_QUOTE_LENGTH)


def evidence_sent(cell: Cell, data: Mapping[str, Any]) -> list[Cited]:
    """`data` has the lists `evidence`, `quotes`, `pinpoints`, `cited_by` and `quoted_by`."""
    if data["pinpoints"] and len(data["pinpoints"]) != len(data["evidence"]):
        raise InvalidInput(gettext("Give one pinpoint, which may be empty, for each provision."))
    named = [id_and_pinpoint(text, cell.jurisdiction) for text in data["evidence"]]
    evidence = cited_by_id(cell, [id for id, _ in named], data["quotes"], data["cited_by"], data["quoted_by"])
    pinpoints = data["pinpoints"] or [""] * len(named)
    return [
        cited._replace(pinpoint=given or written)
        for cited, given, (_, written) in zip(evidence, pinpoints, named, strict=True)
    ]
