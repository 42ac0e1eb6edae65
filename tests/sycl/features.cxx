// What SYCL programs use, each checked against the host. Give names to run only those.
#include <algorithm>
#include <cassert>
#include <complex>
#include <cstdio>
#include <numeric>
#include <sycl/sycl.hpp>
#include <vector>

namespace {

namespace extension = sycl::ext::oneapi::experimental;

constexpr size_t count = 1024;
constexpr size_t group_size = 64;
const sycl::nd_range<1> groups{count, group_size};

template <class T>
using Shared = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

template <class Values, class Expected>
bool holds(const Values& values, Expected expected) {
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] != expected(i)) return false;
  }
  return true;
}

bool unified_memory(sycl::queue& queue) {
  int* device = sycl::malloc_device<int>(count, queue);
  int* host = sycl::malloc_host<int>(count, queue);
  int** table = sycl::aligned_alloc_shared<int*>(64, 2, queue);
  std::vector<int> plain(count);
  std::iota(host, host + count, 0);
  table[1] = host;
  queue.fill(device, 5, count);
  queue.memset(device, 0, 8);
  queue.prefetch(table, 16);
  queue.parallel_for(count, [=](size_t i) { device[i] += table[1][i]; });
  queue.memcpy(plain.data(), device, count * sizeof(int)).wait();
  const bool knows_kinds = get_pointer_type(device + 3, queue.get_context()) == sycl::usm::alloc::device &&
                           get_pointer_type(plain.data(), queue.get_context()) == sycl::usm::alloc::unknown;
  for (void* pointer : {static_cast<void*>(device), static_cast<void*>(host), static_cast<void*>(table)})
    sycl::free(pointer, queue);
  return knows_kinds && holds(plain, [](int i) { return i < 2 ? i : i + 5; });
}

bool buffers(sycl::queue& queue) {
  std::vector<int> values(count);
  {
    sycl::buffer<int, 2> buffer(values.data(), {32, 32});
    queue.submit([&](sycl::handler& handler) {
      const sycl::accessor out(buffer, handler);
      const sycl::local_accessor<int, 2> tile({8, 8}, handler);
      handler.parallel_for(sycl::nd_range<2>{{32, 32}, {8, 8}}, [=](sycl::nd_item<2> item) {
        tile[item.get_local_id()] = item.get_global_linear_id();
        group_barrier(item.get_group());
        out[item.get_global_id()] = tile[item.get_local_id(0)][7 - item.get_local_id(1)];
      });
    });
    queue.submit([&](sycl::handler& handler) {
      const sycl::accessor out(buffer, handler);
      handler.parallel_for_work_group(sycl::range<2>{4, 4}, sycl::range<2>{8, 8}, [=](sycl::group<2> group) {
        const int shared = 3;
        group.parallel_for_work_item([&](sycl::h_item<2> item) { out[item.get_global_id()] += shared; });
      });
    });
  }
  return holds(values, [](int i) { return (i ^ 7) + 3; });
}

bool reductions(sycl::queue& queue) {
  Shared<long> whole({0, 0, 0}, queue);
  Shared<double> real({0.5}, queue);
  queue.parallel_for(sycl::range<1>{100'003}, sycl::reduction(whole.data(), sycl::plus<>()),
                     sycl::reduction(&whole[1], sycl::maximum<>()), [](size_t i, auto& sum, auto& most) {
                       sum += i;
                       most.combine(i % 1000);
                     });
  queue.parallel_for(groups, sycl::reduction(&whole[2], sycl::bit_or<>()),
                     [](sycl::nd_item<1> item, auto& bits) { bits |= item.get_global_id(0) * 2; });
  queue.parallel_for(sycl::range<1>{count}, sycl::reduction(real.data(), sycl::plus<>()),
                     [](size_t, auto& sum) { sum += 0.25; });
  queue.wait();
  return whole[0] == 100'003L * 100'002 / 2 && whole[1] == 999 && whole[2] == 2046 && real[0] == 256.5;
}

// Small and odd, and mostly one, so that products stay exact.
template <class T>
T operand(size_t i) {
  return static_cast<T>(i % 29 == 3 ? 3 : i % 31 == 7 && std::is_same_v<T, bool> ? 0 : 1);
}

template <class T, class Operation>
bool combines(sycl::queue& queue, Operation operation) {
  T* out = sycl::malloc_shared<T>(4 * count, queue);
  queue.parallel_for(groups, [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
    const size_t i = item.get_global_id(0);
    out[4 * i] = reduce_over_group(item.get_group(), operand<T>(i), operation);
    out[4 * i + 1] = inclusive_scan_over_group(item.get_group(), operand<T>(i), operation);
    out[4 * i + 2] = exclusive_scan_over_group(item.get_group(), operand<T>(i), operation);
    out[4 * i + 3] = inclusive_scan_over_group(item.get_sub_group(), operand<T>(i), operation);
  });
  queue.wait();
  const auto over = [&](size_t first, size_t end) {
    T total = sycl::known_identity_v<Operation, T>;
    for (; first < end; ++first) total = operation(total, operand<T>(first));
    return total;
  };
  bool is_right = true;
  for (size_t i = 0; i < count; ++i) {
    const size_t first = i - i % group_size;
    is_right &= out[4 * i] == over(first, first + group_size) && out[4 * i + 1] == over(first, i + 1) &&
                out[4 * i + 2] == over(first, i) && out[4 * i + 3] == over(i - i % 16, i + 1);
  }
  sycl::free(out, queue);
  return is_right;
}

bool group_arithmetic(sycl::queue& queue) {
  return combines<int>(queue, sycl::plus<int>()) && combines<short>(queue, sycl::minimum<short>()) &&
         combines<uint8_t>(queue, sycl::maximum<uint8_t>()) &&
         combines<long>(queue, sycl::multiplies<long>()) &&
         combines<float>(queue, sycl::multiplies<float>()) &&
         combines<int8_t>(queue, sycl::bit_and<int8_t>()) &&
         combines<unsigned>(queue, sycl::bit_xor<unsigned>()) &&
         combines<long>(queue, sycl::bit_or<long>()) && combines<bool>(queue, sycl::logical_and<bool>()) &&
         combines<bool>(queue, sycl::logical_or<bool>()) &&
         combines<sycl::half>(queue, sycl::plus<sycl::half>());
}

bool group_exchanges(sycl::queue& queue) {
  Shared<int> results(count, 0, queue);
  Shared<int> ones(count, 1, queue);
  Shared<int> sums(count * count / group_size, 0, queue);
  queue.parallel_for(groups, [out = results.data(), in = ones.data(),
                              sums = sums.data()](sycl::nd_item<1> item) {
    const auto group = item.get_group();
    const auto lanes = item.get_sub_group();
    const int id = item.get_local_id(0);
    const int lane = lanes.get_local_linear_id();
    int* own_sums = sums + count * item.get_group(0);
    joint_inclusive_scan(group, in, in + count, own_sums, sycl::plus<>());
    group_barrier(group);
    const int left = shift_group_left(lanes, id, 1);
    const int right = shift_group_right(lanes, id, 1);
    out[item.get_global_id(0)] =
        (group_broadcast(group, id, 5) == 5) + any_of_group(group, id == 9) + all_of_group(group, id >= 0) +
        none_of_group(lanes, id < 0) + (joint_reduce(group, in, in + count, sycl::plus<>()) == count) +
        (own_sums[id] == id + 1) + joint_all_of(group, in, in + count, [](int x) { return x == 1; }) +
        (permute_group_by_xor(lanes, double(id), 1) == (id ^ 1)) +
        (select_from_group(lanes, sycl::int2(id), 2).y() == id - lane + 2) + (lane > 0 || left == id + 1) +
        (lane == 0 || right == id - 1) +
        (sycl::ext::oneapi::group_ballot(lanes, lane % 2).count() == lanes.get_local_linear_range() / 2);
  });
  queue.wait();
  return holds(results, [](int) { return 12; });
}

bool atomics(sycl::queue& queue) {
  Shared<float> total({0.0F, 0.0F}, queue);
  queue.parallel_for(count, [total = total.data()](size_t i) {
    using Atomic = sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>;
    Atomic(total[0]) += 1.0F;
    Atomic(total[1]).fetch_max(i);
  });
  queue.wait();
  return total[0] == count && total[1] == count - 1;
}

extension::device_global<int[4]> in_context;
extension::device_global<int, decltype(extension::properties{extension::device_image_scope})> in_program;

bool device_globals(sycl::queue& queue) {
  int values[4] = {1, 2, 3, 4};
  int single = 10;
  queue.copy(values, in_context);
  queue.copy(&single, in_program);
  queue.single_task([] {
    in_context[2] += in_program.get();
    in_program = in_context[3];
  });
  queue.copy(in_context, values);
  queue.copy(in_program, &single).wait();
  return values[2] == 13 && single == 4;
}

constexpr sycl::specialization_id<int> factor(2);

bool specialization(sycl::queue& queue) {
  Shared<int> result({0}, queue);
  queue.submit([&](sycl::handler& handler) {
    handler.set_specialization_constant<factor>(7);
    handler.single_task([out = result.data()](sycl::kernel_handler constants) {
      *out = constants.get_specialization_constant<factor>();
    });
  });
  queue.wait();
  return result[0] == 7;
}

bool mathematics(sycl::queue& queue) {
  Shared<float> values({0.5F, 1.2345F, 0.0F}, queue);
  queue.single_task([x = values.data()] {
    x[2] = std::abs(std::exp(std::complex<float>(x[0], x[1]))) + std::sin(x[0]) + sycl::native::sqrt(x[0]);
    x[1] = sycl::ext::oneapi::bfloat16(x[1]);
  });
  queue.wait();
  return std::abs(values[2] - 2.835254F) < 1e-4F && values[1] == 1.234375F;
}

struct Shape {
  SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(extension::indirectly_callable) virtual int side(int i) const {
    return i;
  }
  SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(extension::indirectly_callable)
  virtual int area(int i) const { return side(i) * side(i); }
};

struct Larger : Shape {
  SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(extension::indirectly_callable)
  int side(int i) const override { return i + 1; }
};

struct Measuring {
  Shape* shapes;
  int* areas;
  void operator()(sycl::id<1> i) const { areas[i] = shapes[i % 2].area(static_cast<int>(i)); }
  auto get(extension::properties_tag) const {
    return extension::properties{extension::assume_indirect_calls};
  }
};

bool virtual_functions(sycl::queue& queue) {
  Shared<int> areas(count, queue);
  Shape* shapes = sycl::malloc_device<Shape>(2, queue);
  queue.single_task([=] {
    new (shapes) Shape;
    new (shapes + 1) Larger;
  });
  queue.parallel_for(sycl::range<1>{count}, Measuring{shapes, areas.data()}).wait();
  sycl::free(shapes, queue);
  return holds(areas, [](int i) { return (i + i % 2) * (i + i % 2); });
}

bool output(sycl::queue& queue) {
  queue.submit([&](sycl::handler& handler) {
    sycl::stream stream(1024, 256, handler);
    handler.single_task([=] {
      extension::printf("printf: %d %.1f %s\n", 42, 1.5, "text");
      stream << "stream: " << 42 << sycl::endl;
      assert(stream.get_work_item_buffer_size() == 256);
    });
  });
  queue.wait();
  return std::fflush(stdout) == 0;
}

// Only by name, since it must end in an error.
bool failed_assertion(sycl::queue& queue) {
  queue.parallel_for(count, [](size_t i) { assert(i != 77); });
  queue.wait_and_throw();
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  const std::pair<std::string_view, bool (*)(sycl::queue&)> checks[] = {
      {"unified_memory", unified_memory},
      {"buffers", buffers},
      {"reductions", reductions},
      {"group_arithmetic", group_arithmetic},
      {"group_exchanges", group_exchanges},
      {"atomics", atomics},
      {"device_globals", device_globals},
      {"specialization", specialization},
      {"mathematics", mathematics},
      {"virtual_functions", virtual_functions},
      {"output", output},
      {"failed_assertion", failed_assertion}};
  sycl::queue queue(sycl::property::queue::in_order{});
  int failures = 0;
  for (const auto& [name, check] : checks) {
    if (argc > 1 ? std::count(argv + 1, argv + argc, name) == 0 : check == failed_assertion) continue;
    std::string verdict;
    try {
      verdict = check(queue) ? "passes" : "is wrong";
    } catch (const sycl::exception& error) {
      verdict = error.what();
    }
    std::printf("%s: %s\n", std::string(name).c_str(), verdict.c_str());
    failures += verdict != "passes";
  }
  return failures;
}
