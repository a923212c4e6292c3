"""Finding the law, beside bm25s: `python -m benchmarks.lookups [scores | deeply | fit | facts | speed] [CODE ...]`."""

import csv
import gzip
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any

import bm25s
import numpy as np
import Stemmer

from benchmarks.common import DATA, case_rows, milliseconds, report, scored, timed
from lexweave.ml.retrieval.documents import CONTEXT_SEPARATOR, Document
from lexweave.ml.retrieval.finding import Finding, find
from lexweave.ml.retrieval.index import CodeIndex, build_index
from lexweave.ml.retrieval.queries import weighted_query
from lexweave.ml.retrieval.ranking import SHORTLIST, ranked
from lexweave.ml.retrieval.shortlist import Scope, by_words
from lexweave.ml.text.tokens import tokenize
from tests.samples import jsonl, read_jsonl

Row = dict[str, Any]
FILES = {
    **{f"us-{state}": f"whole/us-{state}" for state in ("ak", "dc", "hi", "ut")},
    "us-nm": "recent/us-nm",
    "cn": "cn-national",
}
# Settings were chosen on these two, and on the training questions for China.
DEVELOPMENT = ("us-ak", "us-dc")
STEMMER = Stemmer.Stemmer("english")


def table(name: str) -> list[list[str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t"))


@dataclass
class Code:
    key: str
    ids: list[str]
    documents: dict[int, Document]

    @classmethod
    def read(cls, key: str) -> "Code":
        rows = read_jsonl(gzip.decompress((DATA / "codes" / f"{FILES[key]}.jsonl.gz").read_bytes()))
        paths: dict[str, list[str]] = {}
        code = cls(key, [], {})
        for row in rows:
            above = paths[row["parent"]] if row["parent"] else [row.get("code", "")]
            paths[row["id"]] = [*above, row["heading"]]
            if row["text"]:
                context = CONTEXT_SEPARATOR.join(filter(None, above))
                code.documents[len(code.ids)] = Document(len(code.ids), row["heading"], row["text"], context)
                code.ids.append(row["id"])
        return code

    @cached_property
    def words(self) -> CodeIndex:
        return build_index(list(self.documents.values()), with_meaning=False)

    @cached_property
    def meaning(self) -> CodeIndex:
        return build_index(list(self.documents.values()), with_meaning=True)

    @cached_property
    def tokens(self) -> CodeIndex:
        """With the vectors of tokens, but not the whole encoder's for headings."""
        meaning = self.meaning.meaning
        return replace(self.meaning, meaning=meaning and replace(meaning, headings=meaning.headings[:, :0]))

    @cached_property
    def baseline(self) -> bm25s.BM25:
        baseline = bm25s.BM25()
        texts = [f"{document.heading}\n{document.text}" for document in self.documents.values()]
        baseline.index(self._tokens(texts), show_progress=False)
        return baseline

    def _tokens(self, texts: list[str]) -> list[list[str]]:
        if self.key == "cn":
            return [tokenize(text) for text in texts]
        return bm25s.tokenize(texts, stopwords="en", stemmer=STEMMER, return_ids=False, show_progress=False)

    def by_baseline(self, query: str, limit: int = 10) -> list[int]:
        return self.baseline.retrieve(self._tokens([query]), k=limit, show_progress=False).documents[0].tolist()

    def find(self, query: str, index: CodeIndex, deeply: bool = False, **options: Any) -> Finding:
        return find(query, [index], lambda keys: self.documents, deeply=deeply, **options)

    def lookups(self) -> list[Row]:
        gold = read_jsonl((DATA / "gold" / f"lookups-{self.key[:2]}.jsonl").read_bytes())
        return [row for row in gold if row["jurisdiction"] == self.key]

    def question_sets(self) -> dict[str, list[Row]]:
        sets = {self.key: self.lookups()}
        if self.key == "cn":
            training = read_jsonl((DATA / "cases" / "cn-questions" / "train.jsonl").read_bytes())
            sets["cn training"] = [{**row, "query": row["fact"], "provisions": row["statutes"]} for row in training]
        if self.key == "us-ak":
            ids = {id.partition("/s-")[2]: id for id in self.ids}
            sets["lay questions"] = [
                {"id": query, "query": query, "provisions": [ids[number] for number in numbers.split()]}
                for numbers, query in table("lay_questions.tsv")
            ]
        return sets


def scores(codes: Iterable[Code], methods: tuple[str, ...] = ("bm25s", "words", "tokens", "headings")) -> None:
    answered = defaultdict(list)
    for code in codes:
        for method, (name, questions) in product(methods, code.question_sets().items()):
            groups = [name]
            if name.startswith("us-"):
                groups += ["us", "us development" if name in DEVELOPMENT else "us held out"]
            for question in questions:
                found = [{"id": code.ids[key]} for key in _answer(code, method, question["query"])]
                for group in groups:
                    answered[group, method].append((question, {"id": question["id"], "provisions": found}))
    for (group, method), pairs in sorted(answered.items()):
        with tempfile.NamedTemporaryFile(suffix=".jsonl") as gold:
            Path(gold.name).write_bytes(jsonl([question for question, _ in pairs]))
            figures = scored("lookups", Path(gold.name), [answer for _, answer in pairs])
        report(questions=group, n=len(pairs), method=method, **figures)


def _answer(code: Code, method: str, query: str) -> list[int]:
    if method == "bm25s":
        return code.by_baseline(query)
    index = getattr(code, method) if method in ("words", "tokens") else code.meaning
    finding = code.find(query, index, deeply=method == "deeply")
    return [match.key for match in finding.matches]


def fit(codes: Iterable[Code]) -> None:
    """The share of queries that are said to fit well."""
    for code in codes:
        titles = np.array([document.law for document in code.documents.values()])
        keys = {id: key for key, id in enumerate(code.ids)}
        said = defaultdict(list)
        for question in code.lookups():
            right = [keys[id] for id in question["provisions"] if id in keys]
            finding = code.find(question["query"], code.words)
            is_found = any(match.key in right for match in finding.matches)
            said["found" if is_found else "missed"].append(finding.fits_well)
            others = np.flatnonzero(~np.isin(titles, titles[right]))
            said["title_removed"].append(code.find(question["query"], code.words, among=others).fits_well)
        for language, query in table("off_topic.tsv"):
            if (language == "zh") == (code.key == "cn"):
                said["off_topic"].append(code.find(query, code.words).fits_well)
        for question in code.question_sets().get("lay questions", []):
            said["lay_questions"].append(code.find(question["query"], code.words).fits_well)
        report(code=code.key, **{kind: f"{sum(fits)} of {len(fits)}" for kind, fits in said.items()})


def _pages(code: Code) -> list[tuple[str, set[str]]]:
    """Five lookups from different parts of the list make a page, with a paragraph each."""
    lookups = code.lookups()
    count = len(lookups) // 5
    groups = [lookups[start::count][:5] for start in range(count)]
    return [
        ("\n\n".join(row["query"] for row in group), {id for row in group for id in row["provisions"]})
        for group in groups
    ]


def facts(codes: Iterable[Code]) -> None:
    """Recall at 10 for a page of several questions, split into issues and as one query."""
    for code in codes:
        recalls = defaultdict(list)
        for page, right in _pages(code):
            split = [match.key for match in code.find(page, code.meaning).matches]
            for name, keys in (("split", split), ("whole", ranked(page, Scope([code.meaning]), 10).keys[:10])):
                recalls[name].append(len(right & {code.ids[key] for key in keys}) / len(right))
        report(code=code.key, n=len(recalls["split"]), **{name: float(np.mean(each)) for name, each in recalls.items()})


def speed(codes: Iterable[Code]) -> None:
    for code in codes:
        started = time.process_time()
        seconds, index = timed(partial(getattr, code, "meaning"))
        report(code=code.key, provisions=len(code.ids), index_s=seconds, processor_s=time.process_time() - started)
        queries = [row["query"] for row in code.lookups()]
        if code.key == "cn":
            pages = [row["fact"][:2000] for row in case_rows("cn-civil", "valid")[:30]]
        else:
            pages = [row["fact"][:4000] for row in case_rows("echr", "valid")[:30]]
        for step, work, texts in (
            ("bm25s", partial(code.by_baseline, limit=SHORTLIST), queries),
            ("first stage", partial(_first_stage, index), queries),
            ("find", partial(code.find, index=index), queries),
            ("find deeply", partial(code.find, index=index, deeply=True), queries[:: len(queries) // 30]),
            ("a page of facts", partial(code.find, index=index, deeply=True), pages),
        ):
            work("a query that loads whatever is needed")
            report(code=code.key, step=step, **milliseconds([timed(partial(work, text))[0] for text in texts]))


def _first_stage(index: CodeIndex, query: str) -> None:
    by_words(weighted_query(query, [index]), Scope([index]), SHORTLIST)


if __name__ == "__main__":
    steps = {
        "scores": scores,
        "deeply": partial(scores, methods=("deeply",)),
        "fit": fit,
        "facts": facts,
        "speed": speed,
    }
    steps[sys.argv[1] if sys.argv[1:] else "scores"](map(Code.read, sys.argv[2:] or FILES))
