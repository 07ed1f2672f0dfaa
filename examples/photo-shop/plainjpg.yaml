# A photo shop. Staff put each customer's folder or zip in 受付 (the inbox). Every picture comes
# out as an L print, a 2L print and a thumbnail, unless its subfolder asks for something else.
#
#   plainjpg watch examples/photo-shop

language: ja
reports: 状況             # the status page, and a contact sheet for each order

folders:
  - inbox: 受付
    outbox: プリント
    quarantine: 要確認
    originals: 元データ
    keep_originals: 30d   # customers' files are deleted after a month
    orders: 2m
    outputs:
      # Some minilabs "correct" any picture that has a camera's Exif.
      - {name: "{dir}/L/{stem}.jpg", print: L, quality: 95, exif: false}
      - {name: "{dir}/2L/{stem}.jpg", print: 2L, quality: 95, exif: false}
      - {name: "{dir}/thumbs/{stem}.jpg", max: 320}
    rules:
      # Postcards have a design up to their edges: nothing may be cropped.
      - match: "**/はがき/*"
        dpi: 350
        outputs:
          - {name: "{dir}/{stem}.jpg", print: はがき, fit: pad, dpi: 350, quality: 95}
      # Copies to send by mail.
      - match: "**/メール/*"
        outputs:
          - {name: "{dir}/{stem}.jpg", max: 2048, max_bytes: 500KB}
