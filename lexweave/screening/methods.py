"""A screening in one paragraph, for a paper's methods. It is in English, like the other exports."""

import math
from collections.abc import Sequence

from lexweave.ml.screening.stopping import CONFIDENCE
from lexweave.screening.models import Guidance, Screening, Search
from lexweave.screening.progress import Progress, Verdict


def methods_paragraph(
    screening: Screening, guidance: Guidance | None, searches: Sequence[Search], progress: Sequence[Progress]
) -> str:
    total = sum(each.total for each in progress)
    served = sum(len(each.served) for each in progress)
    names = ", ".join(str(each.pool.jurisdiction) for each in progress)
    sentences = [
        f"We screened {total:,} provisions in force ({names}) for “{screening}”, "
        f"beginning on {screening.started_at:%Y-%m-%d}.",
        _ranking(screening, guidance, searches),
        f"Reviewers read {served:,} provisions as they were served.",
    ]
    if otherwise := sum(each.otherwise for each in progress):
        sentences.append(
            f"Another {otherwise:,} were imported or chosen by a reviewer. They count as read, "
            "and not as draws from the ranking."
        )
    sentences.append(
        f"The stopping rule asked for a recall of {screening.target_recall:.0%} at {CONFIDENCE:.0%} confidence in each "
        "jurisdiction, by a hypergeometric test that takes the reviewers' judgments as correct."
    )
    return " ".join([*sentences, *map(_outcome, progress)])


def rounded_down(share: float) -> str:
    """A lower bound must not be rounded up to the target."""
    return f"{math.floor(round(share * 100, 9))}%"


def _ranking(screening: Screening, guidance: Guidance | None, searches: Sequence[Search]) -> str:
    if not searches:
        return "No ranking was made, so provisions were served in random order."
    sources = ["a written definition" if screening.definition else "the codebook"]
    if screening.examples:
        sources.append(f"example texts ({len(screening.examples)})")
    if guidance:
        sources.append(f"{len(guidance.judged):,} provisions judged in the project “{guidance.project_name}”")
    with_meaning = [search.description["uses_meaning"] for search in searches]
    features = "their words"
    if any(with_meaning):
        features += " and a pretrained model's embeddings" + ("" if all(with_meaning) else " (in some rounds)")
    latest = searches[-1].description
    return (
        f"{latest['software']} ranked the provisions by {latest['method']} on {features}, starting from "
        f"{' and '.join(sources)}, and ranked them again as judgments were made."
    )


def _outcome(progress: Progress) -> str:
    counts = f"In {progress.pool.jurisdiction}, {progress.read:,} of {progress.total:,} were read"
    counts += f" and {progress.found:,} found relevant"
    if progress.verdict == Verdict.ALL_READ:
        return f"{counts}."
    if progress.verdict == Verdict.NOT_BEGUN:
        return f"{counts}; there is no estimate of what was missed."
    basis = "the order of the finds"
    if progress.sample and progress.sample_estimate:
        basis = f"a random sample of {progress.sample.size:,} unread provisions"
    outcome = "was met" if progress.verdict == Verdict.MAY_STOP else "was not met"
    if progress.verdict == Verdict.LOOSE_ENDS:
        outcome += ", since some provisions were passed over or have been amended"
    return (
        f"{counts}; by {basis}, at most {progress.missed_at_most:,} were missed "
        f"(recall at least {rounded_down(progress.recall_at_least)}), and the rule {outcome}."
    )
