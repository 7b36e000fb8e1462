/* gpubench {
  "kernel": "twice",
  "reference": {"kernel": "twiceReference"},
  "axes": {"n": [8]},
  "args": [
    {"name": "x", "type": "f32", "count": "n"},
    {"name": "y", "type": "f32", "count": "n", "role": "out"},
    {"name": "n", "type": "i32", "value": "n"},
  ],
} */
void twiceReference(const float *x, float *y, int n) {
  for (int i = 0; i < n; ++i)
    y[i] = 2 * x[i];
}
