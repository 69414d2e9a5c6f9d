/* GNU attributes and C23's [[attributes]]. One that changes meaning is recorded or refused; a hint may be ignored. */
#include "parse/parser.h"
#include "preprocess/attribute_names.h"

typedef enum {
    FORM_FLAG, /* any arguments are skipped */
    FORM_REFUSED,
    FORM_ALIGNED,
    FORM_VECTOR_SIZE,
    FORM_MODE,
    FORM_ADDRESS_SPACE,
    FORM_PRIORITY,
    FORM_SECTION,
    FORM_ALIAS,
    FORM_VISIBILITY,
    FORM_TARGET,
    FORM_OPTIMIZE,
    FORM_ERROR,
    FORM_CLEANUP,
    FORM_FORMAT,
    FORM_WORK_GROUP,
} AttributeForm;

typedef struct {
    const char *name;
    AttributeForm form;
    uint32_t flag;
} KnownAttribute;

#define HINT(name) {name, FORM_FLAG, 0}
#define REFUSED(name) {name, FORM_REFUSED, 0}

/* clang-format off */
static const KnownAttribute known_attributes[] = {
    {"always_inline", FORM_FLAG, ATTRIBUTE_ALWAYS_INLINE},
    {"noinline", FORM_FLAG, ATTRIBUTE_NOINLINE},
    {"noipa", FORM_FLAG, ATTRIBUTE_NOINLINE},
    {"noreturn", FORM_FLAG, ATTRIBUTE_NORETURN},
    {"_Noreturn", FORM_FLAG, ATTRIBUTE_NORETURN},
    {"returns_twice", FORM_FLAG, ATTRIBUTE_RETURNS_TWICE},
    {"const", FORM_FLAG, ATTRIBUTE_CONST},
    {"pure", FORM_FLAG, ATTRIBUTE_PURE},
    {"malloc", FORM_FLAG, ATTRIBUTE_MALLOC},
    {"cold", FORM_FLAG, ATTRIBUTE_COLD},
    {"gnu_inline", FORM_FLAG, ATTRIBUTE_GNU_INLINE},
    {"weak", FORM_FLAG, ATTRIBUTE_WEAK},
    {"used", FORM_FLAG, ATTRIBUTE_USED},
    {"retain", FORM_FLAG, ATTRIBUTE_USED},
    {"unused", FORM_FLAG, ATTRIBUTE_UNUSED},
    {"maybe_unused", FORM_FLAG, ATTRIBUTE_UNUSED},
    {"packed", FORM_FLAG, ATTRIBUTE_PACKED},
    {"may_alias", FORM_FLAG, ATTRIBUTE_MAY_ALIAS},
    {"transparent_union", FORM_FLAG, ATTRIBUTE_TRANSPARENT_UNION},
    {"amdgpu_kernel", FORM_FLAG, ATTRIBUTE_KERNEL},
    {"loader_uninitialized", FORM_FLAG, ATTRIBUTE_UNINITIALISED},
    {"deprecated", FORM_FLAG, ATTRIBUTE_DEPRECATED},
    {"warn_unused_result", FORM_FLAG, ATTRIBUTE_NODISCARD},
    {"nodiscard", FORM_FLAG, ATTRIBUTE_NODISCARD},
    {"common", FORM_FLAG, ATTRIBUTE_COMMON},
    {"nocommon", FORM_FLAG, ATTRIBUTE_NOCOMMON},
    {"no_stack_protector", FORM_FLAG, ATTRIBUTE_NO_STACK_PROTECTOR},
    {"aligned", FORM_ALIGNED, 0},
    {"vector_size", FORM_VECTOR_SIZE, 0},
    {"mode", FORM_MODE, 0},
    {"address_space", FORM_ADDRESS_SPACE, 0},
    {"constructor", FORM_PRIORITY, ATTRIBUTE_CONSTRUCTOR},
    {"destructor", FORM_PRIORITY, ATTRIBUTE_DESTRUCTOR},
    {"section", FORM_SECTION, 0},
    {"alias", FORM_ALIAS, 0},
    {"weakref", FORM_ALIAS, ATTRIBUTE_WEAK_REFERENCE},
    {"visibility", FORM_VISIBILITY, 0},
    {"target", FORM_TARGET, 0},
    {"optimize", FORM_OPTIMIZE, 0},
    {"error", FORM_ERROR, 0},
    {"cleanup", FORM_CLEANUP, 0},
    {"format", FORM_FORMAT, 0},
    {"amdgpu_flat_work_group_size", FORM_WORK_GROUP, 0},
    HINT("access"), HINT("alloc_align"), HINT("alloc_size"), HINT("amdgpu_waves_per_eu"), HINT("artificial"),
    HINT("assume"), HINT("assume_aligned"), HINT("cdecl"), HINT("convergent"), HINT("counted_by"),
    HINT("designated_init"), HINT("externally_visible"), HINT("fallthrough"), HINT("flatten"), HINT("format_arg"),
    HINT("gcc_struct"), HINT("hot"), HINT("leaf"), HINT("min_vector_width"), HINT("minsize"), HINT("no_icf"),
    HINT("no_instrument_function"), HINT("no_sanitize"), HINT("no_sanitize_address"), HINT("no_sanitize_thread"),
    HINT("no_sanitize_undefined"), HINT("noclone"), HINT("nodebug"), HINT("nonnull"), HINT("nonstring"), HINT("noplt"),
    HINT("nothrow"), HINT("optnone"), HINT("regparm"), HINT("reproducible"), HINT("returns_nonnull"), HINT("sentinel"),
    HINT("sysv_abi"), HINT("tls_model"), HINT("unsequenced"), HINT("warning"),
    HINT("no_address_safety_analysis"), HINT("no_profile_instrument_function"), HINT("no_split_stack"),
    HINT("no_stack_limit"), HINT("warn_if_not_aligned"), HINT("warn_unused"),
    REFUSED("copy"), REFUSED("ext_vector_type"), REFUSED("force_align_arg_pointer"), REFUSED("ifunc"),
    REFUSED("interrupt"), REFUSED("matrix_type"), REFUSED("ms_abi"), REFUSED("ms_struct"), REFUSED("musttail"),
    REFUSED("naked"), REFUSED("no_caller_saved_registers"), REFUSED("overloadable"), REFUSED("preserve_all"),
    REFUSED("preserve_most"), REFUSED("preserve_none"), REFUSED("regcall"), REFUSED("scalar_storage_order"),
    REFUSED("symver"), REFUSED("target_clones"), REFUSED("vectorcall"), REFUSED("zero_call_used_regs"),
};
/* clang-format on */

/* COUNT_OF(known_attributes) if there is none. */
static uint32_t find_attribute(const char *name)
{
    uint32_t index = 0;
    while (index < COUNT_OF(known_attributes) && strcmp(known_attributes[index].name, name) != 0)
        index++;
    return index;
}

bool is_attribute_supported(const char *name)
{
    uint32_t index = find_attribute(name);
    return index < COUNT_OF(known_attributes) && known_attributes[index].form != FORM_REFUSED;
}

static Token expect_word(Parser *parser)
{
    if (!is_word(parser->token))
        fail_wanting(parser, "a name");
    return advance(parser);
}

static uint32_t parse_bounded(Parser *parser, const char *what, uint32_t limit)
{
    const Expression *number = parse_integer_constant(parser, what);
    if (constant_value(number) < 0 || number->bits > limit)
        fail(&parser->sema, number->position, "%s must lie between 0 and %u", what, limit);
    return (uint32_t)number->bits;
}

uint32_t parse_alignment(Parser *parser)
{
    SourcePosition position = here(parser);
    uint32_t alignment = parse_bounded(parser, "an alignment", ALIGNMENT_LIMIT);
    if (alignment && !is_power_of_two(alignment))
        fail(&parser->sema, position, "the alignment %u is not a power of two", alignment);
    return alignment;
}

static void parse_mode(Parser *parser, Attributes *attributes)
{
    static const struct {
        const char *name;
        uint8_t size;
        bool is_float;
    } modes[] = {{"QI", 1, false},  {"HI", 2, false},   {"SI", 4, false},   {"DI", 8, false},
                 {"TI", 16, false}, {"byte", 1, false}, {"word", 8, false}, {"pointer", 8, false},
                 {"HF", 2, true},   {"SF", 4, true},    {"DF", 8, true},    {"XF", 16, true}};
    Token word = expect_word(parser);
    const char *name = without_underscores(parser->sema.names, word.name);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (strcmp(modes[i].name, name) == 0) {
            attributes->mode_size = modes[i].size;
            attributes->flags |= modes[i].is_float ? ATTRIBUTE_FLOAT_MODE : 0;
            return;
        }
    }
    fail(&parser->sema, word.position, "the machine mode '%s' is not supported", name);
}

static void parse_format(Parser *parser, Attributes *attributes)
{
    const char *style = text_of(&parser->sema, expect_word(parser).name);
    expect(parser, ',');
    uint32_t index = parse_bounded(parser, "an argument's number", UINT8_MAX);
    expect(parser, ',');
    attributes->first_formatted = parse_bounded(parser, "an argument's number", UINT8_MAX);
    attributes->format_index = strstr(style, "printf") ? index : 0;
}

bool read_optimize_option(const char *text, uint32_t *flags)
{
    *flags |= strstr(text, "wrapv") || strstr(text, "no-strict-overflow") ? ATTRIBUTE_WRAPS : 0;
    *flags |= strstr(text, "no-strict-aliasing") ? ATTRIBUTE_ALIASES_FREELY : 0;
    *flags |= strstr(text, "fp-contract=off") ? ATTRIBUTE_NEVER_CONTRACTS : 0;
    return !strstr(text, "trapv") || strstr(text, "no-trapv");
}

static void parse_optimize(Parser *parser, Attributes *attributes)
{
    do {
        const Expression *option = parse_assignment(parser);
        const char *text = option->kind == EXPRESSION_STRING ? option->bytes : "";
        if (!read_optimize_option(text, &attributes->flags))
            fail(&parser->sema, option->position, "optimize(\"%s\") is not supported", text);
    } while (accept(parser, ','));
}

static void parse_arguments_of(Parser *parser, const KnownAttribute *known, Attributes *attributes)
{
    Sema *sema = &parser->sema;
    SourcePosition position = here(parser);
    switch (known->form) {
    case FORM_ALIGNED: merge_attributes(attributes, &(Attributes){.alignment = parse_alignment(parser)}); break;
    case FORM_VECTOR_SIZE:
        attributes->vector_size = parse_bounded(parser, "a vector's size", MAX_LANES * 16);
        if (!attributes->vector_size)
            fail(sema, position, "a vector's size cannot be zero");
        break;
    case FORM_MODE: parse_mode(parser, attributes); break;
    case FORM_ADDRESS_SPACE:
        attributes->address_space = parse_bounded(parser, "an address space", ADDRESS_SPACE_COUNT - 1);
        if (!sema->types.pointer_sizes[attributes->address_space])
            fail(sema, position, "this target has no address space %u", attributes->address_space);
        break;
    case FORM_PRIORITY:
        *(known->flag == ATTRIBUTE_CONSTRUCTOR ? &attributes->constructor_priority : &attributes->destructor_priority) =
            parse_bounded(parser, "a priority", UINT16_MAX);
        break;
    case FORM_SECTION: attributes->section = parse_text(parser); break;
    case FORM_ALIAS: attributes->alias = parse_text(parser); break;
    case FORM_VISIBILITY: attributes->visibility = parse_text(parser); break;
    case FORM_ERROR: attributes->forbidden_because = parse_text(parser); break;
    case FORM_TARGET:
        do
            attributes->target = join_targets(parser, attributes->target, parse_text(parser));
        while (accept(parser, ','));
        break;
    case FORM_OPTIMIZE: parse_optimize(parser, attributes); break;
    case FORM_CLEANUP: {
        const Expression *function = parse_assignment(parser);
        if (function->kind != EXPRESSION_ENTITY || function->entity->kind != ENTITY_FUNCTION)
            fail(sema, position, "the argument of 'cleanup' must name a function");
        attributes->cleanup = function->entity;
        break;
    }
    case FORM_FORMAT: parse_format(parser, attributes); break;
    default:
        parse_bounded(parser, "a work group's size", 1024);
        expect(parser, ',');
        attributes->work_group_limit = parse_bounded(parser, "a work group's size", 1024);
    }
}

/* Between double brackets, a name is the standard's unless `word` is a vendor's prefix (C23 6.7.13). Says whether the
 * table of attributes applies to it. */
static bool parse_bracketed_name(Parser *parser, Token *word)
{
    const char *name = without_underscores(parser->sema.names, word->name);
    if (!accept(parser, ':'))
        return standard_attribute_version(name) != 0;
    expect(parser, ':');
    *word = expect_word(parser);
    return strcmp(name, "gnu") == 0 || strcmp(name, "clang") == 0 || strcmp(name, "_Clang") == 0;
}

static void parse_attribute(Parser *parser, Attributes *attributes, bool is_gnu)
{
    Sema *sema = &parser->sema;
    Token word = expect_word(parser);
    bool may_be_known = is_gnu || parse_bracketed_name(parser, &word);
    Meaning *meaning = meaning_of(sema, word.name);
    if (!meaning->attribute)
        meaning->attribute = 1 + find_attribute(without_underscores(sema->names, word.name));
    static const KnownAttribute unknown = HINT("");
    const KnownAttribute *known = may_be_known && meaning->attribute <= COUNT_OF(known_attributes)
                                      ? &known_attributes[meaning->attribute - 1]
                                      : &unknown;
    if (known == &unknown)
        report_named_warning(sema->diagnostics, word.position, "attributes", "unknown attribute '%s' is ignored",
                             text_of(sema, word.name));
    if (known->form == FORM_REFUSED)
        fail(sema, word.position, "the attribute '%s' is not supported", known->name);

    bool has_arguments = is_at(parser, '(') && look_ahead(parser).kind != ')';
    /* With arguments, `malloc` only names the function that frees the result. */
    attributes->flags |= has_arguments && known->flag == ATTRIBUTE_MALLOC ? 0 : known->flag;
    if (known->form == FORM_FLAG || (!has_arguments && (known->flag || known->form == FORM_ALIGNED))) {
        if (is_at(parser, '('))
            skip_bracketed(parser);
        if (known->form == FORM_ALIGNED && attributes->alignment < 16)
            attributes->alignment = 16;
        return;
    }
    expect(parser, '(');
    parse_arguments_of(parser, known, attributes);
    expect(parser, ')');
}

void parse_attribute_lists(Parser *parser, Attributes *attributes)
{
    do {
        bool is_gnu = accept(parser, TOKEN_ATTRIBUTE);
        int opening = is_gnu ? '(' : '[', closing = is_gnu ? ')' : ']';
        expect(parser, opening);
        expect(parser, opening);
        do {
            if (!is_at(parser, ',') && !is_at(parser, closing))
                parse_attribute(parser, attributes, is_gnu);
        } while (accept(parser, ','));
        expect(parser, closing);
        expect(parser, closing);
    } while (is_at_attributes(parser));
}

void skip_attributes(Parser *parser) { parse_attributes(parser, &(Attributes){0}); }

static CType *type_in_mode(Sema *sema, const CType *type, const Attributes *attributes, SourcePosition position)
{
    bool is_float_mode = attributes->flags & ATTRIBUTE_FLOAT_MODE;
    if (is_integer_ctype(type) && !is_float_mode)
        return integer_of_size(&sema->types, attributes->mode_size, is_signed_ctype(type));
    for (CKind kind = C_FLOAT16; is_floating(type) && is_float_mode && kind <= C_LONG_DOUBLE; kind++)
        if (basic_type(sema, kind)->size == attributes->mode_size)
            return basic_type(sema, kind);
    fail(sema, position, "this machine mode does not suit '%s'", spell(sema, type));
}

static CType *vector_of_size(Sema *sema, CType *lane, uint32_t size, SourcePosition position)
{
    if (!is_arithmetic(lane) || !lane->is_complete || lane->size > 8)
        fail(sema, position, "vectors of '%s' are not supported", spell(sema, lane));
    if (size < lane->size || !is_power_of_two(size) || size / lane->size > MAX_LANES)
        fail(sema, position, "a vector of %u bytes does not hold a power of two of '%s', up to %d", size,
             spell(sema, lane), MAX_LANES);
    return vector_of(&sema->types, lane, size / lane->size);
}

CType *apply_type_attributes(Parser *parser, CType *type, Attributes *attributes, SourcePosition position)
{
    Sema *sema = &parser->sema;
    Qualifiers qualifiers = type->qualifiers | attributes->address_space << ADDRESS_SPACE_SHIFT;
    if (attributes->mode_size)
        type = type_in_mode(sema, type, attributes, position);
    if (attributes->vector_size)
        type = vector_of_size(sema, type, attributes->vector_size, position);
    attributes->mode_size = attributes->vector_size = attributes->address_space = 0;
    return add_qualifiers(&sema->types, type, qualifiers);
}
