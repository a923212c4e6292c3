"""The parts of a data package that people read: its README, protocol, codebook and CITATION.cff."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import yaml

from lexweave.publishing.content import Content, Question
from lexweave.publishing.licences import LICENCES

KINDS = {"single": "One option", "multi": "Several options", "number": "A number", "date": "A date", "text": "Text"}
READING = (
    "Only answers that a person settled are data. A value is empty unless its status says `confirmed`. A status that "
    "ends in `undated` is of an answer that nobody dated, which is no evidence of the law on its row's dates.",
    "The CSV files are UTF-8, and `datapackage.json` gives each column's type and meaning. A text that begins with "
    "`=`, `+`, `-` or `@` has an apostrophe before it, so that no spreadsheet runs it. `release.json` has none.",
    "To check the files, run `sha256sum -c SHA256SUMS`.",
)


def readme(content: Content, files: Mapping[str, str], left_out: Sequence[str]) -> str:
    """`files` has a description for each path."""
    protocol = content.protocol
    facts = [
        f"Version {content.number}, frozen on {content.made_at:%Y-%m-%d} with {content.made_with}",
        f"Valid through {content.day}",
        f"Jurisdictions: {len(content.jurisdictions):,}",
        f"Questions: {len(content.questions):,}",
        f"Dated rows: {len(content.rows):,}",
        f"Licence: {_licence(content)}",
    ]
    return _document(
        protocol.title,
        [
            ("", _plain(protocol.abstract)),
            ("", _listed(facts)),
            ("How to cite it", _plain(content.citation)),
            ("Reading the data", "\n\n".join(READING)),
            ("Completeness", _completeness(content)),
            ("Reliability", _reliability(content)),
            ("Changes", _changes(content)),
            ("Files", _listed(f"`{path}`: {_plain(description)}" for path, description in files.items())),
            ("Left out", _listed(map(_plain, left_out))),
        ],
    )


def protocol_document(content: Content) -> str:
    protocol = content.protocol
    editions = (f"{each.name}: {each.editions or 'no law was loaded'}" for each in content.jurisdictions)
    return _document(
        f"Protocol of {protocol.title}",
        [
            ("Authors", _listed(map(_plain, protocol.authors))),
            ("Abstract", _plain(protocol.abstract)),
            ("Scope", _plain(protocol.scope)),
            ("Valid through", str(content.day)),
            ("Inclusion criteria", _plain(protocol.inclusion)),
            ("Exclusion criteria", _plain(protocol.exclusion)),
            ("Coding rules", _plain(protocol.coding_rules)),
            ("Editions", _listed(map(_plain, editions))),
            ("Searches", "\n\n".join(_plain(f"{log.name}: {log.summary}") for log in content.logs)),
            ("Reliability", _reliability(content)),
        ],
    )


def codebook_document(content: Content) -> str:
    sections = [(question.key, _question(question)) for question in content.questions]
    return _document(f"Codebook of {content.protocol.title}", sections)


def citation_file(content: Content) -> str:
    protocol = content.protocol
    fields = {
        "cff-version": "1.2.0",
        "message": "If you use these data, please cite them as below.",
        "type": "dataset",
        "title": protocol.title,
        "authors": list(map(_author, protocol.authors)),
        "version": str(content.number),
        "date-released": content.made_at.date().isoformat(),
        "abstract": protocol.abstract,
        "license": protocol.licence,
    }
    return yaml.safe_dump({name: value for name, value in fields.items() if value}, allow_unicode=True, sort_keys=False)


def _author(name: str) -> dict[str, str]:
    family, _, given = name.partition(",")
    if family.strip() and given.strip() and "," not in given:
        return {"family-names": family.strip(), "given-names": given.strip()}
    return {"name": name}


def _question(question: Question) -> str:
    kind = KINDS[question.kind] + (f", in {question.unit}." if question.unit else ".")
    if question.parent:
        kind += f" It applies only if {question.parent} is {' or '.join(question.applies_after)}."
    options = (
        f"{option} (excludes the others)" if option in question.exclusive else option for option in question.options
    )
    parts = [_plain(question.text), _plain(question.definition), _plain(kind), _listed(map(_plain, options))]
    return "\n\n".join(filter(None, parts))


def _licence(content: Content) -> str:
    if licence := LICENCES.get(content.protocol.licence):
        return f"[{licence.title}]({licence.url}). It does not cover the quoted law and sources"
    return "none stated"


def _completeness(content: Content) -> str:
    if not content.gaps:
        return "Every cell that applies was settled."
    counts = ", ".join(f"{count:,} {reason}" for reason, count in Counter(gap.reason for gap in content.gaps).items())
    return f"Of {content.reliability.cells:,} cells, these were open on some days: {counts}. See `data/gaps.csv`."


def _reliability(content: Content) -> str:
    reliability = content.reliability
    if not reliability.coded_twice:
        return "No cell was coded twice, so there are no figures of agreement."
    share = reliability.coded_twice / reliability.cells
    pairs = (
        f"{_plain(pair['a'])} and {_plain(pair['b'])}: divergence {pair['divergence']:.1%}, kappa "
        + ("undefined" if pair["kappa"] is None else f"{pair['kappa']:.2f}")
        + f", n = {pair['cells']:,}"
        for pair in reliability.pairs
    )
    counts = f"{reliability.coded_twice:,} of {reliability.cells:,} cells that apply ({share:.0%}) were coded twice."
    return f"{counts} Before reconciliation:\n\n{_listed(pairs)}"


def _changes(content: Content) -> str:
    if not content.changes:
        return ""
    counts = ", ".join(f"{kind} {count:,}" for kind, count in Counter(each.kind for each in content.changes).items())
    return f"Since version {content.number - 1}: {counts}. See `data/changes.csv`."


def _plain(text: str) -> str:
    """A user's words, so that Markdown makes no link, image or element of them."""
    return re.sub(r"[\\<]|(?<=\])[(:]", r"\\\g<0>", text)


def _listed(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _document(title: str, sections: Sequence[tuple[str, str]]) -> str:
    parts = [f"## {_plain(heading)}\n\n{body}" if heading else body for heading, body in sections if body]
    return "\n\n".join([f"# {_plain(title)}", *parts]) + "\n"
