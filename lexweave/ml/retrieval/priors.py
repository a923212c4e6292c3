"""What makes a provision a likelier or a less likely answer, whatever the query."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lexweave.ml.retrieval.documents import Document
from lexweave.ml.text.stubs import LONGEST_STUB, is_stub_text

__all__ = ["LONGEST_STUB", "citing_laws", "is_stub"]

# A title in its brackets, or the words before an article's number, which may end in the name of a law.
_BRACKETED_TITLE = re.compile(r"《([^《》]{2,80})》")
_ARTICLE = re.compile(r"第[零〇一二三四五六七八九十百千]+条")
LONGEST_BARE_TITLE = 20
_COUNTRY = "中华人民共和国"


def is_stub(document: Document) -> bool:
    """Whether its text only says that there is no law here any more, or none yet."""
    return is_stub_text(document.text)


def citing_laws(documents: Sequence[Document]) -> np.ndarray:
    """For each provision, how many other laws cite its law by name, as Chinese laws do."""
    laws = [document.law.removeprefix(_COUNTRY) for document in documents]
    known = set(laws)
    citers = defaultdict(set)
    for law, document in zip(laws, documents, strict=True):
        text = document.text
        before_articles = [
            text[max(article.start() - LONGEST_BARE_TITLE, 0) : article.start()] for article in _ARTICLE.finditer(text)
        ]
        for words in _BRACKETED_TITLE.findall(text) + before_articles:
            cited = next((words[start:] for start in range(len(words)) if words[start:] in known), law)
            if cited != law:
                citers[cited].add(law)
    return np.array([len(citers[law]) for law in laws], np.int32)
