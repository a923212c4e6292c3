"""The files of a release's site. They are made from its frozen content alone, and the same content gives the same."""

from collections.abc import Iterator, Mapping

from django.template.loader import render_to_string

from lexweave.publishing.content import Content, Jurisdiction
from lexweave.publishing.licences import LICENCES
from lexweave.publishing.site.questions import question_files
from lexweave.publishing.site.rendering import File, rendered
from lexweave.publishing.site.study import Study


def site_files(content: Content, downloads: Mapping[str, bytes] | None = None) -> Iterator[File]:
    """`downloads` are the data package's files, by their paths. Without them the site offers the content itself."""
    study = Study(content)
    downloads = downloads or {"release.json": content.model_dump_json(indent=1).encode()}
    yield _index(study, downloads)
    yield _table(study)
    yield "site.css", render_to_string("release_site/site.css").encode()
    for question in content.questions:
        yield from question_files(study, question)
    for jurisdiction in content.jurisdictions:
        yield _jurisdiction(study, jurisdiction)
    for path, file in downloads.items():
        yield f"data/{path}", file


def _index(study: Study, downloads: Mapping[str, bytes]) -> File:
    content, protocol = study.content, study.content.protocol
    texts = {question.key: question.text for question in content.questions}
    names = {jurisdiction.key: jurisdiction.name for jurisdiction in content.jurisdictions}
    sections = {
        "Scope": protocol.scope,
        "Included": protocol.inclusion,
        "Excluded": protocol.exclusion,
        "Coding rules": protocol.coding_rules,
    }
    return rendered(
        study,
        "index.html",
        "index",
        licence=LICENCES.get(protocol.licence),
        sections={heading: words for heading, words in sections.items() if words},
        questions=[(each, study.question_files[each.key], texts.get(each.parent or "")) for each in content.questions],
        jurisdictions=[(each, study.jurisdiction_files[each.key]) for each in study.jurisdictions],
        gaps=[(names.get(gap.jurisdiction, gap.jurisdiction), gap) for gap in content.gaps],
        changes=[(names.get(change.jurisdiction, change.jurisdiction), change) for change in content.changes],
        downloads=[(path, len(file)) for path, file in downloads.items()],
    )


def _table(study: Study) -> File:
    questions = study.content.questions
    rows = []
    for jurisdiction in study.jurisdictions:
        cells = [
            (question, study.period_on(question, jurisdiction, study.day), study.link(question, jurisdiction))
            for question in questions
        ]
        rows.append((jurisdiction, study.jurisdiction_files[jurisdiction.key], cells))
    columns = [(question, study.question_files[question.key]) for question in questions]
    return rendered(study, "table.html", "table", columns=columns, rows=rows)


def _jurisdiction(study: Study, jurisdiction: Jurisdiction) -> File:
    parts = [
        (question, study.question_files[question.key], study.periods[question.key, jurisdiction.key][::-1])
        for question in study.content.questions
    ]
    # An answer may cite another jurisdiction's law, such as a federal one.
    answers = (period.answer for _, _, periods in parts for period in periods)
    cited = sorted({citation.law for answer in answers for citation in answer.citations if citation.law is not None})
    laws = [(index, study.content.laws[index]) for index in cited]
    path = f"jurisdictions/{study.jurisdiction_files[jurisdiction.key]}.html"
    return rendered(study, path, "jurisdiction", jurisdiction=jurisdiction, parts=parts, laws=laws)
