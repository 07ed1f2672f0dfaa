# Fuzzes, one after another, each reader that parses bytes itself, under ASan and UBSan.
# The seeds are the test samples whose names begin with the reader's. A finding is left in
# build/fuzz/, and `build/fuzz/fuzz-READER FILE` runs it again.

FUZZ_READERS ?= jpeg heif png bmp psd tiff raw web pdf postscript
FUZZ_SECONDS ?= 300

.PHONY: fuzz fuzz-targets

fuzz:
	@$(NEED) install build test fuzz
	@$(MAKE) fuzz-targets BUILD=$(BUILD)/fuzz CC=clang CFLAGS="-O1 -g" \
		SANITIZE=address,undefined,fuzzer-no-link
	@mkdir -p $(BUILD)/fuzz/seeds
	@PYTHONPATH=tests $(PYTHON) -m support.samples.catalogue $(BUILD)/fuzz/seeds
	@cd $(BUILD)/fuzz && for reader in $(FUZZ_READERS); do \
		mkdir -p corpus/$$reader && cp seeds/$$reader* corpus/$$reader && \
		./fuzz-$$reader corpus/$$reader -artifact_prefix=$$reader- -max_len=65536 -timeout=60 \
			-max_total_time=$(FUZZ_SECONDS) -verbosity=0 -print_final_stats=1 || exit 1; \
	done

fuzz-targets: $(FUZZ_READERS:%=$(BUILD)/fuzz-%)

$(BUILD)/fuzz-%: tests/fuzz/fuzz_reader.c $(filter $(BUILD)/convert/%,$(OBJECTS))
	@echo "  LD  $@"
	@$(LINK) $(SOURCE_FLAGS) -DREADER=$*_reader -fsanitize=fuzzer
