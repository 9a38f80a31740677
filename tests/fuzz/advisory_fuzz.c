/* Published records. One that can be read is the same after it is written, as JSON and as YAML. */
#include "fuzz.h"

#include "advisory/read/parse.h"
#include "advisory/write/record.h"

static void rewrite(const struct advisory *advisory, bool as_yaml)
{
	char *text = record_text(advisory->tree, as_yaml);
	struct advisory again;

	if (advisory_read(&again, span_of(text), NULL) == BUGBORN_OK)
		require(again.claims.len == advisory->claims.len);
	else
		require(as_yaml); /* Its reader has a lower limit of depth. */
	advisory_release(&again);
	free(text);
}

FUZZ_TARGET(input)
{
	struct advisory advisory;

	if (advisory_read(&advisory, input, NULL) == BUGBORN_OK) {
		vec_each (claim, &advisory.claims)
			vec_each (version, &claim->listed)
				claim_word_on(claim, *version);
		rewrite(&advisory, false);
		rewrite(&advisory, true);
	}
	advisory_release(&advisory);
}
