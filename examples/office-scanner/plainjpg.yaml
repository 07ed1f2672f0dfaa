# An office scanner that saves PDFs and TIFFs to a share. Each page becomes a JPEG, filed by day.
#
#   plainjpg watch examples/office-scanner

language: en
reports: reports

folders:
  - inbox: scans
    outbox: pages
    quarantine: refused
    originals: originals
    orders: off               # the scanner's subfolders are permanent
    quiet: 30 s               # longer than anyone takes to feed the next sheet
    filename_encoding: CP932  # what Japanese scanners send over FTP
    ignore: ["*.log", "*.xml"]
    dpi: 200
    on_done: [./log-scan.sh]
    outputs:
      - {name: "{date}/{dir}/{stem}-p{page}.jpg", quality: 85}
