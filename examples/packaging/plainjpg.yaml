# The service's settings. Every key is in /usr/share/doc/plainjpg/docs/config.md.
# After a change: systemctl reload plainjpg
# The service may write under /srv, /mnt and /media.

# language: ja    # for reason files and reports; by default from the system's locale
state: /var/lib/plainjpg    # said here so that `sudo plainjpg status` finds it too
reports: /srv/plainjpg/reports

folders:
  - inbox: /srv/plainjpg/inbox
    outbox: /srv/plainjpg/outbox
    quarantine: /srv/plainjpg/quarantine
    originals: /srv/plainjpg/originals
    # keep_originals: 30d    # by default, for ever
    outputs:
      - {name: "{dir}/{stem}.jpg", quality: 92}
      - {name: "thumbs/{dir}/{stem}.jpg", max: 320}
