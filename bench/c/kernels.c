/* The loops of bench/java/Kernels.java. Arithmetic that may overflow is unsigned, to wrap as Java's does. */
#include <stdint.h>

uint32_t intDot(const uint32_t *a, const uint32_t *b, int n) {
    uint32_t sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

uint32_t stringHash(const uint16_t *text, int n) {
    uint32_t hash = 0;
    for (int i = 0; i < n; i++) hash = 31 * hash + text[i];
    return hash;
}

uint32_t crc32(const int8_t *data, const uint32_t *table, uint32_t crc, int n) {
    for (int i = 0; i < n; i++) crc = table[(crc ^ data[i]) & 0xff] ^ (crc >> 8);
    return crc;
}

uint32_t murmur3(const uint32_t *words, uint32_t hash, int n) {
    for (int i = 0; i < n; i++) {
        uint32_t k = words[i] * 0xcc9e2d51;
        k = (k << 15 | k >> 17) * 0x1b873593;
        hash ^= k;
        hash = (hash << 13 | hash >> 19) * 5 + 0xe6546b64;
    }
    return hash;
}

void grayscale(uint32_t *pixels, int n) {
    for (int i = 0; i < n; i++) {
        uint32_t p = pixels[i];
        uint32_t y = (77 * (p >> 16 & 0xff) + 150 * (p >> 8 & 0xff) + 29 * (p & 0xff)) >> 8;
        pixels[i] = (p & 0xff000000) | y << 16 | y << 8 | y;
    }
}

void fir4(const int16_t *in, int16_t *out, uint32_t c0, uint32_t c1, uint32_t c2, uint32_t c3, int n) {
    for (int i = 0; i < n - 3; i++) {
        out[i] = (int32_t) (c0 * in[i] + c1 * in[i + 1] + c2 * in[i + 2] + c3 * in[i + 3]) >> 15;
    }
}

uint64_t longMoments(const uint64_t *values, int n) {
    uint64_t sum = 0, squares = 0;
    for (int i = 0; i < n; i++) {
        sum += values[i];
        squares += values[i] * values[i];
    }
    return squares - sum;
}

void splitMix(uint64_t *out, uint64_t state, int n) {
    for (int i = 0; i < n; i++) {
        state += 0x9e3779b97f4a7c15;
        uint64_t z = (state ^ state >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        out[i] = z ^ z >> 31;
    }
}

uint64_t multiplyAdd(uint32_t *out, const uint32_t *in, uint32_t factor, int n) {
    uint64_t k = factor, carry = 0;
    for (int i = 0; i < n; i++) {
        uint64_t product = in[i] * k + out[i] + carry;
        out[i] = product;
        carry = product >> 32;
    }
    return carry;
}

void daxpy(const double *x, double *y, double a, int n) {
    for (int i = 0; i < n; i++) y[i] += a * x[i];
}

void horner(float *values, int n) {
    for (int i = 0; i < n; i++) {
        float x = values[i];
        values[i] = ((0.25f * x + 0.5f) * x + 1.5f) * x + 2.0f;
    }
}

void complexScale(float *re, float *im, float c, float s, int n) {
    for (int i = 0; i < n; i++) {
        float x = re[i], y = im[i];
        re[i] = x * c - y * s;
        im[i] = x * s + y * c;
    }
}

void stencil(const double *in, double *out, int n) {
    for (int i = 1; i < n - 1; i++) out[i] = 0.25 * in[i - 1] + 0.5 * in[i] + 0.25 * in[i + 1];
}

double correlation(const double *x, const double *y, double meanX, double meanY, int n) {
    double xx = 0, yy = 0, xy = 0;
    for (int i = 0; i < n; i++) {
        double dx = x[i] - meanX, dy = y[i] - meanY;
        xx += dx * dx;
        yy += dy * dy;
        xy += dx * dy;
    }
    return xy * xy / (xx * yy);
}

void reverse(int32_t *a, int n) {
    for (int i = 0, j = n - 1; i < j; i++, j--) {
        int32_t first = a[i];
        a[i] = a[j];
        a[j] = first;
    }
}

void histogram(const int8_t *data, uint32_t *counts, int n) {
    for (int i = 0; i < n; i++) counts[data[i] & 0xff]++;
}

void prefixSum(uint32_t *a, int n) {
    uint32_t sum = 0;
    for (int i = 0; i < n; i++) {
        sum += a[i];
        a[i] = sum;
    }
}

void butterfly(uint32_t *a, uint32_t *b, int n) {
    for (int i = 0; i < n; i++) {
        uint32_t x = a[i], y = b[i];
        a[i] = (int32_t) (x + y) >> 1;
        b[i] = (int32_t) (x - y) >> 1;
    }
}
