#!/bin/sh
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
docs=$(cd "$(dirname "$0")/../../docs" && pwd)

begin 'help, the manual and completion come from one table'
run bugborn find --help
expect_in_stdout '--max-change-size'
expect_in_stdout 'Examples:'
run bugborn check --help
expect_in_stdout '--model FILE'
! grep -q -e --no-temporal-edges -e --llm-url "$out" || die "check lists other methods' options"
run bugborn find -h
expect_in_stdout '-m, --message TEXT'
run bugborn fnid
expect_status 2
expect_in_stderr "no command 'fnid'"
run bugborn manual
expect_in_stdout '\-\-max\-change\-size'

commit "v\$(>hacked)" sum.c 'i <= n'
bugborn manual --format bash >../completion
complete_line() {
	# shellcheck disable=SC2016
	run bash -c '. ../completion; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _bugborn; echo "${COMPREPLY[@]}"' - "$@"
}
complete_line bugborn bat
expect_stdout batch
complete_line git bugborn find --vul
expect_stdout --vulnerability
complete_line bugborn find --format = f
expect_stdout fixes
complete_line bugborn find v
expect_in_stdout hacked
[ ! -e hacked ] || die "a tag's name was run"

if command -v zsh >/dev/null; then
	mkdir ../functions
	bugborn manual --format zsh >../functions/_bugborn
	cat >../typist <<'END'
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell 'fpath=(../functions $fpath); autoload compinit; compinit -u -D; bugborn() { print "ran:${*}:end" }'
zpty -w shell $'bugborn fi\t--vul\t--format fi\t'
zpty -r shell line '*ran:f*:end*'
print -r -- $line
END
	run timeout 60 zsh -f ../typist
	expect_in_stdout 'ran:find --vulnerability --format fixes:end'
fi

begin 'the manual describes every command'
for command in $(bugborn --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p'); do
	run cat "$docs/cli.md"
	expect_in_stdout "\`$command\`"
done

begin 'git bugborn works from a subfolder'
commit bug src/sum.c 'i <= n'
commit fix src/sum.c 'i < n'
run git -C src bugborn find --format hash
expect_stdout "$(git rev-parse bug)"

begin 'the documented hook offers a tag, and never forces it'
commit bug sum.c 'i <= n'
# shellcheck disable=SC2016
sed -n '/^#!\/bin\/sh/,$p' "$docs/maintainers.md" | sed '/^```/,$d' >.git/hooks/prepare-commit-msg
chmod +x .git/hooks/prepare-commit-msg
write sum.c 'i < n'
GIT_EDITOR="sed -i -e '1s/^/fix/' -e 's/^# Fixes/Fixes/'" git commit -qa
run git log -1 --format='%(trailers)'
expect_stdout "Fixes: $(git rev-parse --short=12 bug) (\"bug\")"
commit plain sum.c 'i < count'
run git log -1 --format=%B
expect_stdout plain
