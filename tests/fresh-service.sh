#!/bin/bash
# Runs as a throwaway virtual machine boots, for fresh-debian.sh: the package under a real systemd,
# and the manual's own commands for the service and the share.
grep -q fresh-service /proc/cmdline || exit 1
exec >/dev/console 2>&1
set -eux
trap 'journalctl --no-pager -u plainjpg' EXIT
export SYSTEMD_PAGER=cat

# The shell block that follows a heading of a page.
follow() {
    sed -n "/^## $2/,/^\`\`\`\$/p" "/usr/share/doc/plainjpg/docs/$1" | sed '1,/^```sh/d; $d' >/tmp/steps
    bash -ex /tmp/steps
}

as_staff() {
    smbclient //127.0.0.1/photos -U counter%secret -c "$1"
}

wait_for() {
    timeout 180 sh -c "until [ -s '/srv/plainjpg/$1' ]; do sleep 1; done"
}

systemctl start multi-user.target
sudo apt install /opt/plainjpg.deb
systemctl is-active plainjpg
printf 'secret\nsecret\n' | follow share-and-scanner.md 'A Windows share'

sed -i 's/^# language: ja/language: ja/' /etc/plainjpg/plainjpg.yaml
follow install.md 'Running the service'
as_staff 'lcd /opt; cd inbox; mkdir sato; cd sato; put photo.heic; put illustrator-8.ai; put notes.jpg'
wait_for outbox/sato/photo.jpg
wait_for outbox/sato/illustrator-8.jpg
wait_for originals/sato/photo.heic
wait_for quarantine/sato/notes.jpg.reason.txt
as_staff 'get quarantine/sato/notes.jpg.reason.txt -' | grep テキスト
as_staff 'rm outbox/sato/photo.jpg'
plainjpg status | grep 'being watched'
journalctl -u plainjpg | grep 'confined by Landlock'

echo 'wokers: 2' >>/etc/plainjpg/plainjpg.yaml
if systemctl reload plainjpg; then exit 1; fi
sed -i '$d' /etc/plainjpg/plainjpg.yaml

# The order closes after a longer idle time than the watchdog's.
timeout 300 sh -c 'while [ -e /srv/plainjpg/inbox/sato ]; do sleep 1; done'
[[ $(systemctl show --value -p NRestarts plainjpg) == 0 ]]

systemctl kill --kill-whom=main --signal=KILL plainjpg
as_staff 'put /opt/photo.heic inbox/again.heic'
wait_for outbox/again.jpg

dpkg --purge plainjpg
if systemctl is-active plainjpg; then exit 1; fi
cmp /opt/photo.heic /srv/plainjpg/originals/sato/photo.heic
echo 'The service works.'
