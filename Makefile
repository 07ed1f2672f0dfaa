# make        builds build/plainjpg
# make test   runs every test
# make lint   runs the linters

VERSION := 1.0.0
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3

LIBRARIES := glib-2.0 gio-2.0 json-glib-1.0 yaml-0.1 sqlite3 libseccomp lcms2 libjpeg vips libheif \
	libavcodec libavutil libwebp libwebpdemux libtiff-4 libraw_r libjxl libarchive libexif
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
LIBRARY_LIBS := $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null) -lm

SOURCE_FLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' -I. \
	$(LIBRARY_CFLAGS) -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror
ifdef SANITIZE
SANITIZE_FLAGS := -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

SOURCES := $(sort $(shell find watcher convert config -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
LINK = $(CC) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LIBRARY_LIBS)

.PHONY: all unit-tests test lint format clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/plainjpg

$(BUILD)/%.o: %.c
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

test: all unit-tests
	PLAINJPG_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -n 4 tests

C_FILES = $(sort $(shell find watcher convert config tests -name '*.[ch]'))

lint: $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(C_FILES)))
	clang-format --dry-run --Werror $(C_FILES)
	$(PYTHON) -m flake8

$(BUILD)/%.tidy: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo "TIDY  $<"
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) -fno-caret-diagnostics
	@touch $@

format:
	clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
