# The benchmark. PHOTOS is a folder of real photos; what it lacks is made.
# BENCH_OPTIONS='--only HEIC --rounds 1' narrows it; see `python3 -m bench.speed --help` in tests/.

PHOTOS ?= $(wildcard ../shared/corpus)
BENCH_DIR = $(abspath $(BUILD))/bench

.PHONY: bench

bench:
	@$(NEED) install build run bench
	@$(MAKE) all $(BENCH_DIR)/peer
	@cd tests && PLAINJPG_BUILD=$(abspath $(BUILD)) $(PYTHON) -m bench.speed \
		$(addprefix --photos ,$(abspath $(PHOTOS))) $(BENCH_OPTIONS)

# The newest libvips where micromamba can bring it, else Debian's.
$(BENCH_DIR)/vips:
	@if command -v micromamba >/dev/null; then \
		micromamba create -q -y -p $@ -c conda-forge 'libvips=8.18' libheif glib expat zlib; \
	else mkdir -p $@/bin && ln -s /usr/bin/vips $@/bin/vips; fi

$(BENCH_DIR)/peer: tests/bench/peer.c | $(BENCH_DIR)/vips
	@echo "  LD  $@"
	@$(CC) -O2 -D_GNU_SOURCE -o $@ $< -Wl,-rpath,$|/lib \
		$$(PKG_CONFIG_PATH=$|/lib/pkgconfig pkg-config --cflags --libs vips)

.PHONY: bench-flood

bench-flood:
	@$(NEED) install build run bench
	@$(MAKE) all
	@cd tests && PLAINJPG_BUILD=$(abspath $(BUILD)) $(PYTHON) -m bench.flood
