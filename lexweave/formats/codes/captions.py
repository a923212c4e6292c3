"""The words of a heading: after its number, under it or in the margin, and where its text begins."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from itertools import pairwise

from lexweave.formats.codes.documents import UNITS
from lexweave.formats.codes.headings import LONGEST_HEADING, Heading, is_note_label
from lexweave.formats.codes.labels import ATTACHMENTS
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.paragraphs import ENDED, MARKER, VERB, WRAPPED, goes_on, is_caption

_FIRST_SENTENCE = re.compile(
    r"((?!Sec\.|Art\.|Mrs\.).{1,120}?[a-z)”\]]{2}\.)(?:\s+|\s*[—–]\s*)(?=[A-Z(“\"]|[a1]\. )(.+)"
)
# "Heading.—Text" and "HEADING. Text"
_BEFORE_DASH = re.compile(r"((?!\(\w{1,3}\)).{3,300}?\.[”\]]?)\s?(?:[—–―]|--|-(?=\s?[A-Z(]))[-—–]*\s*(.*)")
_IN_CAPITALS = re.compile(
    r"((?!\(\w{1,3}\))[^a-z]{3,400}?[^a-z.]{2}\.[”\"]?)\s+(?=\(\w{1,3}\)|\S{0,2} ?\S*[a-z]|\d\. )(.+)"
)
# The section that a schedule belongs to.
_ENABLING_SECTION = re.compile(r"[(\[]?(?i:(?:see |zu )?(?:sections?|articles?|ss?\.|§§?)) ?\d.{0,60}")
# It opens as a sentence does.
_STATES = re.compile(
    r"(?:Th[eio]|A[n ]|All|Every|Each|No |I[fnt] |Where|Whoever|Subject|Except|L[aeo’']|D[iea]|E[ln] |Se |Tou?[dt])"
)
# The share of sections that makes something the habit of a file.
USUAL = 0.6
HOLDS_TEXT = (*UNITS, "paragraph")


class Habit(Enum):
    """What follows the number on its line, in most sections of a file."""

    TEXT = "text"
    HEADING = "a heading alone"
    BELOW = "nothing, since the heading is on the next line"
    MIXED = "either, or both"


def habit_of(headings: dict[int, Heading], lines: Sequence[Line]) -> Habit:
    """It settles the doubtful lines, such as the heading "When marriage is void." or the text "Fees double." """
    habits: Counter[Habit] = Counter()
    for index, end in pairwise([*headings, len(lines)]):
        if headings[index].level in HOLDS_TEXT and not lines[index].caption:
            habits[_habit_shown(headings[index], lines[index], [line.text for line in lines[index + 1 : end]])] += 1
    for habit, count in habits.most_common(1):
        if count > USUAL * habits.total() and count > (1 if habit is Habit.TEXT else 3):
            return habit
    return Habit.MIXED


def _habit_shown(heading: Heading, line: Line, below: list[str]) -> Habit:
    trial = replace(heading)
    text = part(trial, line, below)
    if not heading.words:
        return Habit.BELOW if trial.words else Habit.MIXED
    if opens_text(heading.words) and not line.rank and (not trial.words or _STATES.match(trial.words)):
        return Habit.TEXT
    return Habit.HEADING if trial.words == heading.words and any(text) else Habit.MIXED


def part(heading: Heading, line: Line, below: list[str], habit: Habit = Habit.MIXED) -> list[str]:
    """Leaves the heading only its own words, and returns the lines of its text."""
    words, first = heading.words, next((index for index, text in enumerate(below) if text), None)
    if heading.level == "条":
        caption = re.fullmatch(r"【(.{1,80}?)】\s*(.*)", words)
        heading.words, rest = caption.groups() if caption else (line.caption, words)
        return [rest, "", *below]
    if heading.level in ATTACHMENTS and _ENABLING_SECTION.fullmatch(words):
        heading.words = ""
        return [words, "", *part(heading, replace(line, caption=""), below, habit)]
    if line.caption:
        heading.words = line.caption
        return [words, *below]
    if not words and first is not None and (text := _after_words_below(heading, below[first:], habit)) is not None:
        return text
    if heading.level.startswith("disposición") and VERB.search(words):
        heading.words = ""
        return [words, *below]
    if heading.level not in HOLDS_TEXT or line.rank:
        return below if line.rank else _with_wrapped_words(heading, below)
    if habit is Habit.TEXT:
        heading.words = ""
        return [words, *below]
    stands_alone = first is not None and (first > 0 or not goes_on(line.text, below[0]))
    is_whole_line = not line.bold or line.bold == line.text or heading.number in line.bold[-len(heading.number) - 1 :]
    if habit is Habit.HEADING and stands_alone and is_whole_line and _could_be_whole_heading(words):
        return below
    if (text := _after_closed_heading(heading, line, below)) is not None:
        return text
    if line.bold and heading.number in line.bold and line.text.startswith(line.bold):
        rest = line.text.removeprefix(line.bold).strip()
        if len(rest) < len(words):
            heading.words = words.removesuffix(rest).strip()
            return [rest, *below] if rest else _with_wrapped_words(heading, below)
    return _after_plain_heading(heading, below, first)


def _after_words_below(heading: Heading, below: list[str], habit: Habit) -> list[str] | None:
    trial = replace(heading, words=below[0])
    text = _with_wrapped_words(trial, below[1:])
    if heading.level not in HOLDS_TEXT:
        is_heading = is_caption(below[0])
    elif is_caption(trial.words):
        is_heading = True
    else:
        is_sentence = ENDED.search(trial.words[-8:]) and _STATES.match(trial.words)
        could_be = any(text) and _could_be_whole_heading(trial.words) and not is_note_label(trial.words)
        is_heading = habit is Habit.BELOW and could_be and not is_sentence
    if not is_heading:
        return None
    heading.words = trial.words
    return text


def _could_be_whole_heading(words: str) -> bool:
    is_run_in = _BEFORE_DASH.fullmatch(words) and VERB.search(words) and "--" not in words
    return not (MARKER.match(words) or words.endswith((":", "—")) or is_run_in or len(words) > 3 * LONGEST_HEADING)


def _with_wrapped_words(heading: Heading, below: list[str]) -> list[str]:
    while below and below[0] and heading.words and len(heading.words) + len(below[0]) < LONGEST_HEADING:
        in_capitals = heading.words.isupper() and below[0].isupper() and len(heading.words) > 40
        if ENDED.search(heading.words) or not (in_capitals or below[0][0].islower()):
            break
        heading.words, below = f"{heading.words} {below[0]}", below[1:]
    return below


def _after_closed_heading(heading: Heading, line: Line, below: list[str]) -> list[str] | None:
    """Where a dash or the end of the capitals closes the heading, which may be some lines down."""
    words, last = heading.words, line.text
    for used in range(4):
        if parts := _BEFORE_DASH.fullmatch(words) or _IN_CAPITALS.fullmatch(words):
            is_whole = not re.search(r"[a-z]{3}\. [A-Z].* (shall|is) |\bshall\b.{60}", parts[1])
            if is_whole and (parts[2] or not words.endswith("--")) and not _is_only_heading(parts, below[used:]):
                heading.words = parts[1]
                return [parts[2], *below[used:]]
        if used == len(below) or not below[used] or ENDED.search(last[-8:]) or len(last) < WRAPPED.start - 15:
            break
        words, last = f"{words} {below[used]}", below[used]
    return None


def _is_only_heading(parts: re.Match[str], below: Sequence[str]) -> bool:
    """As in "Liens, etc. -- Priority.", with the text in the next paragraph."""
    return "--" in parts[0][parts.end(1) :][:4] and not VERB.search(parts[2]) and below[:1] == [""]


def _after_plain_heading(heading: Heading, below: list[str], first: int | None) -> list[str]:
    words = heading.words
    is_wrapped = first == 0 and goes_on(words, below[0]) and (below[0][0].islower() or VERB.search(words))
    is_sentence = VERB.search(words) and (first is None or words.endswith((":", "—")) or is_wrapped)
    parts = _FIRST_SENTENCE.fullmatch(words)
    if parts and not VERB.search(parts[1]) and (first is None or is_wrapped or _is_text(parts[2])):
        heading.words = parts[1]
        return [parts[2], *below]
    if is_wrapped and not is_sentence and _ends_heading(words, below):
        return _with_wrapped_words(heading, below)
    is_text = is_sentence or is_wrapped or _introduces(words) or len(words) > LONGEST_HEADING or MARKER.match(words)
    if is_text or (first is None and words.endswith(".")):
        heading.words = ""
        return [words, *below]
    return below


def _introduces(words: str) -> bool:
    """As "After regulation 27 insert—" does, although it has none of the usual verbs."""
    return words.endswith((":", "—")) and not words.endswith(".—") and words.count(" ") > 2


def _is_text(words: str) -> bool:
    is_sentence = re.match(r"(?:The|This|These) ", words) and words.endswith(".") and words.count(" ") > 5
    return bool(VERB.search(words) or MARKER.match(words) or words.endswith(":") or is_sentence)


def _ends_heading(words: str, below: Sequence[str]) -> bool:
    rest = below[0]
    return len(rest) < WRAPPED.start and not VERB.search(rest) and not rest.endswith((":", "—", ";")) and any(below[1:])


def opens_text(words: str) -> bool:
    if _BEFORE_DASH.match(words) or _IN_CAPITALS.match(words):
        return False
    first = _FIRST_SENTENCE.match(words)
    is_long = not first and len(words) > WRAPPED.start and _STATES.match(words)
    return bool(MARKER.match(words) or VERB.search(first[1] if first else words) or is_long)
