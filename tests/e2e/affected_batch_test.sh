#!/bin/sh
# Affected releases of many bugs: `batch --affected`, and their scores in `eval`.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

make_history() {
	commit v1 sum.c 'while (n--)'
	commit v2 sum.c 'for (i = 0; i <= n; i++)'
	commit v3 NEWS 3
	git branch stable
	commit v4 sum.c 'for (i = 0; i < n; i++)'
}

begin 'batch gives what affected gives, and a failed case the same fields'
make_history
printf '%s\n' '{"id": 1, "fix": "v4"}' '{"id": 2, "fix": "nowhere"}' >../cases
run bugborn batch ../cases --method r --affected
expect_status 2
expect_json '[.status, .affected, .affected_branches]' '["ok",["v2","v3"],["stable"]]
["error",[],[]]'
[ "$(head -n 1 "$out" | jq -c 'del(.id, .repo, .stamp)')" = \
	"$(bugborn affected --method r --format json v4 | jq -c .)" ] || die 'they differ'

begin 'a table gains four columns, and is resumed only with --affected'
make_history
echo '{"fix": "v4"}' >../cases
run bugborn batch ../cases --method r --affected --format csv -o ../table
[ "$(cut -d , -f 13- ../table)" = 'affected,affected_branches,possibly_affected,possibly_affected_branches
v2 v3,stable,v1,' ] || die 'the columns are wrong'
echo '{"fix": "v2"}' >>../cases
run bugborn batch ../cases --method r --affected --format csv -o ../table --resume
expect_status 0
[ "$(wc -l <../table)" -eq 3 ] || die 'it was not finished'
run bugborn batch ../cases --method r --affected --risk 0.5 --format csv -o ../table --resume
expect_in_stderr 'with other options'
run bugborn batch ../cases --method r -o ../plain
run bugborn batch ../cases --method r --affected -o ../plain --resume
expect_status 2
run bugborn batch ../cases --affected --format pyszz
expect_in_stderr 'no place for --affected'

begin 'a table of version 0.1.0 is finished with its own columns'
make_history
printf '{"fix": "%s"}\n' v4 v4 >../cases
bugborn batch ../cases --method r --affected --format csv | cut -d , -f -14 >../expected
head -n 2 ../expected >../table
run bugborn batch ../cases --method r --affected --format csv -o ../table --resume
expect_status 0
expect_in_stderr 'no columns for possibly affected releases'
cmp ../table ../expected || die 'the table is not whole'

begin 'eval scores the tags that some case lists'
make_history
printf '{"fix": "v4", "inducing": "v2"%s}\n' ', "affected": ["v2"]' ', "affected": "v1, v2"' '' >../cases
run bugborn eval ../cases --method r --format json
expect_json '.methods[0].affected' '{"cases":2,"exact":0.5,"precision":1,"recall":0.666667,"f1":0.8,"safe":1,"cleared":0}'
run bugborn eval ../cases --method r
expect_in_stdout 'r: the affected tags are exactly right in 0.500 of 2 cases; F1 over tags is 0.800'
expect_in_stdout 'r: no affected tag is cleared in 1.000 of them; of the other tags, 0.000 are cleared'
run bugborn eval ../cases --risk 0.9 --format json
expect_json '.methods[0].affected | [.safe, .cleared]' '[0.5,1]'
echo '{"fix": "v4", "inducing": "v2"}' >../cases
run bugborn eval ../cases --method r --format json
expect_json '.methods[0] | has("affected")' false
