/* Names the device that the bundle's programs will use, or fails. */
#include <openacc.h>
#include <stdio.h>

int main(void) {
  acc_init(acc_device_default);
  printf("%s, %s\n",
         acc_get_property_string(0, acc_device_current, acc_property_name),
         acc_get_property_string(0, acc_device_current, acc_property_driver));
  return acc_get_device_type() != acc_device_nvidia;
}
