# make             builds build/plainjpg
# make run         installs what it lacks, builds, and watches ./hotfolder
# make test        installs what it lacks, and runs every test (TESTS="..." picks some)
# make test-asan   the tests under AddressSanitizer and UBSan
# make test-tsan   the tests marked `threads`, under ThreadSanitizer
# make test-fresh  tries `make run`, `make test` and the package in a minimal Debian 12 (as root)
# make fuzz        fuzzes each of our own parsers for five minutes
# make bench       times it beside libvips and others (PHOTOS=DIR gives it real photos)
# make bench-flood measures the watcher under 50,000 files at once
# make screenshot  draws docs/status-page.png from a real run
# make lint        runs the linters; `make format` mends the layout
# make install     installs under PREFIX, in DESTDIR; `make uninstall` undoes it
# make deb         builds build/plainjpg_VERSION_ARCH.deb

VERSION := 1.0.0
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
TESTS ?= tests
PREFIX ?= /usr/local
UNIT_DIR ?= $(PREFIX)/lib/systemd/system

# All cores, unless there are several goals, which are meant to run in turn.
ifeq ($(MAKELEVEL)$(word 2,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-print-directory

# Goals that install packages then build in a new make, which sees the new libraries.
NEED := examples/packaging/need.sh

LIBRARIES := glib-2.0 gio-2.0 json-glib-1.0 yaml-0.1 sqlite3 libseccomp libacl libsystemd lcms2 libjpeg libpng libheif \
	libavcodec libavutil libisal libwebp libwebpdemux libtiff-4 libraw_r libjxl libarchive libexif \
	libjxl_threads libopenjp2 OpenEXR librsvg-2.0 cairo libqpdf vips
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
LIBRARY_LIBS := $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null) -lgif -lm

SOURCE_FLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' -I. \
	$(LIBRARY_CFLAGS) -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)
ifdef SANITIZE
SANITIZE_FLAGS := -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

SOURCES := $(sort $(shell find watcher convert config -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
LINK = $(CC) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) -Wl,--as-needed,-z,relro,-z,now \
	-o $@ $^ $(LIBRARY_LIBS)

.PHONY: all libraries run unit-tests test test-asan test-tsan test-fresh screenshot lint format \
	install uninstall deb clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/plainjpg

libraries:
	@command -v $(firstword $(CC)) >/dev/null && pkg-config --exists $(LIBRARIES) 2>/dev/null || { \
		echo "To build, this machine needs these Debian packages; \`make run\` installs them:"; \
		$(NEED) missing build | xargs | fold -s -w 96; exit 1; } >&2

$(BUILD)/%.o: %.c | libraries
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZE_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/libplainjpg.a: $(filter-out %/watcher/main.o,$(OBJECTS))
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/plainjpg: $(BUILD)/watcher/main.o $(BUILD)/libplainjpg.a
	@echo "  LD  $@"
	@$(LINK)

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(BUILD)/libplainjpg.a
	@$(LINK)

unit-tests: $(UNIT_TESTS)

run:
	@$(NEED) install build run
	@$(MAKE) all
	@printf '\nDrop pictures in  %s\nTake JPEGs from   %s\nSee the status in %s\nCtrl-C stops it.\n\n' \
		"$$PWD/hotfolder/inbox" "$$PWD/hotfolder/outbox" "$$PWD/hotfolder/reports/index.html"
	@exec $(BUILD)/plainjpg watch hotfolder

test:
	@$(NEED) install build run deb test
	@$(MAKE) all unit-tests
	PLAINJPG_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -n 4 --dist loadgroup $(TESTS)

test-asan:
	@$(MAKE) test BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS="-O1 -g" \
		TESTS="$(TESTS) -m 'not packaging and not memory'"

test-tsan:
	@$(MAKE) test BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS="-O1 -g" TESTS="$(TESTS) -m threads"

test-fresh: deb
	@$(NEED) install trial
	tests/fresh-debian.sh $(BUILD)/plainjpg_$(VERSION)_*.deb

screenshot: all
	PLAINJPG_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests $(PYTHON) -m support.shop_day docs/status-page.png

C_FILES = $(sort $(shell find watcher convert config tests -name '*.[ch]'))
SHELL_FILES = $(shell grep -rlE '^#!/bin/(ba)?sh' .ci examples tests)

lint: $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(C_FILES)))
	@clang-format --dry-run --Werror $(C_FILES)
	$(PYTHON) -m flake8
	shellcheck $(SHELL_FILES)

$(BUILD)/%.tidy: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo "TIDY  $<"
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) -fno-caret-diagnostics
	@touch $@

format:
	clang-format -i $(C_FILES)

PROGRAM = $(DESTDIR)$(PREFIX)/bin/plainjpg
MAN_PAGE = $(DESTDIR)$(PREFIX)/share/man/man1/plainjpg.1
UNIT = $(DESTDIR)$(UNIT_DIR)/plainjpg.service
DOC_DIR = $(DESTDIR)$(PREFIX)/share/doc/plainjpg
DOCUMENTS = $(wildcard *.md LICENSE docs/*.md docs/*.png docs/*.svg examples/*/plainjpg.yaml \
	examples/*/*.conf examples/*/*.php examples/office-scanner/*.sh)

install: all
	install -D -m 755 $(BUILD)/plainjpg "$(PROGRAM)"
	install -D -m 644 docs/plainjpg.1 "$(MAN_PAGE)"
	install -D -m 644 examples/systemd/plainjpg.service "$(UNIT)"
	sed -i 's|=/usr/bin/plainjpg|=$(PREFIX)/bin/plainjpg|' "$(UNIT)"
	install -d "$(DOC_DIR)"
	@umask 022 && cp --parents $(DOCUMENTS) "$(DOC_DIR)" && chmod -R go+rX "$(DOC_DIR)"

uninstall:
	rm -f "$(PROGRAM)" "$(MAN_PAGE)" "$(UNIT)"
	@# File by file: somebody may have run an example where it lies.
	@[ ! -d "$(DOC_DIR)" ] || { cd "$(DOC_DIR)" && rm -f $(DOCUMENTS) && \
		find "$$PWD" -type d -empty -delete; }

deb:
	@$(NEED) install build deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb/debian/plainjpg PREFIX=/usr UNIT_DIR=/lib/systemd/system
	examples/packaging/build-deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

clean:
	rm -rf $(BUILD)

include tests/fuzz/fuzz.mk tests/bench/bench.mk

-include $(OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
