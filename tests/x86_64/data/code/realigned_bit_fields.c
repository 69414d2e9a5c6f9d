// Bit-fields whose type a typedef has realigned lie where gcc puts them.
// RUN: mcc -fsyntax-only %s
typedef short WideShort __attribute__((aligned(16)));
typedef int LooseInt __attribute__((aligned(2)));
_Static_assert(sizeof(struct { short a; WideShort field : 16; char z; }) == 16, "a whole integer stays in place");
_Static_assert(sizeof(struct { short a; WideShort field : 15; char z; }) == 32, "any other field moves");
_Static_assert(_Alignof(struct { LooseInt field : 32; }) == 4, "a whole integer has its natural alignment");
_Static_assert(_Alignof(struct { short a; LooseInt field : 32; }) == 2, "but only at a multiple of its width");
