/* Writes a finished function as text: labels, alignment and line numbers here, instructions by the target. */
#include "codegen/steps.h"

void write_block_label(const MachineFunction *mf, const MachineBlock *block)
{
    write_text(mf->file->out, ".LB");
    write_unsigned(mf->file->out, mf->file->label_base + block->index);
}

/* The assembler makes the DWARF line table from these directives. */
static void write_line(CodeFile *file, SourcePosition position)
{
    Location location = locate(file->module->diagnostics->sources, position);
    if (!location.path)
        return;
    uint32_t *number = table_slot(&file->arena, &file->file_numbers, intern_text(file->module->names, location.path));
    if (!*number) {
        *number = file->file_numbers.count;
        write_format(file->out, "\t.file\t%u ", *number);
        write_quoted(file->out, location.path, strlen(location.path));
        write_char(file->out, '\n');
    }
    if (*number == file->last_file && location.line == file->last_line)
        return;
    file->last_file = *number;
    file->last_line = location.line;
    write_text(file->out, "\t.loc\t");
    write_unsigned(file->out, *number);
    write_char(file->out, ' ');
    write_unsigned(file->out, location.line);
    write_char(file->out, '\n');
}

static bool needs_label(const MachineBlock *block)
{
    if (block->predecessors.count != 1)
        return block->predecessors.count > 1;
    const MachineBlock *before = block->predecessors.items[0];
    return before->index + 1 != block->index || before->successors.count > 2 || list_last(&before->successors) != block;
}

static void write_block(MachineFunction *mf, MachineBlock *block)
{
    const Options *options = mf->fn->module->options;
    Output *out = mf->file->out;
    if (block->is_aligned && options->optimisation_level && !options->optimises_for_size)
        write_alignment(out, mf->backend->loop_alignment);
    if (needs_label(block)) {
        write_block_label(mf, block);
        write_text(out, ":\n");
    }
    mf->block = block;
    FOR_EACH_INSTRUCTION (block, instruction) {
        if (options->has_line_tables && instruction->position)
            write_line(mf->file, instruction->position);
        mf->backend->write_instruction(mf, instruction);
    }
}

static void register_at_start_or_exit(CodeFile *file, SymbolId id, const char *array)
{
    unsigned priority = symbol_at(file->module, id)->priority;
    write_format(file->out, "\t.section\t%s", array);
    if (priority)
        write_format(file->out, ".%05u", priority);
    write_directive(file, ",\"aw\"\n\t.p2align\t3\n\t.quad\t", id, "\n");
}

void write_function(MachineFunction *mf, Arena scratch)
{
    (void)scratch;
    CodeFile *file = mf->file;
    const Backend *backend = mf->backend;
    SymbolId id = mf->fn->symbol;
    Symbol symbol = *symbol_at(file->module, id);
    begin_symbol(file, id,
                 symbol.alignment > backend->function_alignment ? symbol.alignment : backend->function_alignment);
    file->last_line = 0;
    if (file->module->options->has_line_tables)
        write_line(file, symbol.position);
    if (backend->write_function_start)
        backend->write_function_start(mf);
    for (uint32_t i = 0; i < mf->blocks.count; i++)
        write_block(mf, mf->blocks.items[i]);
    write_directive(file, "\t.size\t", id, ", .-");
    write_directive(file, "", id, "\n");
    if (backend->write_function_end)
        backend->write_function_end(mf);
    file->label_base += mf->blocks.count;
    if (symbol.flags & SYMBOL_CONSTRUCTOR)
        register_at_start_or_exit(file, id, ".init_array");
    if (symbol.flags & SYMBOL_DESTRUCTOR)
        register_at_start_or_exit(file, id, ".fini_array");
}
