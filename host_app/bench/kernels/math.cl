// Transcendental functions in single precision.

// The polynomial of Abramowitz and Stegun, 26.2.17.
float normal_cdf(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
  float polynomial =
      k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.39894228f * exp(-0.5f * d * d) * polynomial;
  if (d > 0.0f) return 1.0f - tail;
  return tail;
}

kernel void black_scholes(global const float* price, global const float* strike, global const float* years,
                          global float* call, global float* put, float rate, float volatility, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  float s = price[i];
  float x = strike[i];
  float t = years[i];
  float spread = volatility * sqrt(t);
  float d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
  float p1 = normal_cdf(d1);
  float p2 = normal_cdf(d1 - spread);
  float discounted = x * exp(-rate * t);
  call[i] = s * p1 - discounted * p2;
  put[i] = discounted * (1.0f - p2) - s * (1.0f - p1);
}

kernel void srgb_encode(global const float* linear, global float* encoded) {
  size_t i = get_global_id(0);
  float c = linear[i];
  encoded[i] = c <= 0.0031308f ? 12.92f * c : 1.055f * pow(c, 1.0f / 2.4f) - 0.055f;
}

// Places are latitude and longitude in radians; distances are on the unit sphere.
kernel void haversine(global const float2* places, float2 origin, global float* distances) {
  uint i = get_global_id(0);
  float2 place = places[i];
  float a = sin(0.5f * (place.x - origin.x));
  float b = sin(0.5f * (place.y - origin.y));
  float h = a * a + cos(place.x) * cos(origin.x) * b * b;
  distances[i] = 2.0f * atan2(sqrt(h), sqrt(1.0f - h));
}

// A Fourier sum over irregular samples, as in MRI reconstruction. A sample is a frequency and a weight.
kernel void fourier_sum(constant float2* samples, int count, global const float* position,
                        global float* real, global float* imaginary) {
  int i = get_global_id(0);
  float x = position[i];
  float re = 0.0f;
  float im = 0.0f;
  for (int k = 0; k < count; k++) {
    float phase = 2.0f * M_PI_F * samples[k].x * x;
    re += samples[k].y * cos(phase);
    im += samples[k].y * sin(phase);
  }
  real[i] = re;
  imaginary[i] = im;
}
