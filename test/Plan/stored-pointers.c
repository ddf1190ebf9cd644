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

struct item {
  const char *name;
  int size;
};
struct item table[] = {{"one", 3}, {"three", 5}};

static void put(const char **to, const char *from) { *to = from; }
static const char *pick(int i) { return names[i]; }

void by_routines(const char **put_in, const char **returned, char *letters) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'names', so 'put_in' may
#pragma acc parallel loop copyout(put_in[ : 2], returned[ : 2], letters[ : 2])
  for (int i = 0; i < 2; i++) {
    letters[i] = *names[i];
    put(put_in + i, names[i]);
    // CHECK-DAG: :[[@LINE+1]]:5: warning: {{.*}} 'names', so 'returned' may
    returned[i] = pick(i);
  }
}

void by_copies(struct item *whole, struct item *made, struct item *bytes) {
  const char *last;
#pragma acc serial copyout(whole[ : 2], made[ : 2], bytes[ : 2], last)
  for (int i = 0; i < 2; i++) {
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} 'table', so 'whole' may
    whole[i] = table[i];
    struct item own = {names[i], *names[i]}, *to = made + i;
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} 'names', so 'made' may
    *to = own;
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} 'table', so 'bytes' may
    __builtin_memcpy(bytes + i, table + i, sizeof *bytes);
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} 'names', so 'last' may
    last = own.name;
  }
}

double weights[2];
struct {
  const char *name;
  double *values;
} fields[] = {{"weight", weights}};

void ordinary(struct item *to, struct item *from, char *text) {
  struct item scratch;
  const char *cursor;
#pragma acc parallel loop private(scratch) copy(to[ : 2], from[ : 2], text[ : 2])
  for (int i = 0; i < 2; i++) {
    const char *own;
    put(&own, pick(i));
    scratch = table[i];
    cursor = scratch.name;
    to[i] = from[i];
    to[i].size = *own + *cursor;
    __builtin_memcpy(text + i, names[i], 1);
  }
#pragma acc parallel loop copy(to[ : 2])
  for (int i = 0; i < 2; i++) {
    to[i].size = fields[0].values[i];
    to[i].name = fields[0].name;
  }
}

struct pending {
  const char **to, *value;
};
static void deliver(struct pending *it) { *it->to = it->value; }

const char *spare[2], **aimed = spare, **fixed = spare;
void aim(const char **at) { aimed = at; }

void by_detours(const char **cleaned, const char **heaped, const char **own) {
  const char *last;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'names', so 'cleaned' may
#pragma acc serial copy(cleaned[ : 2], heaped[ : 2], last) private(own[ : 2])
  for (int i = 0; i < *names[0] - 'j'; i++) {
    __attribute__((cleanup(deliver))) struct pending it = {cleaned, names[i]};
    const char **room = __builtin_malloc(sizeof *room);
    *room = own[i] = names[i];
    fixed[i] = names[i];
    // CHECK-DAG: :[[@LINE+1]]:5: warning: {{.*}} 'names', so 'heaped' may
    heaped[i] = *room;
    // CHECK-DAG: :[[@LINE+1]]:5: warning: {{.*}} 'names', so 'aimed' may
    aimed[i] = names[i];
#pragma acc loop seq private(last)
    for (int j = 0; j < 2; j++)
      last = 0;
    // CHECK-DAG: :[[@LINE+1]]:5: warning: {{.*}} 'names', so 'last' may
    last = names[i];
  }
}
