// EXPECT(got, want) stops the program with a message if the two differ.
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(got, want)                                                      \
  do {                                                                         \
    if ((got) != (want)) {                                                     \
      printf("line %d: %s is %.17g, expected %.17g\n", __LINE__, #got,         \
             (double)(got), (double)(want));                                   \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)
