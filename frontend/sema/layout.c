/* Where the members of a structure or union lie (System V ABI 3.1.2, with GNU C's packing), and finding them. */
#include "sema/sema.h"

static Wide round_up(Wide bits, Wide multiple) { return (bits + multiple - 1) / multiple * multiple; }

static uint32_t member_alignment(const Member *member, uint32_t packing)
{
    /* For a bit-field, #pragma pack overrides the attribute, in gcc and clang alike. */
    uint32_t natural = member->is_packed && !(member->is_bit_field && packing) ? 1 : member->type->alignment;
    uint32_t alignment = member->alignment > natural ? member->alignment : natural;
    return packing && packing < alignment ? packing : alignment;
}

/* gcc lays out a bit-field that fills an integer, at a multiple of its width, as that integer. This shows only where a
 * typedef has changed the alignment of the field's type. */
static bool is_whole_integer(const Member *member, Wide used)
{
    return member->is_bit_field && !member->is_packed && member->bit_width >= 8 && is_power_of_two(member->bit_width) &&
           used % member->bit_width == 0;
}

/* The first bit of a member that follows `used` bits. */
static Wide place_member(const Member *member, Wide used, uint32_t packing)
{
    Wide alignment = (Wide)member_alignment(member, packing) * 8, unit = (Wide)member->type->alignment * 8;
    if (!member->is_bit_field)
        return round_up(used, alignment);
    if (member->bit_width == 0)
        return round_up(used, (Wide)member->alignment * 8 > unit ? (Wide)member->alignment * 8 : unit);
    bool may_straddle = member->is_packed || packing || is_whole_integer(member, used);
    if (member->alignment)
        used = round_up(used, (Wide)(packing && packing < member->alignment ? packing : member->alignment) * 8);
    /* gcc's rule: the field may touch no more units of its alignment than its type has. */
    bool straddles = round_up(used % unit + member->bit_width, unit) > (Wide)member->type->size * 8;
    return straddles && !may_straddle ? round_up(used, unit) : used;
}

/* Enters the name of `member`, or all the names within it, as belonging to the member numbered `index`. */
static void index_names(Sema *sema, Tag *tag, const Member *member, uint32_t index)
{
    if (member->name) {
        uint32_t *slot = table_slot(sema->arena, &tag->member_index, member->name);
        if (*slot)
            report_error(sema->diagnostics, member->position, "duplicate member '%s'", text_of(sema, member->name));
        *slot = index + 1;
    } else if (!member->is_bit_field) {
        for (uint32_t i = 0; i < member->type->tag->member_count; i++)
            index_names(sema, tag, &member->type->tag->members[i], index);
    }
}

static void note_contents(Tag *tag, const CType *type)
{
    tag->has_short_pointer |= holds_short_pointer(type);
    tag->has_character_array |= holds_character_array(type);
    while (type->kind == C_ARRAY)
        type = type->base;
    tag->has_const_member |= type->qualifiers & QUALIFIER_CONST || (is_record(type) && type->tag->has_const_member);
    tag->has_volatile_member |=
        type->qualifiers & QUALIFIER_VOLATILE || (is_record(type) && type->tag->has_volatile_member);
}

/* Each bit-field is reached through the widest aligned unit, up to its type's size, that stays within its own run of
 * bit-fields: other members are other memory locations (C17 3.14). Failing that, it takes just its own bytes. */
static void choose_unit(Sema *sema, Member *field, uint64_t run_start, uint64_t run_end)
{
    uint64_t end = field->offset + (field->bit_offset + field->bit_width + 7) / 8;
    field->unit_size = (uint8_t)(end - field->offset);
    if (field->unit_size > 16)
        fail(sema, field->position, "a bit-field that spans more than 16 bytes is not supported");
    for (uint64_t size = field->type->size; size >= field->unit_size; size /= 2) {
        uint64_t start = field->offset & -size;
        if (start >= run_start && end <= start + size && start + size <= run_end) {
            field->bit_offset += (field->offset - start) * 8;
            field->offset = start;
            field->unit_size = (uint8_t)size;
            return;
        }
    }
}

static void choose_units(Sema *sema, const CType *record)
{
    const Tag *tag = record->tag;
    for (uint32_t first = 0, end = 1; first < tag->member_count; first = end++) {
        if (!tag->members[first].bit_width)
            continue;
        while (end < tag->member_count && tag->members[end].bit_width)
            end++;
        uint64_t run_start = tag->members[first].offset;
        uint64_t run_end =
            end < tag->member_count && record->kind == C_STRUCT ? tag->members[end].offset : record->size;
        for (uint32_t i = first; i < end; i++)
            choose_unit(sema, &tag->members[i], run_start, run_end);
    }
}

void lay_out_record(Sema *sema, CType *record, const Attributes *attributes, uint32_t packing)
{
    Tag *tag = record->tag;
    Wide size_in_bits = 0;
    uint32_t alignment = attributes->alignment ? attributes->alignment : 1;
    for (uint32_t i = 0; i < tag->member_count; i++) {
        Member *member = &tag->members[i];
        if (!member->type->is_complete && (i == 0 || i + 1 < tag->member_count || record->kind == C_UNION))
            report_error(sema->diagnostics, member->position,
                         "a flexible array must be the last member of a structure that has others");
        member->is_packed |= (attributes->flags & ATTRIBUTE_PACKED) != 0;
        Wide start = record->kind == C_UNION ? 0 : place_member(member, size_in_bits, packing);
        Wide end = start + (member->is_bit_field ? member->bit_width : (Wide)member->type->size * 8);
        if (end / 8 > OBJECT_SIZE_LIMIT)
            fail(sema, member->position, "type '%s' is too large", spell(sema, record));
        member->offset = (uint64_t)(start / 8);
        member->bit_offset = start % 8;
        if (is_whole_integer(member, record->kind == C_UNION ? 0 : size_in_bits) &&
            member->alignment < member->bit_width / 8U)
            member->alignment = member->bit_width / 8;
        member->alignment = member_alignment(member, packing);
        if (end > size_in_bits)
            size_in_bits = end;
        if ((member->name || !member->is_bit_field) && member->alignment > alignment)
            alignment = member->alignment;
        index_names(sema, tag, member, i);
        note_contents(tag, member->type);
        if (is_aggregate(member->type) && member->type->depth >= record->depth)
            record->depth = member->type->depth + 1;
    }
    tag->is_transparent = attributes->flags & ATTRIBUTE_TRANSPARENT_UNION && tag->member_count > 0;
    record->may_alias = attributes->flags & ATTRIBUTE_MAY_ALIAS;
    complete_type(record, record->kind, (uint64_t)(round_up(size_in_bits, (Wide)alignment * 8) / 8), alignment);
    choose_units(sema, record);
}

static void suggest_member(Sema *sema, const Tag *tag, Suggestion *suggestion)
{
    for (uint32_t i = 0; i < tag->member_count; i++) {
        const Member *member = &tag->members[i];
        if (member->name)
            consider_spelling(suggestion, text_of(sema, member->name));
        else if (!member->is_bit_field)
            suggest_member(sema, member->type->tag, suggestion);
    }
}

const Member *require_member(Sema *sema, const CType *record, Name name, SourcePosition position)
{
    if (!is_record(record))
        fail(sema, position, "'%s' is not a structure or union, so it has no member '%s'", spell(sema, record),
             text_of(sema, name));
    if (!record->is_complete)
        fail(sema, position, "member access into incomplete type '%s'", spell(sema, record));
    uint32_t index = table_get(&record->tag->member_index, name);
    if (!index) {
        Suggestion suggestion = {.wanted = text_of(sema, name)};
        suggest_member(sema, record->tag, &suggestion);
        fail(sema, position, "no member named '%s' in '%s'%s", suggestion.wanted, spell(sema, record->plain),
             suggestion_text(sema, &suggestion));
    }
    return &record->tag->members[index - 1];
}
