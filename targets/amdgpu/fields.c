/* clang passes a record as the fields of its LLVM type, with a register for each byte of explicit padding. No document
 * states that type, so tests/amdgpu/conventions.sh checks this file against clang's own code. */
#include "amdgpu/fields.h"

enum { WIDEST_UNIT = 8, WIDEST_INTEGER = 16 };

static uint64_t larger(uint64_t first, uint64_t second) { return first > second ? first : second; }

uint32_t scalar_alignment(Type type)
{
    return !is_vector(type) && type_bytes(type) > WIDEST_UNIT ? WIDEST_UNIT : type_bytes(type);
}

static uint32_t field_alignment(Layouts *layouts, Field field)
{
    return field.record ? layout_of(layouts, field.record)->alignment : scalar_alignment(field.scalar);
}

static uint64_t element_size(Field field) { return field.record ? field.record->size : type_bytes(field.scalar); }
static uint64_t field_size(Field field) { return field.count * element_size(field); }
static Field bytes_at(uint64_t offset, uint64_t count) { return (Field){offset, count, NULL, TYPE_I8}; }

/* The narrowest integer of at least that many bytes. */
static Field integer_at(uint64_t offset, uint64_t bytes)
{
    return (Field){offset, 1, NULL, integer_type(bytes <= 1 ? 8 : 16U << floor_log2(bytes - 1))};
}

static Field whole_member(const AbiMember *member)
{
    return member->type->is_aggregate ? (Field){member->offset, member->count, member->type, TYPE_VOID}
                                      : (Field){member->offset, member->count, NULL, member->type->leaves[0].type};
}

static uint64_t first_bit(const AbiMember *member) { return member->offset * 8 + member->bit_offset; }

static bool takes_no_field(Layouts *layouts, const AbiMember *member)
{
    if (member->is_bit_field)
        return !member->bit_width;
    return !member->is_array && member->type->is_aggregate && !layout_of(layouts, member->type)->has_storage;
}

/* ---- Structures ---- */

/* Where the next thing after the members before `index` starts. */
static uint64_t next_storage(Layouts *layouts, const AbiType *type, uint32_t index)
{
    while (index < type->member_count && takes_no_field(layouts, &type->members[index]))
        index++;
    return index < type->member_count ? first_bit(&type->members[index]) / 8 : type->size;
}

/* Passes the bit-fields that share bytes with the one at `*index`, and returns the offset at which they end. */
static uint64_t pass_sharing_bits(const AbiType *type, uint32_t *index)
{
    uint64_t end;
    do {
        end = first_bit(&type->members[*index]) + type->members[*index].bit_width;
        ++*index;
    } while (*index < type->member_count && type->members[*index].is_bit_field &&
             first_bit(&type->members[*index]) % 8);
    return align_up(end, 8) / 8;
}

/* Bit-fields go in the longest aligned integer that overlaps nothing else, and failing any, in bytes. */
static Field take_bit_fields(Layouts *layouts, const AbiType *type, uint32_t *index)
{
    uint64_t start = first_bit(&type->members[*index]) / 8, size = pass_sharing_bits(type, index) - start;
    Field best = bytes_at(start, size);
    if (size > WIDEST_INTEGER) {
        Field words = {start, align_up(size, WIDEST_UNIT) / WIDEST_UNIT, NULL, TYPE_I64};
        bool fits = type->alignment >= WIDEST_UNIT && start % WIDEST_UNIT == 0 &&
                    start + field_size(words) <= next_storage(layouts, type, *index);
        return fits || is_power_of_two(size) ? words : best;
    }
    if (is_power_of_two(size))
        best = integer_at(start, size);
    for (uint32_t next = *index; size <= WIDEST_UNIT || next == *index; size = pass_sharing_bits(type, &next) - start) {
        Field unit = integer_at(start, size);
        if (scalar_alignment(unit.scalar) > type->alignment || start % scalar_alignment(unit.scalar))
            break;
        if (start + field_size(unit) <= next_storage(layouts, type, next)) {
            best = unit;
            *index = next;
        }
        if (next == type->member_count || !type->members[next].bit_width)
            break;
    }
    return best;
}

static void lay_out_structure(Layouts *layouts, Layout *layout, const AbiType *type)
{
    List(Field) fields = {0};
    bool is_packed = false;
    for (uint32_t i = 0; i < type->member_count;) {
        const AbiMember *member = &type->members[i];
        if (takes_no_field(layouts, member)) {
            i++;
            continue;
        }
        Field field = member->is_bit_field ? take_bit_fields(layouts, type, &i) : whole_member(&type->members[i++]);
        list_push(layouts->arena, &fields, field);
        is_packed |= field.offset % field_alignment(layouts, field) != 0;
        layout->alignment = larger(layout->alignment, field_alignment(layouts, field));
    }
    if (is_packed || type->size % layout->alignment) {
        is_packed = true;
        layout->alignment = 1;
    }
    /* The end counts as one more field, an integer as wide as the alignment. */
    list_push(layouts->arena, &fields,
              ((Field){type->size, 0, NULL,
                       integer_type(8 * (layout->alignment < WIDEST_UNIT ? layout->alignment : WIDEST_UNIT))}));
    for (uint64_t i = 0, end = 0; i < fields.count; i++) {
        Field field = fields.items[i];
        if (field.offset != align_up(end, is_packed ? 1 : field_alignment(layouts, field)))
            list_push(layouts->arena, &layout->fields, bytes_at(end, field.offset - end));
        list_push(layouts->arena, &layout->fields, field);
        end = field.offset + field_size(field);
    }
}

/* ---- Unions are their most aligned member, the largest of those, and then bytes ---- */

static void lay_out_union(Layouts *layouts, Layout *layout, const AbiType *type)
{
    Field best = bytes_at(0, 0);
    for (const AbiMember *member = type->members; member < type->members + type->member_count; member++) {
        if (member->is_bit_field && !member->bit_width)
            continue;
        Field field = member->is_bit_field ? integer_at(0, align_up(member->bit_width, 8) / 8) : whole_member(member);
        uint32_t alignment = field_alignment(layouts, field), best_alignment = field_alignment(layouts, best);
        if (alignment > best_alignment || (alignment == best_alignment && field_size(field) > field_size(best)))
            best = field;
    }
    if (field_size(best) > type->size)
        best = bytes_at(0, type->size);
    list_push(layouts->arena, &layout->fields, best);
    list_push(layouts->arena, &layout->fields, bytes_at(field_size(best), type->size - field_size(best)));
    layout->alignment = type->size % field_alignment(layouts, best) ? 1 : field_alignment(layouts, best);
}

/* ---- Any type ---- */

static uint64_t words_in(uint64_t bytes) { return align_up(bytes, WORD_BYTES) / WORD_BYTES; }

static void survey_members(Layouts *layouts, Layout *layout, const AbiType *type)
{
    unsigned filled = 0;
    for (const AbiMember *member = type->members; member < type->members + type->member_count; member++) {
        const Layout *own = layout_of(layouts, member->type);
        /* The cap keeps the sum over nested unions from wrapping. */
        uint64_t words = member->is_array ? words_in(member->count * member->type->size) : own->estimate;
        layout->estimate += words < UINT32_MAX ? words : UINT32_MAX;
        layout->has_storage |= !takes_no_field(layouts, member);
        if (member->is_bit_field ? !member->is_named : !member->count || own->is_empty)
            continue;
        filled++;
        layout->only_scalar = member->count == 1 ? own->only_scalar : NULL;
    }
    layout->is_empty = !filled && !type->has_flexible_array;
    if (filled != 1 || type->has_flexible_array || (layout->only_scalar && layout->only_scalar->size != type->size))
        layout->only_scalar = NULL;
}

const Layout *layout_of(Layouts *layouts, const AbiType *type)
{
    uint32_t known = type->is_aggregate ? table_get(&layouts->index, (uintptr_t)type) : 0;
    if (known)
        return layouts->known.items[known - 1];
    Layout *layout = arena_new(layouts->arena, Layout);
    if (!type->is_aggregate) {
        layout->is_empty = !type->size;
        layout->only_scalar = type->size ? type : NULL;
        layout->estimate = type->size ? scalar_registers(type->leaves[0].type) : 0;
        return layout;
    }
    layout->alignment = 1;
    survey_members(layouts, layout, type);
    (type->is_union ? lay_out_union : lay_out_structure)(layouts, layout, type);
    list_push(layouts->arena, &layouts->known, layout);
    *table_slot(layouts->arena, &layouts->index, (uintptr_t)type) = layouts->known.count;
    return layout;
}

static void add_fields(Layouts *layouts, LeafList *list, const AbiType *type, uint64_t start)
{
    const Layout *layout = layout_of(layouts, type);
    for (const Field *field = layout->fields.items; field < layout->fields.items + layout->fields.count; field++) {
        for (uint64_t offset = field->offset; offset < field->offset + field_size(*field);
             offset += element_size(*field)) {
            if (field->record)
                add_fields(layouts, list, field->record, start + offset);
            else
                list_push(layouts->arena, list, ((AbiLeaf){.offset = start + offset, .type = field->scalar}));
        }
    }
}

LeafList list_fields(Layouts *layouts, const AbiType *type)
{
    LeafList list = {0};
    add_fields(layouts, &list, type, 0);
    return list;
}

/* Only a record without leaves, which is a large one, is looked into. */
static void mark_data(bool *is_data, const AbiType *type)
{
    for (uint32_t i = 0; i < type->leaf_count; i++)
        memset(is_data + type->leaves[i].offset, true, type_bytes(type->leaves[i].type));
    bool is_listed = type->leaf_count && type->leaf_count < MAX_ABI_LEAVES;
    for (const AbiMember *member = type->members; !is_listed && member < type->members + type->member_count; member++) {
        if (member->is_bit_field)
            memset(is_data + first_bit(member) / 8, true, align_up(member->bit_offset % 8 + member->bit_width, 8) / 8);
        for (uint64_t i = 0; !member->is_bit_field && member->type->size && i < member->count; i++)
            mark_data(is_data + member->offset + i * member->type->size, member->type);
    }
}

LeafList list_lost_words(Layouts *layouts, const AbiType *type, LeafList fields)
{
    bool *is_lost = arena_array(layouts->arena, bool, align_up(type->size, WORD_BYTES));
    mark_data(is_lost, type);
    for (uint32_t i = 0; i < fields.count; i++)
        memset(is_lost + fields.items[i].offset, false, type_bytes(fields.items[i].type));
    LeafList words = {0};
    for (uint64_t offset = 0; offset < type->size; offset += WORD_BYTES)
        if (memchr(is_lost + offset, true, WORD_BYTES))
            list_push(layouts->arena, &words, ((AbiLeaf){.offset = offset, .type = TYPE_I32}));
    return words;
}
