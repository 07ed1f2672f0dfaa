#!/bin/bash
# fresh-debian.sh PACKAGE.deb
#
# Tries the committed tree and the package as a new user would, each in a minimal Debian 12.
# It needs root and Debian's mirror (MIRROR, for another), and takes some twenty minutes.
set -euo pipefail

if ((EUID != 0)); then
    echo "debootstrap needs root" >&2
    exit 1
fi
package=$(realpath "$1")
cd "$(dirname "$0")/.."
photo=tests/samples/p3-nclx.heic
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

make_systems() {
    debootstrap --variant=minbase bookworm "$work/source" ${MIRROR:+"$MIRROR"} >/dev/null
    cp /etc/hosts "$work/source/etc/"
    # No init runs here, so no package may start its service.
    printf '#!/bin/sh\nexit 101\n' >"$work/source/usr/sbin/policy-rc.d"
    chmod +x "$work/source/usr/sbin/policy-rc.d"
    echo force-unsafe-io >"$work/source/etc/dpkg/dpkg.cfg.d/throwaway"
    install -m 644 "$photo" "$work/source/tmp/photo.heic"
    cp -a "$work/source" "$work/package"
}

try_package() {
    cp "$package" "$work/package/tmp/plainjpg.deb"
    install -m 644 tests/samples/{illustrator-8.ai,notes.jpg} "$work/package/tmp/"
    inside package <<'END'
apt-get -qq update
apt-get -qq install --no-install-recommends /tmp/plainjpg.deb >/dev/null
test -L /etc/systemd/system/multi-user.target.wants/plainjpg.service
service() {
    runuser -u plainjpg -- env LANG=ja_JP.UTF-8 STATE_DIRECTORY=/tmp/state \
        plainjpg watch --once -c /etc/plainjpg/plainjpg.yaml
}
service
install -o plainjpg /tmp/{photo.heic,illustrator-8.ai,notes.jpg} /srv/plainjpg/inbox/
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

try_source() {
    git clone --quiet --no-local . "$work/source/root/plainjpg"
    inside source <<'END'
apt-get -qq update
apt-get -qq install --no-install-recommends git make >/dev/null
cd /root/plainjpg
if make; then exit 1; fi
make run &
until [ -d hotfolder/inbox ]; do kill -0 $!; sleep 5; done 2>/dev/null
cp /tmp/photo.heic hotfolder/inbox/
timeout 60 sh -c 'until [ -s hotfolder/outbox/photo.jpg ]; do sleep 1; done'
END
    inside source <<<'make -C /root/plainjpg test'
}

make_systems
try_package
try_source
echo "Both trials passed."
