// Between the types that kernels see and colours of four components.
#pragma once

#include "image.h"

HELPER float depth(float4 colour) { return colour.x; }
HELPER half4 as_halves(float4 colour) { return __builtin_convertvector(colour, half4); }

HELPER float4 full(float depth) { return depth; }
HELPER float4 full(half4 colour) { return __builtin_convertvector(colour, float4); }
HELPER float4 full(float4 colour) { return colour; }
HELPER int4 full(int4 colour) { return colour; }
HELPER uint4 full(uint4 colour) { return colour; }

#define FOR_COLOURS(DEFINE, ...)                  \
  DEFINE(__VA_ARGS__, f, float, float4, )         \
  DEFINE(__VA_ARGS__, h, float, half4, as_halves) \
  DEFINE(__VA_ARGS__, i, int, int4, )             \
  DEFINE(__VA_ARGS__, ui, uint, uint4, )
