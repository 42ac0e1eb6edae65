// Compiled into the seed of the container fuzzer: each kind of argument, an attribute and a table.
constant int table[] = {2, 3, 5, 7};

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void k(global int* restrict out, constant int* in, local int* shared, read_only image2d_t image,
              sampler_t sampler, int index) {
  *out = table[index & 3] + *in;
}
