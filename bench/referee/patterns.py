"""Rewrites ECMAScript patterns so that Python gives them the same meaning."""

import re

_SPACE = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_NOT_SPACE = (
    r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e"
    r"\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff"
)
_CLASSES = {
    r"\d": "0-9",
    r"\D": r"\x00-/:-\U0010ffff",
    r"\w": "0-9A-Z_a-z",
    r"\W": r"\x00-/:-@\[-\^`{-\U0010ffff",
    r"\s": _SPACE,
    r"\S": _NOT_SPACE,
}
_OUTSIDE_A_CLASS = {
    "$": r"\Z",
    ".": r"[^\n\r\u2028\u2029]",
    "[]": "(?!)",
    "[^]": r"[\x00-\U0010ffff]",
    "(?<": "(?P<",
    "{": r"\{",
    r"\b": r"(?a:\b)",
    r"\B": r"(?a:\B)",
    **{escape: f"[{members}]" for escape, members in _CLASSES.items()},
}
_ESCAPE = r"\\[pP]\{[^}]*\}|\\u[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}|\\."
_PIECE = re.compile(rf"{_ESCAPE}|\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|[:<])?|\{{\d+(?:,\d*)?\}}|.", re.DOTALL)
_MEMBER = re.compile(f"{_ESCAPE}|.", re.DOTALL)
# Flags, surrogates, and escapes such as \A that are plain letters in ECMAScript but were not meant to be.
_FOREIGN = re.compile(r"\(\?|\\[^\W\d_bfnrtv]|\\u[dD][89a-fA-F]..")


def _unchanged(piece: str) -> str:
    if _FOREIGN.fullmatch(piece):
        raise ValueError(f"{piece} has no certain meaning")
    return piece


def _character_class(piece: str) -> str:
    opening = "[^" if piece.startswith("[^") else "["
    members = _MEMBER.findall(piece[len(opening) : -1])
    translated = []
    for index, member in enumerate(members):
        beside_class = any(near in _CLASSES for near in members[max(index - 1, 0) : index + 2])
        if member in _CLASSES:
            translated.append(_CLASSES[member])
        elif member in "[&|~" or (member == "-" and beside_class):
            translated.append("\\" + member)
        else:
            translated.append(_unchanged(member))
    return opening + "".join(translated) + "]"


def to_python(pattern: str) -> str:
    """Raises ValueError for what it cannot translate."""

    def translate(piece: str) -> str:
        if piece in _OUTSIDE_A_CLASS:
            return _OUTSIDE_A_CLASS[piece]
        return _character_class(piece) if piece.startswith("[") and len(piece) > 1 else _unchanged(piece)

    return "".join(map(translate, _PIECE.findall(pattern)))
