"""Keeps coroutines to the forms that g++ compiles correctly.

g++ 12 silently destroys aggregate temporaries and lambda captures inside a co_await at the wrong address,
and evaluates a co_await in the unchosen arm of ?:. Later versions skip the destructor of a structured
binding taken from one. The captures of a coroutine lambda die with the lambda, on any compiler.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from cpp_tokens import Token, Violation

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_CONDITIONS = {"if", "constexpr", "for", "while", "switch", "catch"}
_BEFORE_A_STATEMENT = {"else", "do", "try"}
_BEFORE_A_VALUE = {"return", "co_return", "co_await", "co_yield", "throw", "else", "do"}
_AFTER_CAPTURES = {"(", "{", "<", "->", "mutable", "noexcept"}
_SUSPENDING = {"co_await", "co_return", "co_yield"}


@dataclass
class Node:
    """A token, a bracket with all that it encloses, or a lambda with its captures and its body."""

    kind: str
    text: str
    line: int
    children: list["Node"] = field(default_factory=list)


def _nest(tokens: Iterator[Token], closer: str = "") -> list[Node]:
    nodes: list[Node] = []
    for token in tokens:
        if token.text == closer:
            break
        node = Node(*token)
        if token.text in _CLOSERS:
            node.children = _nest(tokens, _CLOSERS[token.text])
        if token.text == "co_await" and nodes and nodes[-1].text == "operator":
            continue
        nodes.append(node)
        if token.text == "{":
            _fold_lambda(nodes)
    return nodes


def _fold_lambda(nodes: list[Node]) -> None:
    """Replaces the last nodes by one, if they are a lambda."""
    for start in reversed(range(len(nodes) - 1)):
        if nodes[start].text in (";", "=", "{"):
            return
        if _opens_lambda(nodes, start):
            nodes[start:] = [Node("lambda", "", nodes[start].line, [nodes[start], nodes[-1]])]
            return


def _opens_lambda(nodes: list[Node], index: int) -> bool:
    bracket = nodes[index]
    is_attribute = [child.text for child in bracket.children] == ["["]
    if bracket.text != "[" or is_attribute or nodes[index + 1].text not in _AFTER_CAPTURES:
        return False
    if index == 0 or nodes[index - 1].text in _BEFORE_A_VALUE:
        return True
    return nodes[index - 1].kind == "symbol" and nodes[index - 1].text not in ("(", "[", ">")


def _flatten(nodes: Iterable[Node]) -> Iterator[Node]:
    """Every node at any depth, but for the insides of lambdas."""
    for node in nodes:
        yield node
        if node.kind != "lambda":
            yield from _flatten(node.children)


def _is_block(node: Node) -> bool:
    """An initialiser holds only expressions. An empty block passes for one, unless it is a statement."""
    return any(inner.text == ";" or inner.text in _CONDITIONS for inner in _flatten(node.children))


def _statements(nodes: list[Node]) -> Iterator[list[Node]]:
    """The simple statements of a block and of those within. A condition counts as a statement."""
    statement: list[Node] = []
    for node in nodes:
        first = statement[0].text if statement else None
        is_condition = node.text == "(" and first in _CONDITIONS
        is_block = node.text == "{" and (not statement or _is_block(node))
        is_label = node.text == ":" and first in ("case", "default")
        if is_condition or is_block or is_label or node.text == ";" or node.text in _BEFORE_A_STATEMENT:
            yield statement
            yield from _statements(node.children)
            statement = []
        else:
            statement.append(node)
    yield statement


def _binds_structure(statement: list[Node]) -> bool:
    texts = [node.text for node in statement if node.text not in ("const", "&", "&&")]
    return ("auto", "[") in pairwise(texts)


def _awaits_in_macro(nodes: list[Node]) -> bool:
    return any(
        name.text.isupper() and call.text == "(" and any(node.text == "co_await" for node in _flatten([call]))
        for name, call in pairwise(nodes)
    )


def _faults_of_await(statement: list[Node]) -> Iterator[str]:
    nodes = list(_flatten(statement))
    texts = [node.text for node in nodes]
    if texts.count("co_await") > 1:
        yield "more than one co_await in a statement; give each its own"
    if any(node.kind == "lambda" for node in nodes):
        yield "a lambda in a statement with co_await; make it a named local first"
    if "{" in texts:
        yield "a braced initialiser in a statement with co_await; make it a named local first"
    if "?" in texts:
        yield "?: in a statement with co_await; use if, or a named local"
    if _binds_structure(statement):
        yield "a structured binding from co_await; await into a plain variable first"
    if _awaits_in_macro(statement):
        yield "co_await inside a macro, which may repeat it; await into a plain variable first"


def _check_block(block: list[Node]) -> Iterator[Violation]:
    for statement in _statements(block):
        nodes = list(_flatten(statement))
        if awaiting := next((node for node in nodes if node.text == "co_await"), None):
            yield from (Violation(awaiting.line, fault) for fault in _faults_of_await(statement))
        for captures, body in (node.children for node in nodes if node.kind == "lambda"):
            if captures.children and any(node.text in _SUSPENDING for node in _flatten([body])):
                yield Violation(captures.line, "a coroutine lambda that captures; pass parameters instead")
            yield from _check_block(body.children)


def check_coroutines(tokens: Iterable[Token]) -> list[Violation]:
    return list(_check_block(_nest(token for token in tokens if token.kind != "directive")))
