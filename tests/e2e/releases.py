"""A small project with a stable branch, for the tests of `bugborn affected`."""

from __future__ import annotations

import json
from typing import Any

from history import History

PACKET = """\
#include "packet.h"

int packet_read(struct packet *packet, const char *in, int len)
{
	int copied = 0;

	packet_lock(packet);
	packet_reset(packet);
	for (int i = 0; i < len; i++)
		packet->data[copied++] = in[i];
	packet->checksum = checksum_of(packet->data, copied);
	packet_unlock(packet);
	return copied;
}

int packet_write(const struct packet *packet, char *out, int len)
{
	int written = 0;

	trace_output(packet->peer);
	throttle_output(packet->peer);
	for (int i = 0; i <= len; i++)
		out[written++] = packet->data[i];
	count_output(packet->peer, written);
	flush_output(packet->peer);
	return written;
}

void packet_close(struct packet *packet)
{
	notify_peer(packet->peer);
	cancel_timers(packet->timers);
	release_buffer(packet->data);
	forget_packet(packet);
}
"""

# Each is the text before a change, and after it.
BUG = "i < len; i++)\n\t\tpacket", "i <= len; i++)\n\t\tpacket"
FIX = BUG[1], BUG[0]
GUARD = (
    "\tpacket_reset(packet);\n",
    "\tpacket_reset(packet);\n"
    + ("\tif (len > packet->capacity)\n\t\treturn packet_fail(packet, TOO_LONG);\n"),
)
CLEAR = "(packet->data);\n", "(packet->data);\n\tpacket->data = NULL;\n"

SUBJECT = "packet: stay within the input"

Change = tuple[str, str]


class Releases(History):
    """v1.0 -- bug -- v2.0 on main, where the branch "stable" starts."""

    def setUp(self) -> None:
        super().setUp()
        self.born = self.commit("packet: add packets", {"packet.c": PACKET, "NEWS": "1.0\n"})
        self.git("tag", "v1.0")
        self.bug = self.change("packet: copy the terminator too", BUG)
        self.release("v2.0")
        self.git("branch", "stable")

    def change(self, message: str, *changes: Change, path: str = "packet.c") -> str:
        content = (self.repo / path).read_text()
        for old, new in changes:
            self.assertIn(old, content)
            content = content.replace(old, new)
        return self.commit(message, {path: content})

    def release(self, tag: str) -> str:
        commit = self.commit(f"release {tag}", {"NEWS": tag})
        self.git("tag", tag)
        return commit

    def ask(self, *args: str, status: int = 0) -> Any:
        done = self.bugborn("affected", "--format", "json", *args)
        self.assertEqual((done.returncode, done.stderr), (status, ""))
        return json.loads(done.stdout)

    def expect(self, fixes: str | list[str], tags: str, bug: str | None = None) -> Any:
        """Check the tags from the bug on that are not cleared; the possibly affected end with "?"."""
        fixes = [fixes] if isinstance(fixes, str) else fixes
        result = self.ask("--introduced", bug or self.bug, *fixes)
        found = [
            tag["name"] + "?" * (tag["outcome"] == "possibly-affected")
            for tag in result["tags"]
            if tag["outcome"] != "cleared" and (tag["name"], tag["reason"]) != ("v1.0", "has-code")
        ]
        self.assertEqual(found, tags.split())
        self.assertEqual(result["affected"], [tag for tag in tags.split() if "?" not in tag])
        return result

    def expect_reason(self, result: Any, name: str, reason: str, cause: Any, how: Any) -> None:
        tag = next(tag for tag in result["tags"] if tag["name"] == name)
        self.assertEqual((tag["reason"], tag["cause"], tag["how"]), (reason, cause, how))


URL = "https://example.org/team/packets.git"


class Records(Releases):
    """The fix is in v3.0 and, as a backport, in v2.1; v2.2 reverts that."""

    def setUp(self) -> None:
        super().setUp()
        self.git("remote", "add", "origin", URL)
        self.fix = self.change(SUBJECT, FIX)
        self.release("v3.0")
        self.switch("stable")
        self.backport = self.replay("cherry-pick", "-x", self.fix)
        self.release("v2.1")
        self.revert = self.replay("revert", "--no-edit", self.backport)
        self.release("v2.2")
        self.switch("main")

    def record(self, *args: str, status: int = 0) -> Any:
        is_chosen = any(arg.startswith(("--introduced", "--method")) for arg in args)
        method = [] if is_chosen else ["--method=r"]
        done = self.bugborn("affected", *method, *args, SOURCE_DATE_EPOCH="2000000000")
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def provenance(self) -> Any:
        """What a record says of itself when the bug's commit is given."""
        inducing = [{"commit": self.bug}]
        return {
            "method": "given",
            "inducing": inducing,
            "risk": self.ask("--introduced", self.bug, self.fix)["risk"],
            "possibly_affected": [],
        }

    def open_record(self) -> Any:
        """One that calls all history before the fix affected."""
        ranges = [
            {"type": "GIT", "repo": URL, "events": [{"introduced": "0"}, {"fixed": self.fix}]},
            {"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "3.0.0"}]},
        ]
        return {
            "modified": "2020-01-01T00:00:00Z",
            "id": "CVE-2099-1",
            "details": "Überlauf\x1b",
            "affected": [{"versions": ["v1.0", "v2.0", "v2.1", "2.0-vendor"], "ranges": ranges}],
            "database_specific": {"score": 9.8, "odds": 0.1 + 0.2, "seen": None},
        }

    def save(self, record: Any) -> str:
        path = self.home / "record.json"
        path.write_text(json.dumps(record))
        return str(path)
