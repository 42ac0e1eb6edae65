// Layers of a neural network, in half precision.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void gelu_half(global const half* in, global half* out, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  half x = in[i];
  out[i] = 0.5h * x * (1.0h + tanh(0.7979h * (x + 0.044715h * x * x * x)));
}

kernel void linear_half(global const half* in, global const half* weights, global const half* bias,
                        global half* out, int depth) {
  int column = get_global_id(0);
  int row = get_global_id(1);
  int width = get_global_size(0);
  half sum = bias[column];
  for (int k = 0; k < depth; k++) sum += in[row * depth + k] * weights[k * width + column];
  out[row * width + column] = fmax(sum, 0.0h);
}
