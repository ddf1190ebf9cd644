// RUN: %acc2cuda --emit=cuda %s -o %t.cu 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:

const char *names[] = {"low", "high"}, *kept[2];

void followed(const char **labels, char *letters) {
#pragma acc parallel loop copyout(labels[ : 2], letters[ : 2])
  for (int i = 0; i < 2; i++) {
    const char *own[1];
    own[0] = names[i];
    kept[i] = names[i];
    letters[i] = *own[0];
    // CHECK: :[[@LINE+1]]:5: warning: this region follows the pointers of 'names', so 'labels' may get a device address
    labels[i] = names[i];
  }
}

void only_copied(const char **labels) {
#pragma acc parallel loop copyout(labels[ : 2])
  for (int i = 0; i < 2; i++)
    labels[i] = names[i];
}
