/* What -h and --help print. */
#ifndef BUGBORN_CLI_HELP_H
#define BUGBORN_CLI_HELP_H

#include "command.h"

#define TAGLINE "name the commit that introduced a bug, given the commit that fixed it"

void help_overview(GString *out);

/* In brief, only the usage and the command's own options. */
void help_command(GString *out, const struct command *command, bool brief);

/* New strings: "-C, --directory DIR", indented if it has no letter; the help, with choices. */
char *help_flag_term(const struct flag *flag);
char *help_flag_text(const struct flag *flag);

/* Like command_flags(), without the options of methods that have little to do with the command. */
size_t help_flags(flag_vec *out, const struct command *command);

#endif
