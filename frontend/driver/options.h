/* The table of options, from which both the parser of command lines and --help work. */
#pragma once

#include "driver/command.h"

typedef enum {
    FORM_FLAG,   /* -c */
    FORM_SWITCH, /* -fname, which -fno-name undoes, or the other way round */
    FORM_JOINED, /* -std=c17 */
    FORM_VALUE,  /* -Ifolder or -I folder */
} OptionForm;

typedef struct Option Option;

typedef struct {
    Command *command;
    Diagnostics *diagnostics;
    const Option *option;
    const char *word, *value;
    bool is_negated;
    Language language; /* set by -x for the inputs that follow */
} OptionUse;

struct Option {
    const char *spelling; /* NULL in a heading */
    OptionForm form;
    void (*apply)(OptionUse *use);
    size_t field; /* for an `apply` that several options share: an offset in Command, or the value to set */
    const char *value_name, *help; /* --help leaves out an option with no help */
};

extern const Option option_table[];
extern const size_t option_count;

/* Whether the word is a hint that cannot change what a program means. */
bool is_ignored_option(const char *word);
