/* Counts the OpenCL devices, and ends with 0 if there is one. It is linked with the loader, or with
   -DOPENS opens the library that its first argument names. Then it does what the others say:
     NAME=VALUE  sets a variable, and -NAME removes one
     thread      counts in a thread, and child in a child process
     orphan      counts in a thread once the main thread has ended
     busy-child  does as busy does, in a child process
     late        sets OCL_ICD_VENDORS once it is too late
     busy        makes many system calls afterwards, and says whether the last still stop it
     stay        waits for a signal afterwards */
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int clGetPlatformIDs(unsigned, void **, unsigned *);
int clGetDeviceIDs(void *, uint64_t, unsigned, void **, unsigned *);

static __typeof__(clGetPlatformIDs) *get_platforms;
static __typeof__(clGetDeviceIDs) *get_devices;
static unsigned total;

static void *count(void *unused) {
    void *platforms[16];
    unsigned platform_count = 0;
    if (get_platforms && get_devices) get_platforms(16, platforms, &platform_count);
    for (unsigned i = 0; i < platform_count; i++) {
        unsigned devices = 0;
        if (get_devices(platforms[i], 0xffffffff, 0, NULL, &devices) == 0) total += devices;
    }
    printf("the program has %u\n", total);
    fflush(stdout);
    return unused;
}

static void *count_after(void *main_thread) {
    pthread_join((pthread_t)main_thread, NULL);
    count(NULL);
    exit(total == 0);
}

static long stops_in(int calls) {
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    while (calls--) getppid();
    getrusage(RUSAGE_SELF, &after);
    return after.ru_nvcsw - before.ru_nvcsw;
}

int main(int argc, char **argv) {
#ifdef OPENS
    void *loader = dlopen(argv[1], RTLD_NOW);
    if (loader) get_platforms = dlsym(loader, "clGetPlatformIDs");
    if (loader) get_devices = dlsym(loader, "clGetDeviceIDs");
#else
    get_platforms = clGetPlatformIDs;
    get_devices = clGetDeviceIDs;
#endif
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] == '-') unsetenv(argv[i] + 1);
        else if (strchr(argv[i], '=')) putenv(argv[i]);
    }
    const char *last = argv[argc - 1];
    int status;
    pthread_t thread;
    if (!strcmp(last, "child") && fork() && wait(&status)) return status != 0;
    if (!strcmp(last, "orphan")) {
        pthread_create(&thread, NULL, count_after, (void *)pthread_self());
        pthread_exit(NULL);
    }
    if (!strcmp(last, "thread")) {
        pthread_create(&thread, NULL, count, NULL);
        pthread_join(thread, NULL);
    } else {
        count(NULL);
    }
    if (!strcmp(last, "late")) setenv("OCL_ICD_VENDORS", "/nonexistent", 1);
    if (!strcmp(last, "busy-child") && fork() && wait(&status)) return status != 0;
    if (!strncmp(last, "busy", 4)) {
        stops_in(21000);
        puts(stops_in(1000) < 1000 ? "it runs freely" : "it is stopped");
    }
    if (!strcmp(last, "stay")) pause();
    return total == 0;
}
