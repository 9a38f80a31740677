#!/usr/bin/env python3
"""Time `bugborn why TEXT` beside `git log -S`, in CPU seconds. The figures are in docs/why.md.

bench/search.py CLONE TEXT...
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile


def cpu_seconds(command: list[str], cache: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    env = os.environ | {"XDG_CACHE_HOME": cache}
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(clone: str, *texts: str) -> None:
    why = [os.environ.get("BUGBORN", "build/bugborn"), "why", "-C", clone, "--text", "--"]
    with tempfile.TemporaryDirectory() as cache:
        first = cpu_seconds([*why, texts[0]], cache)
        later = statistics.median(cpu_seconds([*why, text], cache) for text in texts)
        git = cpu_seconds(["git", "-C", clone, "log", f"-S{texts[0]}"], cache)
    print(f"git log -S {git:.2f} s")
    print(f"first search {first:.2f} s, {git / first:.1f} times as fast")
    print(f"later searches {later:.2f} s, {git / later:.1f} times as fast")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
