// Encodes a file, or a sample sentence, in base64 (RFC 4648).
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENCODED(n) (((n) + 2) / 3 * 4)

static const char alphabet[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void encode(const unsigned char *restrict input, int size,
                   char *restrict output) {
#pragma acc parallel loop copyin(input[0 : size])                              \
    copyout(output[0 : ENCODED(size)])
  for (int i = 0; i < size; i += 3) {
    // Three bytes in, four characters out.
    const int left = size - i, k = ENCODED(i);
    const int bits = input[i] << 16 | (left > 1 ? input[i + 1] << 8 : 0) |
                     (left > 2 ? input[i + 2] : 0);
    output[k] = alphabet[bits >> 18];
    output[k + 1] = alphabet[bits >> 12 & 63];
    output[k + 2] = left > 1 ? alphabet[bits >> 6 & 63] : '=';
    output[k + 3] = left > 2 ? alphabet[bits & 63] : '=';
  }
}

int main(int argc, char **argv) {
  enum { BLOCK = 3 << 20 }; // whole groups, so that only the end is padded
  static unsigned char input[BLOCK];
  static char output[ENCODED(BLOCK)];
  static char sample[] = "Many hands make light work.";

  FILE *file =
      argc > 1 ? fopen(argv[1], "rb") : fmemopen(sample, strlen(sample), "r");
  if (!file) {
    perror(argv[argc - 1]);
    return EXIT_FAILURE;
  }
  for (size_t size; (size = fread(input, 1, BLOCK, file)) > 0;) {
    encode(input, (int)size, output);
    fwrite(output, 1, ENCODED(size), stdout);
  }
  putchar('\n');
  return ferror(file) ? EXIT_FAILURE : EXIT_SUCCESS;
}
