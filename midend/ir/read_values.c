/* Words, numbers, types and constants of the IR text, scanned straight from its characters. */
#include "ir/reader.h"
#include "support/floats.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_ADDRESS_SPACE = 31, MAX_COPIED_SIZE = 1 << 30 };

static const uint64_t max_object_size = (uint64_t)1 << 47;

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '.' || character == '$' ||
           character == '-';
}

static const char *after_spacing(const char *place)
{
    while (isspace((unsigned char)*place) || *place == ';')
        place = *place == ';' ? strchrnul(place, '\n') : place + 1;
    return place;
}

void advance_to(Reader *reader, const char *place) { reader->next = after_spacing(place); }

bool take_whole_word(Reader *reader, const char *token)
{
    const char *place = reader->next;
    for (; *token; token++) {
        if (*token != ' ' && *place++ != *token)
            return false;
        if ((token[1] == ' ' || !token[1]) && is_word_character(*token) && is_word_character(*place))
            return false;
        if (*token == ' ')
            place = after_spacing(place);
    }
    advance_to(reader, place);
    return true;
}

void require_word(Reader *reader, const char *token)
{
    if (!take_word(reader, token))
        FAIL(reader, "expected '%s'", token);
}

uint32_t take_keyword(Reader *reader, const Keyword *words)
{
    while (words->word[0] && !take_word(reader, words->word))
        words++;
    return words->value;
}

void skip_rest_of_line(Reader *reader) { advance_to(reader, strchrnul(reader->next, '\n')); }

void skip_bracketed_text(Reader *reader)
{
    const char *place = reader->next;
    for (size_t depth = 0; depth > 0 || place == reader->next; place++) {
        if (!*place)
            FAIL(reader, "this bracket is never closed");
        depth += strchr("([{", *place) != NULL;
        depth -= depth > 0 && strchr(")]}", *place) != NULL;
    }
    advance_to(reader, place);
}

static Wide read_digits(Reader *reader, const char *place, unsigned base)
{
    Wide value = 0;
    const char *first = place;
    for (; base == 16 ? isxdigit((unsigned char)*place) : isdigit((unsigned char)*place); place++)
        value = value * base + (unsigned)(*place <= '9' ? *place - '0' : tolower(*place) - 'a' + 10);
    if (place == first || is_word_character(*place))
        FAIL(reader, "expected a number");
    advance_to(reader, place);
    return value;
}

static Wide read_integer(Reader *reader)
{
    return *reader->next == '-' ? -read_digits(reader, reader->next + 1, 10) : read_digits(reader, reader->next, 10);
}

uint64_t read_number(Reader *reader, uint64_t limit)
{
    const char *place = reader->next;
    Wide value = read_digits(reader, place, 10);
    if (value > limit)
        FAIL_AT(reader, place, "the number is above the limit of %lu", limit);
    return (uint64_t)value;
}

uint32_t read_alignment(Reader *reader)
{
    const char *place = reader->next;
    uint64_t alignment = read_number(reader, 1 << 28);
    if (!is_power_of_two(alignment))
        FAIL_AT(reader, place, "an alignment must be a power of two");
    return (uint32_t)alignment;
}

char *read_string(Reader *reader, size_t *length)
{
    const char *end = *reader->next == '"' ? strchr(reader->next + 1, '"') : NULL;
    if (!end)
        FAIL(reader, "expected a string");
    char *bytes = arena_take(&reader->module->arena, (size_t)(end - reader->next));
    size_t count = 0;
    for (const char *place = reader->next + 1; place < end; place++) {
        if (*place == '\\' && isxdigit((unsigned char)place[1]) && isxdigit((unsigned char)place[2])) {
            bytes[count++] = (char)strtoul((char[]){place[1], place[2], '\0'}, NULL, 16);
            place += 2;
        } else {
            bytes[count++] = *place;
            place += place[0] == '\\' && place[1] == '\\';
        }
    }
    bytes[count] = '\0';
    if (length)
        *length = count;
    advance_to(reader, end + 1);
    return bytes;
}

Name read_name(Reader *reader)
{
    if (*reader->next == '"')
        return intern_text(reader->module->names, read_string(reader, NULL));
    const char *first = reader->next, *end = first;
    while (is_word_character(*end))
        end++;
    if (end == first)
        FAIL(reader, "expected a name");
    advance_to(reader, end);
    return intern(reader->module->names, first, (size_t)(end - first));
}

SymbolId read_symbol_name(Reader *reader)
{
    const char *place = reader->next;
    require_word(reader, "@");
    SymbolId id = declare_symbol(reader->module, read_name(reader));
    while (reader->symbol_mentions.count <= id)
        list_push(reader->arena, &reader->symbol_mentions, place);
    return id;
}

void require_declared(const Reader *reader, SymbolId id)
{
    if (reader->symbol_mentions.items[id])
        FAIL_AT(reader, reader->symbol_mentions.items[id], "'@%s' is not declared", symbol_name(reader->module, id));
}

/* ---- Types ---- */

unsigned read_address_space(Reader *reader)
{
    if (!take_word(reader, "addrspace ("))
        return 0;
    const char *place = reader->next;
    unsigned space = (unsigned)read_number(reader, MAX_ADDRESS_SPACE);
    /* Where there is only one memory, any number means that one, as it does to LLVM. */
    if (reader->module->target->named_spaces && !has_address_space(reader->module->target, space))
        FAIL_AT(reader, place, "this target has no address space %u", space);
    require_word(reader, ")");
    return space;
}

static Type read_scalar_type(Reader *reader)
{
    static const Keyword types[] = {
        {TYPE_I32, "i32"},
        {TYPE_I64, "i64"},
        {TYPE_I1, "i1"},
        {TYPE_I8, "i8"},
        {TYPE_I16, "i16"},
        {TYPE_I128, "i128"},
        {TYPE_F16, "half"},
        {TYPE_F32, "float"},
        {TYPE_F64, "double"},
        {TYPE_F80, "x86_fp80"},
        {0},
    };
    if (take_word(reader, "ptr"))
        return pointer_in_space(reader->module, read_address_space(reader));
    const char *place = reader->next;
    Type type = take_keyword(reader, types);
    if (type == TYPE_F80 && reader->module->target->long_double != TYPE_F80)
        FAIL_AT(reader, place, "this target has no x86_fp80");
    if (!type)
        FAIL(reader, "expected a type: i1, i8, i16, i32, i64, i128, half, float, double, x86_fp80, ptr or a vector");
    return type;
}

Type read_type(Reader *reader)
{
    const char *place = reader->next;
    if (!take_word(reader, "<"))
        return read_scalar_type(reader);
    unsigned lanes = (unsigned)read_number(reader, MAX_LANES);
    if (lanes == 0)
        FAIL_AT(reader, place, "a vector needs at least one lane");
    require_word(reader, "x");
    Type lane = read_scalar_type(reader);
    require_word(reader, ">");
    return vector_type(lane, lanes);
}

static uint64_t read_nested_type_size(Reader *reader, unsigned depth)
{
    Wide size = 0;
    if (depth > MAX_TYPE_DEPTH)
        FAIL(reader, "types nest deeper than the limit of %d", MAX_TYPE_DEPTH);
    if (take_word(reader, "[")) {
        size = read_number(reader, max_object_size);
        require_word(reader, "x");
        size *= read_nested_type_size(reader, depth + 1);
        require_word(reader, "]");
    } else if (take_word(reader, "<{")) {
        do
            size += read_nested_type_size(reader, depth + 1);
        while (take_word(reader, ","));
        require_word(reader, "}>");
    } else {
        /* LLVM pads a value up to its alignment. */
        size = (Wide)1 << floor_log2(2 * type_bytes(read_type(reader)) - 1);
    }
    if (size > max_object_size)
        FAIL(reader, "the type is too large");
    return (uint64_t)size;
}

uint64_t read_type_size(Reader *reader) { return read_nested_type_size(reader, 0); }

/* Those that only promise something are dropped. */
static bool skip_attribute(Reader *reader)
{
    static const Keyword plain[] = {{1, "noundef"},   {1, "nonnull"},  {1, "readonly"}, {1, "readnone"},
                                    {1, "writeonly"}, {1, "returned"}, {1, "immarg"},   {0}};
    static const Keyword bracketed[] = {
        {1, "range"}, {1, "captures"}, {1, "dereferenceable"}, {1, "nofpclass"}, {1, "initializes"}, {1, "elementtype"},
        {0}};
    if (!take_keyword(reader, bracketed))
        return take_keyword(reader, plain);
    skip_bracketed_text(reader);
    return true;
}

void read_attributes(Reader *reader, Parameter *parameter)
{
    for (;;) {
        uint32_t flag = take_keyword(reader, parameter_flag_words);
        if (flag) {
            parameter->flags |= flag;
        } else if (take_word(reader, "byval (")) {
            parameter->flags |= PASS_BY_VALUE;
            uint64_t size = read_type_size(reader);
            if (size > MAX_COPIED_SIZE)
                FAIL(reader, "the type is too large to pass by value");
            parameter->size = (uint32_t)size;
            require_word(reader, ")");
        } else if (take_word(reader, "align")) {
            parameter->alignment = read_alignment(reader);
        } else if (!skip_attribute(reader)) {
            return;
        }
    }
}

static void check_attributes(const Reader *reader, const char *place, Parameter parameter, bool is_result)
{
    uint32_t allowed = is_result ? 0 : PASS_ON_STACK | PASS_LAST;
    if (is_integer(parameter.type) && !is_vector(parameter.type) && lane_bits(parameter.type) <= 64)
        allowed |= parameter.flags & PASS_SIGN_EXTENDED ? PASS_SIGN_EXTENDED : PASS_ZERO_EXTENDED;
    if (parameter.type == TYPE_I8)
        allowed |= PASS_BOOLEAN;
    if (is_pointer(parameter.type) && !is_vector(parameter.type))
        allowed |= PASS_NO_ALIAS;
    if (parameter.type == pointer_in_space(reader->module, reader->module->target->stack_space) && !is_result)
        allowed |= parameter.flags & PASS_BY_VALUE ? PASS_BY_VALUE : PASS_RESULT_ADDRESS;
    if (parameter.flags & ~allowed)
        FAIL_AT(reader, place, "the attributes do not suit the type");
}

Parameter read_parameter(Reader *reader)
{
    const char *place = reader->next;
    Parameter parameter = {.type = read_type(reader)};
    read_attributes(reader, &parameter);
    check_attributes(reader, place, parameter, false);
    if (!(parameter.flags & PASS_BY_VALUE))
        parameter.alignment = 0;
    else if (parameter.alignment == 0)
        parameter.alignment = 8;
    return parameter;
}

Results read_results(Reader *reader)
{
    const char *place = reader->next;
    Results results = {0};
    read_attributes(reader, &results.items[0]);
    results.items[0].alignment = 0;
    if (take_word(reader, "void"))
        return results;
    bool is_structure = take_word(reader, "{");
    do {
        if (results.count == MAX_ABI_RESULTS)
            FAIL(reader, "a structure has at most %d fields", MAX_ABI_RESULTS);
        results.items[results.count++].type = read_type(reader);
    } while (is_structure && take_word(reader, ","));
    if (is_structure)
        require_word(reader, "}");
    check_attributes(reader, place, results.items[0], true);
    return results;
}

/* ---- Constants ---- */

static Wide read_float(Reader *reader, unsigned width)
{
    const char *place = reader->next;
    if (strncmp(place, "0xH", 3) == 0 || strncmp(place, "0xK", 3) == 0)
        return read_digits(reader, place + 3, 16);
    if (strncmp(place, "0x", 2) == 0) {
        Wide bits = read_digits(reader, place + 2, 16);
        bool is_nan = (bits & low_mask(63)) > (Wide)0x7ff << 52;
        if (width == 32 && is_nan) /* by hand, since a conversion would quiet it */
            return bits >> 63 << 31 | (bits >> 29 & low_mask(31));
        return width == 64 ? bits : float_to_bits(float_from_bits(bits, 64), width);
    }
    char *end;
    double value = strtod(place, &end);
    if (end == place)
        FAIL(reader, "expected a floating-point constant");
    advance_to(reader, end);
    return float_to_bits(value, width);
}

static bool take_zero(Reader *reader)
{
    return take_word(reader, "zeroinitializer") || take_word(reader, "null") || take_word(reader, "false") ||
           take_word(reader, "poison") || take_word(reader, "undef");
}

static Wide read_scalar(Reader *reader, Type type)
{
    if (take_zero(reader))
        return 0;
    if (is_float(type))
        return read_float(reader, lane_bits(type));
    if (!is_pointer(type))
        return take_word(reader, "true") ? 1 : read_integer(reader);
    require_word(reader, "inttoptr (");
    read_type(reader);
    Wide address = read_integer(reader);
    require_word(reader, "to");
    read_type(reader);
    require_word(reader, ")");
    return address;
}

static Wide read_lane(Reader *reader, Type type)
{
    const char *place = reader->next;
    if (read_type(reader) != lane_type(type))
        FAIL_AT(reader, place, "the lane's type is not the vector's");
    return read_scalar(reader, lane_type(type));
}

void read_lanes(Reader *reader, Type type, Wide lanes[MAX_LANES])
{
    memset(lanes, 0, lane_count(type) * sizeof *lanes);
    if (!is_vector(type)) {
        lanes[0] = read_scalar(reader, type);
    } else if (take_word(reader, "splat (")) {
        lanes[0] = read_lane(reader, type);
        for (unsigned i = 1; i < lane_count(type); i++)
            lanes[i] = lanes[0];
        require_word(reader, ")");
    } else if (!take_zero(reader)) {
        for (unsigned i = 0; i < lane_count(type); i++) {
            require_word(reader, i ? "," : "<");
            lanes[i] = read_lane(reader, type);
        }
        require_word(reader, ">");
    }
}

bool take_address(Reader *reader, SymbolId *symbol, int64_t *addend)
{
    *addend = 0;
    if (*reader->next == '@') {
        *symbol = read_symbol_name(reader);
        return true;
    }
    if (!take_word(reader, "getelementptr"))
        return false;
    take_word(reader, "inbounds");
    take_word(reader, "nuw");
    require_word(reader, "( i8 ,");
    read_type(reader);
    *symbol = read_symbol_name(reader);
    require_word(reader, ", i64");
    *addend = (int64_t)read_integer(reader);
    require_word(reader, ")");
    return true;
}
