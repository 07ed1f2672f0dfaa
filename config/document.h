/* The bytes of a file as one YAML document. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_document_t, yaml_document_delete)

/* `file` is the name that errors give. The caller deletes `document`, after a failure too. */
bool document_parse(const char *file, const char *bytes, size_t size, yaml_document_t *document,
                    GError **error);
