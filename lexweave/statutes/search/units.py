"""Where sentences and paragraphs end, for the connectors /s and /p."""

import re

from lexweave.statutes.search.query import Unit

_LINE_END = re.compile(r"\n")
_STOP = re.compile(
    r"""[。？！]
      | [.?!] ["”’')\]]* (?= [ \t]* \n | \s+ ["“(\[]? (?: [A-Z] | \w{1,4} [.)] \s ) )""",
    re.VERBOSE,
)
# What stands before a full stop that ends no sentence.
_ABBREVIATION = re.compile(
    r"""(?: \b (?: secs? | arts? | chs? | nos? | pt | para? | subd | subsec | tit | stats? | ann | rev | gen | comp
                 | supp | pub | reg | fed | civ | crim | proc | const | cf | vs? | mrs? | ms | dr | st | inc | co | corp
                 | ltd | dept | jan | feb | aug | sept? | oct | nov | dec )
          | \b [a-z] \. [a-z]              # U.S.C., e.g.
          | \b pub \. \s? l
          | (?: ^ | \n | [:;] ) \s* (?: \d{1,3} | [a-z] | [ivx]{2,5} )    # the number of an item in a list
        ) \Z""",
    re.VERBOSE | re.IGNORECASE,
)
_LOOKED_BACK = 12


def unit_ends(text: str, unit: Unit) -> list[int]:
    """Offsets. A paragraph is a line of the text. A sentence runs on through a list, up to its full stop."""
    if unit is Unit.PARAGRAPH:
        return [line_end.end() for line_end in _LINE_END.finditer(text)]
    return [stop.end() for stop in _STOP.finditer(text) if not _is_abbreviation(text, stop)]


def _is_abbreviation(text: str, stop: re.Match[str]) -> bool:
    if stop[0] != "." or text.startswith("\n", stop.end()):
        return False
    return bool(_ABBREVIATION.search(text, max(stop.start() - _LOOKED_BACK, 0), stop.start()))
