int twice = 1;
int twice = 2; // error: redefinition of 'twice'
long twice; // error: conflicting types for 'twice'
static int twice; // error: static declaration follows
typedef int twice; // error: redefinition of 'twice'
int takes(int);
int takes(long); // error: conflicting types
int narrow();
int narrow(char); // error: conflicting types
long char odd; // error: cannot be combined
unsigned float real; // error: cannot be combined
static extern int both; // error: only one storage class
register int outside; // error: storage class is not allowed
inline int object; // error: only a function can be inline
restrict int not_pointer; // error: only a pointer
int negative[-1]; // error: cannot be negative
int fractional[1.5]; // error: must be an integer
int varying[twice]; // error: must be a constant
void nothing[2]; // error: incomplete type 'void'
int functions[2](void); // error: function type
int returns_array(void)[2]; // error: cannot return 'int[2]'
int same(int a, int a); // error: redefinition of 'a'
int void_first(void, int); // error: cannot have type 'void'
untyped; // error: a type is missing
size_t length; // error: unknown type name 'size_t'; include <stddef.h>
struct Point { int x, y; };
Point origin; // error: did you mean 'struct Point'?
itn misspelt; // error: did you mean 'int'?
union Point other; // error: declared as 'struct Point'
struct Point { int z; }; // error: redefinition of 'struct Point'
struct Faulty {
    int member;
    int member; // error: duplicate member 'member'
    struct Faulty itself; // error: incomplete type 'struct Faulty'
    int wide : 33; // error: between 1 and 32
    float bits : 3; // error: cannot have type 'float'
    int flexible[]; // error: must be the last member
    int last;
};
enum { NOT_CONSTANT = twice }; // error: must be an integer constant
_Alignas(3) int misaligned; // error: not a power of two
_Static_assert(sizeof(int) == 2, "needs a small int"); // error: static assertion failed: needs a small int
int from_variable = twice; // error: not a constant
int beyond[2] = {[2] = 1}; // error: lies outside 'int[2]'
int excess[1] = {1, 2}; // warning: too many initialisers
int unbraced[2] = 1; // error: a list in braces
struct Point wrong = {.z = 1}; // error: no member named 'z'
char tight[2] = "abc"; // warning: too long
_Alignas(1) int reduced; // error: cannot reduce the alignment
typedef _Alignas(8) int Aligned; // error: '_Alignas' only applies
struct Lone { int flexible[]; }; // error: a structure that has others
void unspecified(int cells[*]) {} // error: cannot have '[*]'
void (*restrict callback)(void); // error: cannot be 'restrict'
int names_only(a, b); // warning: parameters without types
int; // warning: declares nothing
inline int count(void) { static int calls; return calls++; } // warning: each file will have its own 'calls'
void varies(int n) { int (*make(void))[n]; } // error: can have a variable-length array type
int both(void) __attribute__((alias("count"))); int both(void) { return 0; } // error: is an alias, so it cannot
static int perhaps __attribute__((weakref("nobody"))); _Bool is_there = &perhaps; // error: not a constant
int no_semicolon // error: expected ';' after 'no_semicolon'
int after;
} // error: closes nothing
struct Growing { int count, items[]; } neighbours[2] = {{1, {2}}}; // error: own flexible array
int *moded __attribute__((mode(QI))); // error: a machine mode for a pointer
