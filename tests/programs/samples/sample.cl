// The source of the stored binaries:
// tandem-cc -b -cl-std=CL3.0 --target x86-64 --target cortex-a9 sample.cl -o version_N.bin
typedef struct {
  char tag;
  int4 values;
} record;

constant record records[] = {{1, (int4)(2, 3, 4, 5)}, {6, (int4)(7, 8, 9, 10)}};
global int runs = 100;

kernel void answer(global int* out) {
  local int cell;
  cell = records[get_global_size(0) % 2].values.w;
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = cell + max(5, (int)get_global_id(0)) + runs++;
}
