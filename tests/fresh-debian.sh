#!/bin/bash
# fresh-debian.sh PACKAGE.deb [package] [service] [source]
#
# Tries the committed tree and the package as a new user would, each in a minimal Debian 12.
# The service's is booted in QEMU, for Debian's own kernel and systemd.
# It needs root and Debian's mirror (MIRROR, for another), and takes some twenty minutes.
set -euo pipefail

if ((EUID != 0)); then
    echo "debootstrap needs root" >&2
    exit 1
fi
package=$(realpath "$1")
shift
(($# > 0)) || set -- package service source
cd "$(dirname "$0")/.."
work=$(mktemp -d /var/tmp/plainjpg-fresh.XXXXXX)
trap 'rm -rf --one-file-system "$work"' EXIT

# Runs stdin in a system. Its mounts and its processes end with it.
inside() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork --kill-child sh -ec '
        mount --bind "$1" "$1"
        mount -t proc proc "$1/proc"
        mount --rbind /sys "$1/sys"
        mount --rbind /dev "$1/dev"
        exec chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
            bash -euxc "$2"' sh "$work/$1" "$(cat)" </dev/null
}

make_base() {
    debootstrap --variant=minbase bookworm "$work/base" ${MIRROR:+"$MIRROR"} >/dev/null
    cp /etc/hosts "$work/base/etc/"
    # No init runs here, so no package may start its service.
    printf '#!/bin/sh\nexit 101\n' >"$work/base/usr/sbin/policy-rc.d"
    chmod +x "$work/base/usr/sbin/policy-rc.d"
    echo force-unsafe-io >"$work/base/etc/dpkg/dpkg.cfg.d/throwaway"
    install -m 644 "$package" "$work/base/opt/plainjpg.deb"
    install -m 644 tests/samples/p3-nclx.heic "$work/base/opt/photo.heic"
    install -m 644 tests/samples/{illustrator-8.ai,notes.jpg} "$work/base/opt/"
}

try_package() {
    inside package <<'END'
apt-get -qq update
apt-get -qq install --no-install-recommends /opt/plainjpg.deb >/dev/null
test -L /etc/systemd/system/multi-user.target.wants/plainjpg.service
service() {
    runuser -u plainjpg -- env LANG=ja_JP.UTF-8 plainjpg watch --once -c /etc/plainjpg/plainjpg.yaml
}
service
install -o plainjpg /opt/{photo.heic,illustrator-8.ai,notes.jpg} /srv/plainjpg/inbox/
service || test $? = 1
test -s /srv/plainjpg/outbox/photo.jpg
test -s /srv/plainjpg/outbox/illustrator-8.jpg
grep テキスト /srv/plainjpg/quarantine/notes.jpg.reason.txt
before=$(find /srv -type f -exec md5sum {} +)
apt-get -qq purge plainjpg
test ! -e /etc/plainjpg
test "$before" = "$(find /srv -type f -exec md5sum {} +)"
END
}

try_service() {
    inside service <<'END'
apt-get -qq update
apt-get -qq satisfy --no-install-recommends "$(dpkg-deb --field /opt/plainjpg.deb Depends)" \
    'linux-image-cloud-amd64, systemd-sysv, dbus, sudo, samba, smbclient' >/dev/null
apt-get clean
rm /usr/sbin/policy-rc.d
END
    install tests/fresh-service.sh "$work/service/opt/"
    mkfs.ext4 -q -d "$work/service" "$work/disk" 4G
    local boot="root=/dev/vda rw console=ttyS0 quiet systemd.default_timeout_start_sec=600"
    boot+=" systemd.run=/opt/fresh-service.sh systemd.run_success_action=poweroff-force"
    boot+=" systemd.run_failure_action=poweroff-force"
    # One would take the console away, and the other wait for a network.
    boot+=" systemd.mask=serial-getty@ttyS0.service systemd.mask=nmbd.service"
    timeout 30m qemu-system-x86_64 -cpu max -m 2G -nographic -no-reboot -nic none \
        -drive "file=$work/disk,format=raw,if=virtio,cache=unsafe" -append "$boot" \
        -kernel "$work/service/vmlinuz" -initrd "$work/service/initrd.img" </dev/null |
        tee "$work/console"
    grep -q '^The service works' "$work/console"
}

try_source() {
    git clone --quiet --no-local . "$work/source/root/plainjpg"
    inside source <<'END'
apt-get -qq update
apt-get -qq install --no-install-recommends git make >/dev/null
cd /root/plainjpg
if make; then exit 1; fi
make run &
until [ -d hotfolder/inbox ]; do kill -0 $!; sleep 5; done 2>/dev/null
cp /opt/photo.heic hotfolder/inbox/
timeout 60 sh -c 'until [ -s hotfolder/outbox/photo.jpg ]; do sleep 1; done'
END
    inside source <<<'make -C /root/plainjpg test'
}

make_base
for trial in "$@"; do
    cp -a "$work/base" "$work/$trial"
    "try_$trial"
    echo "The $trial trial passed."
done
