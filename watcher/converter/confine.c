/* Takes away a converter's privileges and its view of the files. */
#include "watcher/converter/confine.h"

#include "watcher/files/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NOBODY = 65534 };

#define READ_FILE LANDLOCK_ACCESS_FS_READ_FILE
#define READ_TREE (READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define RUN_TREE (READ_TREE | LANDLOCK_ACCESS_FS_EXECUTE)
#define TRUNCATE_FILE (1ULL << 14) /* newer than Debian 12's headers */
#define WRITE_FILE (READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | TRUNCATE_FILE)
#define SCRATCH                                                                                    \
    (READ_TREE | WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE)

static const struct {
    const char *path;
    uint64_t rights;
} allowed[] = {
    {"/usr", RUN_TREE},
    {"/lib", RUN_TREE},
    {"/lib64", RUN_TREE},
    {"/etc/ld.so.cache", READ_FILE},
    {"/etc/fonts", READ_TREE},
    {"/var/cache/fontconfig", READ_TREE},
    {"/etc/ghostscript", READ_TREE},
    {"/var/lib/ghostscript", READ_TREE},
    {"/etc/papersize", READ_FILE},
    {"/etc/paperspecs", READ_FILE},
    {"/dev/urandom", READ_FILE},
    {"/dev/null", WRITE_FILE},
    {".", SCRATCH},
#ifdef __SANITIZE_ADDRESS__
    {"/proc", READ_TREE}, /* its reports read the memory map */
#endif
};

int confine_landlock_abi(void)
{
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return abi < 0 ? 0 : (int)abi;
}

/* Versions 2, 3 and 5 each added one right to the first thirteen. */
static uint64_t rights_known_to(int abi)
{
    int count = 13 + (abi >= 2) + (abi >= 3) + (abi >= 5);
    return (1ULL << count) - 1;
}

static bool restrict_files(int abi)
{
    struct landlock_ruleset_attr handled = {.handled_access_fs = rights_known_to(abi)};
    AUTO_CLOSE int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    for (size_t i = 0; rules >= 0 && i < G_N_ELEMENTS(allowed); i++) {
        AUTO_CLOSE int fd = open(allowed[i].path, O_PATH | O_CLOEXEC);
        struct landlock_path_beneath_attr rule = {allowed[i].rights & rights_known_to(abi), fd};
        if (fd >= 0 &&
            syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
            return false;
        }
    }
    return rules >= 0 && syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}

static bool drop_privileges(void)
{
    /* In a container where root cannot give a file away, it has no other user to become. */
    if (geteuid() == 0 && chown(".", NOBODY, NOBODY) == 0 &&
        (setgroups(0, NULL) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0)) {
        return false;
    }
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capset, &header, none) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

bool confine(int abi)
{
    return drop_privileges() && (abi == 0 || restrict_files(abi)) && confine_system_calls();
}

char *confine_description(void)
{
    int abi = confine_landlock_abi();
    if (abi == 0) {
        return g_strdup("converters are confined by seccomp only: this kernel has no Landlock, so "
                        "they have no network, but can reach the files that their user can");
    }
    return g_strdup_printf("converters are confined by Landlock (ABI %d) and seccomp", abi);
}
