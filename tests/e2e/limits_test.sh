#!/bin/sh
# Input that would cost gigabytes or minutes is refused, under a cap on memory and time.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# repeat COUNT LINE
repeat() { yes "$2" | head -n "$1"; }

# bug_between PATH BEFORE AFTER: a bug and its fix, on the line between two texts.
bug_between() {
	commit bug "$1" "$2" 'limit = count + 1;' "$3"
	commit fix "$1" "$2" 'limit = count;' "$3"
}

# expect_answer METHOD CODES: the bug is found, with warnings of these codes.
expect_answer() {
	run capped find --method "$1" --format json fix
	expect_json '[.inducing, [.warnings[].code]]' "[[\"$(git rev-parse bug)\"],$2]"
}

begin 'a function in which every write reaches every later read'
bug_between table.c "void f(int *a) {
$(repeat 8000 'a[i] = a[j] + a[k];')" '}'
expect_answer tracevic '["unparsed"]'

begin 'a function in which every call reaches every handler'
bug_between A.java "class A { void f() { try {
$(repeat 4000 'g();')" "}
$(repeat 4000 'catch (E e) {}') } }"
expect_answer tracevic '["unparsed"]'

begin 'blocks nested 100,000 deep'
bug_between deep.c "void f(void)
$(repeat 100000 '{')" "$(repeat 100000 '}')"
expect_answer auto '["limit"]'

begin 'lambdas nested 100,000 deep'
bug_between deep.js "f = $(repeat 100000 'a=>' | tr -d '\n') {" '}'
expect_answer auto '[]'

begin 'a row of 500 MB costs no other case'
bug_between a.c 'void f(void) {' '}'
mkfifo ../cases
{
	git rev-parse fix
	head -c 500000000 /dev/zero | tr '\0' a
	printf '\n%s\n' "$(git rev-parse fix)"
} >../cases &
run capped batch - -C . --method r --jobs 2 <../cases
expect_json '[.status, .warnings[].code]' '["ok"]
["error","limit"]
["ok"]'

begin 'a commit of 40 MB is above a limit, not missing'
write a.c 'limit = count + 1;'
git add a.c
repeat 4000000 'long story' | git commit -q -F -
commit other b.c 'int other;'
commit fix a.c 'limit = count;'
run capped find --method r --format json fix
expect_json '[.inducing, ([.warnings[].code] | unique)]' '[[],["limit"]]'

begin 'a patch without end is refused'
commit root a.c 'int x;'
run capped find --patch /dev/zero
expect_status 2
expect_in_stderr 'above the limit of 32 MiB'
