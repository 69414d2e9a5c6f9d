/* Words, symbols and constant expressions, with the operators and precedences of LLVM's assembler. */
#include "simulator/scanner.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MAX_DEPTH = 2000 };

char peek(Scanner *scanner)
{
    while (isspace((unsigned char)*scanner->at))
        scanner->at++;
    return *scanner->at;
}

bool accept(Scanner *scanner, char character)
{
    if (peek(scanner) != character)
        return false;
    scanner->at++;
    return true;
}

bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '.' || character == '$' ||
           (character & 0x80);
}

bool ends_word(char character) { return !is_name_character(character) && character != '@'; }

bool accept_word(Scanner *scanner, const char *word)
{
    if (peek(scanner) != word[0])
        return false;
    size_t length = strlen(word);
    if (strncmp(scanner->at, word, length) != 0 || !ends_word(scanner->at[length]))
        return false;
    scanner->at += length;
    return true;
}

void fail_expecting(Scanner *scanner, const char *what)
{
    if (!peek(scanner))
        fail_at(scanner->place, "expected %s at the end of the line", what);
    fail_at(scanner->place, "expected %s before '%.40s'", what, scanner->at);
}

void expect(Scanner *scanner, char character)
{
    if (!accept(scanner, character))
        fail_expecting(scanner, (char[]){'\'', character, '\'', 0});
}

void expect_end(Scanner *scanner)
{
    if (peek(scanner))
        fail_expecting(scanner, "the end of the line");
}

Name scan_name(Scanner *scanner)
{
    bool is_quoted = accept(scanner, '"');
    const char *start = scanner->at;
    while (is_quoted ? *scanner->at && *scanner->at != '"' : is_name_character(*scanner->at))
        scanner->at++;
    if (scanner->at == start)
        fail_expecting(scanner, "a name");
    Name name = intern(&scanner->program->names, start, scanner->at - start);
    if (is_quoted)
        expect(scanner, '"');
    return name;
}

static uint64_t symbol_value(Scanner *scanner, Name name)
{
    Program *program = scanner->program;
    Symbol *symbol = find_symbol(program, scanner->file, name), *global = find_symbol(program, 0, name);
    if (!symbol || (symbol->is_global && global))
        symbol = global;
    if (!symbol)
        fail_at(scanner->place, "undefined symbol '%s'", name_text(&program->names, name));
    if (symbol->definition.text) {
        if (symbol->is_evaluating)
            fail_at(scanner->place, "'%s' is defined in terms of itself", name_text(&program->names, name));
        symbol->is_evaluating = true;
        Scanner definition = scan(program, symbol->definition);
        definition.depth = scanner->depth;
        symbol->value = scan_expression(&definition);
        symbol->definition.text = NULL;
    }
    return symbol->value;
}

/* A symbol, and any relocation such as `@rel32@lo+4`, whose addend counts before the half is taken. */
static uint64_t scan_reference(Scanner *scanner, Name name)
{
    uint64_t value = symbol_value(scanner, name);
    if (!accept(scanner, '@'))
        return value;
    const char *kind = name_text(&scanner->program->names, scan_name(scanner));
    if (strcmp(kind, "gotpcrel32") == 0) {
        Region *slot = add_region(&scanner->program->memory, "an address slot", REGION_CONSTANT, sizeof value, 1);
        memcpy(slot->bytes, &value, sizeof value);
        value = slot->address - scanner->address;
    } else if (strcmp(kind, "rel32") == 0) {
        value -= scanner->address;
    } else if (strcmp(kind, "abs32") != 0) {
        fail_at(scanner->place, "unknown relocation '%s'", kind);
    }
    expect(scanner, '@');
    bool is_high = accept_word(scanner, "hi");
    if (!is_high && !accept_word(scanner, "lo"))
        fail_expecting(scanner, "lo or hi");
    while (peek(scanner) == '+' || peek(scanner) == '-')
        value += scan_term(scanner);
    return is_high ? value >> 32 : (uint32_t)value;
}

/* The functions with which clang works out a kernel's resources from those of its callees. */
static int64_t scan_call(Scanner *scanner, const char *function)
{
    enum { EXTRA_SCALARS = 6 };
    int64_t value = scan_expression(scanner);
    while (accept(scanner, ',')) {
        int64_t next = scan_expression(scanner);
        if (strcmp(function, "max") == 0)
            value = next > value ? next : value;
        else if (strcmp(function, "or") == 0)
            value |= next;
        else if (strcmp(function, "alignto") == 0)
            value = (int64_t)align_up(value, next);
        else if (strcmp(function, "totalnumvgprs") == 0)
            value = value ? (int64_t)align_up(next, 4) + value : next;
        else if (strcmp(function, "extrasgprs") == 0)
            value = EXTRA_SCALARS;
        else
            fail_at(scanner->place, "unknown function '%s'", function);
    }
    expect(scanner, ')');
    return value;
}

int64_t scan_term(Scanner *scanner)
{
    if (++scanner->depth > MAX_DEPTH)
        fail_at(scanner->place, "the expression nests more than %d deep", MAX_DEPTH);
    uint64_t value;
    if (accept(scanner, '-')) {
        value = -(uint64_t)scan_term(scanner);
    } else if (accept(scanner, '~')) {
        value = ~scan_term(scanner);
    } else if (accept(scanner, '+')) {
        value = scan_term(scanner);
    } else if (accept(scanner, '(')) {
        value = scan_expression(scanner);
        expect(scanner, ')');
    } else if (isdigit((unsigned char)peek(scanner))) {
        char *end;
        value = strtoull(scanner->at, &end, 0);
        scanner->at = end;
    } else {
        Name name = scan_name(scanner);
        value = accept(scanner, '(') ? (uint64_t)scan_call(scanner, name_text(&scanner->program->names, name))
                                     : scan_reference(scanner, name);
    }
    scanner->depth--;
    return (int64_t)value;
}

static unsigned precedence(char symbol)
{
    switch (symbol) {
    case '+':
    case '-': return 1;
    case '&':
    case '|':
    case '^': return 2;
    case '*':
    case '/':
    case '<':
    case '>': return 3;
    default: return 0;
    }
}

static uint64_t scan_operations(Scanner *scanner, unsigned lowest)
{
    uint64_t value = scan_term(scanner);
    while (precedence(peek(scanner)) >= lowest) {
        char symbol = *scanner->at++;
        if (symbol == '<' || symbol == '>')
            expect(scanner, symbol);
        uint64_t right = scan_operations(scanner, precedence(symbol) + 1);
        switch (symbol) {
        case '+': value += right; break;
        case '-': value -= right; break;
        case '&': value &= right; break;
        case '|': value |= right; break;
        case '^': value ^= right; break;
        case '*': value *= right; break;
        case '<': value <<= right & 63; break;
        case '>': value >>= right & 63; break;
        default:
            if (!right)
                fail_at(scanner->place, "division by zero");
            value = (uint64_t)((SignedWide)(int64_t)value / (int64_t)right);
        }
    }
    return value;
}

int64_t scan_expression(Scanner *scanner) { return (int64_t)scan_operations(scanner, 1); }

int64_t scan_in_range(Scanner *scanner, int64_t lowest, int64_t highest)
{
    int64_t value = scan_expression(scanner);
    if (value < lowest || value > highest)
        fail_at(scanner->place, "%" PRId64 " is outside the range %" PRId64 " to %" PRId64, value, lowest, highest);
    return value;
}
