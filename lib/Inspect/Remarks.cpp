#include "acc2cuda/Inspect/Remarks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace acc2cuda {

void printRemarks(raw_ostream &Out, ArrayRef<RemarkLine> Remarks,
                  RemarkLine::Group Kind, StringRef MainFile) {
  std::string LastHeading;
  unsigned LastLine = 0;
  for (const RemarkLine &Remark : Remarks) {
    if (Remark.Kind != Kind)
      continue;
    std::string Heading = Remark.Function;
    if (Heading.empty())
      Heading = Remark.Where.File;
    else if (Remark.Where.File != MainFile)
      Heading += " (" + Remark.Where.File + ")";
    if (Heading != std::exchange(LastHeading, Heading)) {
      Out << Heading << ":\n";
      LastLine = 0;
    }
    for (const StringRef Text : split(Remark.Text, '\n')) {
      if (Remark.Where.Line != std::exchange(LastLine, Remark.Where.Line))
        Out << formatv("{0,7}, {1}\n", LastLine, Text);
      else
        Out.indent(9) << Text << '\n';
    }
  }
}

} // namespace acc2cuda
