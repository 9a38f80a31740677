#!/usr/bin/env python3
"""What a record says of each tag, beside the algorithms that OSV and CVE publish."""

from __future__ import annotations

import json
import random
import unittest
from typing import Any

from history import History

TAGS = range(1, 10)
OUTCOMES = {"unaffected": "cleared", "unknown": "possibly-affected", "affected": "affected"}
STATUSES = list(OUTCOMES)


def spelled(number: int) -> str:
    return f"{number}.0.0" if number else "0"


def value(version: str) -> int:
    return 99 if version == "*" else int(version.split(".")[0])


def osv_holds(events: list[dict[str, str]], version: int) -> bool:
    pairs = sorted((value(at), kind) for event in events for kind, at in event.items())
    limits = [at for at, kind in pairs if kind == "limit"]
    inside = False
    for at, kind in pairs:
        if kind != "limit" and version >= at + (kind == "last_affected"):
            inside = kind == "introduced"
    return inside and (not limits or version < max(limits))


def cve_status(product: Any, version: int) -> str:
    for entry in product["versions"]:
        end = value(entry.get("lessThan") or entry.get("lessThanOrEqual") or entry["version"])
        if value(entry["version"]) <= version < end + ("lessThan" not in entry):
            changes = sorted((value(c["at"]), c["status"]) for c in entry.get("changes", []))
            return str([entry["status"], *(new for at, new in changes if at <= version)][-1])
    return str(product.get("defaultStatus", "unknown"))


class Ranges(History):
    """Nine tags of one commit, so that only a record can tell them apart."""

    def setUp(self) -> None:
        super().setUp()
        self.random = random.Random(1)
        self.commit("start", {"package.json": '{"name": "packets"}'})
        for number in TAGS:
            self.git("tag", f"v{spelled(number)}")

    def outcomes(self, records: list[Any]) -> list[list[str]]:
        folder = self.home / "records"
        folder.mkdir()
        for index, record in enumerate(records):
            (folder / f"{index:03}.json").write_text(json.dumps(record))
        done = self.bugborn("affected", f"--advisory={folder}", "--tags=v*", "--format=json")
        results = [json.loads(line)["packages"] for line in done.stdout.splitlines()]
        self.assertEqual([len(packages) for packages in results], [1] * len(records))
        return [[verdict["outcome"] for verdict in packages[0]["asked"]] for packages in results]

    def osv_events(self) -> list[dict[str, str]]:
        kinds = ["introduced", self.random.choice(["fixed", "last_affected"]), "limit"]
        chosen = ["introduced", *self.random.choices(kinds, [2, 3, 1], k=self.random.randint(0, 4))]
        numbers = self.random.sample(range(1, 11), len(chosen))
        numbers[0] *= self.random.randint(0, 1)
        return [{kind: spelled(number)} for kind, number in zip(chosen, numbers, strict=True)]

    def test_osv(self) -> None:
        claims = [[self.osv_events() for _ in range(1 + index % 3)] for index in range(300)]
        package = {"ecosystem": "npm", "name": "packets"}
        records = [
            {
                "affected": [
                    {"package": package, "ranges": [{"type": "SEMVER", "events": e}]} for e in claim
                ]
            }
            for claim in claims
        ]
        doubtful = 0
        for claim, found in zip(claims, self.outcomes(records), strict=True):
            expected = [any(osv_holds(events, tag) for events in claim) for tag in TAGS]
            self.assertEqual([outcome == "affected" for outcome in found], expected, claim)
            doubtful += "possibly-affected" in found
        self.assertLess(doubtful, 15, "only pairs that overlap leave a doubt")

    def cve_entry(self, status: str) -> Any:
        first, end = sorted(self.random.sample(range(11), 2))
        entry = {"version": spelled(first), "status": status, "versionType": "semver"}
        if first and self.random.random() < 0.2:
            return entry
        numbers = self.random.sample(range(1, 11), self.random.randint(0, 3))
        changes = [{"at": spelled(at), "status": self.random.choice(STATUSES)} for at in numbers]
        key = self.random.choice(["lessThan", "lessThanOrEqual"])
        return entry | {key: "*" if end == 10 else spelled(end), "changes": changes}

    def cve_product(self) -> Any:
        versions = [self.cve_entry(self.random.choice(STATUSES)) for _ in range(3)]
        versions.append({"version": "20.0.0", "status": "affected", "versionType": "semver"})
        usual = self.random.choice(STATUSES)
        return {"product": "packets", "versions": versions, "defaultStatus": usual}

    def test_cve(self) -> None:
        claims = [[self.cve_product() for _ in range(1 + index % 2)] for index in range(300)]
        records = [{"containers": {"cna": {"affected": claim}}} for claim in claims]
        for claim, found in zip(claims, self.outcomes(records), strict=True):
            worst = [max((cve_status(p, tag) for p in claim), key=STATUSES.index) for tag in TAGS]
            self.assertEqual(found, [OUTCOMES[status] for status in worst], claim)

    def test_what_is_in_doubt_is_not_cleared(self) -> None:
        def record(*events: str) -> Any:
            ranges = [{"type": "ECOSYSTEM", "events": [dict([e.split("=")]) for e in events]}]
            return {
                "affected": [{"package": {"ecosystem": "npm", "name": "packets"}, "ranges": ranges}]
            }

        self.git("tag", "v9.0.0.1")
        pairs, hashed, plain = self.outcomes(
            [
                record("introduced=0", "fixed=2.0.0", "introduced=0", "fixed=4.0.0"),
                record("introduced=3.0.0", "fixed=" + "0a" * 20),
                record("introduced=0", "fixed=2.0.0"),
            ]
        )
        self.assertEqual(pairs[:4], ["affected", *["possibly-affected"] * 2, "cleared"])
        self.assertEqual(set(hashed), {"possibly-affected"})
        self.assertEqual(plain[-2:], ["cleared", "possibly-affected"])


if __name__ == "__main__":
    unittest.main()
