#!/usr/bin/env python3
"""Records against the official schemas, as the packages `osv` and `cvelib` carry them."""

from __future__ import annotations

import importlib
import importlib.metadata
import json
import sys
import unittest
from typing import Any

from releases import BUG, FIX, GUARD, Records

SCHEMAS = {
    "osv": "osv/osv-schema/validation/schema.json",
    "cvelib": "cvelib/schemas/CVE_JSON_bundled_5.1*.json",
}


def faults(package: str, record: Any) -> list[str]:
    files = importlib.metadata.files(package) or []
    schema = json.loads(next(f for f in files if f.match(SCHEMAS[package])).read_text("utf-8"))
    validator = importlib.import_module("jsonschema.validators").validator_for(schema)
    return [error.message for error in validator(schema).iter_errors(record)]


def whole_cve_record(part: Any) -> Any:
    organisation = "00000000-0000-4000-8000-000000000000"
    rest = {
        "providerMetadata": {"orgId": organisation},
        "descriptions": [{"lang": "en", "value": "A packet is read past its end."}],
        "references": [{"url": "https://example.org/advisory"}],
    }
    return {
        "dataType": "CVE_RECORD",
        "dataVersion": "5.1",
        "cveMetadata": {
            "cveId": "CVE-2099-0001",
            "assignerOrgId": organisation,
            "state": "PUBLISHED",
        },
        "containers": {"cna": rest | part},
    }


class Schemas(Records):
    def check(self, *args: str, status: int = 0) -> None:
        # The packaged schema is older than the rule that a local id starts with "x_".
        record = self.record("--format=osv", "--id=CVE-2099-1", *args, status=status)
        self.assertEqual(faults("osv", record), [])
        part = self.record("--format=cve", *args, status=status)
        self.assertEqual(faults("cvelib", whole_cve_record(part)), [])

    def test_backport_and_revert(self) -> None:
        self.check(self.fix)

    def test_doubts_and_no_remote(self) -> None:
        self.git("remote", "remove", "origin")
        self.switch("stable")
        self.change(f"stopgap\n\n(cherry picked from commit {self.fix})", GUARD)
        self.release("v2.3")
        self.check(self.fix)

    def test_unknown_origin(self) -> None:
        self.check(self.commit("add a file", {"new.c": "int added;\n"}), status=1)

    def test_uncommitted_fix(self) -> None:
        (self.repo / "packet.c").write_text("int nothing;\n")
        self.git("add", "-A")
        self.check("--staged")

    def test_narrowed(self) -> None:
        self.assertEqual(
            faults("osv", self.record("--advisory", self.save(self.open_record()))), []
        )

    def test_a_package_under_two_names(self) -> None:
        for name, change, tag in ("Old_Name", BUG, "v4.0rc1"), ("new", GUARD, "v5.0"):
            self.commit("name it", {"pyproject.toml": f'[project]\nname = "{name}"\n'})
            bug = self.change("change it", change)
            self.release(tag)
        words = "--introduced", f"{bug}~3", self.change("mend it", FIX)
        record = self.record("--format=osv", "--id=CVE-2099-1", *words)
        self.assertEqual((len(record["affected"]), faults("osv", record)), (2, []))
        part = self.record("--format=cve", *words)
        self.assertEqual(faults("cvelib", whole_cve_record(part)), [])

    def test_the_schemas_refuse_a_wrong_record(self) -> None:
        record = self.record("--format=osv", "--id=CVE-2099-1", self.fix)
        part = self.record("--format=cve", self.fix)
        del record["affected"][0]["ranges"][0]["repo"]
        part["affected"][0]["versions"][0]["changes"][0]["status"] = "broken"
        self.assertTrue(faults("osv", record))
        self.assertTrue(faults("cvelib", whole_cve_record(part)))


if __name__ == "__main__":
    try:
        for name in SCHEMAS:
            importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        print("skipped: the schemas are not installed; 'make test' installs them")
        sys.exit(77)
    unittest.main()
