"""The least form of each of the demo's planted faults that needs no oracles."""

import json
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit


class LeastForm(NamedTuple):
    steps: int  # at most, when they create all that they name
    inputs: str = ""  # the query parameters and body fields that the last step may have
    trigger: str = ""  # what the trigger must hold


LEAST_FORMS = {
    "page_overflow": LeastForm(1, "limit", "limit is 100"),
    "ascii_column": LeastForm(1, "name", "/name"),
    "refund_crash": LeastForm(7, "", "/pay"),
    "queued_cover": LeastForm(3),
    "html_invoice": LeastForm(7),
    "missing_count": LeastForm(3, "offset"),
    "null_note": LeastForm(1, "address"),
    "unpriced_book": LeastForm(1),
    "debug_output": LeastForm(7),
    "dropped_stats": LeastForm(1, "stats", "stats is true"),
    "clamped_quantity": LeastForm(4, "book_id quantity", "/quantity"),
    "no_poetry": LeastForm(2, "author_id genre isbn price title", "poetry"),
    "leaked_gift_code": LeastForm(2, "", "after POST /orders"),  # No order has a code until one is given it.
    "any_method": LeastForm(1),
    "java_trace": LeastForm(1),
    "lost_spoiler": LeastForm(4, "", "/spoiler"),
    "stale_review": LeastForm(5),
    "unsaved_price": LeastForm(4, "", "/price"),
    "partial_write": LeastForm(3),
    "growing_shelf": LeastForm(3),
    "open_shelf": LeastForm(2),
    "foreign_order": LeastForm(2),
}


def _inputs_of(step: Any) -> set[str]:
    names = {name for name, _ in parse_qsl(urlsplit(step["url"]).query, keep_blank_values=True)}
    if step["headers"].get("Content-Type") == "application/json":
        names |= set(json.loads(step["body"]))
    return names


def excess_in(planted: str, fault: Any) -> str:
    """How a reported fault falls short of the least form; empty if it does not."""
    least = LEAST_FORMS[planted]
    if len(fault["steps"]) > least.steps:
        return f"more than {least.steps} steps"
    if extra := _inputs_of(fault["steps"][-1]) - set(least.inputs.split()):
        return f"needless {', '.join(sorted(extra))}"
    return "" if least.trigger in (fault["trigger"] or "") else f"no trigger with {least.trigger}"
