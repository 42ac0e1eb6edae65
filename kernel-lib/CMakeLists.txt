# Compiles the builtins to bitcode. lib/compiler/builtins packs it into the compiler.

find_program(TANDEM_KERNEL_CLANG clang-22 REQUIRED)

# Contraction is off because the math counts its roundings. Vectorizing is the back end's job.
# The threshold turns conditional expressions into selects; only what is marked RARELY stays a branch.
set(builtin_flags
  -x cl -cl-std=CL3.0 -O2 -emit-llvm -I ${CMAKE_CURRENT_SOURCE_DIR}
  -ffp-contract=off -cl-fp32-correctly-rounded-divide-sqrt -fno-strict-aliasing
  -fno-vectorize -fno-slp-vectorize -fno-jump-tables -mllvm -two-entry-phi-node-folding-threshold=32
  -Wall -Wextra -Wimplicit-float-conversion -Wno-implicit-int-float-conversion -Wno-unused-parameter)
if(CMAKE_COMPILE_WARNING_AS_ERROR)
  list(APPEND builtin_flags -Werror)
endif()

function(compile_builtins source name target)
  set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
  add_custom_command(OUTPUT ${module}
    COMMAND ${TANDEM_KERNEL_CLANG} --target=${target} ${builtin_flags} ${ARGN}
            -MD -MF ${module}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${module}
    DEPENDS ${source} DEPFILE ${module}.d COMMENT "Compiling builtins ${name}" VERBATIM)
  set_property(GLOBAL APPEND PROPERTY TANDEM_BUILTIN_MODULES ${module})
endfunction()

# add_builtins(SOURCE [WORD_SIZED] [TYPES type...] [WIDTHS width...]) compiles SOURCE once for each TYPE and
# WIDTH. WORD_SIZED code depends on the size of pointers or size_t, and is compiled for both.
function(add_builtins source)
  cmake_parse_arguments(PARSE_ARGV 1 arg WORD_SIZED "" "TYPES;WIDTHS")
  if(NOT arg_TYPES)
    set(arg_TYPES void)
  endif()
  if(NOT arg_WIDTHS)
    set(arg_WIDTHS 1)
  endif()
  string(REGEX REPLACE "\\.cl$" "" stem ${source})
  string(REPLACE / - stem ${stem})
  foreach(type IN LISTS arg_TYPES)
    foreach(width IN LISTS arg_WIDTHS)
      set(name ${stem}-${type}${width})
      if(arg_WORD_SIZED)
        compile_builtins(${source} ${name}.32 spir -DTYPE=${type} -DWIDTH=${width})
        compile_builtins(${source} ${name}.64 spir64 -DTYPE=${type} -DWIDTH=${width})
      else()
        compile_builtins(${source} ${name} spir64 -DTYPE=${type} -DWIDTH=${width})
      endif()
    endforeach()
  endforeach()
endfunction()

set(integers char uchar short ushort int uint long ulong)
set(reals float double)

add_builtins(address_spaces.cl WORD_SIZED)
add_builtins(assert.cl WORD_SIZED)
add_builtins(async_copy.cl WORD_SIZED)
add_builtins(bit_fields.cl TYPES ${integers})
add_builtins(collectives.cl WORD_SIZED TYPES ${integers} half ${reals})
add_builtins(common.cl TYPES ${reals})
add_builtins(device_enqueue.cl WORD_SIZED)
add_builtins(dot_product.cl)
add_builtins(geometric.cl TYPES ${reals} WIDTHS 1 2 3 4)
add_builtins(integer.cl TYPES ${integers})
add_builtins(pipes.cl WORD_SIZED)
add_builtins(sub_groups.cl WORD_SIZED)
add_builtins(synchronization.cl)
add_builtins(vote.cl)
add_builtins(work_item.cl WORD_SIZED)

foreach(topic IN ITEMS arithmetic error_function exponential gamma hyperbolic inverse_trigonometric logarithm
                       power remainder representation trigonometric)
  add_builtins(math/${topic}.cl TYPES ${reals})
endforeach()
add_builtins(math/native.cl TYPES float)

add_builtins(half/geometric.cl WIDTHS 1 2 3 4)
add_builtins(half/math.cl)

foreach(topic IN ITEMS access blocks mipmaps queries)
  add_builtins(images/${topic}.cl WORD_SIZED)
endforeach()
# An argument's descriptor is constant, and that of a mipmap's level private.
add_builtins(images/pixels.cl WORD_SIZED TYPES constant private)
add_builtins(images/sampling.cl WORD_SIZED TYPES constant private)

# For GPUs, these take the place of the builtins of the same names.
add_builtins(gpu/async_copy.cl)
add_builtins(gpu/collectives.cl TYPES ${integers} half ${reals})
add_builtins(gpu/extremes.cl TYPES ${reals})
add_builtins(gpu/fences.cl)
add_builtins(gpu/math.cl TYPES float)
add_builtins(gpu/pixels.cl TYPES constant private)
add_builtins(gpu/printf.cl)

get_property(modules GLOBAL PROPERTY TANDEM_BUILTIN_MODULES)
add_custom_target(kernel-lib DEPENDS ${modules})
