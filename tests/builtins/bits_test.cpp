#include "builtins/builtin_test.hpp"

namespace tandem::test {
namespace {

template <class T>
class BitFields : public BuiltinTest {};

using IntegerTypes = ::testing::Types<int8_t, uint16_t, int32_t, uint64_t>;
TYPED_TEST_SUITE(BitFields, IntegerTypes);

// Every field that fits, the empty and the whole ones too. The reference goes bit by bit.
TYPED_TEST(BitFields, TakeEveryOffsetAndCount) {
  using T = TypeParam;
  constexpr unsigned width = 8 * sizeof(T);
  std::mt19937_64 random;  // NOLINT(bugprone-random-generator-seed)
  std::vector<T> bases;
  std::vector<T> inserts;
  std::vector<cl_uint> fields;
  std::vector<std::vector<T>> expected(4);
  for (unsigned offset = 0; offset <= width; ++offset) {
    for (unsigned count = 0; offset + count <= width; ++count) {
      const uint64_t base = random();
      const uint64_t insert = random();
      uint64_t results[4] = {};
      for (unsigned bit = 0; bit < width; ++bit) {
        const bool is_inside = bit >= offset && bit < offset + count;
        results[0] |= ((is_inside ? insert >> (bit - offset) : base >> bit) & 1) << bit;
        if (bit < count) results[1] |= (base >> (offset + bit) & 1) << bit;
        if (count > 0) results[2] |= (base >> (offset + std::min(bit, count - 1)) & 1) << bit;
        results[3] |= (base >> (width - 1 - bit) & 1) << bit;
      }
      bases.push_back(base);
      inserts.push_back(insert);
      fields.push_back(offset << 8 | count);
      for (size_t row = 0; row < expected.size(); ++row) expected[row].push_back(results[row]);
    }
  }
  EXPECT_TRUE(expected ==
              this->template evaluate_all<T>(
                  {"bitfield_insert(a, b, c >> 8, c & 255)", "bitfield_extract_unsigned(a, c >> 8, c & 255)",
                   "bitfield_extract_signed(a, c >> 8, c & 255)", "bit_reverse(a)"},
                  1, bases, inserts, fields));
}

using Bits = BuiltinTest;

TEST_F(Bits, VectorsShareOffsetAndCount) {
  expect_true("uchar3 v = (uchar3)(0x12, 0xf0, 0x81) + (uchar)zero;",
              {"all(bitfield_extract_signed(v, 4, zero + 4) == (char3)(1, -1, -8))",
               "all(bitfield_insert(v, v.zxy, zero, 4) == (uchar3)(0x11, 0xf2, 0x80))",
               "all(bit_reverse(v) == (uchar3)(0x48, 0x0f, 0x81))"});
}

TEST_F(Bits, DotProductsTakeEachMixOfSigns) {
  expect_true(
      "uint p = zero + 0xff800201, q = zero + 0xfe7f0403; uchar4 u = as_uchar4(p); char4 s = as_char4(q);",
      {"dot_4x8packed_uu_uint(p, q) == 11 + 128 * 127 + 255 * 254 && dot(u, u) == 5 + 128 * 128 + 255 * 255",
       "dot_4x8packed_ss_int(p, q) == 11 - 128 * 127 + 2 && dot(s, s) == 25 + 127 * 127 + 4",
       "dot_4x8packed_us_int(p, q) == 11 + 128 * 127 - 255 * 2 && dot(u, s) == dot_4x8packed_us_int(p, q)",
       "dot_4x8packed_su_int(p, q) == 11 - 128 * 127 - 254 && dot(s, u) == dot(u, s)",
       "dot_acc_sat(u, u, 7u) == dot(u, u) + 7 && dot_acc_sat(u, u, UINT_MAX - 7) == UINT_MAX",
       "dot_acc_sat(u, s, INT_MAX - 7) == INT_MAX && dot_acc_sat(s, u, INT_MIN) == INT_MIN + dot(s, u)",
       "dot_acc_sat_4x8packed_ss_int(p, q, INT_MIN + 7) == INT_MIN"});
}

TEST_F(Bits, TheDefaultLanguageVersionHasThem) {
  EXPECT_EQ(
      evaluate<cl_uint>("dot(as_uchar4(a), as_uchar4(bit_reverse(a)))", 1, std::vector<cl_uint>{0x80000002}),
      std::vector<cl_uint>{2 * 1 + 128 * 64});
}

}  // namespace
}  // namespace tandem::test
