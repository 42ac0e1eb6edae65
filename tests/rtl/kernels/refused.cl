// Each marked line must be named in the refusal, with the marked words in the reason.

void say(int x) {
  printf("%d\n", x);  // refused: printf is not available in logic; store the values in a buffer
}

kernel void talkative(global int* data) {
  say(data[get_global_id(0)]);
  printf("done\n");  // refused: printf is not available
}

kernel void roomy(global int* out) {  // refused: 800000 bytes of local memory
  local int tile[200000];
  tile[out[0]] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[out[1]];
}

kernel void unrolled_for_ever(global int* out) {
#pragma unroll
  for (int k = 0; k < 100000; ++k) out[out[k]] = k;  // refused: give #pragma unroll a smaller count
}
