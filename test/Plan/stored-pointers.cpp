// RUN: %acc2cuda++ --emit=cuda %s -o %t.cu 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:

#include <new>
#include <utility>

const char *names[] = {"low", "high"};

struct Label {
  Label(const char *Text) : Text(Text) {}
  void set(const char *const &New) { Text = New; }
  const char *Text;
};

struct Chart {
  const char *Titles[2];
  char Letters[2];

  void fill(Label *Made, Label *Set, const char **Captured) {
    // CHECK-DAG: :[[@LINE+2]]:{{.*}} warning: {{.*}} 'names', so 'Set' may
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'names', so 'Captured' may
#pragma acc parallel loop copy(Made[ : 2], Set[ : 2], Captured[ : 2])
    for (int I = 0; I < 2; I++) {
      const char *&Name = names[I];
      Letters[I] = *Name;
      // CHECK-DAG: :[[@LINE+1]]:7: warning: {{.*}} 'names', so 'this' may
      Titles[I] = Name;
      // CHECK-DAG: :[[@LINE+1]]:7: warning: {{.*}} 'names', so 'Made' may
      Made[I] = Label(Name);
      Set[I].set(Name);
      [=, Own = Name] { Captured[I] = Own; }();
    }
  }

  void ordinary(Label *To, const Label *From) {
#pragma acc parallel loop copy(To[ : 2]) copyin(From[ : 2])
    for (int I = 0; I < 2; I++) {
      Label Own(names[0]);
      Own.set(names[I]);
      Letters[I] = *Own.Text;
      To[I] = From[I];
    }
  }
};

void use(Chart &C) {
  C.fill(nullptr, nullptr, nullptr);
  C.ordinary(nullptr, nullptr);
}

struct Caption : Label {
  using Label::Label;
  void show(const char **To) { *To = Text; }
};
struct Pending {
  const char **To, *Value;
  ~Pending() { *To = Value; }
};

void unwritten(Label *Inherited, Label *Placed, const char **Bound,
               const char **Destroyed, const char **Chosen) {
  constexpr auto Member = &Caption::show;
  // CHECK-DAG: :[[@LINE+2]]:{{.*}} warning: {{.*}} 'names', so 'Destroyed' may
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'names', so 'Chosen' may
#pragma acc serial present(Inherited, Placed, Bound, Destroyed, Chosen)
  for (int I = 0; I < *names[0] - 'j'; I++) {
    Caption Own(names[I]);
    // CHECK-DAG: :[[@LINE+1]]:5: warning: {{.*}} 'names', so 'Inherited' may
    Inherited[I].Text = Own.Text;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'names', so 'Placed' may
    new (Placed + I) Label(names[I]);
    auto [Name, At] = std::make_pair(names[I], I);
    // CHECK-DAG: :[[@LINE+1]]:5: warning: {{.*}} 'names', so 'Bound' may
    Bound[At] = Name;
    (void)Pending{Destroyed + I, names[I]};
    (Own.*Member)(Chosen + I);
  }
}
