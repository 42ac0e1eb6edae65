// Compiled into the seed of the object fuzzer: a few bytes of each kind of section, symbol and relocation.
#pragma GCC visibility push(default)

int imported(int value);
extern int imported_variable;

static const int table[] = {2, 3, 5, 7};
int zeroed[4];
int* pointer = &zeroed[1];

int subject(int index) { return imported(table[index]) + *pointer + imported_variable; }
