"""Follows docs/tutorial.md in one shell, and checks that each step prints what the page shows.

Install the page's packages first. It runs in a network namespace that has only loopback, so its ports are
free. It takes two to three minutes.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import ROOT, Page, lines_not_printed
from usage import binary

STEP_END = "-- end of step --"
# With a pid namespace of its own, no server outlives the shell.
CLOSED = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child"]


def main() -> int:
    steps = [
        (block.text, shown)
        for block, shown in Page(ROOT / "docs/tutorial.md").examples()
        if not block.text.startswith("sudo ")
    ]
    script = "PATH=$PATH:/usr/sbin ip link set lo up || exit\n"
    script += "".join(f"{commands}printf '\\n%s\\n' '{STEP_END}'\n" for commands, _ in steps)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "unrest").symlink_to(binary())
        output = subprocess.run(
            [*CLOSED, "bash", "-c", script],
            env={"PATH": f"{folder}:{os.defpath}", "TMPDIR": folder, "HOME": folder},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ).stdout
    print(output)
    *printed, _ = output.split(STEP_END)
    if len(printed) != len(steps):
        print(f"The shell ended after {len(printed)} of {len(steps)} steps")
        return 1
    missing = [
        line
        for (_, shown), text in zip(steps, printed, strict=True)
        for line in lines_not_printed(shown, text)
    ]
    for line in missing:
        print(f"Not printed: {line}")
    print(f"{len(steps)} steps, and {len(missing)} lines of the page that they did not print")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
