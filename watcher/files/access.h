/* Whoever may use a folder may use what plainjpg makes in it. */
#pragma once

/*
 * Gives a new file or folder its parent's owner, group, mode and ACL, as far as this process and
 * the filesystem allow. What they do not allow is no fault: a CIFS mount fixes all of these.
 */
void access_inherit(int fd, int parent);
