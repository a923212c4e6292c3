"""How a page sets an element, as far as its attributes and the style sheets within the file say."""

import re
from collections import defaultdict

from lexweave.formats.codes.markup import Element

Declarations = dict[str, str]
PROPERTIES = frozenset(
    [
        "display",
        "visibility",
        "font-weight",
        "font-family",
        "text-align",
        "text-decoration",
        "vertical-align",
        "white-space",
        "list-style",
        "list-style-type",
        "mso-outline-level",
    ]
)
_BY_TAG = {
    "b": {"font-weight": "bold"},
    "strong": {"font-weight": "bold"},
    "center": {"text-align": "center"},
    "sup": {"vertical-align": "super"},
    "s": {"text-decoration": "line-through"},
    "strike": {"text-decoration": "line-through"},
    "del": {"text-decoration": "line-through"},
}
# A saved page seldom has its style sheets, but a class is often named for its effect.
_BY_CLASS_WORD = {
    "bold": {"font-weight": "bold"},
    "boldface": {"font-weight": "bold"},
    "center": {"text-align": "center"},
    "centre": {"text-align": "center"},
    "centered": {"text-align": "center"},
    "centred": {"text-align": "center"},
    "super": {"vertical-align": "super"},
    "superscript": {"vertical-align": "super"},
    "unstyled": {"list-style": "none"},
}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)


def name_words(names: str) -> list[str]:
    """ "siteFooter nav-bar2" gives site, footer, nav and bar."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", names)]


class Styles:
    """Only selectors of the forms p, .law, p.law and #law count, and no rule for certain media."""

    def __init__(self, root: Element) -> None:
        self._rules: dict[str, Declarations] = defaultdict(dict)
        self._known: dict[tuple[str, ...], Declarations] = {}
        for sheet in root.iter("style"):
            if sheet.get("media", "all") in ("all", "screen", ""):
                self._add_sheet(sheet.text or "")

    def of(self, element: Element) -> Declarations:
        """Without what it inherits."""
        by_id = f"#{element.get('id')}"
        key = (
            str(element.tag),
            element.get("class", ""),
            by_id if by_id in self._rules else "",
            element.get("align", ""),
            element.get("style", ""),
        )
        if key not in self._known:
            self._known[key] = self._cascade(*key)
        return self._known[key]

    def is_hidden(self, element: Element) -> bool:
        style = self.of(element)
        return style.get("display") == "none" or style.get("visibility") == "hidden" or "hidden" in element.attrib

    def is_raised(self, element: Element) -> bool:
        return self.of(element).get("vertical-align") == "super"

    def _cascade(self, tag: str, classes: str, by_id: str, align: str, inline: str) -> Declarations:
        found = dict(_BY_TAG.get(tag, {}))
        # A table's own alignment places the table, not its words.
        if align and tag != "table":
            found["text-align"] = align.lower()
        for word in name_words(classes):
            found |= _BY_CLASS_WORD.get(word, {})
        names = classes.split()
        for selector in [tag, *(f".{name}" for name in names), *(f"{tag}.{name}" for name in names), by_id]:
            found |= self._rules.get(selector, {})
        return found | _declarations(inline)

    def _add_sheet(self, sheet: str) -> None:
        depth = 0
        selectors = before = ""
        for token in re.split(r"([{}])", _COMMENT.sub(" ", sheet)):
            if token == "{":
                depth += 1
                selectors = before.rpartition(";")[2] if depth == 1 else ""
            elif token == "}":
                depth = max(depth - 1, 0)
                declarations = _declarations(before)
                for selector in filter(None, map(str.strip, selectors.split(","))):
                    self._rules[selector] |= declarations
                selectors = ""
            before = token


def _declarations(text: str) -> Declarations:
    pairs = (declaration.partition(":") for declaration in text.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if name.strip() in PROPERTIES}
