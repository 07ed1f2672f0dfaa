/* Copies a folder's access to what is made in it. */
#include "watcher/files/access.h"

#include <acl/libacl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

/* Adds a named user or group, with rights as in a mode's last digit. */
static void grant(acl_t *acl, acl_tag_t tag, id_t who, mode_t rights)
{
    acl_entry_t entry;
    acl_permset_t permissions;
    if (acl_create_entry(acl, &entry) == 0 && acl_get_permset(entry, &permissions) == 0) {
        acl_set_tag_type(entry, tag);
        acl_set_qualifier(entry, &who);
        acl_add_perm(permissions, rights & S_IRWXO);
        if (acl_calc_mask(acl) != 0 || acl_valid(*acl) != 0) {
            acl_delete_entry(*acl, entry); /* it was named already */
        }
    }
}

/* Returns the mode that goes with the ACL, whose group bits are the ACL's mask. */
static mode_t inherit_acl(int fd, int parent, const struct stat *made, const struct stat *folder)
{
    mode_t mode = folder->st_mode & ACCESSPERMS;
    acl_t acl = acl_get_fd(parent);
    if (acl == NULL) {
        return mode;
    }
    /* An ordinary user cannot give a file away, so the folder's owner and group are named. */
    mode_t owner = mode >> 6 & S_IRWXO, group = mode >> 3 & S_IRWXO, others = mode & S_IRWXO;
    if (made->st_uid != folder->st_uid && folder->st_uid != 0 && owner != others) {
        grant(&acl, ACL_USER, folder->st_uid, owner);
    }
    if (made->st_gid != folder->st_gid && group != others) {
        grant(&acl, ACL_GROUP, folder->st_gid, group);
    }
    if (acl_set_fd(fd, acl) == 0) {
        acl_equiv_mode(acl, &mode);
    }
    acl_free(acl);
    return mode;
}

static bool take_owner(int fd, const struct stat *made, const struct stat *folder)
{
    return (made->st_uid != folder->st_uid || made->st_gid != folder->st_gid) &&
           (fchown(fd, folder->st_uid, folder->st_gid) == 0 ||
            fchown(fd, (uid_t)-1, folder->st_gid) == 0);
}

void access_inherit(int fd, int parent)
{
    struct stat made, folder;
    if (fstat(fd, &made) != 0 || fstat(parent, &folder) != 0) {
        return;
    }
    /* A file with a second name is not one that we made, and that name may lie outside. */
    if (!S_ISDIR(made.st_mode) && made.st_nlink != 1) {
        return;
    }
    if (take_owner(fd, &made, &folder)) {
        fstat(fd, &made);
    }
    mode_t mode = inherit_acl(fd, parent, &made, &folder) | S_IRWXU;
    fchmod(fd, S_ISDIR(made.st_mode) ? mode | (folder.st_mode & S_ISGID) : mode & DEFFILEMODE);
}
