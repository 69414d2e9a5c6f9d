/* A translation unit from end to end: all of it is read and checked, and then what is reachable is lowered. */
#include "parse/compile.h"

#include "lower/unit.h"
#include "parse/parser.h"
#include "sema/builtins.h"

#include <stdlib.h>

bool has_language_feature(void *target, FeatureKind kind, const char *name)
{
    return kind == FEATURE_ATTRIBUTE ? is_attribute_supported(name) : is_builtin_supported(target, name);
}

static void parse_external_declaration(Parser *parser)
{
    if (accept(parser, ';') || accept(parser, TOKEN_EXTENSION))
        return;
    if (!accept(parser, TOKEN_ASM)) {
        parse_declaration(parser);
        return;
    }
    Module *module = parser->sema.module;
    expect(parser, '(');
    const char *text = text_of(&parser->sema, parse_text(parser));
    list_push(&module->arena, &module->file_assemblies, text);
    expect(parser, ')');
    expect(parser, ';');
}

static void predefine_type(Sema *sema, const char *name, CKind kind)
{
    bind_entity(sema,
                new_entity(sema, ENTITY_TYPEDEF, intern_text(sema->names, name), basic_type(sema, kind), NO_POSITION));
}

static void create_types(Sema *sema)
{
    const Target *target = sema->module->target;
    sema->types = (CTypes){.arena = sema->arena, .names = sema->names};
    for (unsigned space = 0; space < ADDRESS_SPACE_COUNT; space++)
        if (has_address_space(target, space))
            sema->types.pointer_sizes[space] = type_bytes(pointer_in_space(sema->module, space));
    create_basic_types(&sema->types, target->long_double == TYPE_F80 ? 16 : 8);
    basic_type(sema, C_CHAR)->is_unsigned_char = is_char_unsigned(sema->preprocessor);
    predefine_type(sema, "__int128_t", C_INT128);
    predefine_type(sema, "__uint128_t", C_UNSIGNED_INT128);
}

static void read_saved_body(void *parser, Entity *function) { parse_saved_body(parser, function); }

static void translate(Parser *parser, Arena *scratch)
{
    Sema *sema = &parser->sema;
    create_types(sema);
    advance(parser);
    for (parse_items(parser, parse_external_declaration); is_at(parser, '}');
         parse_items(parser, parse_external_declaration))
        report_error(sema->diagnostics, advance(parser).position, "this '}' closes nothing");
    apply_symbol_pragmas(parser);
    finish_definitions(sema);
    if (sema->diagnostics->error_count == 0)
        lower_unit(sema, scratch, read_saved_body, parser);
}

/* Says whether the job ran to its end, which a fatal error prevents. */
static bool translate_guarded(Parser *parser, Arena *scratch)
{
    jmp_buf recovery;
    if (setjmp(recovery))
        return false;
    parser->sema.diagnostics->recovery = &recovery;
    translate(parser, scratch);
    return true;
}

void compile_c(Preprocessor *preprocessor, Module *module, Dialect dialect)
{
    Arena arena = arena_create(), scratch = arena_create();
    Standard standard = language_standard(preprocessor);
    Parser parser = {.sema = {.arena = &arena,
                              .preprocessor = preprocessor,
                              .names = module->names,
                              .diagnostics = module->diagnostics,
                              .module = module,
                              .standard = standard,
                              .uses_gnu89_inline = dialect.uses_gnu89_inline || standard.year == 1989},
                     .has_exceptions = dialect.has_exceptions};
    jmp_buf *outer_recovery = module->diagnostics->recovery;
    bool has_finished = translate_guarded(&parser, &scratch);
    module->diagnostics->recovery = outer_recovery;
    free(parser.sema.meanings.items);
    release_stacks(&parser);
    arena_destroy(&scratch);
    arena_destroy(&arena);
    if (!has_finished)
        abandon_job(module->diagnostics);
}
