#include "unit.h"

#include "crash/stack_trace.h"

/* Each frame as "scope.function path:line", with "; " between frames and " | " between stacks. */
static void assert_frames(struct stack_trace *trace, const char *expected)
{
	GString *all = g_string_new("");

	vec_each (frame, &trace->frames) {
		g_string_append(all, !all->len ? "" : frame->order ? "; " : " | ");
		g_string_append_printf(all, "%s%s%s%s%s%s", frame->is_doubtful ? "?" : "",
				       frame->scope, *frame->scope ? "." : "", frame->function,
				       *frame->function && *frame->path ? " " : "", frame->path);
		if (frame->line)
			g_string_append_printf(all, ":%u", frame->line);
	}
	assert_string_equal(all->str, expected);
	g_string_free(all, TRUE);
	stack_trace_release(trace);
}

/* As it is, quoted in a mail, and in a log with colours and Windows' line ends. */
static void assert_read(const char *report, const char *expected)
{
	static const char *const wrappings[][2] = {
		{ "", "\n" },
		{ "> > ", "\n" },
		{ "2024-05-01T12:00:01.5Z [worker 3] \033[31m", "\033[0m\r\n" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(wrappings); i++) {
		GString *wrapped = g_string_new("It fails since Tuesday, see #12 (and #13):\n");
		struct stack_trace trace;

		for (struct span rest = span_of(report); rest.len;) {
			struct span line = span_cut(&rest, '\n');

			g_string_append_printf(wrapped, "%s%.*s%s", wrappings[i][0],
					       SPAN_ARGS(line), wrappings[i][1]);
		}
		stack_trace_read(&trace, NULL, span_of(wrapped->str));
		assert_frames(&trace, expected);
		g_string_free(wrapped, TRUE);
	}
}

TEST(sanitizers)
{
	assert_read("==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x6020\n"
		    "    #0 0x4f2b in ring_pop /build/src/ring.c:41:9\n"
		    "    #1 0x4f3c in net::Queue<std::pair<int, char> >::take(int) const q.cc:7\n"
		    "    #2 0x4f4d in (anonymous namespace)::run()::$_0::operator()() a.cc:3:1\n"
		    "    #3 0x7f00 in __libc_start_main (/lib/libc.so.6+0x29d8f) (BuildId: 16a)\n"
		    "    #4 0x7f01  (/lib/libc.so.6+0x29d90)\n"
		    "freed by thread T0 here:\n"
		    "    #0 0x4a00 in net::Queue::~Queue() src/q.cc\n",
		    "ring_pop /build/src/ring.c:41; Queue.take q.cc:7; run a.cc:3; "
		    "__libc_start_main | Queue.~Queue src/q.cc");
	assert_read("    #0 ring_push src/ring.c:20 (app+0x4a2b)\n", "ring_push src/ring.c:20");
	assert_read("src/ring.c:9:12: runtime error: shift exponent 40\n", "src/ring.c:9");
}

TEST(gdb_and_valgrind)
{
	assert_read("#0  raise (sig=<optimized out>) at ../sysdeps/raise.c:50\n"
		    "#1  0x00007f9f in ?? () from /lib/libz.so.1\n"
		    "#2  <signal handler called>\n"
		    "#3  0x00007f9f in ring_pop (ring=0x55, name=0x56 \"a > b\",\n"
		    "    count=4) at src/ring.c:41\n"
		    "#4  drain (ring=0x0)\n",
		    "raise ../sysdeps/raise.c:50; ring_pop src/ring.c:41; drain");
	assert_read("==9==    at 0x4839809: ring_pop (ring.c:41)\n"
		    "==9==    by 0x5315BB8: g_malloc (in /usr/lib64/libglib-2.0.so.0)\n"
		    "==9==  Address 0x0 is inside a block free'd\n"
		    "==9==    at 0x87D07E: Ring::clear(bool) (ring.cc:12)\n",
		    "ring_pop ring.c:41; g_malloc | Ring.clear ring.cc:12");
}

TEST(kernels)
{
	assert_read("[  1.5] WARNING: CPU: 0 PID: 1 at net/ring.c:34 ring_check+0xbc/0x150\n"
		    "[  1.5] RIP: 0010:ring_pop.isra.0+0xc3/0x100\n"
		    "[  1.5]  ? stale+0x5e4/0x1982 [ring]\n"
		    " [<ffffffff8148be82>] drain+0x43/0x44 net/drain.c:88\n"
		    " take net/take.h:5 [inline]\n"
		    "(XEN)    [<ffff82d04022c170>] S common/page.c#alloc_pages+0x400/0x5a0\n",
		    "ring_check net/ring.c:34; ring_pop; ?stale; drain net/drain.c:88; "
		    "take net/take.h:5; alloc_pages common/page.c");
}

TEST(oss_fuzz)
{
	assert_read("Crash type: Heap-buffer-overflow READ 1\nCrash state:\n"
		    "bool text::helper<text::Block>\nAK::View::operator==\nparse_fuzzer.cpp\n"
		    "Sanitizer: address\n",
		    "text.helper; View.operator; parse_fuzzer.cpp");
}

TEST(python_lists_the_innermost_last)
{
	assert_read("Traceback (most recent call last):\n"
		    "  File \"C:\\My App\\main.py\", line 9, in <module>\n"
		    "    ring.drain()\n"
		    "  File \"/opt/app/ring.py\", line 41, in pop\n"
		    "    return self.items[0]\n"
		    "IndexError: list index out of range\n",
		    "pop /opt/app/ring.py:41; C:/My App/main.py:9");
}

TEST(pytest_faulthandler_and_exception_groups)
{
	assert_read("____ test_run ____\n"
		    "top.py:4: in run\n"
		    "mid.py:7: \n"
		    "low.py:9: ZeroDivisionError\n",
		    "low.py:9; mid.py:7; run top.py:4");
	assert_read("Current thread 0x7f (most recent call first):\n"
		    "  File \"low.py\", line 9 in peek\n"
		    "  File \"top.py\", line 4 in run\n",
		    "peek low.py:9; run top.py:4");
	assert_read("  + Exception Group Traceback (most recent call last):\n"
		    "  |   File \"top.py\", line 4, in run\n"
		    "    | Traceback (most recent call last):\n"
		    "    |   File \"low.py\", line 9, in peek\n",
		    "peek low.py:9 | run top.py:4");
}

TEST(odd_paths_causes_and_lua)
{
	assert_read("    at wrap (file:///my%20app/a.js:1:2)\n"
		    "  [cause]: TypeError: no\n"
		    "    at Page (/srv/app/(shop)/[id]/page.tsx:2:14)\n",
		    "Page /srv/app/(shop)/[id]/page.tsx:2 | wrap ///my app/a.js:1");
	assert_read("task.lua:18: failed: .../notes/paths.lua:4: attempt to index a nil value\n"
		    "\tinit.lua:7: in function 'M.setup'\n",
		    ".../notes/paths.lua:4; M.setup init.lua:7");
}

TEST(java_lists_the_cause_last)
{
	assert_read("java.lang.IllegalStateException: closed\n"
		    "\tat org.app.Main.lambda$run$0(Main.java:9)\n"
		    "\tat java.base/java.lang.Thread.run(Native Method)\n"
		    "Caused by: java.lang.NullPointerException\n"
		    "\tat app//org.app.Ring$Slot.<init>(Ring.java:41)\n",
		    "Slot.Slot org/app/Ring.java:41 | Main.run org/app/Main.java:9; Thread.run");
}

TEST(csharp)
{
	assert_read("   at App.Ring`1.Pop[T](Int32 count) in C:\\My App\\Ring.cs:line 41\n"
		    "   at App.Pump.<DrainAsync>d__12.MoveNext()\n"
		    "  at App.Pump..ctor (System.String name) [0x00012] in <8f2c>:0\n",
		    "Ring.Pop C:/My App/Ring.cs:41; Pump.DrainAsync; Pump.Pump");
}

TEST(go_and_rust)
{
	assert_read("goroutine 1 [running]:\n"
		    "example.org/app/ring.(*Ring).Pop(0xc000, {0x1, 0x2})\n"
		    "\t/home/me/app/ring/ring.go:41 +0x1d\n"
		    "main.main.func1()\n"
		    "        /home/me/app/main.go:9\n",
		    "Ring.Pop /home/me/app/ring/ring.go:41; main.main /home/me/app/main.go:9");
	assert_read("thread 'main' panicked at src/ring.rs:41:5:\n"
		    "   0: <app::Ring as core::Iterator>::next::h0123456789abcdef\n"
		    "             at ./src/ring.rs:41:5\n"
		    "   1: app::main::{{closure}}\n",
		    "src/ring.rs:41 | Ring.next ./src/ring.rs:41; app.main");
}

TEST(javascript_ruby_and_php)
{
	assert_read("    at Ring.pop (/srv/app/ring.js:41:7)\n"
		    "    at async drain (file:///srv/app/drain.mjs:3:1)\n"
		    "    at /srv/app/main.js:9:2\n"
		    "take@https://example.org:8080/js/take.js?v=2:5:11\n",
		    "Ring.pop /srv/app/ring.js:41; drain ///srv/app/drain.mjs:3; "
		    "/srv/app/main.js:9; take /js/take.js:5");
	assert_read("lib/ring.rb:41:in `pop': undefined method `size' for nil\n"
		    "\tfrom app.rb:9:in 'block (2 levels) in Pump#drain'\n",
		    "pop lib/ring.rb:41; Pump.drain app.rb:9");
	assert_read("PHP Fatal error:  Uncaught TypeError: no in /www/Ring.php:41\n"
		    "#0 /www/index.php(9): Ring->pop()\n#1 {main}\n",
		    "/www/Ring.php:41; /www/index.php:9");
}

TEST(addresses_and_packages)
{
	assert_read("    at sum (http://localhost:3000/lib/r.js?t=123:2:14)\n"
		    "    at async Ring.pop (https://example.org:8080/ring.js:41:7)\n"
		    "    at https://example.org/main.js?v=1.2#top:9:2\n"
		    "    at /app/node_modules/@acme/ring/a.js:3:1\n",
		    "sum /lib/r.js:2; Ring.pop /ring.js:41; /main.js:9; "
		    "/app/node_modules/@acme/ring/a.js:3");
	assert_read("ring.Pop()\n\t/go/pkg/mod/example.org/ring@v1.2.0/ring.go:41 +0x1d\n",
		    "ring.Pop /go/pkg/mod/example.org/ring@v1.2.0/ring.go:41");
}

TEST(a_trace_on_one_line)
{
	assert_read("{\"exc\":\"Traceback:\\n  File \\\"C:\\\\new\\\\a.py\\\", line 5, in outer\\n"
		    "  File \\\"/app/a.py\\\", line 2, in inner\\nIndexError\"}\n",
		    "inner /app/a.py:2; outer C:/new/a.py:5");
	assert_read("{\"stack\":\"Error\\n    at f (/a.js:1:2)\\n    at /b.js:3:4\",\"pid\":7}\n",
		    "f /a.js:1; /b.js:3");
	assert_read(
		"\"log\": \"\\\"Error\\\\n\\\\tat a.B.c(B.java:1)\\\\n\\\\tat a.B.d(B.java:2)\"\n",
		"B.c a/B.java:1; B.d a/B.java:2");
	assert_read("app: Error#012#011at a.B.c(B.java:1)#012#011at a.B.d(B.java:2)\n",
		    "B.c a/B.java:1; B.d a/B.java:2");
	assert_read("a.rb:1:in 'f'\\nlib/b.rb:2:in 'g'\n", "f a.rb:1; g lib/b.rb:2");
}

TEST(backslashes_that_fold_nothing)
{
	assert_read("#0 0x1 in f C:\\new\\a.c:3\n#1 0x2 in g src\\test\\net.c:4\n"
		    "#2 0x3 in h (text=0x4 \"a\\n  b\") at c.c:5\n",
		    "f /new/a.c:3; g src/test/net.c:4; h c.c:5");
	assert_read("Traceback:\\n  File \"C:\\new\\test.py\", line 5, in f\\nIndexError\n",
		    "f C:/new/test.py:5");
}

TEST(errors_come_before_mere_mentions)
{
	assert_read("[log.c:5] building\n"
		    "src/ring.c:41:9: error: 'size' undeclared\n"
		    "App\\Ring.cs(12,3): error CS0103: no such name\n"
		    "  --> src/ring.rs:7:1\n"
		    "app: ring.c:20: int ring_push(ring *): Assertion `n < 4' failed.\n",
		    "src/ring.c:41; App/Ring.cs:12; src/ring.rs:7; ring_push ring.c:20 | log.c:5");
}

TEST(a_long_line_keeps_its_place)
{
	char *arguments = g_strnfill(4 * STACK_TRACE_MAX_LINE, 'T');
	char *report = g_strdup_printf("#0 0x1 in pop<%s>() src/ring.cc:41\n", arguments);

	assert_read(report, "pop src/ring.cc:41");
	g_free(report);
	g_free(arguments);
}

TEST(places)
{
	static const char *const given[] = { "my src/ring.c:41", "Ring::pop", "ring.c:drain",
					     "a.c:3:14", NULL };
	struct stack_trace trace;

	stack_trace_read(&trace, given, span_of("#0 0x1 in take q.c:2"));
	assert_frames(&trace, "my src/ring.c:41; Ring.pop; drain ring.c; a.c:3 | take q.c:2");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sanitizers),
		cmocka_unit_test(gdb_and_valgrind),
		cmocka_unit_test(kernels),
		cmocka_unit_test(oss_fuzz),
		cmocka_unit_test(python_lists_the_innermost_last),
		cmocka_unit_test(java_lists_the_cause_last),
		cmocka_unit_test(pytest_faulthandler_and_exception_groups),
		cmocka_unit_test(odd_paths_causes_and_lua),
		cmocka_unit_test(csharp),
		cmocka_unit_test(go_and_rust),
		cmocka_unit_test(javascript_ruby_and_php),
		cmocka_unit_test(addresses_and_packages),
		cmocka_unit_test(a_trace_on_one_line),
		cmocka_unit_test(backslashes_that_fold_nothing),
		cmocka_unit_test(errors_come_before_mere_mentions),
		cmocka_unit_test(a_long_line_keeps_its_place),
		cmocka_unit_test(places),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
