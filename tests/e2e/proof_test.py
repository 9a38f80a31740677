#!/usr/bin/env python3
"""`bugborn bisect FIX --run`: proving the origin with the fix's own test."""

from __future__ import annotations

import importlib
import os
import sys
import unittest
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from unittest import mock

from history import DAY, History, Snapshot

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))
package = importlib.import_module("bugborn._proof")

Files = Mapping[str, str]

SOUND = "total() { echo $(($1 + $2)); }\n"
FAULTY = "total() { echo $(($1 - $2)); }\n"
CHECK = (
    '. ./shop.sh\ngot=$(total 5 1)\n[ "$got" = 6 ] || { echo "expected 6, got $got"; exit 1; }\n'
)
TEST = {"tests/test_total.sh": CHECK}
RUN = "sh tests/test_total.sh"


class Case(History):
    def make(self, *trees: Files) -> None:
        """A line of commits, of which the last is the fix. Each also changes another file."""
        snapshots = [
            Snapshot(
                f"change {n}",
                {"other.c": f"int number = {n};\n", **files},
                [n - 1] if n else [],
                self.clock + n * DAY,
            )
            for n, files in enumerate(trees)
        ]
        self.commits = self.import_commits(snapshots)
        self.git("reset", "-q", "--hard", self.commits[-1])

    def make_shop(self, *older: Files, sound: int = 3) -> None:
        """After the `older` commits, some sound ones, four with the bug, and the fix."""
        shop = [{"shop.sh": SOUND}] * sound + [{"shop.sh": FAULTY}] * 4
        self.make(*older, *shop, {"shop.sh": SOUND, **TEST})
        self.bug = self.commits[-5]

    def prove(self, command: str = RUN, *args: str) -> Any:
        [answer] = self.printed("bisect", "--format=json", "--run", command, *(args or ["HEAD"]))
        return answer

    def outcomes(self, command: str = RUN) -> dict[str, str]:
        [answer] = self.printed("affected", "--format=json", "--run", command)
        return {tag["name"]: tag["outcome"] for tag in answer["tags"]}


class Proving(Case):
    def test_a_proof_shows_its_runs_and_leaves_nothing_behind(self) -> None:
        self.make_shop()
        self.write({"shop.sh": "unsaved\n"})
        before = sorted(self.repo.rglob("*"))
        (self.home / "tmp").mkdir()
        command = f"mkdir locked && touch locked/file && chmod a-w locked && {RUN}"
        done = self.bugborn("bisect", "HEAD", "--run", command, TMPDIR=str(self.home / "tmp"))
        self.assertIn(f"shows the bug    {self.bug[:12]}", done.stdout)
        self.assertIn("expected 6, got 4", done.stdout)
        self.assertIn(f"proved: the test shows the bug at {self.bug[:12]}", done.stdout)
        self.assertTrue(done.stdout.endswith(f'Fixes: {self.bug[:12]} ("change 3")\n'))
        self.assertEqual(sorted(self.repo.rglob("*")), before)
        self.assertEqual((self.repo / "shop.sh").read_text(), "unsaved\n")
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def test_a_fix_in_any_form(self) -> None:
        self.make_shop()
        self.assertEqual(self.prove(RUN, "HEAD~2..HEAD")["culprit"], self.bug)
        patch = self.home / "fix.patch"
        patch.write_text(self.git("show", "HEAD") + "\n")
        self.git("reset", "-q", "--soft", "HEAD~")
        for form in "--staged", "--worktree", f"--patch={patch}":
            answer = self.prove(RUN, form)
            self.assertEqual((answer["culprit"], answer["runs"][0]["commit"]), (self.bug, None))

    def test_a_fix_in_parts_is_tested_before_the_first_and_at_the_last(self) -> None:
        sound, faulty = {"shop.sh": SOUND}, {"shop.sh": FAULTY}
        self.make(sound, faulty, faulty, sound, sound | TEST)
        self.assertEqual(self.prove(RUN, "c5", "c4")["culprit"], self.commits[1])

    def test_each_parent_of_a_merge_must_pass(self) -> None:
        self.commit("start", {"a": "0", "b": "0"})
        self.switch("side", "main")
        side = self.commit("set b", {"b": "1"})
        self.switch("main")
        main = self.commit("set a", {"a": "1"})
        merge = self.merge("side")
        self.commit("mend", {"a": "0"})
        answer = self.prove('[ "$(cat a b)" != 11 ]')
        passed = {run["commit"] for run in answer["runs"] if run["outcome"] == "passed"}
        self.assertEqual(answer["culprit"], merge)
        self.assertLessEqual({side, main}, passed)

    def test_from_python(self) -> None:
        self.make_shop()
        with mock.patch.dict(os.environ, self.env, clear=True):
            answer = package.prove(run=RUN, repo=self.repo, timeout=60)
        self.assertEqual(answer["culprit"], self.bug)
        self.assertEqual(set(answer) ^ package.Proof.__required_keys__, set())
        self.assertEqual(set(answer["runs"][0]), package.Run.__required_keys__)

    def test_a_flaky_test(self) -> None:
        self.make_shop()
        count = self.home / "count"
        command = f"echo >>{count}; [ $(($(wc -l <{count}) % 3)) = 2 ] || {RUN}"
        self.assertIn("passes without the fix", self.prove(command)["error"])
        self.assertEqual(self.prove(command, "--flaky", "HEAD")["culprit"], self.bug)

    def test_a_hang_is_a_failure_like_any_other(self) -> None:
        self.make_shop()
        answer = self.prove(f"{RUN} || sleep 60", "--timeout=0.5", "HEAD")
        self.assertEqual((answer["culprit"], answer["runs"][1]["detail"]), (self.bug, "timed out"))

    def test_a_submodule_is_checked_out(self) -> None:
        self.commit("add a library", {"lib.sh": "true\n"})
        library = str(self.repo)
        self.init("outer")
        self.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library, "lib")
        self.commit("add the shop", {"shop.sh": SOUND})
        bug = self.commit("subtract", {"shop.sh": FAULTY})
        self.commit("add", {"shop.sh": SOUND, **TEST})
        self.assertEqual(self.prove(f"sh lib/lib.sh && {RUN}")["culprit"], bug)

    def test_what_cannot_prove_anything_is_refused(self) -> None:
        self.make_shop()
        for command, args, told in (
            ("true", [], "passes without the fix"),
            ("echo no luck; false", [], "fails even with the fix: no luck"),
            (f"{RUN} || exit 125", [], "exits with 125"),
            (RUN, ["--fails-with=overrun"], "fails without the pattern"),
            (RUN, ["--fails-with=("], "pattern is malformed"),
            (RUN, ["--carry=nothing"], "changes none of the files"),
            (RUN, ["--good=c5"], "given as good"),
            (RUN, ["--bad=c5"], "for a crash"),
        ):
            self.assertIn(told, self.prove(command, *args, "HEAD")["error"])
        self.assertIn("installed copy", self.prove(f"cd {self.repo} && {RUN}")["hint"])
        self.assertIn("--run", self.bugborn("bisect", "HEAD").stderr)


class Doubt(Case):
    def test_another_failure_only_bounds_the_origin_and_clears_nothing(self) -> None:
        self.make_shop({"shop.sh": ""}, {"shop.sh": ""}, sound=0)
        self.git("tag", "v1", "c2")
        answer = self.prove()
        self.assertEqual((answer["culprit"], answer["inducing"]), (None, [self.bug]))
        self.assertEqual(answer["bounds"], {"fails": self.bug, "passes": None})
        self.assertNotIn("Fixes:", self.bugborn("bisect", "HEAD", "--run", RUN).stdout)
        self.assertEqual(self.outcomes(), {"v1": "possibly-affected"})

    def test_a_pass_behind_untestable_commits_clears_only_its_own_past(self) -> None:
        sound, broken = {"shop.sh": SOUND}, {"shop.sh": "exit 125\n"}
        self.make_shop(sound, sound, broken, sound=0)
        self.git("tag", "v1", "c1")
        self.git("tag", "v2", "c3")
        self.assertEqual(self.outcomes(), {"v1": "cleared", "v2": "possibly-affected"})

    def test_an_older_symptom_stays_a_candidate(self) -> None:
        self.make_shop({"shop.sh": SOUND}, {"shop.sh": SOUND.replace("+", "*")}, sound=0)
        answer = self.prove(RUN, "--method=v", "HEAD")
        self.assertIsNone(answer["culprit"])
        self.assertEqual(answer["bounds"], {"fails": self.bug, "passes": self.commits[0]})
        self.assertCountEqual([c["commit"] for c in answer["candidates"]], self.commits[1:3])

    def test_a_proof_clears_a_branch_that_forked_before_the_culprit(self) -> None:
        self.make_shop()
        self.switch("stable", "c2")
        self.git("tag", "v1.1", self.commit("polish", {"other.c": ""}))
        self.git("tag", "v2", self.bug)
        self.switch("main")
        self.assertEqual(self.outcomes(), {"v1.1": "cleared", "v2": "affected"})

    def test_a_test_that_never_passes_does_not_bury_the_ranking(self) -> None:
        old = [{"old.sh": ""}] * 300 + [{}] * 300
        self.make_shop(*old, sound=0)
        answer = self.prove("[ ! -e old.sh ] || exit 125; grep -qs + shop.sh || exit 1")
        [guess] = self.printed("find", "--format=json")
        self.assertEqual((answer["culprit"], answer["inducing"]), (None, guess["inducing"]))
        self.assertIn(answer["bounds"]["fails"], self.commits[300:600])

    def test_the_search_gets_past_a_broken_stretch(self) -> None:
        sound, faulty = {"shop.sh": SOUND}, {"shop.sh": FAULTY}
        self.make_shop(sound, faulty, faulty, *[{"shop.sh": "syntax error ("}] * 3, sound=0)
        self.assertEqual(self.prove()["culprit"], self.commits[1])

    def test_a_test_that_did_not_run_has_not_passed(self) -> None:
        """The runner lists its tests, and the old list lacks the file that the fix extends."""
        listed = {"run": RUN, "tests/test_total.sh": ". ./shop.sh\n"}
        old, new = {"shop.sh": FAULTY, "run": "true"}, {"shop.sh": FAULTY, **listed}
        self.make(old, old, new, new, {**listed, "shop.sh": SOUND, **TEST})
        self.git("tag", "v1", "c2")
        self.assertIsNone(self.prove("sh run")["culprit"])
        self.assertNotEqual(self.outcomes("sh run")["v1"], "cleared")

    def test_a_test_that_needs_the_fix_leaves_the_ranking_as_it_is(self) -> None:
        sound, faulty = {"shop.sh": SOUND}, {"shop.sh": FAULTY}
        self.make(sound, sound, faulty, faulty, {"shop.sh": SOUND + "# grand_total\n", **TEST})
        for told in "tests/test_total.sh:2:1: error: syntax", "NameError: undefined grand_total":
            answer = self.prove(f"grep -q grand shop.sh || ! echo '{told}'")
            self.assertEqual(
                [warning["code"] for warning in answer["warnings"]], ["test-needs-fix"]
            )
            self.assertEqual((answer["culprit"], answer["inducing"]), (None, [self.commits[2]]))

    def test_the_end_of_an_untestable_past_is_not_sought_for_long(self) -> None:
        old = [{"shop.sh": shop, "old": ""} for shop in [SOUND] * 50 + [FAULTY] * 43]
        self.make(*old, *[{"shop.sh": FAULTY}] * 207, {"shop.sh": SOUND, **TEST})
        answer = self.prove(f"[ ! -e old ] || exit 125; {RUN}")
        self.assertEqual((answer["culprit"], answer["inducing"]), (None, [self.commits[50]]))
        self.assertLessEqual(len(answer["runs"]), 10)

    def test_a_skipped_test_has_not_passed(self) -> None:
        self.make_shop({"shop.sh": "echo 'OK (skipped=1)'; exit 0\n"}, sound=0)
        self.assertIsNone(self.prove()["culprit"])

    def test_a_commit_that_changes_only_tests_is_no_culprit(self) -> None:
        for text in "true\n", CHECK:
            self.commit("check", {"shop.sh": FAULTY, "tests/test_total.sh": text})
        self.commit("mend", {"shop.sh": SOUND})
        answer = self.prove()
        self.assertEqual((answer["culprit"], answer["warnings"][0]["code"]), (None, "only-tests"))

    def test_failures_are_compared_without_what_varies(self) -> None:
        self.make_shop()
        place = "$PWD/t$$/check.c:$$: at 0x$$ after 0.$$s, $(date +%T.%N): assertion"
        self.assertEqual(
            self.prove(f'{RUN} >&- 2>&- || {{ echo "{place} failed"; false; }}')["culprit"],
            self.bug,
        )

    def test_a_pattern_overrules_the_comparison(self) -> None:
        self.make_shop()
        command = f'{RUN} >&- 2>&- || {{ echo "ValueError: wrong $(cat other.c)"; false; }}'
        self.assertIsNone(self.prove(command)["culprit"])
        self.assertEqual(self.prove(command, "--fails-with=: wrong", "HEAD")["culprit"], self.bug)

    def test_an_outside_reproducer_does_without_tests_that_do_not_build(self) -> None:
        self.make_shop()
        (self.home / "repro").write_text(CHECK)
        build = "[ ! -e tests ] || grep -q '= [67]' other.c || exit 125"
        self.assertEqual(self.prove(f"{build}; sh {self.home}/repro")["culprit"], self.bug)

    def test_code_in_a_folder_named_test_is_not_carried(self) -> None:
        check = {
            "lib/test/test_total.sh": "shop=lib/test/shop.sh\n" + CHECK.replace("shop.sh", "$shop")
        }
        sound, faulty = {"lib/test/shop.sh": SOUND}, {"lib/test/shop.sh": FAULTY}
        self.make(sound, faulty, faulty, sound | check)
        self.assertEqual(self.prove("sh lib/test/test_total.sh")["culprit"], self.commits[1])

    def test_a_commit_that_cannot_be_checked_out_is_an_error(self) -> None:
        self.commit("start", {"shop.sh": SOUND, "data": "old"})
        self.commit("subtract", {"shop.sh": FAULTY, "data": "new"})
        self.commit("add", {"shop.sh": SOUND, **TEST})
        self.lose("HEAD~2:data")
        self.assertIn("cannot check out", self.prove()["error"])


def version(source: str, marks: str) -> str:
    """A line that starts with < is only in the old file, > comes later, and + with the fix."""
    return "".join(line[1:] + "\n" for line in source.splitlines() if line[:1] in marks)


class Carrying(Case):
    def carried(self, sources: Files) -> dict[str, list[str]]:
        """The lines of each file as the test finds it at an old commit, blank ones aside."""

        def tree(shop: str, marks: str) -> Files:
            files = {path: version(source, marks) for path, source in sources.items()}
            return {"shop.sh": shop, **{path: text for path, text in files.items() if text.strip()}}

        self.make(tree(SOUND, " <"), tree(FAULTY, " <"), tree(FAULTY, " >"), tree(SOUND, " >+"))
        seen = self.home / "seen"
        keep = f"if grep -q '= 1' other.c && [ ! -e {seen} ]; then cp -R . {seen}; fi"
        self.prove(f"{keep}; grep -q + shop.sh # test_named")
        return {
            path: [line for line in (seen / path).read_text().splitlines() if line.strip()]
            for path in sources
        }

    def expect(self, sources: Files) -> None:
        """The lines that end with ! are those of the later ones that must come along."""
        wanted = {
            path: [
                line[1:].removesuffix("!")
                for line in source.splitlines()
                if line[1:].strip() and (line[0] != ">" or line.endswith("!"))
            ]
            for path, source in sources.items()
        }
        plain = {path: source.replace("!\n", "\n") for path, source in sources.items()}
        self.assertEqual(self.carried(plain), wanted)

    def test_python_with_a_fixture_a_helper_and_a_model_next_door(self) -> None:
        self.expect({"tests/test_shop.py": PYTHON, "tests/models.py": MODELS})

    def test_only_the_needed_names_of_an_import(self) -> None:
        source = (
            "<from shop import total\n>from shop import (\n>    cart,\n+    rows as all_rows,\n"
            ">    tax,\n>    total,\n>)\n+def test_rows():\n+    assert total(cart, all_rows)\n"
        )
        self.assertEqual(
            self.carried({"tests/test_shop.py": source})["tests/test_shop.py"][:4],
            ["from shop import total", "from shop import (", "    cart, rows as all_rows", ")"],
        )

    def test_c_with_its_list_of_tests(self) -> None:
        self.expect({"tests/test_shop.c": C})

    def test_c_whose_list_of_tests_has_another_heading(self) -> None:
        source = C.replace(" int main(void)", "<int main()\n>int main(void)")
        self.expect({"tests/test_shop.c": source})

    def test_an_older_test_that_the_command_names(self) -> None:
        source = " import shop\n>def test_named():!\n>    pass!\n+def test_new():\n+    pass\n"
        self.expect({"tests/test_shop.py": source})

    def test_only_the_new_tests_that_the_command_names(self) -> None:
        source = (
            ">import later\n+def test_named():\n+    pass\n+def test_other():\n+    later.run()\n"
        )
        found = self.carried({"tests/test_shop.py": source})
        self.assertEqual(found["tests/test_shop.py"], ["def test_named():", "    pass"])

    def test_only_the_needed_part_of_a_new_file_of_helpers(self) -> None:
        test = " import shop\n+from .base import check\n+def test_new():\n+    check()\n"
        base = ">import later\n>def check():!\n>    pass!\n>def unused():\n>    later.run()\n"
        self.expect({"tests/test_shop.py": test, "tests/base.py": base})

    def test_a_new_file_with_its_line_in_the_build(self) -> None:
        make = " TESTS = \\\n \ttest_old \\\n>\ttest_later \\\n+\ttest_new \\\n \ttest_last\n"
        self.expect({"Makefile": make, "tests/test_new.c": "+int main(void) { return 0; }\n"})

    def test_go_with_a_helper_in_another_file(self) -> None:
        found = self.carried({"shop_test.go": GO, "helpers_test.go": GO_HELPERS})
        self.assertEqual(
            "\n".join(found["shop_test.go"]),
            'package shop\nimport "testing"\nimport (\n\t"strings"\n)\nfunc TestOld(t *testing.T) {}\n'
            'func TestRows(t *testing.T) {\n\tcheck(t, strings.Fields("5 1"))\n}',
        )
        self.assertEqual(
            found["helpers_test.go"],
            ["package shop", 'import "testing"', "func check(t *testing.T, rows []string) {}"],
        )

    def test_rust_without_the_fix_in_the_same_file(self) -> None:
        found = self.carried({"src/lib.rs": RUST})["src/lib.rs"]
        self.assertEqual(
            found,
            [line[1:] for line in RUST.splitlines() if "later" not in line and "fix" not in line],
        )

    def test_rust_without_the_program_that_the_old_file_lacks(self) -> None:
        source = RUST.replace(
            " pub fn total(", "<pub fn sum(rows: &[i32]) -> i32 {\n>pub fn total("
        )
        self.assertNotIn("fn total", "".join(self.carried({"src/lib.rs": source})["src/lib.rs"]))

    def test_javascript_in_a_suite_that_the_old_file_lacks(self) -> None:
        self.expect({"shop.test.js": JAVASCRIPT})

    def test_java(self) -> None:
        self.expect({"src/test/java/ShopTest.java": JAVA})

    def test_ruby(self) -> None:
        self.expect({"spec/shop_spec.rb": RUBY})


PYTHON = '''\
 import unittest
>import json!
>import later
>from .models import Cart!

>LIMIT = 3!
>UNUSED = later.value

>def rows(text):!
>    """Text in the first column:!
>def not_a_function():!
>    """!
>    return json.loads(text)[:LIMIT]!

 class Old(unittest.TestCase):
     def test_empty(self):
         pass

>class Base(unittest.TestCase):!
>    def setUp(self):!
>        self.cart = Cart()!
>    def test_base(self):
>        later.run()

>class Checks(Base):!
>    def test_later(self):
>        later.run()
+
+    @unittest.expectedFailure
+    def test_first_row(self):
+        self.assertEqual(self.cart.total(rows("[5, 1]")), 6)
'''

MODELS = """\
>from shop import Later
 from shop import Model
 class Item(Model):
     pass
>class Cart(Model):!
>    items = Many("Item")!
>class Coupon(Later):
>    pass
"""

C = """\
 #include "shop.h"

>static int!
>sum_of(int a, int b)!
>{!
>\tif (a)!
>\t\tgoto done;!
>done:!
>\treturn total(a, b);!
>}!

 static void test_old(void)
 {
 \tCHECK(total(0, 0) == 0);
 }

>static void test_later(void)
>{
>\tCHECK(tax(5) == 1);
>}
>
+static void test_rows(void)
+{
+\tCHECK(sum_of(5, 1) == 6);
+}
+
 int main(void)
 {
 \ttest_old();
>\ttest_later();
+\ttest_rows();
 \treturn 0;
 }
"""

GO = """\
 package shop
<import "testing"
>import (
>\t"os"
+\t"strings"
>\t"testing"
>)
 func TestOld(t *testing.T) {}
>func TestLater(t *testing.T) { os.Exit(Tax()) }
+func TestRows(t *testing.T) {
+\tcheck(t, strings.Fields("5 1"))
+}
"""

GO_HELPERS = """\
>package shop
>import "os"
>import "testing"
>func check(t *testing.T, rows []string) {}
>func unused() { os.Exit(Tax()) }
"""

RUST = """\
 pub fn total(rows: &[i32]) -> i32 {
+    the_fix();
     rows.iter().sum()
 }
 #[cfg(test)]
 mod tests {
     use super::*;
     #[test]
     fn empty() {}
>    fn later() {}
+    #[test]
+    fn first_row() {
+        assert_eq!(total(&[5, 1]), 6);
+    }
 }
"""

JAVASCRIPT = """\
 import { total } from './shop';
>import { cart } from './cart';!
>import { tax } from './tax';
 describe('total', () => {
   it('is 0 for no rows', () => {});
 });
>describe('a cart', () => {!
>  beforeEach(() => {!
>    cart.clear();!
>  });!
>  it('has taxes', () => {
>    tax();
>  });
+  it('counts the first row', () => {
+    expect(total([5, 1])).toBe(6);
+  });
>});!
"""

JAVA = """\
 package shop;
>import java.util.List;!
 public class ShopTest {
>    private static final List<Integer> ROWS = List.of(5, 1);!
     @Test
     public void empty() {
     }
>    @Test
>    public void later() {
>        Shop.tax();
>    }
+    @Test
+    public void firstRow() {
+        assertEquals(6, Shop.total(ROWS));
+    }
 }
"""

RUBY = """\
 describe Shop do
   it 'is empty' do
   end
>  context 'with rows' do!
>    let(:rows) { [5, 1] }!
>    it 'has taxes' do
>      Shop.tax
>    end
+    it 'counts the first' do
+      expect(Shop.total(rows)).to eq 6
+    end
>  end!
 end
"""

if __name__ == "__main__":
    unittest.main()
