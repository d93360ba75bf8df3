/* Runs the program in its arguments under a seccomp filter, which answers the system call CALL
 * with ACTION. Both are macros. */

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int count, char **words) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CALL, 0, 1),
        BPF_STMT(BPF_RET, ACTION),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {4, steps};
    return count < 2 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) || execvp(words[1], words + 1);
}
