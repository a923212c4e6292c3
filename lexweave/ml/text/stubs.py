"""Provisions whose text only says that there is no law here any more, or none yet."""

import re

LONGEST_STUB = 200
_STUB = re.compile(
    r"""
    \W* (?: (?:repealed|reserved|renumbered|recodified|recompiled|omitted|expired|transferred|deleted|revoked)
            # Not "Expired licenses are void", nor "Revoked, lost or stolen permits".
            (?: \s* (?: $ | [.:;)\]—(\[] | ,?\s*[§\d] )
              | ,?\s+ (?: by | as | eff | effective | to\s+(?:§|sec|\d) | for\s+(?:future|expansion) ) (?![a-z]) )
          | (?:本条)? 已? (?:废止|删除|删去) \W*$ )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_stub_text(text: str) -> bool:
    return len(text) <= LONGEST_STUB and bool(_STUB.match(text))
