/* The two spellings of an attribute's name, and the names that the standard has. */
#include "preprocess/attribute_names.h"

const char *without_underscores(Names *names, Name name)
{
    const char *text = name_text(names, name);
    size_t length = name_length(names, name);
    bool is_wrapped = length > 4 && memcmp(text, "__", 2) == 0 && memcmp(text + length - 2, "__", 2) == 0;
    return is_wrapped ? name_text(names, intern(names, text + 2, length - 4)) : text;
}

unsigned standard_attribute_version(const char *name)
{
    static const struct {
        char name[16];
        unsigned version;
    } attributes[] = {{"deprecated", 201904},   {"fallthrough", 201910}, {"maybe_unused", 202106},
                      {"nodiscard", 202003},    {"noreturn", 202202},    {"_Noreturn", 202202},
                      {"reproducible", 202207}, {"unsequenced", 202207}};
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (strcmp(attributes[i].name, name) == 0)
            return attributes[i].version;
    return 0;
}
