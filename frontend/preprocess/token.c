/* The spelling of each kind of token. */
#include "preprocess/token.h"

const char *token_kind_text(TokenKind kind)
{
    static const char classes[][20] = {[TOKEN_END] = "end of file",      [TOKEN_IDENTIFIER] = "identifier",
                                       [TOKEN_NUMBER] = "number",        [TOKEN_CHARACTER] = "character constant",
                                       [TOKEN_STRING] = "string",        [TOKEN_PRAGMA] = "#pragma",
                                       [TOKEN_LINE_END] = "end of line", [TOKEN_STRINGIFIED_OPTIONAL] = ""};
#define X(kind, spelling) spelling,
    static const char spellings[][20] = {LONG_PUNCTUATORS(X) KEYWORDS(X) C23_KEYWORDS(X)};
#undef X
    /* Each is followed by a NUL, so that it is a string by itself. */
    static const char characters[] = "!\0#\0%\0&\0(\0)\0*\0+\0,\0-\0.\0/\0:\0;\0<\0=\0>\0?\0[\0]\0^\0{\0|\0}\0~";
    if (kind <= TOKEN_STRINGIFIED_OPTIONAL)
        return classes[kind];
    if (kind > TOKEN_LAST_CHARACTER)
        return spellings[kind - TOKEN_LAST_CHARACTER - 1];
    return memchr(characters, (int)kind, sizeof characters);
}
