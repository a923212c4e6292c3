"""The grammar of a search. As in the legal databases, OR binds first, then a connector, and then a space."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import accumulate

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.statutes.search.query import MAX_LENGTH, MAX_TERMS, Condition, Connector, Near, Phrase, Query, phrases_in
from lexweave.statutes.search.tokens import Sign, Token, Words, plain_tokens_of, tokens_of

DEEPEST = 8


def parse_query(typed: str) -> Query:
    return _parsed(typed, tokens_of)


def parse_leniently(typed: str) -> tuple[Query, str]:
    """Programs send any text, such as "form W/2". What the grammar refuses is read as words, with a warning."""
    try:
        return parse_query(typed), ""
    except InvalidInput as error:
        warning = gettext("{cause} The search was read as plain words.").format(cause=error)
        return _parsed(typed, plain_tokens_of), warning


def _parsed(typed: str, tokenize: Callable[[str], list[Token]]) -> Query:
    if len(typed) > MAX_LENGTH:
        raise InvalidInput(gettext("A search has at most {max_length} characters.").format(max_length=MAX_LENGTH))
    query = _group(deque(_balanced(_without_fillers_before_or(tokenize(typed)))))
    if sum(map(len, phrases_in(query))) > MAX_TERMS:
        raise InvalidInput(
            gettext("A search has at most {max_terms} words or Chinese characters.").format(max_terms=MAX_TERMS)
        )
    return query


def _without_fillers_before_or(tokens: list[Token]) -> list[Token]:
    """In "consent to or notice of", the alternative to notice is consent."""
    kept: list[Token] = []
    for token in tokens:
        if token is Sign.OR:
            end = len(kept)
            while end and isinstance(last := kept[end - 1], Words) and last.is_filler:
                end -= 1
            if end and isinstance(kept[end - 1], Words):
                del kept[end:]
        kept.append(token)
    return kept


def _balanced(tokens: list[Token]) -> list[Token]:
    """Without an OR, a connector or a minus, brackets change nothing, and pasted text has stray ones."""
    if not any(token in (Sign.OR, Sign.NOT, Sign.BUT_NOT) or isinstance(token, Connector) for token in tokens):
        return [token for token in tokens if isinstance(token, Words)]
    depths = list(accumulate((token is Sign.OPEN) - (token is Sign.CLOSE) for token in tokens))
    if min(depths) < 0 or depths[-1] != 0 or max(depths) > DEEPEST:
        message = gettext("Brackets must come in pairs, and be at most {deepest} deep.")
        raise InvalidInput(message.format(deepest=DEEPEST))
    return tokens


def _group(tokens: deque[Token]) -> Query:
    """Takes the tokens up to the closing bracket, or the end."""
    wanted: list[Sequence[Condition]] = []
    fillers: list[Sequence[Condition]] = []
    unwanted: list[Condition] = []
    while tokens and (first := tokens[0]) is not Sign.CLOSE:
        if first is Sign.OR:
            tokens.popleft()
            if wanted and _starts_operand(tokens):
                # An exclusion stood between the alternatives.
                wanted[-1] = [*wanted[-1], *_chain(tokens)]
            elif not wanted:
                wanted.append([("or",)])
        elif first is Sign.NOT:
            tokens.popleft()
            unwanted += _excluded(tokens)
        elif first is Sign.BUT_NOT:
            tokens.popleft()
            unwanted += _chain(tokens)
        else:
            alternatives = _chain(tokens)
            is_filler = isinstance(first, Words) and first.is_filler and alternatives == [first.phrase]
            if len(alternatives) == 1 and isinstance(alternatives[0], Query):
                wanted += alternatives[0].wanted
                unwanted += alternatives[0].unwanted
            else:
                (fillers if is_filler else wanted).append(alternatives)
    if not (wanted or fillers):
        raise InvalidInput(gettext("Give at least one word to look for."))
    return Query(wanted or fillers, unwanted)


def _excluded(tokens: deque[Token]) -> list[Condition]:
    if tokens and tokens[0] is Sign.OR:
        tokens.popleft()
        return [("or",)]
    alternatives = _operand(tokens)
    if tokens and isinstance(tokens[0], Connector):
        raise InvalidInput(gettext("To leave out words that are near each other, use brackets: -(police /3 custody)."))
    return alternatives


def _chain(tokens: deque[Token]) -> list[Condition]:
    operands, connectors = [_alternatives(tokens)], []
    while tokens and isinstance(connector := tokens[0], Connector):
        tokens.popleft()
        connectors.append(connector)
        operands.append(_alternatives(tokens))
    if not connectors:
        return operands[0]
    return [Near([_only_phrases(operand) for operand in operands], connectors)]


def _alternatives(tokens: deque[Token]) -> list[Condition]:
    alternatives = _operand(tokens)
    while tokens and tokens[0] is Sign.OR:
        tokens.popleft()
        if _starts_operand(tokens):
            alternatives += _operand(tokens)
    return alternatives


def _operand(tokens: deque[Token]) -> list[Condition]:
    if not _starts_operand(tokens):
        raise InvalidInput(gettext("A connector such as /5 needs a word or a phrase on each side."))
    if isinstance(first := tokens.popleft(), Words):
        return [first.phrase]
    group = _group(tokens)
    tokens.popleft()
    return list(group.wanted[0]) if len(group.wanted) == 1 and not group.unwanted else [group]


def _starts_operand(tokens: deque[Token]) -> bool:
    return bool(tokens) and (tokens[0] is Sign.OPEN or isinstance(tokens[0], Words))


def _only_phrases(alternatives: Sequence[Condition]) -> list[Phrase]:
    phrases = [alternative for alternative in alternatives if isinstance(alternative, tuple)]
    if len(phrases) < len(alternatives):
        raise InvalidInput(gettext("Brackets beside a connector can hold only words or phrases that are joined by OR."))
    return phrases
