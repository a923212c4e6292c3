"""An entry of the audit log in plain words, which the page shows and its filter looks through."""

import re

# Where an address alone would mislead. The first pattern that matches an entry's action and details counts.
_PHRASES = [
    (r"POST /codes/import/ ", "codes: preview"),
    (r"POST /(codes/import|api/v1/imports/codes)/(\d+/)? (.*; )?preview=(true|t|yes|y|on|1)(;|$)", "codes: preview"),
    (r"POST /codes/import/\d+/delete/ |DELETE /api/v1/imports/codes/\d+/ ", "codes: discard preview"),
    (r"POST /(codes/import/\d+/tree|api/v1/imports/codes/\d+/corrections)/ ", "codes: correct preview"),
    (r"POST /.*/\d+/take-back/ |\w+ /(codes/import|api/v1/imports)/corrections/", "codes: take back correction"),
    (r"POST /(codes/import/paste|api/v1/imports/provisions)/ ", "codes: paste provision"),
    (r"POST /(codes/import/\d+|api/v1/imports/codes(/\d+)?)/ ", "codes: import"),
    (r"\w+ (/api/v1)?/users/\d+/ (.*; )?is_active=(false|0)(;|$)", "users: deactivate"),
    (r"\w+ (/api/v1)?/users/\d+/ (.*; )?reactivated=true(;|$)", "users: reactivate"),
    (r"lexweave user change .*--inactive ", "users: deactivate"),
    (r"lexweave user change .*--active ", "users: reactivate"),
]
_COMPILED = [(re.compile(pattern, re.IGNORECASE), phrase) for pattern, phrase in _PHRASES]
# Below another thing's address, a POST to one of these adds to it.
_LISTS = {"assignments", "comparisons", "tags"}


def in_words(action: str, details: str) -> str:
    """`POST /users/4/reset/` as `users: reset`. Most commands are plain enough as they are."""
    entry = f"{action} {details}"
    for pattern, phrase in _COMPILED:
        if pattern.match(entry):
            return phrase
    if action.startswith("lexweave "):
        return ""
    method, _, path = action.partition(" /")
    steps = path.removeprefix("api/v1/").strip("/").split("/")
    words = [step.replace("-", " ") for step in steps if not step.isdecimal()]
    if method == "DELETE":
        words.append("delete")
    elif method != "POST" or steps[-1].isdecimal():
        words.append("change")
    elif words[-1] == "new":
        words[-1] = "add"
    elif len(words) == 1 or (words[-1] in _LISTS and not words[-2].startswith("import")):
        words.append("add")
    return ": ".join(words)
