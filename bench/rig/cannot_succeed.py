"""Operations that cannot give a 2xx on the servers as `real_servers` sets them up, with the reasons.

The list is model-labelled, from the servers' answers. A run that reaches one of them overrules its label.
"""

_REPOSITORY = "/repos/{owner}/{repo}"
_PACKAGE = "/packages/{owner}/{type}/{name}"

_BY_REASON = {
    "gitea": {
        "Switched off by default": [
            "GET /activitypub/user-id/{user-id}",
            "POST /activitypub/user-id/{user-id}/inbox",
            "GET /nodeinfo",
            f"GET {_REPOSITORY}/hooks/git",
            *(f"{method} {_REPOSITORY}/hooks/git/{{id}}" for method in ("GET", "PATCH", "DELETE")),
            *(f"GET {owner}/signing-key.{kind}" for owner in ("", _REPOSITORY) for kind in ("gpg", "pub")),
        ],
        "No runner is registered": [
            *(
                f"{method} {owner}/actions/runners/{{runner_id}}"
                for method in ("GET", "DELETE")
                for owner in ("/admin", "/orgs/{org}", _REPOSITORY, "/user")
            ),
            f"GET {_REPOSITORY}/actions/artifacts/{{artifact_id}}",
            f"DELETE {_REPOSITORY}/actions/artifacts/{{artifact_id}}",
            f"GET {_REPOSITORY}/actions/artifacts/{{artifact_id}}/zip",
        ],
        "Made only outside this API": [
            f"GET {_PACKAGE}/-/latest",
            f"POST {_PACKAGE}/-/link/{{repo_name}}",
            f"POST {_PACKAGE}/-/unlink",
            f"GET {_PACKAGE}/{{version}}",
            f"DELETE {_PACKAGE}/{{version}}",
            f"GET {_PACKAGE}/{{version}}/files",
            f"GET {_REPOSITORY}/git/notes/{{sha}}",
            "POST /admin/unadopted/{owner}/{repo}",
            "DELETE /admin/unadopted/{owner}/{repo}",
        ],
        "Wants Basic credentials": [
            "GET /users/{username}/tokens",
            "POST /users/{username}/tokens",
            "DELETE /users/{username}/tokens/{token}",
        ],
        "Needs another host": ["POST /repos/migrate", f"POST {_REPOSITORY}/mirror-sync"],
        "Always answers 500": ["DELETE /admin/users/{username}/badges"],
    },
    "alertmanager": {},
    "powerdns": {
        "Always answers 404": ["GET /error", "GET /servers/{server_id}/config/{config_setting_name}"],
    },
    "jupyter": {
        "Needs a kernel": [
            "POST /api/sessions",
            *(f"{method} /api/sessions/{{session}}" for method in ("GET", "PATCH", "DELETE")),
        ],
        "Always redirects": ["GET /api/"],
    },
}

CANNOT_SUCCEED = {
    server: {operation: reason for reason, operations in reasons.items() for operation in operations}
    for server, reasons in _BY_REASON.items()
}
