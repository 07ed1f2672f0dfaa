#!/bin/bash
# build-deb.sh WORK VERSION DESTINATION
# Makes the package from WORK/debian/plainjpg, which `make deb` has filled by `make install`.
set -euo pipefail
umask 022

here=$(dirname "$(realpath "$0")")
version=$2
architecture=$(dpkg --print-architecture)
package=$(realpath "$3")/plainjpg_${version}_$architecture.deb
maintainer=$(sed -n 's/^Maintainer: //p' "$here/debian/control")
cd "$1"
root=debian/plainjpg
doc=$root/usr/share/doc/plainjpg

strip --remove-section=.comment --remove-section=.note $root/usr/bin/plainjpg
install -D -m 644 "$here/plainjpg.yaml" $root/etc/plainjpg/plainjpg.yaml
mv $doc/LICENSE $doc/copyright
gzip -9n $root/usr/share/man/man1/plainjpg.1

cat >debian/changelog <<END
plainjpg ($version) stable; urgency=medium

  * See NEWS.gz.

 -- $maintainer  $(date --rfc-email --utc --date "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END
gzip -9n <debian/changelog >$doc/changelog.gz
gzip -9n <$doc/CHANGELOG.md >$doc/NEWS.gz
rm $doc/CHANGELOG.md

install -D -m 755 -t $root/DEBIAN "$here"/debian/{postinst,prerm,postrm}
echo /etc/plainjpg/plainjpg.yaml >$root/DEBIAN/conffiles
(cd $root && find usr lib -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

cp "$here/debian/control" debian/
# The libraries that it loads only when a file needs them are named by a stand-in that links them.
mkdir -p loaded/DEBIAN
cc -shared -o loaded/all.so -Wl,--no-as-needed -lavcodec -lheif -ljxl -lrsvg-2
dpkg-shlibdeps --warnings=0 $root/usr/bin/plainjpg loaded/all.so
dpkg-gencontrol -P$root -Vrun:Depends="$("$here/need.sh" list run | paste -sd,)"
chmod -R u+rwX,go=rX,g-s $root
dpkg-deb --root-owner-group --build $root "$package"
