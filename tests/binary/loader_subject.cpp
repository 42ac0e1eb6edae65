// Code, constants, variables, zeroed space, a pointer to relocate and an import.
#pragma GCC visibility push(default)
extern "C" {

int from_host(int value);
extern int host_variable;

static const int primes[] = {2, 3, 5, 7};
int counter = 40;
int* counter_pointer = &counter;
alignas(1 << 16) char zeroed[100000];

int subject(int index) {
  return from_host(primes[index]) + ++*counter_pointer + host_variable + zeroed[99999];
}
}
#pragma GCC visibility pop
