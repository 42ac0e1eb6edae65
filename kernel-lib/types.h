// For files that are compiled once per type: T is that type, and I and U are the integers of its size.
#pragma once

#include "builtin.h"

#define BITS_OF_char 8
#define BITS_OF_uchar 8
#define BITS_OF_short 16
#define BITS_OF_ushort 16
#define BITS_OF_half 16
#define BITS_OF_int 32
#define BITS_OF_uint 32
#define BITS_OF_float 32
#define BITS_OF_long 64
#define BITS_OF_ulong 64
#define BITS_OF_double 64

#define IS_REAL_half 1
#define IS_REAL_float 1
#define IS_REAL_double 1

#define INTEGER_OF_8 char
#define INTEGER_OF_16 short
#define INTEGER_OF_32 int
#define INTEGER_OF_64 long

#define BITS JOIN(BITS_OF_, TYPE)

typedef TYPE T;
typedef JOIN(INTEGER_OF_, BITS) I;
typedef JOIN(u, JOIN(INTEGER_OF_, BITS)) U;

#define IS_FLOATING ((T)0.5f != 0)
#define IS_SIGNED ((T)(-1) < 0)

HELPER T highest(void) { return IS_FLOATING ? (T)__builtin_inff() : (T)((U)(-1) >> IS_SIGNED); }
HELPER T lowest(void) { return IS_FLOATING ? -highest() : (T)(~(U)highest()); }
