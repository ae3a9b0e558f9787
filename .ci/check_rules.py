"""Checks C++ files against the project's own rules. Run it from the root, with all of them as arguments."""

import sys
from pathlib import Path

from coroutine_rule import check_coroutines
from cpp_tokens import tokenize
from include_rule import IncludeRule, check_no_std_regex


def main(paths: list[str]) -> int:
    files = {path: list(tokenize(Path(path).read_text(encoding="utf-8"))) for path in paths}
    includes = IncludeRule(Path("CMakeLists.txt").read_text(), Path("test/CMakeLists.txt").read_text(), files)
    status = 0
    for path, tokens in files.items():
        violations = [*check_coroutines(tokens), *includes.check(path), *check_no_std_regex(tokens)]
        for line, message in sorted(violations):
            print(f"{path}:{line}: {message}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
