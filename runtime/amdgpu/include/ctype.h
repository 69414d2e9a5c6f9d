/* Character classes of the C locale, for GPU programs. */
#pragma once

static inline int isdigit(int character) { return character >= '0' && character <= '9'; }
static inline int islower(int character) { return character >= 'a' && character <= 'z'; }
static inline int isupper(int character) { return character >= 'A' && character <= 'Z'; }
static inline int isalpha(int character) { return islower(character) || isupper(character); }
static inline int isalnum(int character) { return isalpha(character) || isdigit(character); }
static inline int isblank(int character) { return character == ' ' || character == '\t'; }
static inline int isspace(int character) { return character == ' ' || (character >= '\t' && character <= '\r'); }
static inline int iscntrl(int character) { return (character >= 0 && character < ' ') || character == 0x7f; }
static inline int isprint(int character) { return character >= ' ' && character <= '~'; }
static inline int isgraph(int character) { return character > ' ' && character <= '~'; }
static inline int ispunct(int character) { return isgraph(character) && !isalnum(character); }
static inline int tolower(int character) { return isupper(character) ? character - 'A' + 'a' : character; }
static inline int toupper(int character) { return islower(character) ? character - 'a' + 'A' : character; }

static inline int isxdigit(int character)
{
    return isdigit(character) || (tolower(character) >= 'a' && tolower(character) <= 'f');
}
