#!/bin/sh
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
fixtures=$(cd "$(dirname "$0")/../fixtures" && pwd)

# A history, and $HOME/cases.csv with three cases, of which the second is an error.
prepare() {
	commit bug sum.c 'i <= n'
	commit fix sum.c 'i < n'
	commit later sum.c 'i < count'
	bug=$(git rev-parse bug) fix=$(git rev-parse fix)
	cd "$HOME"
	write cases.csv id,repo,fix "a,repo,$fix" b,repo,ffffffffff '=c,repo,later'
}

batch() { run bugborn batch --method b "$@"; }

begin 'every case gets its answer, in order'
prepare
batch cases.csv
expect_status 2
expect_json '[.id, .status, .inducing[0]] | join(" ")' "a ok $bug
b error 
=c ok $fix"
expect_in_stderr 'line 3: '
expect_in_stderr '1 of 3 cases failed'
batch cases.csv --format csv
expect_in_stdout "a,repo,$fix,b,ok,$bug,,$bug,"
expect_in_stdout "'=c,repo,"
batch cases.csv -o answers.csv
expect_in_stderr "writing JSON Lines to 'answers.csv'"
echo "$fix" >list
batch - -C repo <list
expect_status 0
expect_json '[.id, .inducing]' "[\"1\",[\"$bug\"]]"

begin "pyszz's fields pass through, and its dates count"
prepare
write in.json "[{\"id\": 7, \"repo_name\": \"repo\", \"fix_commit_hash\": \"$fix\", \"x\": [0.5]}," \
	"{\"repo_name\": \"repo\", \"fix_commit_hash\": \"$fix\", \"earliest_issue_date\": \"2020-09-15T12:26:40\"}]"
batch in.json --format pyszz
expect_status 0
expect_json 'map([.id, .x, .inducing_commit_hash])' "[[7,[0.5],[\"$bug\"]],[null,null,[]]]"

begin 'a case cannot reach a repository outside --repos'
prepare
mkdir -p repo/clones/plain
write escape.csv repo,fix "..,$fix" "$HOME/repo,$fix" "plain,$fix" ",$fix"
batch escape.csv --repos repo/clones
expect_json .status "$(printf 'error\nerror\nerror\nerror')"
expect_in_stderr "would lie outside 'repo/clones'"

begin 'a file that is cut anywhere is finished by --resume'
prepare
for format in json csv pyszz; do
	batch cases.csv --format $format -o whole
	size=$(wc -c <whole)
	for cut in 0 1 2 $((size / 3)) $((size / 2)) $((size - 3)) $((size - 1)) "$size"; do
		head -c "$cut" whole >part
		batch cases.csv --format $format -o part --resume
		expect_in_stderr '1 of 3 cases failed'
		cmp whole part || die "$format was not finished from $cut bytes"
	done
	expect_in_stderr 'hint: 1 failed in an earlier run'
done

begin "--resume refuses another batch's file, and leaves it alone"
prepare
refuse() {
	reason=$1
	shift
	cp answers before
	batch -o answers --resume "$@"
	expect_status 2
	expect_in_stderr "$reason"
	cmp answers before || die 'the file was changed'
}
for format in json csv pyszz; do
	batch cases.csv --format $format -o answers
	refuse 'another method' cases.csv --format $format --method ag
	refuse 'other options' cases.csv --format $format --top 1
	for change in "s/$fix/$bug/" s/^a/z/ s/later/fix/ "\$d"; do
		sed "$change" cases.csv >other.csv
		refuse 'other cases' other.csv --format $format
	done
done
refuse 'not an answer in this format' cases.csv
printf 'my notes' >answers
refuse 'not how this format begins' cases.csv
batch cases.csv -o cases.csv
expect_in_stderr 'would overwrite the cases'

begin "--resume knows a fix that was named by a tag's hash, or by a tag that looks like a hash"
prepare
git -C repo tag -a -m release annotated fix
git -C repo tag 20240101 fix
write list "$(git -C repo rev-parse annotated)" 20240101 "$fix"
batch list -C repo -o whole
head -n 2 whole >part
batch list -C repo -o part --resume
expect_status 0
cmp whole part || die 'the file was not finished'

begin 'answers of schema 1 can be resumed'
prepare
for format in json csv pyszz; do
	cp "$fixtures/answers-1.$format" answers
	batch cases.csv --format $format -o answers --resume
	expect_in_stderr '1 of 3 cases failed'
done

begin 'a full disk loses nothing'
prepare
yes "$fix" | head -n 50 >list
batch list -C repo -o whole
run sh -c 'ulimit -f 4; exec bugborn batch list -C repo --method b --no-cache -o part'
expect_status 2
expect_in_stderr 'add --resume'
batch list -C repo -o part --resume
cmp whole part || die 'the file was not finished'

begin 'answers stream out, and a signal stops cleanly'
prepare
mkfifo pipe
bugborn batch - -C repo --method b -o part <pipe 2>stopped &
exec 3>pipe
echo "$fix" >&3
until [ -s part ]; do sleep 0.05; done
batch cases.csv -o part
expect_in_stderr 'another batch is writing'
kill -TERM $!
run wait $!
expect_status 143
exec 3>&-
grep -q 'add --resume' stopped || die 'no advice on resuming'

begin 'a dry run prints the cases that remain, fit to be read again'
prepare
write sheet.csv 'Commit;Project;Kind;Exclude;Before' 'fix;repo;;;' 'later;repo;Security;fix;2030-01-02'
batch sheet.csv -o whole
head -n 1 whole | tee before >part
batch sheet.csv --dry-run --repos absent -o part --resume
expect_status 0
expect_json '[.id, .repo, .fix, .kind, .exclude, .before]' \
	'["2","repo",["later"],"vulnerability",["fix"],"2030-01-02T00:00:00Z"]'
cmp before part || die 'the file was changed'
cp "$out" rest
batch rest
expect_stdout "$(tail -n 1 whole)"
write outside.csv repo,fix ../repo,fix
batch outside.csv --dry-run
expect_status 2
expect_json '.error' "line 2: the repository '../repo' would lie outside '.'"

begin 'a terminal shows progress'
prepare
run env TERM=xterm script -qec 'bugborn batch cases.csv --method b -o answers' /dev/null
expect_in_stdout ' of 3 cases, '
expect_in_stdout ' left'

begin 'a full disk leaves whole lines, in the named file and on standard output'
prepare
yes "$fix" | head -n 20 >many
run prlimit --fsize=3000 bugborn batch many -C repo --method b --no-cache -o answers
expect_status 2
expect_in_stderr 'add --resume'
jq -c . answers >whole || die 'the last line is torn'
run prlimit --fsize=3000 bugborn batch many -C repo --method b --no-cache
expect_stdout "$(cat answers)"
batch many -C repo -o answers --resume
[ "$(jq -s length answers)" = 20 ] || die 'it was not finished'

begin 'answers of version 0.1.0 to ids with stray bytes are resumed'
prepare
printf 'id,fix\ncaf\351,%s\n' "$fix" >cases.csv
cp "$fixtures/answers-1-stray.json" answers
batch cases.csv -C repo -o answers --resume
expect_status 0
cmp answers "$fixtures/answers-1-stray.json" || die 'the answer was not kept'

begin 'rows that are no fixes are left out, with a note'
prepare
write cases.csv commit_id,fix "$bug,False" "$fix,True"
batch cases.csv -C repo
expect_json '[.id, .inducing]' "[\"2\",[\"$bug\"]]"
expect_in_stderr 'their commit is no fix: 1'

begin 'a file of answers is replaced only by a real answer'
prepare
batch cases.csv -o answers
cp answers before
write unknown ffffffffff
: >nothing
for mistake in 'cases.csv -C rpeo' 'cases.csv -C rpeo --resume' 'cases.csv --repos repo' \
	'unknown -C repo --format csv' 'nothing'; do
	# shellcheck disable=SC2086 # Several words.
	batch $mistake -o answers
	expect_status 2
	cmp answers before || die "'$mistake' changed the file"
done
expect_in_stderr "'answers' is left as it was"
write late ffffffffff "$fix"
batch late -C repo -o answers
[ "$(jq -r .status answers | xargs)" = 'error ok' ] || die 'the lines that waited are lost'

begin 'the output is never a file that the command reads'
prepare
write revs "$bug"
ln -s revs link
batch cases.csv --method ma --ignore-revs-file revs -o link
expect_in_stderr 'which --ignore-revs-file names'
[ "$(cat revs)" = "$bug" ] || die 'the list was changed'

begin 'lists of revisions and of issues are read as case files are'
commit bug sum.c 'i <= n'
commit restyle sum.c 'k <= n'
write sum.c 'k < n'
save fix 'RING-12 sum: stay within the values'
printf '# Restyle\r%s\r' "$(full restyle)" | iconv -t UTF-16 >"$HOME/revs"
run bugborn find --method ma --format hash --ignore-revs-file "$HOME/revs"
expect_stdout "$(full bug)"
for head in 'sep=,\nkey,summary' 'Sprint12 bugs,\n,\nkey,summary' 'Issue\nkey,summary' 'Open bugs' 'key'; do
	printf '%b\nRING-12,\n' "$head" >"$HOME/issues"
	run bugborn mine --issues "$HOME/issues"
	expect_json '.fix[0]' "$(full fix)"
done

begin 'batch and eval warn once of a clone that is incomplete'
prepare
git clone -q --depth=2 "file://$HOME/repo" shallow
write labelled fix,inducing "$fix,$fix" "later,$fix"
for command in batch eval; do
	run bugborn $command labelled -C shallow
	expect_in_stderr 'which their clone lacks: 2'
	run bugborn $command labelled -C repo
	expect_stderr ''
done
