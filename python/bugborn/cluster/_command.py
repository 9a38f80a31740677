"""The command `bugborn-cluster`."""

import argparse
import json
import logging
import signal
import sys

from .._program import Error
from ._batch import job_for, log, write_answers

EPILOG = """Other options, such as --method and --top, are those of 'bugborn batch'. The exit status
is 2 if a case was an error or the batch is unfinished, and otherwise 0."""

CLEAR_LINE = "\r\033[K"


class Counter:
    """The number of answers so far, on a terminal."""

    def __init__(self) -> None:
        self.done = 0

    def __call__(self, count: int) -> None:
        self.done += count
        if sys.stderr.isatty():
            print(f"{CLEAR_LINE}{self.done} cases\r", end="", file=sys.stderr, flush=True)


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bugborn-cluster",
        usage="%(prog)s CASES --scheduler ADDRESS --repos DIR -o FILE [OPTION...]",
        description="Write what 'bugborn batch' would, using the workers of a Dask cluster. "
        "CASES, which comes first, is a file of cases, or - for standard input.",
        epilog=EPILOG,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--scheduler", required=True, metavar="ADDRESS", help="tcp://HOST:PORT, or its file")
    add("--repos", required=True, metavar="DIR", help="the clones' folder, as workers see it")
    add("--clone", metavar="URL", help="clone what DIR lacks, as in 'https://github.com/{repo}'")
    add("--jobs", type=int, default=1, metavar="N", help="threads for one repository (default 1)")
    add("-o", "--output", required=True, metavar="FILE", help="write JSON Lines to FILE")
    add("--resume", action="store_true", help="keep the answers so far, and add the rest")
    return parser


def run(argv: list[str]) -> None:
    # Only the program knows which of its options take a value, so the operand has a fixed place.
    args, rest = parser().parse_known_args(argv)
    if not rest or rest[0] != argv[0] or (rest[0].startswith("-") and rest[0] != "-"):
        parser().error("name the file of cases first")
    cases, *more = rest
    if args.output == "-" or any(word.split("=")[0] in ("--format", "--dry-run") for word in more):
        parser().error("it writes only answers, as JSON Lines, to a file")

    job = job_for(args.repos, args.clone, args.jobs, more)
    counter = Counter()
    write_answers(cases, args.scheduler, job, args.output, args.resume, counter)
    with open(args.output, "rb") as answers:
        failed = sum(json.loads(line)["status"] == "error" for line in answers)
    if failed:
        raise Error(f"{failed} of {counter.done} cases failed; their answers say why")


def main() -> int:
    clear = CLEAR_LINE if sys.stderr.isatty() else ""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"{clear}bugborn: warning: %(message)s"))
    log.addHandler(handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(sys.argv[1:])
    except (Error, OSError) as failure:
        print(f"{clear}bugborn: {failure}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"{clear}bugborn: interrupted\nhint: add --resume to finish", file=sys.stderr)
        return 2
    print(clear, end="", file=sys.stderr)
    return 0
