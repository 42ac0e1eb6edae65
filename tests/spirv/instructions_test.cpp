// What the instructions compute.
#include <algorithm>
#include <random>

#include "spirv/spirv_test.hpp"
#include "support/scratch_folder.hpp"

namespace tandem::test {
namespace {

using Words = std::vector<uint32_t>;

class Instructions : public SpirvTest {
 protected:
  Program from_source_of(const std::string& name) {
    return build(read_file(MODULES "/" + name), "-cl-std=CL3.0");
  }

  Words run_on_random_words(cl_program program, const std::string& name) {
    constexpr size_t items = 128;
    Words input(2 * items);
    std::ranges::generate(input, std::mt19937());  // NOLINT(bugprone-random-generator-seed)
    const Buffer out = upload(Words(16 * items));
    run(make_kernel(program, name), {{items}, {32}}, upload(input), out);
    return download<uint32_t>(out);
  }

  Buffer make_image(cl_channel_type type, void* pixels) {
    const cl_image_format format{CL_RGBA, type};
    cl_image_desc description{};
    description.image_type = CL_MEM_OBJECT_IMAGE2D;
    description.image_width = 4;
    description.image_height = 2;
    return create(clCreateImage, context, CL_MEM_USE_HOST_PTR, &format, &description, pixels);
  }

  // What it reads, then what it writes.
  Words run_on_images(cl_program program) {
    std::vector<int16_t> shorts(32);
    std::vector<float> floats(32);
    for (int index = 0; index < 32; ++index) floats[index] = shorts[index] = 13 * index - 200;
    Words bytes(8);
    const Buffer written = make_image(CL_SIGNED_INT8, bytes.data());
    const Sampler sampler = create(clCreateSampler, context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    const Buffer out = upload(Words(8 * 16));
    run(make_kernel(program, "images"), {{4, 2}}, make_image(CL_SIGNED_INT16, shorts.data()),
        make_image(CL_FLOAT, floats.data()), written, sampler, out);
    Words results = download<uint32_t>(out);
    results.insert(results.end(), bytes.begin(), bytes.end());
    return results;
  }

  // 1 if the product is rounded before the sum, else 0.
  int rounds_product(const std::string& annotations) {
    return answer(build_il(answering_module({.annotations = annotations,
                                             .declarations = R"(
      %x = OpConstant %float 0x1.001p+0
      %square = OpConstant %float 0x1.002p+0
      %zero = OpConstantNull %float
      %nought = OpConstantNull %int)",
                                             .body = R"(
      %given = OpLoad %int %out
      %is_zero = OpIEqual %bool %given %nought
      %unknown = OpSelect %float %is_zero %zero %x
      %product = OpFMul %float %unknown %unknown
      %rest = OpFSub %float %square %product
      %is_exact = OpFOrdEqual %bool %rest %zero
      %result = OpSelect %int %is_exact %one %nought)"})));
  }
};

TEST_F(Instructions, GiveWhatTheirSourceGives) {
  const Program source = from_source_of("language.cl");
  const Program modules[] = {build_il(built_module("language-O0.spv")),
                             build_il(built_module("language-O2.spv"))};
  std::istringstream names(info_text(clGetProgramInfo, source, CL_PROGRAM_KERNEL_NAMES));
  size_t kernels = 0;
  for (std::string name; std::getline(names, name, ';'); ++kernels) {
    const Words expected = run_on_random_words(source, name);
    for (const Program& module : modules) {
      const Words actual = run_on_random_words(module, name);
      const size_t first = std::ranges::mismatch(actual, expected).in1 - actual.begin();
      EXPECT_EQ(first, actual.size())
          << name << " differs in out[" << first % 16 << "], module " << &module - modules;
    }
  }
  EXPECT_EQ(kernels, 12);
}

TEST_F(Instructions, ImagesGiveWhatTheirSourceGives) {
  const Words expected = run_on_images(from_source_of("images.cl"));
  EXPECT_EQ(static_cast<int>(expected.front()), -200);
  EXPECT_EQ(expected.back(), 0x7f7f7f7f);
  EXPECT_EQ(run_on_images(build_il(built_module("images-O2.spv"))), expected);
}

TEST_F(Instructions, TheRareOnesGiveTheirValues) {
  Words start(200);
  start[0] = 1;
  const Buffer out = upload(start);
  run(make_kernel(build_il(built_module("instructions.spv")), "instructions"), {{1}}, out);
  const Words pairs = download<uint32_t>(out);
  ASSERT_EQ(pairs[0] / 2, 43);
  for (size_t check = 1; check <= pairs[0] / 2; ++check)
    EXPECT_EQ(pairs[2 * check - 1], pairs[2 * check]) << "%check_" << check;
}

TEST_F(Instructions, ContractAsSourceDoesUnlessThatIsForbidden) {
  const int in_source = answer(build(R"(
    kernel void answer(global int* out) {
      const float x = *out ? 0x1.001p+0f : 0;
      *out = 0x1.002p+0f - x * x == 0;
    })"));
  EXPECT_EQ(rounds_product(""), in_source);
  EXPECT_EQ(rounds_product("OpExecutionMode %answer ContractionOff"), 1);
}

TEST_F(Instructions, ALargeArrayIsCopiedWhole) {
  const Program program = build_il(answering_module({.declarations = R"(
    %length = OpConstant %int 1000000
    %last = OpConstant %int 999999
    %array = OpTypeArray %int %length
    %global_array = OpTypePointer CrossWorkgroup %array
    %from = OpVariable %global_array CrossWorkgroup
    %to = OpVariable %global_array CrossWorkgroup)",
                                                     .body = R"(
    %source = OpAccessChain %global_int %from %last
    OpStore %source %length
    OpCopyMemory %to %from
    %destination = OpAccessChain %global_int %to %last
    %result = OpLoad %int %destination)"}));
  EXPECT_EQ(answer(program), 1000000);
}

}  // namespace
}  // namespace tandem::test
