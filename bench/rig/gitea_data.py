"""Fills a Gitea with other people's work, and takes snapshots of all that it holds."""

import base64
import json
import sqlite3
import time
import urllib.error
import urllib.request
from contextlib import closing
from typing import Any

from bench.rig.real_servers import GITEA_ADMINISTRATOR, GITEA_DATABASE, SERVER_ORIGIN, Target
from bench.rig.workspace import BenchError

# Records by kind (a table, an API view or a folder), and then by key.
Snapshot = dict[str, dict[str, dict[str, Any]]]

SETTLE_SECONDS = 3
MAX_SETTLE_ROUNDS = 20

_USERS = ("alice", "bob")
_ORGANISATION = "acme"
_REPOSITORIES = ("alice/notes", "bob/tools", f"{_ORGANISATION}/website", f"{GITEA_ADMINISTRATOR}/dotfiles")
_REPOSITORY_VIEWS = (
    *("", "/branches", "/tags", "/contents", "/releases", "/labels", "/milestones", "/collaborators"),
    *("/issues?state=all", "/issues/comments", "/topics", "/hooks", "/keys", "/wiki/pages"),
)
_VIEWS = (
    *("/admin/users", "/admin/orgs", "/user/settings", "/user/emails", "/user/starred", "/user/following"),
    "/topics/search?q=",
    *(f"/orgs/{_ORGANISATION}/{part}" for part in ("members", "teams", "labels")),
    *(f"/repos/{repository}{part}" for repository in _REPOSITORIES for part in _REPOSITORY_VIEWS),
)
_ACCESS_TIMES = ("last_login", "last_login_unix", "access_token.updated_unix")


def _call(target: Target, method: str, path: str, body: object = None, user: str | None = None) -> Any:
    """Goes straight to the server, so that the proxy's log holds only Unrest's requests."""
    headers = {**target.headers, "Content-Type": "application/json", **({"Sudo": user} if user else {})}
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(f"{SERVER_ORIGIN}/api/v1{path}", data, headers, method=method)
    try:
        with urllib.request.urlopen(request, timeout=60) as response:
            return json.loads(response.read() or "null")
    except urllib.error.HTTPError as refusal:
        if method == "GET":
            return {"status": refusal.code}
        raise BenchError(f"Gitea answered {method} {path} with {refusal.code}: {refusal.read()!r}") from None


def _fill_repository(target: Target, repository: str) -> None:
    def post(path: str, **body: object) -> Any:
        return _call(target, "POST", f"/repos/{repository}{path}", body)

    content = base64.b64encode(b"Work that must survive.\n").decode()
    post("/contents/docs/plan.md", content=content, message="Add the plan")
    post("/contents/draft.md", content=content, message="Start a draft", new_branch="draft")
    post("/releases", tag_name="v1.0", name="First release")
    post("/wiki/new", title="Home", content_base64=content)
    label = post("/labels", name="bug", color="#ee0701")
    milestone = post("/milestones", title="Next")
    for title in ("It is slow", "It is wrong"):
        issue = post("/issues", title=title, body="Details.", labels=[label["id"]], milestone=milestone["id"])
        post(f"/issues/{issue['number']}/comments", body="Seen here too.")
    post("/pulls", title="Merge the draft", head="draft", base="main")
    _call(target, "PUT", f"/repos/{repository}/topics/important")


def fill(target: Target) -> None:
    for name in _USERS:
        account = {"username": name, "email": f"{name}@example.com", "password": "bench-password"}
        _call(target, "POST", "/admin/users", {**account, "must_change_password": False})
    _call(target, "POST", "/orgs", {"username": _ORGANISATION}, user="alice")
    _call(target, "POST", f"/orgs/{_ORGANISATION}/labels", {"name": "urgent", "color": "#ff8800"})
    team = _call(target, "POST", f"/orgs/{_ORGANISATION}/teams", {"name": "writers", "units": ["repo.code"]})
    _call(target, "PUT", f"/teams/{team['id']}/members/bob")
    for repository in _REPOSITORIES:
        owner, name = repository.split("/")
        _call(target, "POST", f"/admin/users/{owner}/repos", {"name": name, "auto_init": True})
        _fill_repository(target, repository)
    _call(target, "PUT", "/repos/alice/notes/collaborators/bob", {"permission": "write"})
    _call(target, "PUT", "/user/starred/alice/notes")
    _call(target, "PUT", "/user/following/bob")


def _fields(value: Any, prefix: str = "") -> dict[str, Any]:
    """Flattens a view, so that a difference names its field."""
    if isinstance(value, list):  # Gitea gives some lists in a new order each time.
        value = sorted(json.dumps(_fields(item), sort_keys=True) for item in value)
    if not isinstance(value, dict):
        return {prefix.rstrip("."): value}
    kept = (name for name in value if name not in _ACCESS_TIMES)
    return {path: leaf for name in kept for path, leaf in _fields(value[name], f"{prefix}{name}.").items()}


def _view(target: Target, path: str) -> dict[str, dict[str, Any]]:
    answer = _call(target, "GET", path)
    records = map(_fields, answer if isinstance(answer, list) else [answer])
    return {str(r.get("id") or r.get("name") or index): r for index, r in enumerate(records)}


def _table(database: sqlite3.Connection, table: str) -> dict[str, dict[str, Any]]:
    cursor = database.execute(f'SELECT rowid, * FROM "{table}"')
    columns = [column[0] for column in cursor.description[1:]]
    return {
        str(key): {
            column: value
            for column, value in zip(columns, row, strict=True)
            if column not in _ACCESS_TIMES and f"{table}.{column}" not in _ACCESS_TIMES
        }
        for key, *row in cursor
    }


def _snapshot(target: Target) -> Snapshot:
    snapshot = {f"GET {path}": _view(target, path) for path in _VIEWS}
    with closing(sqlite3.connect(f"file:{target.data / GITEA_DATABASE}?mode=ro", uri=True)) as database:
        database.text_factory = lambda data: data.decode(errors="replace")
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        snapshot |= {f"table {name}": _table(database, name) for (name,) in tables}
    # The tester's own account is stamped whenever its count of repositories moves, even there and back.
    snapshot["table user"].get("1", {}).pop("updated_unix", None)
    repositories = target.data.glob("data/gitea-repositories/*/*.git")
    snapshot["repositories on disk"] = {f"{path.parent.name}/{path.name}": {} for path in repositories}
    return snapshot


def settled_snapshot(target: Target) -> Snapshot:
    """Waits for Gitea's queues, which go on writing after an answer."""
    snapshot = _snapshot(target)
    for _ in range(MAX_SETTLE_ROUNDS):
        time.sleep(SETTLE_SECONDS)
        earlier, snapshot = snapshot, _snapshot(target)
        if snapshot == earlier:
            break
    return snapshot
