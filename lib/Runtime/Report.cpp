#include "Report.h"

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace acc2cuda::runtime {

std::string Site::str() const {
  if (File)
    return format("%s:%d", File, Line);
  return Function ? Function : "acc2cuda";
}

std::string format(const char *Format, ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  char *Text = nullptr;
  const int Length = vasprintf(&Text, Format, Arguments);
  va_end(Arguments);
  if (Length < 0)
    return Format;
  std::string Result(Text, Length);
  std::free(Text);
  return Result;
}

void printLine(const std::string &Text) {
  std::fputs((Text + '\n').c_str(), stderr);
}

void fail(const Site &Where, const std::string &Message) {
  std::fflush(nullptr);
  printLine(Where.str() + ": error: " + Message);
  std::fflush(stderr);
  // Not exit: destructors may hold directives, and our locks are taken.
  std::_Exit(1);
}

void notify(const char *Event, const Site &Where, int Device,
            const std::string &Details) {
  static std::atomic<int> Threads;
  thread_local const int Thread = ++Threads;
  printLine(format("%s file=%s function=%s line=%d device=%d threadid=%d%s%s",
                   Event, Where.File ? Where.File : "-",
                   Where.Function ? Where.Function : "-", Where.Line, Device,
                   Thread, Details.empty() ? "" : " ", Details.c_str()));
}

} // namespace acc2cuda::runtime
