"""Showing in the reader's language a message that was written in English, by a job or by a reader of files.

The catalog `stored` has each such message with {0}, {1} for its values. A message is matched against those, so the
titles and logs of an earlier release's jobs are translated too, and what is stored stays the same for every reader.
"""

import re
from functools import cache
from pathlib import Path
from string import Formatter
from typing import NamedTuple

import polib
from django.conf import settings
from django.utils.translation import get_language, gettext, to_locale

from lexweave.pages.method_titles import TITLES

# A longer message is mostly a quotation, and matching takes time that grows faster than its length.
LONGEST_TRANSLATED = 600
DEEPEST_VALUE = 3
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z])")


class _Template(NamedTuple):
    # Its longest run of fixed words, which is looked for before the pattern is tried.
    fixed: str
    pattern: re.Pattern[str]
    translation: str
    sentences: int

    @property
    def is_step(self) -> bool:
        return not self.pattern.groups and self.fixed.split()[0].endswith("ing")


def translated(message: object) -> str:
    """What the catalogs lack stays in English."""
    text = str(message)
    if not text or (known := gettext(text)) != text:
        return text and known
    templates = _templates(get_language())
    return _by_templates(text, templates, 0) if templates and len(text) <= LONGEST_TRANSLATED else text


def _by_templates(text: str, templates: list[_Template], depth: int) -> str:
    if depth > DEEPEST_VALUE:
        return text
    sentences = _BETWEEN_SENTENCES.split(text)
    for template in templates:
        # A value must not swallow the sentences that follow the template's own.
        if (
            template.sentences >= len(sentences)
            and template.fixed in text
            and (found := template.pattern.fullmatch(text))
        ):
            return template.translation.format(*(_value(value, templates, depth) for value in found.groups()))
    if len(sentences) > 1:
        return " ".join(_by_templates(sentence, templates, depth) for sentence in sentences)
    before, colon, after = text.partition(": ")
    if colon:
        return f"{_by_templates(before, templates, depth + 1)}: {_by_templates(after, templates, depth + 1)}"
    # A message may begin with one for a step, such as "Reading", and end with a name.
    step = next(
        (template for template in templates if text.startswith(f"{template.fixed} ") and template.is_step), None
    )
    return step.translation + text.removeprefix(step.fixed) if step and not depth else text


def _value(value: str, templates: list[_Template], depth: int) -> str:
    """A value may be a message itself. A single word is more likely a user's name for something."""
    if value in TITLES.values():
        return gettext(value)
    return _by_templates(value, templates, depth + 1) if " " in value else value


@cache
def _templates(language: str) -> list[_Template]:
    """Those with the most fixed words first, so that a general one does not take a particular one's message."""
    path = Path(settings.LOCALE_PATHS[0], to_locale(language), "LC_MESSAGES", "stored.po")
    if not path.exists():
        return []
    templates = []
    for entry in sorted(polib.pofile(str(path)).translated_entries(), key=lambda entry: -len(entry.msgid)):
        parts = [(words, field is not None) for words, field, _, _ in Formatter().parse(entry.msgid)]
        pattern = "".join(re.escape(words) + ("(.*?)" if has_value else "") for words, has_value in parts)
        fixed = max((words for words, _ in parts), key=len)
        sentences = len(re.findall(r"\. ?(?=[A-Z{])", entry.msgid)) + 1
        templates.append(_Template(fixed, re.compile(pattern, re.DOTALL), entry.msgstr, sentences))
    return templates
