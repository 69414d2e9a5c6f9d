/* The list of targets. The build makes MCC_TARGETS from the folders that targets/CMakeLists.txt names, and each folder
 * NAME defines `NAME_target`. */
#include "targets.h"

#define TARGET(name) extern const Target name##_target;
MCC_TARGETS
#undef TARGET

#define TARGET(name) &name##_target,
const Target *const all_targets[] = {MCC_TARGETS NULL};

const Target *find_target(const char *name)
{
    size_t architecture = strcspn(name, "-");
    for (const Target *const *target = all_targets; *target; target++) {
        const char *triple = (*target)->triple;
        if (strcmp(name, (*target)->name) == 0 ||
            (strncmp(name, triple, architecture) == 0 && triple[architecture] == '-'))
            return *target;
    }
    return NULL;
}
