VERSION = 3.0.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

# Sets the system's flags, and finds the libraries: FOUND, PACKAGES and LEFT_OUT_FILES.
include tools/make/detect.mk

.DEFAULT_GOAL = all
all: $(BUILD)/embm$(EXE) $(BUILD)/embm-tex$(EXE)

# clang would warn of each loop marked `omp simd` that it leaves scalar.
WARNINGS = -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-pass-failed
FLAGS := $(WARNINGS) $(SYSTEM_FLAGS) -pthread -fopenmp-simd \
	-ffp-contract=off -fno-math-errno -fno-trapping-math \
	-Isrc -DCGLM_ALL_UNALIGNED -DEMBM_VERSION='"$(VERSION)"' \
	$(addprefix -DHAVE_,$(FOUND)) \
	$(patsubst -I%,$(LIBRARY_HEADERS)%,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
LIBS := $(SYSTEM_LIBS) $(shell $(PKG_CONFIG) --libs $(PACKAGES)) \
	$(foreach o,$(FOUND),$($o_LIBS)) -pthread -lm
COMPILE = $(CC) $(FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(filter-out %.a,$^) $(filter %.a,$^) $(LIBS) $(LDLIBS) -o $@

# A file named *_lanes.c is compiled once for each vector width; the program picks at run time.
LANES := 4 $(if $(filter x86_64%,$(MACHINE)),8 16)
LANES_8 = -mavx2 -mfma
LANES_16 = $(LANES_8) -mavx512f -mavx512bw -mavx512dq -mavx512vl
objects = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_lanes.c $(LEFT_OUT_FILES),$1)) \
	$(foreach n,$(LANES),$(patsubst %.c,$(BUILD)/lanes$n/%.o,$(filter %_lanes.c,$1)))

LIBRARY := $(filter-out src/app/% src/web/%,$(shell find src -name '*.c' | sort))

$(BUILD)/%.o: %.c $(BUILD)/found
	@mkdir -p $(@D)
	$(COMPILE)
define lanes_rule
$(BUILD)/lanes$1/%.o: %.c $(BUILD)/found
	@mkdir -p $$(@D)
	$$(COMPILE) -DLANES=$1 -ffp-contract=fast $(LANES_$1)
endef
$(foreach n,$(LANES),$(eval $(call lanes_rule,$n)))

# shaders/, data/ and examples/ are compiled into the programs.
HOST_CC ?= $(CC)
$(BUILD)/embed: tools/embed.c
	@mkdir -p $(@D)
	$(HOST_CC) -O2 $< -o $@
$(BUILD)/files.o: $(BUILD)/embed $(wildcard shaders/*/* data/* examples/*)
	$^ | $(CC) -Isrc -x c -c - -o $@
$(BUILD)/libembm.a: $(call objects,$(LIBRARY)) $(BUILD)/files.o
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/embm$(EXE): $(call objects,$(shell find src/app -name '*.c' | sort)) $(BUILD)/libembm.a
	$(LINK)
$(BUILD)/embm-tex$(EXE): $(call objects,$(wildcard tools/embm-tex/*.c)) $(BUILD)/libembm.a
	$(LINK)

run: $(BUILD)/embm$(EXE)
	$<

TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/test_*.c))
$(TESTS): LDLIBS += -lcmocka
$(TESTS): %: %.o $(call objects,$(wildcard tests/support/*.c) src/app/viewer/motion.c) \
		$(BUILD)/libembm.a
	$(LINK)
$(BUILD)/tests/test_check_edits: $(BUILD)/tests/edits/edits.o
$(BUILD)/tests/test_check_port: $(call objects,$(wildcard tests/porter/*.c))

$(BUILD)/tests/test_fixed_function: $(BUILD)/tests/fixed/trial.o

$(BUILD)/gallery: $(BUILD)/tools/gallery.o $(BUILD)/libembm.a
	$(LINK)

CROSS ?= $(foreach name,windows i386,$(if $(wildcard build/libraries/$(name)/*/cglm.pc),$(name)))
test: all $(CROSS) $(BUILD)/gallery $(TESTS)
	BUILD=$(abspath $(BUILD)) CORPUS=$(abspath $(CORPUS)) tests/run $(TESTS)

ROOT = $(DESTDIR)$(PREFIX)
install: all
	mkdir -p "$(ROOT)/bin" "$(ROOT)/share/man/man1" "$(ROOT)/share/bash-completion/completions"
	set -e; umask 022; for name in embm embm-tex; do \
		install $(BUILD)/$$name$(EXE) "$(ROOT)/bin"; \
		$(BUILD)/$$name --help=man >"$(ROOT)/share/man/man1/$$name.1"; \
		$(BUILD)/$$name --help=bash >"$(ROOT)/share/bash-completion/completions/$$name"; \
	done
uninstall:
	for name in embm embm-tex; do rm -f "$(ROOT)/bin/$$name$(EXE)" \
		"$(ROOT)/share/man/man1/$$name.1" "$(ROOT)/share/bash-completion/completions/$$name"; done

clean:
	rm -rf $(BUILD)

# Lint, sanitizers, fuzzers, benchmarks, cross builds, the page, and the generators of data/.
include tools/make/develop.mk

.PHONY: all run test install uninstall clean FORCE
.DELETE_ON_ERROR:
-include $(shell find $(addprefix $(BUILD)/,src lanes* tools tests) -name '*.d' 2>/dev/null)
