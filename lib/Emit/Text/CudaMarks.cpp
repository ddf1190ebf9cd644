#include "CudaMarks.h"

#include "CudaText.h"

using namespace clang;

namespace acc2cuda {

std::string cleaned(StringRef Text) {
  std::string Result;
  for (char C : Text)
    if (C >= OriginMark && C <= CopyMark)
      Result += {'\\', '0', '0', char('0' + C)};
    else if (C != '\r')
      Result += C;
  return Result;
}

std::string CudaText::mark(SourceLocation Where) {
  return OriginMark + std::to_string(Where.getRawEncoding()) + MarkEnd;
}

std::string CudaText::withoutOrigins(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    const StringRef Before = Text.take_until(
        [](char C) { return C == OriginMark || C == CopyMark; });
    Result += Before;
    Text = Text.drop_front(Before.size()).split(MarkEnd).second;
  }
  return Result;
}

MarkedText CudaText::unmark(StringRef Text) const {
  MarkedText Result;
  while (!Text.empty()) {
    char C = Text.front();
    Text = Text.drop_front();
    unsigned Offset = Result.Text.size();
    uint64_t Number = 0;
    if (C == UseEnd) {
      Result.Invocations.back().End = Offset;
    } else if (C != OriginMark && C != UseMark && C != CopyMark) {
      Result.Text += C;
    } else if (!Text.consumeInteger(10, Number) && Text.front() == MarkEnd) {
      Text = Text.drop_front();
      if (C == UseMark)
        Result.Invocations.push_back({Offset, Offset, &Uses[Number]});
      else
        (C == CopyMark ? Result.Copies : Result.Origins)
            .emplace_back(Offset, SourceLocation::getFromRawEncoding(Number));
    }
  }
  return Result;
}

} // namespace acc2cuda
