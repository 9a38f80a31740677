#!/usr/bin/env python3
"""The order of generated versions, beside each ecosystem's own tool. A missing tool is skipped."""

from __future__ import annotations

import glob
import json
import random
import shutil
import subprocess
import sys
import unittest
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from releases import Releases

# Each program reads lines of two versions, and prints -1, 0 or 1 for each.
PYTHON = """import sys
from packaging.version import Version
for a, b in (map(Version, line.split()) for line in sys.stdin): print((a > b) - (a < b))"""
NODE = """const semver = require(process.argv[1]);
for (const line of require('fs').readFileSync(0, 'utf8').trim().split('\\n'))
  console.log(semver.compare(...line.split(' ')));"""
RUBY = "STDIN.each { |line| puts line.split.map { |v| Gem::Version.new(v) }.reduce(:<=>) }"
JAVA = """import org.apache.maven.artifact.versioning.ComparableVersion;
class Order { public static void main(String[] args) {
  for (var in = new java.util.Scanner(System.in); in.hasNext(); ) System.out.println(
    Integer.signum(new ComparableVersion(in.next()).compareTo(new ComparableVersion(in.next()))));
} }"""
FSHARP = """#r "{}"
for line in stdin.ReadToEnd().Trim().Split('\\n') do
  let pair = line.Split(' ') |> Array.map NuGet.Versioning.NuGetVersion.Parse
  printfn "%d" (sign (pair.[0].CompareTo(pair.[1])))"""


class Order(Releases):
    def setUp(self) -> None:
        super().setUp()
        self.random = random.Random(1)

    def pick(self, words: str) -> str:
        """One of the words between bars, which may be empty."""
        return self.random.choice(words.split("|"))

    def several(self, words: str, separators: str, least: int, most: int) -> str:
        count = self.random.randint(least, most)
        return "".join(self.pick(separators) + self.pick(words) for _ in range(count))

    def beside(self, program: str, pattern: str) -> str:
        """A file that is installed with a program."""
        path = shutil.which(program)
        found = glob.glob(f"{Path(path).resolve().parent}/{pattern}") if path else []
        if not found:
            self.skipTest(f"{program} is not installed")
        return found[0]

    def sorted_by_bugborn(self, ecosystem: str, versions: list[str]) -> list[str]:
        """Of equal versions, only one is listed."""
        entry = {"package": {"ecosystem": ecosystem, "name": "packets"}, "versions": versions}
        record = self.home / "record.json"
        record.write_text(json.dumps({"affected": [entry]}))
        done = self.bugborn("affected", f"--advisory={record}", "--format=json", "HEAD")
        releases = json.loads(done.stdout)["packages"][0]["releases"]
        return [release["version"] for release in releases if release["in_record"]]

    def expect_order(self, ecosystem: str, generate: Callable[[], str], *tool: str) -> None:
        versions = sorted({generate() for _ in range(400)})
        self.random.shuffle(versions)
        ours = self.sorted_by_bugborn(ecosystem, versions)
        merged = sorted(set(versions) - set(ours))
        pairs = [*pairwise(ours), *((lost, kept) for lost in merged for kept in ours)]
        text = "".join(f"{a} {b}\n" for a, b in pairs)
        done = subprocess.run(tool, input=text, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        signs = dict(zip(pairs, map(int, done.stdout.split()), strict=True))
        self.assertGreater(len(ours), 100)
        self.assertEqual([pair for pair in pairwise(ours) if signs[pair] != -1], [])
        self.assertEqual([lost for lost in merged if all(signs[lost, kept] for kept in ours)], [])

    def like_semver(self, numbers: str) -> str:
        stage = self.several("0|2|11|rc|RC|alpha|a-1|rc10|rc9", ".", 0, 3)[1:]
        return numbers + ("-" + stage) * bool(stage) + self.pick("|||+build.1")

    def test_semver(self) -> None:
        module = self.beside("npm", "../node_modules/semver")

        def generate() -> str:
            return self.like_semver("1" + self.several("0|2|10", ".", 2, 2))

        self.expect_order("npm", generate, "node", "-e", NODE, module)

    def test_nuget(self) -> None:
        script = self.home / "order.fsx"
        script.write_text(FSHARP.format(self.beside("dotnet", "sdk/*/NuGet.Versioning.dll")))

        def generate() -> str:
            return self.like_semver("1" + self.several("0|0|02", ".", 0, 3))

        self.expect_order("NuGet", generate, "dotnet", "fsi", str(script))

    def test_pep440(self) -> None:
        if subprocess.run([sys.executable, "-c", "import packaging"], check=False).returncode:
            self.skipTest("packaging is not installed")

        def stage(words: str) -> str:
            return self.pick("|" + self.pick("|.|-") + self.pick(words) + self.pick("|0|1|.2|10"))

        def generate() -> str:
            start = self.pick("1|1|1|1!1") + self.several("0|0|1", ".", 0, 2)
            post = self.pick(stage("post|rev|r") + "|-2|")
            end = stage("dev") + self.pick("|||+1|+a.2|+A")
            return start + stage("a|ALPHA|b|beta|c|rc|pre|preview") + post + end

        self.expect_order("PyPI", generate, sys.executable, "-c", PYTHON)

    def test_rubygems(self) -> None:
        self.beside("ruby", "ruby*")

        def generate() -> str:
            """No 0 follows a word, since releases of RubyGems differ on that."""
            words = self.several("1|10|a|rc1|RC1|pre|b10|b9", ".|.|.|-", 0, 3)
            return "1" + self.several("0|0|1", ".", 0, 2) + words

        self.expect_order("RubyGems", generate, "ruby", "-e", RUBY)

    def test_maven(self) -> None:
        jar = self.beside("mvn", "../lib/maven-artifact-*.jar")
        self.beside("javac", "javac")
        source = self.home / "Order.java"
        source.write_text(JAVA)

        def generate() -> str:
            words = "0|1|10|a1|alpha|b2|M3|rc1|CR1|SNAPSHOT|Final|ga|sp1|jre11|preview|b"
            return "1" + self.several("0|0|1", ".", 0, 2) + self.several(words, ".|-", 0, 2)

        self.expect_order("Maven", generate, "java", "-cp", jar, str(source))


if __name__ == "__main__":
    unittest.main()
