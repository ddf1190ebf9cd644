// RUN: %acc2cuda --emit=host %s | grep -v "^ *//" | FileCheck %s

void use(float *);
float table[8];
#pragma acc declare create(table)

void directives(int n, float *a, float **rows) {
  float fixed[16], scale = 2;
#pragma acc enter data copyin(a[1:n]) create(zero: rows[0:n][0:4]) async(3) wait(1)
  // CHECK: acc2cuda_async(acc2cuda_here, 3);
  // CHECK-NEXT: acc2cuda_wait(acc2cuda_here, ACC2CUDA_CURRENT_DEVICE, 1);
  // CHECK-NEXT: ACC2CUDA_COPYIN, "a[1:n]", (a), 0, (long long)1, (long long)n, sizeof a[0]);
  // CHECK-NEXT: ACC2CUDA_CREATE | ACC2CUDA_ZERO, {{.*}}sizeof rows[0], 1}, {{.*}}sizeof rows[0][0], 0});
  // CHECK-NEXT: acc2cuda_enter_data(
#pragma acc data copyout(a[n]) if(n > 1)
  // CHECK: if (n > 1) {
  // CHECK-NEXT: ACC2CUDA_COPYOUT, "a[n]", (a), 0, 0, (long long)n,
  // CHECK-NEXT: acc2cuda_enter(
  {
#pragma acc parallel loop num_gangs(n / 100)
    for (int i = 0; i < 16; i++)
      fixed[i] = scale;
#pragma acc host_data use_device(a)
    use(a);
  }
  // CHECK: if (acc2cuda_offloads(acc2cuda_here)) {
  // CHECK-NEXT: ACC2CUDA_COPY | ACC2CUDA_IMPLICIT, "fixed", &fixed, sizeof fixed);
  // CHECK: acc2cuda_gangs(acc2cuda_here, 0, n / 100);
  // CHECK: ACC2CUDA_ARG(acc2cuda_here, __typeof__(scale), scale);
  // CHECK: acc2cuda_launch(acc2cuda_here, &directives_{{[0-9]+}}_gpu);
  // CHECK: __typeof__(a) acc2cuda_device0 = {{.*}}acc2cuda_use_device(
#pragma acc update self(a[0:n]) if_present
  // CHECK: acc2cuda_elements(acc2cuda_here, ACC2CUDA_COPYOUT | ACC2CUDA_IF_PRESENT,
  // CHECK-NEXT: acc2cuda_update(
#pragma acc exit data delete(a[1:n]) finalize
  // CHECK: acc2cuda_elements(acc2cuda_here, ACC2CUDA_DELETE | ACC2CUDA_FINALIZE,
  // CHECK-NEXT: acc2cuda_exit_data(
#pragma acc set device_num(0) default_async(2)
  // CHECK: acc2cuda_set_device(acc2cuda_here, ACC2CUDA_CURRENT_TYPE, 0);
  // CHECK-NEXT: acc2cuda_set_default_async(acc2cuda_here, 2);
#pragma acc shutdown
  // CHECK: acc2cuda_shutdown(
}
// CHECK: acc2cuda_declare(&acc2cuda_this_module, ACC2CUDA_CREATE, "table", "table", &table,
