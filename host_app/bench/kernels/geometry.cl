// Arithmetic on float3 and float4, and arrays of structs.

// A body is its position and, in w, its mass.
float3 attraction(float4 on, float4 from, float softening) {
  float3 r = from.xyz - on.xyz;
  float inverse = rsqrt(dot(r, r) + softening);
  return r * (from.w * inverse * inverse * inverse);
}

kernel void nbody(global const float4* bodies, global float4* accelerations, int n, float softening) {
  int i = get_global_id(0);
  float4 body = bodies[i];
  float3 sum = (float3)(0.0f);
  for (int j = 0; j < n; j++) sum += attraction(body, bodies[j], softening);
  accelerations[i] = (float4)(sum, 0.0f);
}

kernel void nbody_tiled(global const float4* bodies, global float4* accelerations, int n, float softening,
                        local float4* tile) {
  uint lid = get_local_id(0);
  uint size = get_local_size(0);
  float4 body = bodies[get_global_id(0)];
  float3 sum = (float3)(0.0f);
  for (uint first = 0; first < n; first += size) {
    tile[lid] = bodies[first + lid];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = 0; j < size; j++) sum += attraction(body, tile[j], softening);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  accelerations[get_global_id(0)] = (float4)(sum, 0.0f);
}

// A sphere is its centre and, in w, its radius. The eye is at the origin and looks along z.
kernel void ray_spheres(constant float4* spheres, int count, global float* brightness, int size) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  float3 ray = normalize((float3)((float)x / size - 0.5f, (float)y / size - 0.5f, 1.0f));

  float nearest = INFINITY;
  int hit = -1;
  for (int s = 0; s < count; s++) {
    float3 centre = spheres[s].xyz;
    float along = dot(centre, ray);
    float discriminant = along * along - dot(centre, centre) + spheres[s].w * spheres[s].w;
    if (discriminant < 0.0f) continue;
    float t = along - sqrt(discriminant);
    if (t > 0.0f && t < nearest) {
      nearest = t;
      hit = s;
    }
  }

  float shade = 0.0f;
  if (hit >= 0) {
    float3 normal = normalize(nearest * ray - spheres[hit].xyz);
    shade = 0.1f + max(dot(normal, (float3)(0.0f, 0.6f, -0.8f)), 0.0f);
  }
  brightness[y * size + x] = shade;
}

typedef struct {
  float x, y, z;
  float vx, vy, vz;
  float drag;
} Particle;

kernel void particles_step(global const Particle* before, global Particle* after, float dt, uint n) {
  uint i = get_global_id(0);
  if (i >= n) return;
  Particle p = before[i];
  p.vy -= 9.81f * dt;
  if (p.y < 0.0f) p.vy = fabs(p.vy);
  float kept = 1.0f - p.drag * dt;
  p.vx *= kept;
  p.vy *= kept;
  p.vz *= kept;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
  after[i] = p;
}

kernel void kmeans_assign(global const float* points, global const float* centres, global int* membership,
                          int clusters, int features) {
  int point = get_global_id(0);
  float least = FLT_MAX;
  int nearest = 0;
  for (int c = 0; c < clusters; c++) {
    float squares = 0.0f;
    for (int f = 0; f < features; f++) {
      float difference = points[point * features + f] - centres[c * features + f];
      squares += difference * difference;
    }
    if (squares < least) {
      least = squares;
      nearest = c;
    }
  }
  membership[point] = nearest;
}
