"""The few sentences of a passage that a reviewer should read first."""

from collections.abc import Callable, Sequence

import numpy as np

from lexweave.ml.text.passages import Span, sentence_spans

MAX_CHARACTERS = 1500


def deciding_span(
    text: str, passage: Span, relevance: Callable[[Sequence[str]], np.ndarray], whole_list: bool = False
) -> Span:
    """The most relevant sentence that touches the passage, with the list that it opens or, if asked, stands in."""
    spans = sentence_spans(text)
    near = [index for index, (start, end) in enumerate(spans) if start < passage[1] and passage[0] < end]
    sentences = [text[slice(*spans[index])] for index in near]
    # A cosine favours a caption of three words over the rule that follows it.
    lengths = np.minimum([len(sentence) for sentence in sentences], 200)
    first = last = near[int(np.argmax(relevance(sentences) * np.sqrt(lengths)))]
    while whole_list and first and text[spans[first - 1][1] - 1] not in ".。":
        if spans[last][1] - spans[first - 1][0] > MAX_CHARACTERS:
            break
        first -= 1
    if whole_list or text[spans[first][1] - 1] in ":：":
        while last + 1 < len(spans) and spans[last + 1][1] - spans[first][0] <= MAX_CHARACTERS:
            if text[spans[last][1] - 1] in ".。" and last != first + 1:
                break
            last += 1
    start, end = spans[first][0], spans[last][1]
    return (start, end) if end - start <= MAX_CHARACTERS else (max(start, passage[0]), min(end, passage[1]))
