// Forms of C that C++ lacks or reads otherwise.
#include <stddef.h>
#include <stdio.h>

enum side { LEFT, RIGHT };
typedef enum side side;
typedef enum answer { NO, YES } answer;

const wchar_t wide[] = L"ab";
const wchar_t braced[] = {L"cd"};
const char full[2] = "ef";

union number {
  int whole;
  float real;
};

struct style {
  union {
    struct {
      unsigned short low, high;
    } parts;
    unsigned bits;
  };
};

int offset = 100;
#pragma acc routine seq
int shifted(int x, double y) { return x + y + offset; }
int (*any)() = shifted;

static int letters(int i) { return wide[i] + braced[i] + full[i]; }

int main(void) {
  int got[4];
#pragma acc serial copyout(got)
  {
    side s = RIGHT;
    enum side t = s - 1;
    answer a = s + t;
    struct style look = {.bits = 0x20001};
    __auto_type parts = look.parts;
    got[0] = a == YES && parts.high == 2;
    char pair[2] = ("xy");
    got[1] = letters(s) + pair[1] - 'y';
    got[2] = ((union number)2.5f).real * 2 + ((union number)(got[0] + 1)).whole;
    got[3] = any('\1', 2.0f);
  }
  if (got[0] && got[1] == 'b' + 'd' + 'f' && got[2] == 7 && got[3] == 103)
    puts("ok");
}
