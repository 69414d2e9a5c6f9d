/* The processor gives the starting features wherever it stands on the command line; the switches then apply in order.
 */
#include "driver/processor.h"

#include "targets.h"

static FeatureSet processor_features(Command *command, Diagnostics *diagnostics)
{
    const Target *target = command->target;
    const char *name = command->options.processor, *choices = "";
    if (target->host_features && strcmp(name, "native") == 0)
        return target->host_features();
    for (uint32_t i = 0; i < target->processor_count; i++) {
        if (strcmp(name, target->processors[i].name) == 0)
            return target->processors[i].features;
        choices = arena_format(&command->arena, "%s%s%s", choices, i ? ", " : "", target->processors[i].name);
    }
    report_error(diagnostics, NO_POSITION, "%s has no processor '%s'; it has %s", target->name, name, choices);
    return 0;
}

/* Switching a feature on brings what it needs, and switching it off takes away what needs it. */
static void switch_feature(Command *command, const char *request, Diagnostics *diagnostics)
{
    const Target *target = command->target;
    bool is_removal = strncmp(request, "no-", 3) == 0;
    uint32_t index = 0;
    while (index < target->feature_count && strcmp(target->features[index].name, request + 3 * is_removal) != 0)
        index++;
    if (index == target->feature_count) {
        report_error(diagnostics, NO_POSITION, "unsupported option '-m%s' for %s", request, target->name);
        return;
    }
    FeatureSet bit = (FeatureSet)1 << index, *features = &command->options.features;
    if (!is_removal)
        *features |= bit | target->features[index].implies;
    for (uint32_t i = 0; is_removal && i < target->feature_count; i++)
        if (i == index || target->features[i].implies & bit)
            *features &= ~((FeatureSet)1 << i);
}

void choose_processor(Command *command, Diagnostics *diagnostics)
{
    command->target = find_target(command->target_name);
    if (!command->target)
        report_fatal(diagnostics, NO_POSITION, "unknown target '%s'; --help lists the targets", command->target_name);
    if (!command->options.processor)
        command->options.processor = command->target->processors[0].name;
    command->options.features = processor_features(command, diagnostics);
    for (uint32_t i = 0; i < command->feature_switches.count; i++)
        switch_feature(command, command->feature_switches.items[i], diagnostics);
}
