#include "git/blob_id.h"

struct oid oid_of_blob(struct span content, size_t width)
{
	GChecksum *sum = g_checksum_new(width == OID_SHA1 ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256);
	char *head = g_strdup_printf("blob %zu", content.len);
	struct oid id = { { 0 } };

	g_checksum_update(sum, (const guchar *)head, (gssize)strlen(head) + 1);
	if (content.len)
		g_checksum_update(sum, (const guchar *)content.at, (gssize)content.len);
	g_checksum_get_digest(sum, id.bytes, &width);
	g_checksum_free(sum);
	g_free(head);
	return id;
}
