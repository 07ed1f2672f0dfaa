#!/bin/bash
# The packages of packages.txt, by purpose.
#
#   need.sh list    PURPOSE...   prints them all
#   need.sh missing PURPOSE...   prints those that are not installed
#   need.sh install PURPOSE...   installs those, saying first what they are
set -euo pipefail

list() {
    awk -v wanted=" $* " 'index(wanted, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' \
        "$(dirname "$0")/packages.txt" | sort -u
}

missing() {
    comm -23 <(list "$@") <(
        dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' 2>/dev/null |
            sed -n 's/^installed //p' | sort -u
    )
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "That takes root, and there is no sudo. As root, run: $*" >&2
        exit 1
    fi
}

# Debian starts a server as it installs it. The tests start their own, on loopback.
switch_off_new_servers() {
    [[ -d /run/systemd/system ]] || return 0
    local package
    for package in "$@"; do
        case $package in
        samba) as_root systemctl disable --now smbd nmbd ;;
        vsftpd) as_root systemctl disable --now vsftpd ;;
        esac
    done
}

install() {
    local packages
    mapfile -t packages < <(missing "$@")
    ((${#packages[@]} > 0)) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian: going on as if the likes of these are here: ${packages[*]}" >&2
        return 0
    fi
    echo "Installing these Debian packages, and what they depend on:"
    echo "${packages[*]}" | fold --spaces --width 96 | sed 's/^/    /'
    # One broken source of somebody else's should not stop the install.
    as_root sh -c "apt-get -qq update; DEBIAN_FRONTEND=noninteractive apt-get -q --yes \
--no-install-recommends --no-remove -o DPkg::Lock::Timeout=300 install ${packages[*]}"
    switch_off_new_servers "${packages[@]}"
}

case ${1-} in
list | missing | install) "$@" ;;
*)
    echo "usage: need.sh list|missing|install PURPOSE..." >&2
    exit 2
    ;;
esac
