// Rendered by uir-oracle. Build with -ffp-contract=off.
#include <stdbool.h>
#include <stdint.h>

static int32_t to_bits_f32(float a) { union { float f; int32_t i; } pun = {a}; return a != a ? 0x7fc00000 : pun.i; }
static float from_bits_i32(int32_t a) { union { int32_t i; float f; } pun = {(int32_t)a}; return pun.f; }
static int32_t mul_i32(int32_t a, int32_t b) { return (int32_t)((uint32_t)a * (uint32_t)b); }
static int32_t add_i32(int32_t a, int32_t b) { return (int32_t)((uint32_t)a + (uint32_t)b); }
static float maximum_f32(float a, float b) { union { float f; uint32_t u; } x = {a}, y = {b}; x.u = a == b ? x.u & y.u : a > b || a != a ? x.u : y.u; return x.f; }

static float sqrt_f32(float x) {
  const bool t = x < 1.1754944e-38f;
  const int32_t t_2 = to_bits_f32(t ? x * 8388608.0f : x);
  const float t_3 = from_bits_i32(t_2 % 8388608 + 1065353216);
  const bool t_4 = 1.4142135f < t_3;
  const float t_5 = t_4 ? t_3 * 0.5f : t_3;
  const float t_6 = (float)(t_2 / 8388608 + (t_4 ? -126 : -127)) + (t ? -23.0f : 0.0f);
  const float t_7 = (t_5 + -1.0f) * (1.0f / (t_5 + 1.0f));
  const float t_8 = t_7 * t_7;
  const float t_9 = ((0.3205989f * t_8 + 0.41219857f) * t_8 + 0.57707804f) * t_8;
  const bool t_10 = x < 0.0f;
  const bool t_11 = 0.0f < x;
  const float t_12 = t_11 ? t_6 + t_7 * ((t_9 + 0.9617967f) * t_8 + 2.88539f) : (t_10 ? __builtin_nanf("") : -__builtin_inff());
  const bool t_13 = x < __builtin_inff();
  const float t_14 = (t_13 ? t_12 : x) * 0.5f;
  const bool t_15 = -150.0f < t_14;
  const float t_16 = t_15 ? t_14 : -150.0f;
  const float t_17 = t_16 < 128.0f ? t_16 : 128.0f;
  const float t_18 = t_17 + 0.5f;
  const float t_19 = (float)(int32_t)t_18;
  const float t_20 = t_18 < t_19 ? t_19 + -1.0f : t_19;
  const float t_21 = t_17 + t_20 * -1.0f;
  const float t_22 = (1.5252734e-05f * t_21 + 0.0001540353f) * t_21 + 0.0013333558f;
  const float t_23 = ((t_22 * t_21 + 0.009618129f) * t_21 + 0.05550411f) * t_21;
  const int32_t t_24 = (int32_t)t_20;
  const int32_t t_25 = t_24 / 2;
  const float t_26 = (((t_23 + 0.2402265f) * t_21 + 0.6931472f) * t_21 + 1.0f) * from_bits_i32(mul_i32(t_25 + 127, 8388608));
  const float t_27 = from_bits_i32(mul_i32(add_i32(add_i32(t_24, t_25 * -1), 127), 8388608));
  const float t_28 = t_26 * t_27;
  const float t_29 = t_15 ? t_28 : (t_14 < 0.0f ? t_28 : t_14);
  const float t_30 = t_11 ? (t_29 + x * (1.0f / t_29)) * 0.5f : (t_10 ? __builtin_nanf("") : x);
  return t_13 ? t_30 : x;
}

static float sin_f32(float x) {
  const float t = x * 0.15915494f + 0.5f;
  const bool t_2 = !(maximum_f32(t, t * -1.0f) < 8388608.0f);
  const float t_3 = t_2 ? 0.0f : t;
  const float t_4 = (float)(int32_t)t_3;
  const float t_5 = t_2 ? t : (t_3 < t_4 ? t_4 + -1.0f : t_4);
  const float t_6 = x + t_5 * -6.28125f + t_5 * -0.0019353072f;
  const float t_7 = t_6 * -1.0f;
  const float t_8 = 1.5707964f < t_6 ? t_7 + 3.1415927f : (t_6 < -1.5707964f ? t_7 + -3.1415927f : t_6);
  const float t_9 = 1.5707964f < t_8 ? 1.5707964f : maximum_f32(t_8, -1.5707964f);
  const float t_10 = t_9 * t_9;
  const float t_11 = (1.6059044e-10f * t_10 + -2.5052108e-08f) * t_10 + 2.7557319e-06f;
  const float t_12 = ((t_11 * t_10 + -0.0001984127f) * t_10 + 0.008333334f) * t_10;
  return t_9 * ((t_12 + -0.16666667f) * t_10 + 1.0f);
}

void kernel(float *restrict x) {
  for (int32_t i = 0; i < 3; i++) {
    const float root = sqrt_f32(x[i]);
    const float wave = sin_f32(root);
    x[i] = wave;
  }
}
