/* mcc-rulegen: compiles rule files into C at build time.
 *
 *     mcc-rulegen NAME HEADER SOURCE ATTRIBUTES FILE...
 *
 * HEADER gets the opcodes and SOURCE the tables, and ATTRIBUTES an initialiser for each operation that has one. With
 * the NAME "generic" they describe the generic operations, and otherwise the rest. The tables are written as the
 * host's bytes, which the C compiler reads many times faster than initialisers. */
#include "rules/load.h"

#include <ctype.h>
#include <stdio.h>

typedef struct {
    const RuleSet *set;
    const char *name;
    bool is_generic;
    uint32_t first_operation; /* of those to describe */
} Job;

static void write_upper(Output *out, const char *text)
{
    for (; *text; text++)
        write_char(out, isalnum((unsigned char)*text) ? (char)toupper(*text) : '_');
}

static void write_enumerator(Output *out, const Job *job, const char *infix, const char *name)
{
    write_upper(out, job->is_generic ? "op" : job->name);
    write_text(out, infix);
    write_upper(out, name);
}

static void write_opcode(Output *out, const Job *job, uint32_t opcode)
{
    write_text(out, job->set->operations.items[opcode].is_generic ? "OP_" : "");
    write_upper(out, rule_text(job->set, job->set->operations.items[opcode].name));
}

static void write_names(Output *out, const Job *job, const char *infix, const TextId *names, uint32_t count)
{
    write_text(out, "\nenum {\n");
    for (uint32_t i = 0; i <= count; i++) {
        write_text(out, "    ");
        write_enumerator(out, job, infix, i < count ? rule_text(job->set, names[i]) : "count");
        write_text(out, ",\n");
    }
    write_text(out, "};\n");
}

static void write_header(Output *out, const Job *job)
{
    const RuleSet *set = job->set;
    write_format(out, "#pragma once\n\n#include \"ir/%s.h\"\n\nenum {\n", job->is_generic ? "operation" : "opcodes");
    for (uint32_t opcode = job->first_operation; opcode < set->operations.count; opcode++) {
        write_text(out, "    ");
        write_opcode(out, job, opcode);
        write_format(out, " = %u,\n", opcode);
    }
    write_text(out, "    ");
    write_enumerator(out, job, "_", job->is_generic ? "generic_count" : "operation_count");
    write_format(out, " = %u\n};\n", set->operations.count - job->first_operation);
    if (!job->is_generic) {
        write_names(out, job, "_FEATURE_", set->features.items, set->features.count);
        write_names(out, job, "_PREDICATE_", set->predicates.items, set->predicates.count);
        write_format(out, "\nextern const struct RuleSet %s_rules;", job->name);
    }
    write_format(out, "\nextern const Operation %s_operations[];\n", job->name);
}

static void write_attributes(Output *out, const Job *job)
{
    for (uint32_t opcode = job->first_operation; opcode < job->set->operations.count; opcode++) {
        const char *attributes = rule_text(job->set, job->set->operations.items[opcode].attributes);
        if (!*attributes)
            continue;
        write_char(out, '[');
        write_opcode(out, job, opcode);
        write_format(out, " - OP_GENERIC_COUNT] = {%s},\n", attributes);
    }
}

static void write_array(Output *out, Output *fields, const char *field, const void *items, uint32_t count, size_t size)
{
    enum { BYTES_PER_LINE = 64 };
    size_t length = count * size;
    write_format(out, "static _Alignas(8) const char %s[] =\n\"", field);
    for (size_t i = 0; i < length; i++) {
        unsigned byte = ((const uint8_t *)items)[i];
        write_bytes(out, (char[]){'\\', '0' + (byte >> 6), '0' + (byte >> 3 & 7), '0' + (byte & 7)}, 4);
        write_text(out, (i + 1) % BYTES_PER_LINE ? "" : "\"\n\"");
    }
    write_text(out, "\";\n\n");
    write_format(fields, "    .%s = {(void *)%s, %u, %u},\n", field, field, count, count);
}

static void write_source(Output *out, const Job *job)
{
    const RuleSet *set = job->set;
    Output fields = {0};
    write_text(out, "#include \"rules/rules.h\"\n\n");
#define WRITE_ARRAY(field) \
    write_array(out, &fields, #field, set->field.items, set->field.count, sizeof *set->field.items)
    WRITE_ARRAY(text);
    WRITE_ARRAY(types);
    WRITE_ARRAY(terms);
    WRITE_ARRAY(links);
    WRITE_ARRAY(operations);
    WRITE_ARRAY(defines);
    WRITE_ARRAY(rules);
    WRITE_ARRAY(profits);
    WRITE_ARRAY(features);
    WRITE_ARRAY(predicates);
    WRITE_ARRAY(prelude);
    WRITE_ARRAY(variants);
    WRITE_ARRAY(tests);
    WRITE_ARRAY(steps);
    WRITE_ARRAY(screens);
    WRITE_ARRAY(roots);
    write_format(out, "const RuleSet %s_rules = {\n%s};\n\n", job->name, output_text(&fields));
    output_free(&fields);
    write_format(out, "const Operation %s_operations[] = {\n", job->name);
    for (uint32_t opcode = job->first_operation; opcode < set->operations.count; opcode++) {
        const Definition *operation = &set->operations.items[opcode];
        write_format(out, "    {\"%s\", %u, %u},\n", rule_text(set, operation->name), operation->class,
                     operation->is_commutative);
    }
    write_text(out, "    {\"\", 0, 0},\n};\n");
}

/* A file that would not change is left alone, so that editing a rule does not rebuild all that includes the opcodes. */
static bool write_file(Sources *sources, const char *path, void (*write)(Output *, const Job *), const Job *job)
{
    Output out = {0};
    write_text(&out, "/* Made by mcc-rulegen. */\n");
    write(&out, job);
    const SourceFile *old = read_source(sources, path);
    bool is_written = old && old->length == out.length && !memcmp(old->text, out.text, out.length);
    FILE *file = is_written ? NULL : fopen(path, "w");
    if (file) {
        is_written = fwrite(out.text, 1, out.length, file) == out.length;
        is_written &= fclose(file) == 0;
    }
    if (!is_written)
        perror(path);
    output_free(&out);
    return is_written;
}

int main(int argument_count, char **arguments)
{
    enum { NAME = 1, HEADER, SOURCE, ATTRIBUTES, FIRST_FILE };
    if (argument_count <= FIRST_FILE) {
        fputs("usage: mcc-rulegen NAME HEADER SOURCE ATTRIBUTES FILE...\n", stderr);
        return 2;
    }
    Sources sources = {0};
    Diagnostics diagnostics = {.sources = &sources};
    Arena arena = arena_create();
    SourceFile **files = arena_array(&arena, SourceFile *, argument_count);
    for (int i = FIRST_FILE; i < argument_count; i++) {
        files[i] = read_source(&sources, arguments[i]);
        if (!files[i]) {
            perror(arguments[i]);
            return 1;
        }
    }
    RuleSet set = {0};
    Job job = {&set, arguments[NAME], !strcmp(arguments[NAME], "generic"), 0};
    bool is_done = load_rules(&set, &arena, &diagnostics, files + FIRST_FILE, argument_count - FIRST_FILE);
    while (!job.is_generic && job.first_operation < set.operations.count &&
           set.operations.items[job.first_operation].is_generic)
        job.first_operation++;
    is_done = is_done && write_file(&sources, arguments[HEADER], write_header, &job) &&
              write_file(&sources, arguments[SOURCE], write_source, &job) &&
              write_file(&sources, arguments[ATTRIBUTES], write_attributes, &job);
    arena_destroy(&arena);
    sources_destroy(&sources);
    return !is_done;
}
