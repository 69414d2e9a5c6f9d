float clamp(float x) { return __builtin_fminf(__builtin_fmaxf(x * 0.5f, -2.0f), 4.0f); }

unsigned field(unsigned word) { return (word << 8 >> 20) / 4; }
