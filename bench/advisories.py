#!/usr/bin/env python3
"""Run the published records of advisories.tsv through `bugborn affected --advisory`.

Each record is given as it is. Where it states the version in which the bug starts, the releases
that bugborn does not clear are compared with the record's: exact, too wide or too narrow. The
record's own word never reaches the ranking. A record whose clone is not there is passed over.

With --scanner, osv-scanner is asked offline about every release, before and after. A stated start
is never moved, so such a record is also narrowed from a copy that starts at 0.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

from choose_advisories import DATABASES, clone_of, parse


def audit(program: str, clone: str, path: Path) -> Any:
    command = [program, "affected", "-C", clone, "--advisory", str(path), "--format", "json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def comparison(releases: list[Any], outcomes: set[str]) -> str:
    judged = [release for release in releases if release["outcome"]]
    theirs = {release["version"] for release in judged if release["in_record"]}
    ours = {release["version"] for release in judged if release["outcome"] in outcomes}
    return "too narrow" if theirs - ours else "too wide" if ours - theirs else "exact"


def without_start(record: Any) -> Any:
    opened = json.loads(json.dumps(record))
    for span in opened["affected"][0]["ranges"]:
        span["events"][0] = {"introduced": "0"}
    return opened


def flagged(scanner: str, record: Any, versions: set[str], folder: Path) -> set[str]:
    package = record["affected"][0]["package"]
    for name in "osv-scanner", "osv-scalibr":  # Its releases differ in where they look.
        database = folder / name / package["ecosystem"] / "all.zip"
        database.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(database, "w") as archive:
            archive.writestr("record.json", json.dumps(record))
    names = {"name": package["name"], "ecosystem": package["ecosystem"]}
    packages = [{"package": names | {"version": version}} for version in sorted(versions)]
    (folder / "asked.json").write_text(json.dumps({"results": [{"packages": packages}]}))
    done = subprocess.run(
        [scanner, "scan", "--offline", "--format=json", "-L", f"osv-scanner:{folder}/asked.json"],
        env=os.environ | {"OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY": str(folder)},
        capture_output=True,
        check=False,
    )
    results = json.loads(done.stdout)["results"]
    return {found["package"]["version"] for result in results for found in result["packages"]}


def scan(args: argparse.Namespace, row: dict[str, str], path: Path, result: Any) -> list[str]:
    """Whether the scanner still flags all that it did, for each way in which it is narrowed."""
    record = parse(path.name, path.read_bytes())
    versions = {release["version"] for release in result["packages"][0]["releases"]}
    before = flagged(args.scanner, record, versions, path.parent) if versions else set()
    outputs = {"as published": result}
    if row["start"] == "stated":
        opened = path.with_name("opened.json")
        opened.write_text(json.dumps(without_start(record)))
        outputs["start hidden"] = audit(
            args.program, clone_of(args.clones, row["repository"]), opened
        )
    notes = []
    for way, output in outputs.items() if before else ():
        after = flagged(args.scanner, output["record"] or record, versions, path.parent)
        verdict = "all flagged" if before <= after else "some lost"
        notes.append(f"scanner, start {row['start']}, {way}, {output['result']}: {verdict}")
    return notes


def measure(args: argparse.Namespace, row: dict[str, str], folder: Path) -> list[str]:
    name = f"{DATABASES[row['database']][0]}:{row['record']}"
    path = folder / Path(row["record"]).name
    show = ["git", "-C", clone_of(args.clones, row["database"]), "show", name]
    path.write_bytes(subprocess.check_output(show))
    result = audit(args.program, clone_of(args.clones, row["repository"]), path)
    if not result["packages"]:
        return [f"start {row['start']}: error"]
    [package] = result["packages"]
    notes = [f"start {row['start']}: {package['status']}, fix from {package['fix_source']}"]
    if row["start"] == "stated" and package["status"] in ("checked", "narrowed"):
        for line, outcomes in ("best estimate", set()), ("not cleared", {"possibly-affected"}):
            notes.append(f"{line}: {comparison(package['releases'], {'affected'} | outcomes)}")
    return notes + (scan(args, row, path, result) if args.scanner else [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", help="where the repositories are, as in '/src/{owner}/{name}'")
    parser.add_argument("--program", default="build/bugborn")
    parser.add_argument("--scanner", help="the program osv-scanner, from version 2 on")
    args = parser.parse_args()
    totals: Counter[str] = Counter()
    with Path(__file__).with_suffix(".tsv").open() as listing:
        for row in csv.DictReader(listing, delimiter="\t"):
            if not Path(clone_of(args.clones, row["repository"])).exists():
                continue
            with tempfile.TemporaryDirectory() as folder:
                notes = measure(args, row, Path(folder))
            print(Path(row["record"]).stem, "; ".join(notes), flush=True)
            totals.update(notes)
    print("", *(f"{count:3}  {note}" for note, count in sorted(totals.items())), sep="\n")


if __name__ == "__main__":
    main()
