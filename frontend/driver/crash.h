/* What the user sees when mcc itself is at fault. */
#pragma once

/* What mcc is working on. Each is NULL or a string that stays valid while it is set. */
typedef struct {
    const char *file, *function, *pass;
} Progress;

/* From now on a failed assertion or a memory fault ends the program with a message that quotes the result. */
Progress *catch_crashes(void);
