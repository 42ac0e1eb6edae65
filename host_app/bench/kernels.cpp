#include "bench/kernels.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <stdexcept>

#include "bench/measurement.hpp"
#include "bench/workload.hpp"
#include "common/opencl.hpp"

namespace tandem::bench {
namespace {

struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

cl::NDRange to_range(const std::vector<size_t>& sizes) {
  switch (sizes.size()) {
    case 0: return cl::NullRange;
    case 1: return {sizes[0]};
    case 2: return {sizes[0], sizes[1]};
    default: return {sizes[0], sizes[1], sizes[2]};
  }
}

// A workload with its memory objects made and its arguments set.
class Launch {
 public:
  Launch(cl::CommandQueue queue, cl::Kernel kernel, Workload workload)
      : queue_(std::move(queue)), kernel_(std::move(kernel)), workload_(std::move(workload)) {
    for (const Argument& argument : workload_.arguments) memory_.push_back(bind(memory_.size(), argument));
  }

  void run() {
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, to_range(workload_.global_size),
                                to_range(workload_.local_size));
    queue_.finish();
  }

  void run_and_check() {
    for (size_t i = 0; i < memory_.size(); ++i) {
      if (memory_[i]() != nullptr) write(i);
    }
    run();
    for (size_t i = 0; i < memory_.size(); ++i) {
      const Check& check = workload_.arguments[i].check;
      const std::string fault = check ? check(read(i)) : "";
      if (!fault.empty()) throw WrongResult("argument " + std::to_string(i) + ": " + fault);
    }
  }

 private:
  static cl::array<size_t, 3> image_region(const Argument& image) {
    return {image.image_width, image.contents.size() / sizeof(cl_uchar4) / image.image_width, 1};
  }

  cl::Memory bind(cl_uint index, const Argument& argument) {
    const size_t size = argument.contents.size();
    if (argument.kind == Argument::Kind::value || argument.kind == Argument::Kind::local) {
      kernel_.setArg(index, size,
                     argument.kind == Argument::Kind::value ? argument.contents.data() : nullptr);
      return {};
    }
    const auto context = queue_.getInfo<CL_QUEUE_CONTEXT>();
    const cl_mem_flags flags = argument.check ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    cl::Memory memory;
    if (argument.kind == Argument::Kind::image) {
      const auto region = image_region(argument);
      memory = cl::Image2D(context, flags, {CL_RGBA, CL_UNORM_INT8}, region[0], region[1]);
    } else {
      memory = cl::Buffer(context, flags, size);
    }
    kernel_.setArg(index, memory);
    return memory;
  }

  void write(size_t index) {
    const Argument& argument = workload_.arguments[index];
    const Bytes& bytes = argument.contents;
    if (argument.kind == Argument::Kind::image) {
      queue_.enqueueWriteImage(cl::Image2D(memory_[index](), true), CL_TRUE, {}, image_region(argument), 0, 0,
                               bytes.data());
    } else {
      queue_.enqueueWriteBuffer(cl::Buffer(memory_[index](), true), CL_TRUE, 0, bytes.size(), bytes.data());
    }
  }

  Bytes read(size_t index) {
    const Argument& argument = workload_.arguments[index];
    Bytes bytes(argument.contents.size());
    if (argument.kind == Argument::Kind::image) {
      queue_.enqueueReadImage(cl::Image2D(memory_[index](), true), CL_TRUE, {}, image_region(argument), 0, 0,
                              bytes.data());
    } else {
      queue_.enqueueReadBuffer(cl::Buffer(memory_[index](), true), CL_TRUE, 0, bytes.size(), bytes.data());
    }
    return bytes;
  }

  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  Workload workload_;
  std::vector<cl::Memory> memory_;  // null for values and local memory
};

std::vector<Family> select_families(const std::vector<std::string>& names) {
  std::vector<Family> families = all_families();
  if (names.empty()) return families;
  std::vector<std::string> unknown = names;
  const auto is_named = [&](const char* name) {
    std::erase(unknown, name);
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  for (Family& family : families) {
    const bool whole = is_named(family.name);
    std::erase_if(family.benchmarks, [&](const Benchmark& one) { return !is_named(one.kernel) && !whole; });
  }
  if (!unknown.empty())
    throw std::runtime_error("no kernel or family '" + unknown[0] + "'; --list names them");
  return families;
}

bool supports(const cl::Device& device, Family::Needs needs) {
  if (needs == Family::Needs::doubles) return device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0;
  if (needs == Family::Needs::images) return device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != CL_FALSE;
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  if (needs == Family::Needs::halves) return extensions.find("cl_khr_fp16") != std::string::npos;
  if (needs == Family::Needs::sub_groups) return extensions.find("cl_khr_subgroup") != std::string::npos;
  return true;
}

cl::Program build(const cl::Context& context, const Family& family, const Options& options) {
  const auto devices = context.getInfo<CL_CONTEXT_DEVICES>();
  const bool compiles = devices[0].getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != CL_FALSE;
  const std::string path = options.kernel_directory + "/" + family.name + (compiles ? ".cl" : ".bin");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  cl::Program program =
      compiles ? cl::Program(context, bytes) : cl::Program(context, devices, {{bytes.begin(), bytes.end()}});
  program.build(options.build_options.c_str());
  return program;
}

Inputs::Scale scale_of(const Options& options) {
  if (options.large) return Inputs::Scale::large;
  return options.check_only || options.small ? Inputs::Scale::small : Inputs::Scale::usual;
}

// A platform may change a kernel's code once it is hot, so the results are checked again after the timing.
double best_milliseconds(Launch& launch, double seconds) {
  const double best = best_seconds(seconds, [&] { launch.run(); });
  launch.run_and_check();
  return 1e3 * best;
}

}  // namespace

void list_kernels(const Options& options) {
  for (const Family& family : select_families(options.names)) {
    for (const Benchmark& benchmark : family.benchmarks)
      std::printf("%s %s\n", family.name, benchmark.kernel);
  }
}

bool run_kernels(const Options& options) {
  const std::vector<Family> families = select_families(options.names);
  const cl::Device device = host::find_device(options.platform, options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  bool all_right = true;
  print_header();
  for (const Family& family : families) {
    cl::Program program;
    for (const Benchmark& benchmark : family.benchmarks) {
      if (!supports(device, family.needs)) {
        print_status(benchmark.kernel, "unsupported");
        continue;
      }
      try {
        if (program() == nullptr) program = build(context, family, options);
        Inputs inputs(scale_of(options));
        Launch launch(queue, cl::Kernel(program, benchmark.kernel), benchmark.prepare(inputs));
        launch.run_and_check();
        if (options.check_only) {
          print_status(benchmark.kernel, "ok");
        } else {
          print_measurement(benchmark.kernel, best_milliseconds(launch, options.seconds), "ms");
        }
      } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", benchmark.kernel, host::explain(error).c_str());
        print_status(benchmark.kernel,
                     dynamic_cast<const WrongResult*>(&error) != nullptr ? "wrong" : "failed");
        all_right = false;
      }
    }
    if (options.show_logs && program() != nullptr) {
      std::fprintf(stderr, "%s\n", program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device).c_str());
    }
  }
  return all_right;
}

}  // namespace tandem::bench
