/* Users' text, written so that it stays text. Bytes that are not UTF-8 are read as Latin-1. */
#pragma once

#include "support/output.h"

void write_json_string(Output *out, const char *text, size_t length);
void write_html_text(Output *out, const char *text, size_t length);
/* For a terminal or a comment in assembly: one line with no control characters, and no spacing at its start. */
void write_plain_line(Output *out, const char *text, size_t length);
