/* One record or a folder of them, audited and written out. A record that fails costs no other. */
#ifndef BUGBORN_ADVISORY_AUDIT_RUN_H
#define BUGBORN_ADVISORY_AUDIT_RUN_H

#include "advisory/audit/summary.h"

enum audit_view {
	VIEW_RECORD, /* The record itself, narrowed, as JSON... */
	VIEW_YAML,   /* ...or as YAML. Neither is for a folder. */
	VIEW_TEXT,
	VIEW_JSON,
	VIEW_VEX
};

/* Where the output goes. `tell` gets the text for a person that has no place in the answer. */
struct audit_sink {
	bugborn_status (*print)(const GString *text, bugborn_error *err);
	void (*tell)(const GString *text);
	void (*warn)(const bugborn_warning *warning);
	void (*fail)(const bugborn_error *err);
	bool has_color;
};

struct audit_job {
	const char *path; /* A file, a folder, or "-". */
	bool is_folder;
	enum audit_view view;
	const char *output;		    /* The folder for narrowed records, or NULL. */
	const bugborn_record_options *opts; /* For VEX, it has the repository's address. */
	struct audit_sink sink;
};

/* Release `out` after a failure too. */
bugborn_status audit_run(struct audit_summary *out, bugborn_auditor *auditor,
			 const struct audit_job *job, bugborn_error *err);

/* Print the line of JSON for a file that could not be audited. */
bugborn_status audit_print_failure(const struct audit_sink *sink, const char *path,
				   const bugborn_error *cause, bugborn_error *err);

/* bugborn_auditor_settle() for each line "ID COMMIT..." of a file. */
bugborn_status auditor_read_settled(bugborn_auditor *auditor, const char *path, bugborn_error *err);

#endif
