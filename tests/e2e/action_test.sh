#!/bin/sh
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
action=$(cd "$(dirname "$0")/../../scripts" && pwd)/action

check() { run env RUNNER_TEMP="$HOME" OPTIONS=--propose RANGE= BASE="$1" "$action" check; }

begin "the GitHub action checks a push in a runner's shallow clone"
commit bug sum.c 'i <= n'
write sum.c 'i < n'
save fix "$(printf 'fix\n\nFixes: %s ("another subject")' "$(short bug)")"
commit later other.c 'int other;'
base=$(full bug)
git clone -q --depth=1 "file://$PWD" ../runner
cd ../runner
check "$base"
expect_status 1
expect_in_stdout '::error'

# A new branch has zeros for its base, so only its tip is checked.
check 0000000000000000000000000000000000000000
expect_status 0
