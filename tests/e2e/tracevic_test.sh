#!/bin/sh
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
fixture=$(cd "$(dirname "$0")/../fixtures" && pwd)/tracevic-1.model

# sum TAG COMPARISON [LINE...]: commit a function, with these lines before it.
sum() {
	name=$1 comparison=$2
	shift 2
	commit "$name" sum.c "$@" 'int sum(int *items, int count)' '{' '	int total = 0;' \
		"	for (int i = 0; i $comparison count; i++)" '		total += items[i];' \
		'	return total;' '}'
}

# good -- bug -- fix
off_by_one() {
	sum good '<'
	sum bug '<='
	sum fix '<'
}

# edges CLASS: the drawing's edges of a class, between the labels of their nodes.
edges() {
	awk -F '"' -v class="class=$1" '
		/^\t+n[0-9]+ \[label/ { split($1, word, " "); label[word[1]] = $2 }
		index($0, class) { split($0, word, " "); print label[word[1]] " => " label[word[3]] }
	' "$out"
}

expect_edge() { edges "$1" | grep -qxF -e "$2" || die "no $1 edge: $2"; }

begin 'the commit whose change the fix takes back is named'
off_by_one
expect_inducing 'tracevic neural' fix bug
run bugborn find --method tracevic --format json fix
expect_json '[.candidates[].subject]' '["bug","good"]'
expect_json '[.candidates[].evidence[0] | .kind, .line]' '["wrote-removed-line",4,"wrote-removed-line",4]'
expect_json '[.details.scores[].commit] == [.candidates[].commit]' true
run bugborn find --method tracevic --format hash --exclude bug fix
expect_stdout "$(git rev-parse good)"

begin 'a single revision ends at the last change'
off_by_one
run bugborn find --method tracevic --single-revision --format json fix
expect_json '[.candidates[].subject]' '["bug"]'

begin 'a fix that only adds lines is traced from anchors'
commit other other.c 'int other;'
commit bug get.c 'int get(struct box *box)' '{' '	return box->value;' '}'
commit fix get.c 'int get(struct box *box)' '{' '	if (!box) return 0;' '	return box->value;' '}'
expect_inducing tracevic fix bug
expect_unknown neural fix nothing-to-trace

begin 'anchors are shown beside the removed lines of the next commit'
commit old f.c 'void f(void)' '{' '	open(1);' '	shut(2);' '}'
commit new f.c 'void f(void)' '{' '	open(1);' '	shut(2);' '	spare(3);' '	extra(4);' '}'
commit fix f.c 'void f(void)' '{' '	open(1);' '	check(5);' '	shut(2);' '}'
run bugborn find --method tracevic --format json fix
expect_json '[.candidates[].subject] | sort' '["new","old"]'

begin 'the drawing has every kind of edge'
off_by_one
run bugborn find --method tracevic --format dot fix
expect_status 0
expect_edge control '4: for (int i = 0; i <= count; i++) => 5: total += items[i];'
expect_edge data '1: int sum(int *items, int count) => 4: for (int i = 0; i <= count; i++)'
expect_edge linemap '4: for (int i = 0; i <= count; i++) => +4: for (int i = 0; i < count; i++)'
expect_edge temporal '4: for (int i = 0; i < count; i++) => 4: for (int i = 0; i <= count; i++)'
run bugborn find --method tracevic --no-temporal-edges --format dot fix
[ -z "$(edges temporal)" ] || die 'the ablation has temporal edges'

begin 'statements match across revisions by place and text, by place, and by text'
commit first f.c 'void f(void)' '{' '	moves(1);' '	stays(2);' '	traced(3);' '	renamed(4);' '}'
commit second f.c '' 'void f(void)' '{' '	stays(2);' '	traced(3);' '	other_name(4);' '	moves(1);' '}'
commit fix f.c '' 'void f(void)' '{' '	stays(2);' '	traced(5);' '	other_name(4);' '	moves(1);' '}'
run bugborn find --method tracevic --format dot fix
expect_edge temporal '4: stays(2); => 4: stays(2);'
expect_edge temporal '6: renamed(4); => 6: other_name(4);'
expect_edge temporal '1: void f(void) => 2: void f(void)'

begin 'text cannot break out of a label'
commit bug 'a".c' 'char *s = "\N &lt; \"];";'
commit fix 'a".c' 'char *s = "";'
run bugborn find --method tracevic --format dot fix
expect_in_stdout 'label="a\".c:1, removed'
expect_in_stdout '[label="1: char *s = \"\\N &amp;lt; \\\"];\";" penwidth=3]'

begin 'code that does not parse is read by lines, with a warning'
commit bug a.py 'def (((' ']] $ ? first'
commit fix a.py 'def (((' ']] $ ? second'
expect_inducing tracevic fix bug
run bugborn find --method tracevic --format json fix
expect_json '[.warnings[].code]' '["unparsed"]'

begin 'cut history accuses nobody'
off_by_one
git clone -q --depth 2 "file://$PWD" ../shallow
cd ../shallow
expect_unknown 'tracevic neural' HEAD shallow

# If the scores change, so has the way graphs are made, and every stored model has gone stale.
begin 'a model of version 1 gives the scores that it always gave'
off_by_one
run bugborn find --method tracevic --model "$fixture" --format json fix
expect_json '[.details.scores[].score * 1000 | round]' '[58,-258]'

begin 'a wrong model is refused'
off_by_one
run bugborn find --method neural --model "$fixture" fix
expect_status 2
expect_in_stderr 'use it with --method tracevic'
head -c 2000 "$fixture" >../cut.model
run bugborn find --method tracevic --model ../cut.model fix
expect_status 2
expect_in_stderr 'is damaged'

begin 'training learns what the labels teach, the same on any number of threads'
for n in $(seq 24); do
	commit "first$n" "$n.c" 'int f(void) {' "	return limit($n) < 1;" '}'
	commit "second$n" "$n.c" 'int f(void) {' "	return limit($n) < 2;" '}'
	commit "other$n" "$n.c" 'int f(void) {' "	return limit($n) < 2;" '}' 'int other;'
	commit "fix$n" "$n.c" 'int f(void) {' "	return limit($n) < 3;" '}' 'long other;'
	for label in first other; do
		printf '{"id": "%s", "fix": ["%s"], "inducing": ["%s"]}\n' "$n" \
			"$(git rev-parse HEAD)" "$(git rev-parse "$label$n")" >>"../$label.jsonl"
	done
done
for jobs in 1 2; do
	run bugborn train ../first.jsonl --method tracevic --width 8 --epochs 60 --jobs "$jobs" -o "../$jobs.model"
	expect_status 0
done
cmp ../1.model ../2.model || die 'the models differ'
run bugborn find --method tracevic --model ../1.model --format hash fix1
expect_stdout "$(git rev-parse first1)"
run bugborn train ../other.jsonl --method neural --width 8 --epochs 60 --folds 2 -o ../neural.model
expect_in_stderr 'cross-validated by case: 24 cases, precision 1.000'
run bugborn find --method neural --model ../neural.model --format hash fix1
expect_stdout "$(git rev-parse other1)"
[ -z "$(find .. -name '*.checkpoint')" ] || die 'checkpoints were left behind'

run bugborn train ../first.jsonl --method tracevic --width 6 -o ../bad.model
expect_status 2
expect_in_stderr 'width must be a multiple of 4'
run bugborn train ../first.jsonl --method tracevic --single-revision -o ../bad.model
expect_status 2
expect_in_stderr 'no case offers a choice'
