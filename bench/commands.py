#!/usr/bin/env python3
"""CPU time of every command, through each front, beside the nearest git command. Linux only.

Each repository gives the same number of fixes, evenly spread over all its commits that say "fix".
"Cold" has the index and nothing else cached, and "warm" asks the same question again. A cold MCP
call starts a server. Git gets a commit-graph with changed-path filters. Child processes count.
The table is Markdown, and the slowest questions follow it. Run it with python/ on PYTHONPATH and
the program on PATH.
"""

import argparse
import contextlib
import json
import os
import re
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import bugborn
from speed import blame_one, git

BACKPORT_COMMITS = 10


@dataclass
class Question:
    command: str
    words: list[str]
    git_name: str
    git: Callable[[], object]
    python: Callable[[], object] | None = None
    mcp: dict[str, Any] | None = None


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def cost_of(action: Callable[[], object], clock: Callable[[], float] = cpu_seconds) -> float:
    before = clock()
    action()
    return clock() - before


def run(repo: Path, command: str, *words: str) -> None:
    done = subprocess.run(
        ["bugborn", command.split()[0], "-C", repo, *words],
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode not in (0, 1):
        raise bugborn.Error(done.stderr.strip())


class Server:
    """One `bugborn mcp`, whose CPU time can be read while it runs."""

    def __init__(self, repo: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(["bugborn", "mcp", "-C", repo], stdin=pipe, stdout=pipe)
        client = {"name": "bench", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)

    def ask(self, method: str, **params: object) -> None:
        assert self.process.stdin and self.process.stdout
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        reply = json.loads(self.process.stdout.readline())
        if "error" in reply or reply["result"].get("isError"):
            raise bugborn.Error(str(reply)[:200])

    def cpu_seconds(self) -> float:
        """Its own time is exact, and that of its children is in clock ticks."""
        own = time.clock_gettime(~self.process.pid << 3 | 2)  # As clock_getcpuclockid() gives it.
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return own + (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def first_changed_line(repo: Path, fix: str) -> tuple[str, int] | None:
    diff = git(repo, "diff", "-U0", "--diff-filter=M", "--ignore-submodules", f"{fix}^", fix)
    found = re.search(r"^--- a/([^\t\n]*)\t?\n.*\n@@ -([1-9]\d*)", diff, re.MULTILINE)
    return (found[1], int(found[2])) if found else None


def in_python(repo: Path, name: str, *args: str, **options: object) -> Callable[[], object]:
    return lambda: getattr(bugborn, name)(*args, repo=repo, **options)


def questions_about(repo: Path, fix: str) -> Iterator[Question]:
    def by_git(*words: str) -> Callable[[], object]:
        return partial(git, repo, *words)

    by_python = partial(in_python, repo)
    parent, of_fix = f"{fix}^", {"fix": [fix]}
    onto = git(repo, "rev-list", f"-n{BACKPORT_COMMITS + 1}", fix).split()[-1]
    yield Question(
        "find", [fix], "blame", partial(blame_one, repo, fix), by_python("find", fix), of_fix
    )
    yield Question(
        "affected",
        [fix],
        "tag --contains",
        by_git("tag", "--contains", fix),
        by_python("affected", fix),
        of_fix,
    )
    yield Question("check", ["--propose", f"{fix}^!"], "log -1", by_git("log", "-1", fix))
    yield Question(
        "backports",
        ["--onto", onto, fix],
        "cherry",
        by_git("cherry", onto, fix),
        by_python("backports", fix, onto=onto),
        {"upstream": fix, "onto": onto},
    )
    if changed := first_changed_line(repo, fix):
        path, line = changed
        place, log = f"{path}:{line}", by_git("log", "-s", f"-L{line},{line}:{path}", parent)
        yield Question(
            "why",
            ["--rev", parent, place],
            "log -L",
            log,
            by_python("why", place, rev=parent),
            {"subject": place, "rev": parent},
        )
        yield Question(
            "suspect",
            ["--bad", parent, "--at", place],
            "log -L",
            log,
            by_python("suspect", at=place, bad=parent),
            {"at": [place], "bad": parent},
        )
        yield Question(
            "bisect",
            ["--bad", parent, "--at", place],
            "rev-list --bisect",
            by_git("rev-list", "--bisect", parent),
            by_python("bisect", at=place, bad=parent),
            {"at": [place], "bad": parent},
        )


def proof_of(repo: Path, fix: str) -> Iterator[Question]:
    """The test fails where a file is as it was before the fix. A fix whose first file is itself a
    test has no such proof, and is reported as failed."""
    if changed := first_changed_line(repo, fix):
        faulty = git(repo, "rev-parse", f"{fix}^:{changed[0]}").strip()
        test = f'test "$(git hash-object -- {shlex.quote(changed[0])})" != {faulty}'
        yield Question(
            "bisect FIX",
            [fix, "--run", test],
            "",
            lambda: None,
            in_python(repo, "prove", fix, run=test),
        )


def questions_about_all(repo: Path, fixes: list[str]) -> Iterator[Question]:
    cases, answers, labelled = (repo / name for name in ("cases", "answers", "labelled"))
    cases.write_text("\n".join(fixes))
    labelled.write_text(
        "".join(json.dumps({"fix": fix, "inducing": f"{fix}^"}) + "\n" for fix in fixes)
    )

    def blame_all() -> None:
        for fix in fixes:
            blame_one(repo, fix)

    yield Question(
        "batch",
        [str(cases), "-o", str(answers)],
        "blame",
        blame_all,
        partial(bugborn.batch, cases, repo=repo),
    )
    yield Question("eval", [str(labelled)], "", lambda: None)
    yield Question(
        "mine", [], "log --grep", partial(git, repo, "log", "--grep=^Fixes:", "--format=%H")
    )
    yield Question("dataset", [str(answers)], "", lambda: None)


class Table:
    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.costs: dict[tuple[str, str, str], list[float]] = defaultdict(list)
        self.git_names: dict[str, str] = {}
        self.slowest: list[tuple[float, str]] = []

    def forget_all_but_indexes(self) -> None:
        for file in self.cache.glob("bugborn/*.history-*"):
            file.unlink()

    def add_twice(self, command: str, front: str, action: Callable[[], object]) -> None:
        self.forget_all_but_indexes()
        for state in "cold", "warm":
            self.costs[command, front, state].append(cost_of(action))

    def add_mcp(self, repo: Path, question: Question) -> None:
        self.forget_all_but_indexes()
        server = Server(repo)
        call = partial(server.ask, "tools/call", name=question.command, arguments=question.mcp)
        with server.process:
            call()
            self.costs[question.command, "MCP", "cold"].append(server.cpu_seconds())
            self.costs[question.command, "MCP", "warm"].append(cost_of(call, server.cpu_seconds))

    def add_git(self, command: str, name: str, action: Callable[[], object]) -> None:
        self.git_names[command] = name
        with contextlib.suppress(subprocess.CalledProcessError):  # A partial clone lacks a blob.
            self.costs[command, "git", ""].append(cost_of(action))

    def add(self, repo: Path, question: Question, fronts: set[str]) -> None:
        command = question.command
        self.add_twice(command, "shell", partial(run, repo, command, *question.words))
        self.slowest.append(
            (
                self.costs[command, "shell", "cold"][-1],
                f"{repo.name}: {command} {' '.join(question.words)}",
            )
        )
        if "git" in fronts and question.git_name:
            self.add_git(command, question.git_name, question.git)
        if "python" in fronts and question.python:
            self.add_twice(command, "Python", question.python)
        if "mcp" in fronts and question.mcp:
            self.add_mcp(repo, question)

    def cell(self, *key: str) -> str:
        costs = self.costs.get((key[0], key[1], key[2]))
        return f"{1000 * statistics.median(costs):,.0f} / {1000 * max(costs):,.0f}" if costs else ""

    def show(self) -> None:
        print("| command | through | runs | cold | warm | git | its time |\n" + "|---" * 7 + "|")
        for command in dict.fromkeys(key[0] for key in self.costs):
            for front in "shell", "Python", "MCP":
                if runs := len(self.costs.get((command, front, "cold"), [])):
                    has_git = front == "shell" and command in self.git_names
                    nearest = (
                        (f"`{self.git_names[command]}`", self.cell(command, "git", ""))
                        if has_git
                        else ("", "")
                    )
                    times = (self.cell(command, front, state) for state in ("cold", "warm"))
                    print(
                        "|", " | ".join([f"`{command}`", front, str(runs), *times, *nearest]), "|"
                    )
        print()
        for cost, question in sorted(self.slowest, reverse=True)[:40]:
            print(f"{cost:6.2f} s  {question}")


def measure(table: Table, repo: Path, args: argparse.Namespace) -> None:
    every = git(repo, "rev-list", "--no-merges", "-i", "--grep=fix", "HEAD").split()
    fixes = [every[len(every) * n // args.fixes] for n in range(args.fixes)]
    for state in "cold", "warm":
        table.costs["index", "shell", state].append(cost_of(partial(run, repo, "index")))
    if "git" in args.fronts:
        table.add_git(
            "index",
            "commit-graph",
            partial(git, repo, "commit-graph", "write", "--reachable", "--changed-paths"),
        )
    asked = [
        (n, question) for n, fix in enumerate(fixes) for question in questions_about(repo, fix)
    ]
    asked += [(0, proof) for fix in fixes[:: args.proof_every] for proof in proof_of(repo, fix)]
    asked += [(0, question) for question in questions_about_all(repo, fixes)]
    for number, question in asked:
        fronts = set(args.fronts) - ({"python", "mcp"} if number % args.every else set())
        try:
            if not args.commands or question.command in args.commands:
                table.add(repo, question, fronts)
        except bugborn.Error as error:
            print(
                f"failed: {repo.name}: {question.command} {question.words}: {error}",
                file=sys.stderr,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", type=Path, nargs="+")
    parser.add_argument("--fixes", type=int, default=40, help="of each repository")
    parser.add_argument("--commands", nargs="+", help="measure only these")
    parser.add_argument(
        "--fronts", nargs="*", default=["python", "mcp", "git"], help="besides the shell"
    )
    parser.add_argument("--every", type=int, default=1, help="ask Python and MCP of every Nth fix")
    parser.add_argument("--proof-every", type=int, default=10, help="prove every Nth fix")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table = Table(Path(folder, "cache"))
        os.environ["XDG_CACHE_HOME"] = str(table.cache)
        with contextlib.suppress(KeyboardInterrupt):  # What was measured is still shown.
            for number, source in enumerate(args.repos, 1):
                repo = Path(folder, f"{number}-{source.resolve().name}")
                git(
                    Path(folder),
                    "clone",
                    "-q",
                    "--bare",
                    "--shared",
                    str(source.resolve()),
                    repo.name,
                )
                print(f"measuring {source}", file=sys.stderr, flush=True)
                measure(table, repo, args)
        table.show()


if __name__ == "__main__":
    main()
