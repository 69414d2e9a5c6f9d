/* The processor features that a function may use: the options', changed by its `target` attribute. */
#include "lower/lower.h"

static FeatureSet apply_target_word(Lowering *lowering, FeatureSet features, const char *word, SourcePosition position)
{
    const Target *target = lowering->module->target;
    if (strcmp(word, "default") == 0 || strncmp(word, "tune=", 5) == 0 || strncmp(word, "fpmath=", 7) == 0)
        return features;
    for (uint32_t i = 0; strncmp(word, "arch=", 5) == 0 && i < target->processor_count; i++)
        if (strcmp(word + 5, target->processors[i].name) == 0)
            return features | target->processors[i].features;
    bool is_off = strncmp(word, "no-", 3) == 0;
    for (uint32_t i = 0; i < target->feature_count; i++) {
        FeatureSet bit = (FeatureSet)1 << i;
        if (strcmp(word + (is_off ? 3 : 0), target->features[i].name) != 0)
            continue;
        if (!is_off)
            return features | bit | target->features[i].implies;
        for (uint32_t other = 0; other < target->feature_count; other++)
            if (target->features[other].implies & bit)
                features &= ~((FeatureSet)1 << other);
        return features & ~bit;
    }
    report_fatal(lowering->module->diagnostics, position, "target(\"%s\") is not supported", word);
}

FeatureSet features_of(Lowering *lowering, const Entity *function)
{
    FeatureSet features = lowering->module->options->features;
    for (const char *list = function->attributes->target ? text_of(lowering->sema, function->attributes->target) : "";
         *list;) {
        size_t length = strcspn(list, ", ");
        if (length)
            features = apply_target_word(lowering, features, arena_string(lowering->scratch, list, length),
                                         function->position);
        list += length + (list[length] != 0);
    }
    return features;
}

bool require_features(Lowering *lowering, FeatureSet features, const char *what, SourcePosition position)
{
    const Target *target = lowering->module->target;
    FeatureSet missing = features & ~symbol_at(lowering->module, lowering->fn->symbol)->features, implied = 0;
    if (!missing)
        return true;
    for (uint32_t i = 0; i < target->feature_count; i++)
        if (missing >> i & 1)
            implied |= target->features[i].implies & ~((FeatureSet)1 << i);
    const char *name = target->features[floor_log2(missing & ~implied ? missing & ~implied : missing)].name;
    report_error(lowering->module->diagnostics, position,
                 "'%s' needs the feature '%s'; enable it with -m%s or __attribute__((target(\"%s\")))", what, name,
                 name, name);
    return false;
}
