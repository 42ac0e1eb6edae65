// Times simple SYCL kernels. Prints the best of many runs of each, in microseconds.
#include <chrono>
#include <cstdio>
#include <sycl/sycl.hpp>

namespace {

template <class Submit>
void time(sycl::queue& queue, const char* name, Submit submit) {
  using Clock = std::chrono::steady_clock;
  using namespace std::chrono_literals;
  submit();
  queue.wait();
  std::chrono::duration<double, std::micro> best = 1h;
  for (const auto end = Clock::now() + 200ms; Clock::now() < end;) {
    const auto start = Clock::now();
    submit();
    queue.wait();
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  std::printf("%s %.1f\n", name, best.count());
}

}  // namespace

int main() {
  constexpr size_t side = 512;
  sycl::queue queue(sycl::property::queue::in_order{});
  const size_t count = side * side;
  float* x = sycl::malloc_shared<float>(count, queue);
  float* y = sycl::malloc_shared<float>(count, queue);
  float* z = sycl::malloc_shared<float>(count, queue);
  int* bins = sycl::malloc_shared<int>(256, queue);
  for (size_t i = 0; i < count; ++i) x[i] = y[i] = static_cast<float>(i * 7919 % 256);
  sycl::buffer<float> from(x, x + count);
  sycl::buffer<float> to(y, y + count);

  const auto axpy = [=](size_t i) { z[i] = 2 * x[i] + z[i]; };
  time(queue, "single_task", [&] { queue.single_task([=] { z[0] = 1; }); });
  time(queue, "malloc_and_free", [&] { sycl::free(sycl::malloc_device(1 << 16, queue), queue); });
  time(queue, "memcpy", [&] { queue.copy(x, z, count); });
  time(queue, "axpy", [&] { queue.parallel_for(count, axpy); });
  time(queue, "axpy_odd_size", [&] { queue.parallel_for(count - 5, axpy); });
  time(queue, "axpy_int_index",
       [&] { queue.parallel_for(count, [=](int i) { z[i] += 2 * (x + 1)[i - 1]; }); });
  time(queue, "axpy_buffers", [&] {
    queue.submit([&](sycl::handler& handler) {
      const sycl::accessor in(from, handler, sycl::read_only);
      const sycl::accessor out(to, handler);
      handler.parallel_for(count, [=](sycl::id<1> i) { out[i] += 2 * in[i]; });
    });
  });
  time(queue, "exp_and_sin",
       [&] { queue.parallel_for(count, [=](size_t i) { z[i] = sycl::exp(-x[i] / 64) * sycl::sin(y[i]); }); });
  time(queue, "stencil", [&] {
    queue.parallel_for(sycl::range<2>{side - 2, side - 2}, [=](sycl::id<2> at) {
      const size_t i = (at[0] + 1) * side + at[1] + 1;
      z[i] = x[i - 1] + x[i + 1] + x[i - side] + x[i + side] - 4 * x[i];
    });
  });
  time(queue, "matrix_product", [&] {
    queue.parallel_for(sycl::range<2>{256, 256}, [=, n = 256 + (count & 1)](sycl::id<2> at) {
      float sum = 0;
      for (size_t k = 0; k < n; ++k) sum += x[at[0] * n + k] * y[k * n + at[1]];
      z[at[0] * n + at[1]] = sum;
    });
  });
  time(queue, "dot_product", [&] {
    queue.parallel_for(sycl::range<1>{count}, sycl::reduction(z, sycl::plus<>()),
                       [=](size_t i, auto& sum) { sum += x[i] * y[i]; });
  });
  time(queue, "group_scan", [&] {
    queue.parallel_for(sycl::nd_range<1>{count, 256}, [=](sycl::nd_item<1> item) {
      const size_t i = item.get_global_id(0);
      z[i] = inclusive_scan_over_group(item.get_group(), x[i], sycl::plus<>());
    });
  });
  time(queue, "group_reduction", [&] {
    queue.parallel_for(sycl::nd_range<1>{count, 256}, [=](sycl::nd_item<1> item) {
      const size_t i = item.get_global_id(0);
      z[i] = x[i] / reduce_over_group(item.get_group(), x[i], sycl::plus<>());
    });
  });
  time(queue, "histogram", [&] {
    queue.parallel_for(count, [=](size_t i) {
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(bins[int(x[i])]) += 1;
    });
  });
}
