#!/usr/bin/env python3
"""`bugborn affected` sees that a fix is lost, though the code around it has changed meanwhile."""

from __future__ import annotations

import unittest

from releases import BUG, FIX, GUARD, PACKET, SUBJECT, Releases

CHECK = GUARD[1].removeprefix(GUARD[0])
LOOP = "\tfor (int i = 0; i <= len; i++)\n\t\tpacket->data"
TRACE = "\ttrace_input(packet->peer, in, len, TRACE_VERBOSE);\n"
REWORKED = """\
	if (packet->state == CLOSING && !packet->lingers)
		wake_readers(packet->waiters, WAKE_ALL);
	if (packet->is_shared)
		detach_buffer(packet->pool, packet->slot);
	count_input(packet->peer, STAT_BYTES | STAT_PACKETS, stats_now());
"""

SEARCH = """\
int order_of(struct number *t, const struct number *b, int limit)
{{
	int i;

	lock_field(b->field);
{}	unlock_field(b->field);
	return i;
}}
"""
ENDLESS = """\
	i = 1;
	if (!square(t, b, b->field))
		return -1;
	while (!is_one(t)) {
		i++;
		if (i == limit) {
			complain(NO_ROOT, b);
			return -1;
		}
		if (!multiply(t, t, t, b->field))
			return -1;
	}
"""
BOUNDED = """\
	for (i = 1; i < limit; i++) {
		if (i == 1) {
			if (!square(t, b, b->field))
				return -1;
		} else {
			if (!multiply(t, t, t, b->field))
				return -1;
		}
		if (is_one(t))
			break;
	}
	if (i >= limit) {
		complain(NO_ROOT, b);
		return -1;
	}
"""


class Guard(Releases):
    """The fix, in v3.0, adds a check."""

    def setUp(self) -> None:
        super().setUp()
        self.fix = self.change(SUBJECT, GUARD)
        self.release("v3.0")

    def expect_last(self, outcome: str) -> None:
        self.release("v4.0")
        result = self.ask("--introduced", self.bug, self.fix)
        outcomes = {tag["name"]: tag["outcome"] for tag in result["tags"]}
        self.assertEqual((outcomes["v3.0"], outcomes["v4.0"]), ("cleared", outcome))

    def test_it_holds_beside_reworked_code(self) -> None:
        self.change("packet: share buffers", (GUARD[0], REWORKED))
        self.expect_last("cleared")

    def test_other_conditions_do_not_stand_in_for_it(self) -> None:
        self.change("packet: share buffers", (GUARD[0], REWORKED))
        self.change("packet: simplify", (CHECK, ""))
        self.expect_last("possibly-affected")

    def test_a_new_line_does_not_stand_in_for_it(self) -> None:
        self.change("packet: trace", (CHECK, CHECK + TRACE))
        self.change("packet: simplify", (CHECK, ""))
        self.expect_last("possibly-affected")

    def test_a_loss_between_tags_is_remembered(self) -> None:
        self.change("packet: simplify", (CHECK, ""))
        self.change("packet: trace", (LOOP, TRACE + LOOP))
        self.expect_last("possibly-affected")

    def test_the_faulty_file_returns_under_another_name(self) -> None:
        self.commit("keep the old reader", {"compat/legacy.c": PACKET.replace(*BUG)})
        self.expect_last("possibly-affected")

    def test_a_merge_that_leaves_it_out(self) -> None:
        self.switch("stable")
        self.change("packet: trace", (LOOP, TRACE + LOOP))
        self.switch("main")
        self.git("merge", "-q", "-X", "theirs", "--no-edit", "stable")
        self.assertNotIn(CHECK, (self.repo / "packet.c").read_text())
        self.expect_last("possibly-affected")


class Forms(Releases):
    def test_a_revert_of_a_fix_that_adds_a_file(self) -> None:
        fix = self.commit("deny uploads", {"uploads/.htaccess": "Require all denied\n"})
        self.release("v3.0")
        self.replay("revert", "--no-edit", fix)
        self.release("v4.0")
        self.expect(fix, "v2.0 v4.0?")

    def test_a_fix_that_rearranges_its_lines_holds(self) -> None:
        self.commit("add a search", {"search.c": SEARCH.format(ENDLESS)})
        fix = self.commit("search: always end", {"search.c": SEARCH.format(BOUNDED)})
        self.commit("search: add a header", {"search.c": "/* Roots. */\n" + SEARCH.format(BOUNDED)})
        self.release("v3.0")
        self.assertEqual(self.expect(fix, "v2.0")["reverts"], [])

    def test_a_branch_that_names_the_cve_is_in_doubt_and_not_cleared(self) -> None:
        self.switch("stable")
        self.change(
            "packet: copy at once", ("for (int i = 0; i <= len; i++)\n\t\tpacket", "do_copy")
        )
        self.switch("main")
        fix = self.change(f"{SUBJECT} (CVE-2099-1234)", FIX)
        self.release("v3.0")
        self.switch("stable")
        own = self.change("Mend CVE-2099-1234", ("packet_lock(", "packet_lock_within(len, "))
        self.release("v2.1")
        result = self.expect(fix, "v2.0 v2.1?")
        self.assertEqual([tag["cause"] for tag in result["tags"] if tag["name"] == "v2.1"], [own])

    def expect_hollow_helper_seen(self, neighbour: str, place: str) -> None:
        """The fix's check is in a new function, which later keeps its name and loses the check."""
        head = "int packet_check(const struct packet *packet, int len)\n{\n"
        helper = head + CHECK + "\treturn packet->state;\n}\n\n"
        call = GUARD[0], GUARD[0] + "\tlen = packet_check(packet, len);\n"
        fix = self.change(SUBJECT, call, (neighbour, place.format(neighbour, helper)))
        self.release("v3.0")
        self.change("packet: simplify", (CHECK, ""))
        self.release("v4.0")
        self.expect(fix, "v2.0 v4.0?")

    def test_a_new_function_is_emptied(self) -> None:
        self.expect_hollow_helper_seen("void packet_close(", "{1}{0}")

    def test_a_new_function_at_the_end_of_its_file_is_emptied(self) -> None:
        self.expect_hollow_helper_seen("\tforget_packet(packet);\n}\n", "{0}{1}")

    def expect_needed(self, path: str, old: str, new: str) -> None:
        """The fix also changes this file, and a backport that leaves that out is not cleared."""
        self.commit("add a file", {path: old})
        self.git("branch", "-f", "stable")
        (self.repo / path).write_text(new)
        self.git("add", path)
        fix = self.change(SUBJECT, FIX)
        self.release("v3.0")
        self.switch("stable")
        self.change("packet: take a part of the fix", FIX)
        self.release("v2.1")
        self.assertEqual(self.ask("--introduced", self.bug, fix)["affected"], ["v2.0", "v2.1"])

    def test_indentation_counts_in_yaml(self) -> None:
        settings = "server:\n  port: 443\n  tls:\n    cert: a.pem\n{}verify: true\nlog: info\n"
        self.expect_needed("server.yaml", settings.format("  "), settings.format("    "))

    def test_blanks_count_in_a_shell_script(self) -> None:
        script = 'read -r given\nif [ "$given"{}"$KEY" ]; then\n\topen_door\nfi\n'
        self.expect_needed("door.sh", script.format("="), script.format(" = "))


if __name__ == "__main__":
    unittest.main()
