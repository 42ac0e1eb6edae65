// Written by fit.py. Coefficients start with the constant term.
// clang-format off
#pragma once

#include "types.h"

#if BITS == 32

// e^x = 1 + x + x^2 P(x); error 2^-26.2
static constant T exp_terms[] = {0x1.fffffep-2f, 0x1.5554bp-3f, 0x1.555674p-5f, 0x1.122816p-7f,
    0x1.6bebe8p-10f};

// 2^x = 1 + x P(x); error 2^-27.0
static constant T exp2_terms[] = {0x1.62e43p-1f, 0x1.ebfbdep-3f, 0x1.c6af74p-5f, 0x1.3b2d58p-7f,
    0x1.5f053ap-10f, 0x1.41a6fap-13f};

// 10^x = 1 + x P(x); error 2^-28.0
static constant T exp10_terms[] = {0x1.26bb1cp+1f, 0x1.53524ap+1f, 0x1.046fb6p+1f, 0x1.2bd9eap+0f,
    0x1.155924p-1f, 0x1.a619c2p-3f};

// sinh x = x + x^3 P(x^2); error 2^-25.3
static constant T sinh_terms[] = {0x1.555598p-3f, 0x1.10f77cp-7f, 0x1.ab3c62p-13f};

// ln(1 + x) = x + x^2 P(x); error 2^-25.0
static constant T log_terms[] = {-0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.0004ap-2f, 0x1.98d282p-3f,
    -0x1.535be6p-3f, 0x1.318698p-3f, -0x1.250f9ep-3f, 0x1.65db76p-4f};

// 2 atanh x = 2x + x^3 P(x^2); error 2^-30.2
static constant T atanh_terms[] = {0x1.55557ap-1f, 0x1.995eb8p-2f, 0x1.31e346p-2f};

// sin x = x + x^3 P(x^2); error 2^-27.8
static constant T sin_terms[] = {-0x1.555544p-3f, 0x1.11067ap-7f, -0x1.99024ep-13f};

// cos x = 1 + x^2 P(x^2); error 2^-33.6
static constant T cos_terms[] = {-0x1p-1f, 0x1.55553ap-5f, -0x1.6c06cap-10f, 0x1.98d27cp-16f};

// asin x = x + x^3 P(x^2); error 2^-27.6
static constant T asin_terms[] = {0x1.5555c8p-3f, 0x1.3301e4p-4f, 0x1.747e4cp-5f, 0x1.8c283ap-6f,
    0x1.596d26p-5f};

// atan x = x + x^3 P(x^2); error 2^-25.8
static constant T atan_terms[] = {-0x1.5554dcp-2f, 0x1.9978f4p-3f, -0x1.230adep-3f, 0x1.b4e142p-4f,
    -0x1.3556eap-4f, 0x1.61fe52p-5f, -0x1.0c2caap-6f, 0x1.7ed35cp-9f};

// erf x = x P(x^2); error 2^-24.6
static constant T erf_terms[] = {0x1.20dd74p+0f, -0x1.812674p-2f, 0x1.ce0942p-4f, -0x1.b5a35cp-6f,
    0x1.4246d6p-8f, -0x1.273fb8p-11f};

// ln erfc(1 + x) = P(x); error 2^-25.1
static constant T log_erfc_terms[] = {-0x1.d97fc2p+0f, -0x1.51c934p+1f, -0x1.afc38ap-1f, -0x1.4e5d4p-5f,
    0x1.1f1592p-7f, -0x1.115958p-10f};

// (1 + 2x) e^(x^2) erfc x = P((x - 4) / (x + 4)); error 2^-22.3
static constant T erfc_terms[] = {0x1.3ba59p+0f, -0x1.1df024p-3f, 0x1.f88858p-7f, 0x1.167c4ap-4f,
    -0x1.9f75f6p-4f, 0x1.838b6cp-4f, -0x1.02d95p-4f, 0x1.272be8p-5f, -0x1.923a5cp-6f};

// 1 / gamma(1 + x) = 1 + x P(x); error 2^-27.9
static constant T reciprocal_gamma_terms[] = {0x1.2788dp-1f, -0x1.4fcf42p-1f, -0x1.5817c2p-5f, 0x1.55138p-3f,
    -0x1.598a4cp-5f, -0x1.3c239p-7f, 0x1.d1d23ap-8f, -0x1.174108p-10f};

// the rest of Stirling's series = P(1 / x^2) / x; error 2^-29.3
static constant T stirling_terms[] = {0x1.555546p-4f, -0x1.6a152ep-9f};

// 2^(x + 1) = 2 + x P(x); error 2^-22.7
static constant T native_exp2_terms[] = {0x1.62e42cp+0f, 0x1.ebfa58p-2f, 0x1.c6b5e4p-4f, 0x1.3cbb42p-6f,
    0x1.5bc916p-9f};

// log2(1 + x) = x P(x); error 2^-22.5
static constant T native_log2_terms[] = {0x1.715474p+0f, -0x1.715528p-1f, 0x1.ec772ap-2f, -0x1.70e288p-2f,
    0x1.25fc5ap-2f, -0x1.fdb4eap-3f, 0x1.df617ap-3f, -0x1.2aae8p-3f};

// sin x = x + x^3 P(x^2); error 2^-27.0
static constant T native_sin_terms[] = {-0x1.55554ap-3f, 0x1.110e9p-7f, -0x1.9f62ep-13f, 0x1.5cfd32p-19f};

// cos x = 1 + x^2 P(x^2), with absolute error; error 2^-23.9
static constant T native_cos_terms[] = {-0x1.ffffccp-2f, 0x1.554f12p-5f, -0x1.6b2902p-10f, 0x1.842848p-16f};

// Each constant is the sum of its elements. In *_parts, all but the last are short.
static constant T ln2_parts[] = {0x1.62e4p-1f, 0x1.7f7d1cp-20f};
static constant T log10_2_parts[] = {0x1.344p-2f, 0x1.3509f8p-18f};
static constant T log10_e[] = {0x1.bcb7b2p-2f, -0x1.5b235ep-27f};
static constant T two_thirds[] = {0x1.555556p-1f, -0x1.555556p-26f};
static constant T half_pi[] = {0x1.921fb6p+0f, -0x1.777a5cp-25f, -0x1.ee59dap-50f};
static constant T half_pi_parts[] = {0x1.922p+0f, -0x1.2aep-18f, -0x1.deap-31f, 0x1.184698p-44f};
static constant T pi_parts[] = {0x1.922p+1f, -0x1.2aeef4p-17f};

// The bits of 2/pi, from one word before the point.
static constant U two_over_pi[] = {0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599,
    0x3c439041, 0xfe5163ab};

#else

// e^x = 1 + x + x^2 P(x); error 2^-55.6
static constant T exp_terms[] = {0x1.0000000000005p-1, 0x1.5555555555539p-3, 0x1.5555555552244p-5,
    0x1.11111111190bbp-7, 0x1.6c16c17efbfd3p-10, 0x1.a01a0174d2f09p-13, 0x1.a019a7079b0adp-16,
    0x1.71de884a5294cp-19, 0x1.28a24c9c9b999p-22, 0x1.ae6bd2a4ce8c7p-26};

// 2^x = 1 + x P(x); error 2^-56.2
static constant T exp2_terms[] = {0x1.62e42fefa39efp-1, 0x1.ebfbdff82c598p-3, 0x1.c6b08d704a052p-5,
    0x1.3b2ab6fba1f5p-7, 0x1.5d87fe78c1287p-10, 0x1.430913091badp-13, 0x1.ffcbfbc9b668dp-17,
    0x1.62bfd5583eaep-20, 0x1.b526636ca8d26p-24, 0x1.e604af5e96009p-28, 0x1.e7920c080580dp-32};

// 10^x = 1 + x P(x); error 2^-57.1
static constant T exp10_terms[] = {0x1.26bb1bbb55516p+1, 0x1.53524c73cea6fp+1, 0x1.0470591de2c64p+1,
    0x1.2bd7609fd6abep+0, 0x1.1429ffd1ea7dfp-1, 0x1.a7ed709ace584p-3, 0x1.16e4df73db44bp-4,
    0x1.411669e3c3469p-6, 0x1.4898a45d3478bp-8, 0x1.2f6788dfcf4acp-10, 0x1.f9897f0619ba2p-13};

// sinh x = x + x^3 P(x^2); error 2^-53.2
static constant T sinh_terms[] = {0x1.555555555547bp-3, 0x1.1111111121e53p-7, 0x1.a01a01848ae38p-13,
    0x1.71de4f067c201p-19, 0x1.ae54aa84b68b4p-26, 0x1.66f72a1cf335fp-33};

// 2 atanh x = 2x + x^3 P(x^2); error 2^-59.5
static constant T atanh_terms[] = {0x1.5555555555592p-1, 0x1.999999997fd7cp-2, 0x1.24924941f4aecp-2,
    0x1.c71c52064d313p-3, 0x1.74663f92d33f3p-3, 0x1.39a1a89ac2aecp-3, 0x1.2f06232ca411ep-3};

// 2 atanh x = 2x + 2/3 x^3 + x^5 P(x^2); error 2^-66.3
static constant T atanh_later_terms[] = {0x1.9999999999b3p-2, 0x1.2492492457d2cp-2, 0x1.c71c722d6a796p-3,
    0x1.745ce9e1f1f9p-3, 0x1.3b1eec4de7663p-3, 0x1.0f7fe34947dc2p-3, 0x1.0e42e969e928fp-3};

// sin x = x + x^3 P(x^2); error 2^-57.9
static constant T sin_terms[] = {-0x1.5555555555548p-3, 0x1.111111110f79ep-7, -0x1.a01a019bf771dp-13,
    0x1.71de356200c4cp-19, -0x1.ae5e55ddb26b3p-26, 0x1.5d8e6a9981108p-33};

// cos x = 1 + x^2 P(x^2); error 2^-64.5
static constant T cos_terms[] = {-0x1p-1, 0x1.5555555555539p-5, -0x1.6c16c16c13b46p-10, 0x1.a01a019b25af4p-16,
    -0x1.27e4f72655502p-22, 0x1.1ee969805ceebp-29, -0x1.8f73a23f1faa2p-37};

// asin x = x + x^3 P(x^2); error 2^-55.9
static constant T asin_terms[] = {0x1.555555555539p-3, 0x1.333333336e7c2p-4, 0x1.6db6db427cdc8p-5,
    0x1.f1c72c3844b63p-6, 0x1.6e89f44f5c11ap-6, 0x1.1c6be0d57497bp-6, 0x1.c6fdd08087225p-7,
    0x1.8ec2a23fa6f3cp-7, 0x1.abd2381518242p-8, 0x1.3ff2d2a3f5854p-6, -0x1.09d06c8f57da8p-6,
    0x1.056c884ec38b7p-5};

// atan x = x + x^3 P(x^2); error 2^-55.0
static constant T atan_terms[] = {-0x1.555555555544cp-2, 0x1.99999999840dfp-3, -0x1.2492491fa19dcp-3,
    0x1.c71c709e06c2p-4, -0x1.745d02300b923p-4, 0x1.3b12b2e058687p-4, -0x1.11089ccdcc893p-4,
    0x1.e178155136feap-5, -0x1.ad32b3cdecb48p-5, 0x1.7ee3e51c798d1p-5, -0x1.4f44ff391f449p-5,
    0x1.1715a4cf51cf4p-5, -0x1.a72625e7a0ab9p-6, 0x1.162bc428560a1p-6, -0x1.2cf6c34170617p-7,
    0x1.f96b72d8c676ap-9, -0x1.312953a56eafcp-10, 0x1.d3b981ec78d47p-13, -0x1.53e490182449ep-16};

// erf x = x P(x^2); error 2^-56.9
static constant T erf_terms[] = {0x1.20dd750429b6dp+0, -0x1.812746b0379bdp-2, 0x1.ce2f21a040d15p-4,
    -0x1.b82ce311fa928p-6, 0x1.565bccf92b0c6p-8, -0x1.c02db03dd2e37p-11, 0x1.f9a2baa8ae20cp-14,
    -0x1.f4ca4d6b652fap-17, 0x1.b97fd3bbbb2ecp-20, -0x1.5c072663115fap-23, 0x1.d71b0c3c1d9p-27,
    -0x1.abae42f0b2a13p-31};

// ln erfc(1 + x) = P(x); error 2^-52.1
static constant T log_erfc_terms[] = {-0x1.d97fbf27aa2a3p+0, -0x1.51c9b0006c098p+1, -0x1.afabc11a3f6e8p-1,
    -0x1.5477f07f621e4p-5, 0x1.48c9cf3142d79p-7, -0x1.033ef071248b4p-9, 0x1.f19681e918416p-13,
    0x1.bb4b2b88fc5b9p-16, -0x1.cc2fd9daff30ep-16, 0x1.4e94c635b6148p-17, -0x1.44027ef3be7c3p-19,
    0x1.aabbf8762806p-22, -0x1.3e37cb0e692bcp-25, 0x1.358521e0cefefp-36, 0x1.bd360e60c314bp-32,
    -0x1.17bb294c6e892p-35};

// (1 + 2x) e^(x^2) erfc x = P((x - 4) / (x + 4)); error 2^-55.0
static constant T erfc_terms[] = {0x1.3ba5916e9fd7fp+0, -0x1.1df1ad154a271p-3, 0x1.f7f5df66fc9a4p-7,
    0x1.16ecefcfa3692p-4, -0x1.9ddb23c3e210ap-4, 0x1.7fee004e5633p-4, -0x1.0fb06dfef4c4ep-4,
    0x1.3079eded61f68p-5, -0x1.09623863ad95bp-6, 0x1.49c6753ba5beap-8, -0x1.8d4ab7e29fb98p-11,
    -0x1.a1e1168900988p-13, 0x1.3be24e05af046p-13, -0x1.992116b5abc43p-16, -0x1.78e05f9896f4ap-17,
    0x1.7d22ec5541125p-18, 0x1.4d70883180cffp-22, -0x1.a3da262daa15bp-21, 0x1.eebc72c5d15bp-25,
    0x1.3ecff22682dd6p-24, -0x1.2e0ed12cb3f24p-27};

// 1 / gamma(1 + x) = 1 + x P(x); error 2^-57.4
static constant T reciprocal_gamma_terms[] = {0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa2bp-1,
    -0x1.5815e8fa2714ep-5, 0x1.5512320b4399bp-3, -0x1.59af103c2fc65p-5, -0x1.3b4af2837c7d8p-7,
    0x1.d919c52493dd2p-8, -0x1.3171136a17a42p-10, -0x1.c364f92dbff62p-13, 0x1.0c8aa82d99511p-13,
    -0x1.51cfa3775c71p-16, -0x1.5028a2bce8187p-20, 0x1.30648b2d9a6ecp-20, -0x1.af61e4a2de947p-23,
    0x1.3079f132dae1dp-28};

// the rest of Stirling's series = P(1 / x^2) / x; error 2^-58.6
static constant T stirling_terms[] = {0x1.5555555555545p-4, -0x1.6c16c16b2acbbp-9, 0x1.a019fa29e6656p-11,
    -0x1.380d01dbf5818p-11, 0x1.b68b971489279p-11, -0x1.ac31fa55409fbp-10};

// Each constant is the sum of its elements. In *_parts, all but the last are short.
static constant T ln2_parts[] = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};
static constant T log10_2_parts[] = {0x1.34413509f78p-2, 0x1.fef311f12b358p-46};
static constant T log10_e[] = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
static constant T two_thirds[] = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
static constant T half_pi[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
static constant T half_pi_parts[] = {0x1.921fb5444p+0, 0x1.68c234c4cp-39, 0x1.98a2e037p-77,
    0x1.cd129024e088ap-115};
static constant T pi_parts[] = {0x1.921fb58p+1, -0x1.dde973dcb3b3ap-26};

// The bits of 2/pi, from one word before the point.
static constant U two_over_pi[] = {0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0,
    0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

#endif
