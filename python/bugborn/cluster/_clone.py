"""Clone the repository that a case names. A case file is untrusted, and so are its names."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from .._program import Error

# Nothing that could start an option, leave a folder, or change a URL's scheme, user or query.
PART = re.compile(r"(?!\.+$|-)[\w.+~-]+", re.ASCII)
CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")

STALLED = ["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=600"]


def check_pattern(pattern: str) -> None:
    if "{repo}" not in pattern:
        raise Error(
            "the address to clone from has no {repo} in it",
            "give a pattern such as 'https://github.com/{repo}'",
        )


def destination(repos: Path, name: str) -> Path:
    parts = name.split("/")
    if not all(PART.fullmatch(part) and part.lower() != ".git" for part in parts):
        raise Error(f"not cloning {name!r}: a name has only letters, digits and ._+~- between /")
    for depth in range(1, len(parts)):
        above = repos.joinpath(*parts[:depth])
        if above.suffix.lower() == ".git" or (above / ".git").exists() or (above / "HEAD").exists():
            raise Error(f"not cloning {name!r}: it would lie inside another repository")
    return repos / (name.removesuffix(".git") + ".git")


def git_clone(url: str, folder: Path) -> None:
    """Bare, so that none of its files is checked out; with no terminal to ask for a password on."""
    done = subprocess.run(
        ["git", *STALLED, "clone", "--quiet", "--bare", "--template=", "--", url, folder],
        env={**os.environ, "GIT_TERMINAL_PROMPT": "0"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        start_new_session=True,
        check=False,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise Error(CREDENTIALS.sub("", f"cannot clone {url!r}: {reason!r}"))


def ensure(repos: Path, name: str, pattern: str) -> None:
    """Clone `name` below `repos`, unless it is there. A clone appears whole or not at all, since
    a worker may die at any time, and two may be at it at once."""
    if os.path.exists(repos / name) or os.path.exists(repos / f"{name}.git"):
        return
    target = destination(repos, name)
    with tempfile.TemporaryDirectory(prefix=".cloning-", dir=repos) as scratch:
        clone = Path(scratch, "clone.git")
        git_clone(pattern.replace("{repo}", name), clone)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            clone.rename(target)
        except OSError:
            if not target.is_dir():
                raise
