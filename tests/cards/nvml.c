/* Stands in for NVIDIA's management library, with cards on the buses 1 and 2. The one on the bus 2
 * has MIG on, and NVML_FAULT=crash or NVML_FAULT=hang strikes when its serial is asked for. With
 * NVML_ALL_MIG, both have. */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct pci_info {
    char short_address[16];
    unsigned numbers[5];
    char address[32];
};

static unsigned buses[] = {1, 2};

int nvmlInit_v2(void) { return 0; }

int nvmlDeviceGetCount_v2(unsigned *count) {
    *count = 2;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, unsigned **bus) {
    *bus = &buses[index];
    return 0;
}

int nvmlDeviceGetPciInfo_v3(unsigned *bus, struct pci_info *info) {
    snprintf(info->address, sizeof info->address, "00000000:%02X:00.0", *bus);
    return 0;
}

int nvmlDeviceGetSerial(unsigned *bus, char *serial, unsigned size) {
    const char *fault = getenv("NVML_FAULT");
    if (fault && *bus == 2) {
        if (strcmp(fault, "crash") == 0) raise(SIGSEGV);
        sleep(600);
    }
    snprintf(serial, size, "165000000000%u", *bus);
    return 0;
}

int nvmlDeviceGetMigMode(unsigned *bus, unsigned *current, unsigned *pending) {
    *current = *bus == 2 || getenv("NVML_ALL_MIG");
    *pending = !*current;
    return 0;
}
