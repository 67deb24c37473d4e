VERSION = 1.0.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

all: $(BUILD)/embm $(BUILD)/embm-tex

# Optional libraries. `make OPTIONAL=` builds with none of them. Each that is found defines
# HAVE_<name>; one that is not found takes its files out of the build.
KNOWN = OPENMP EGL JSON ASSIMP MESHOPT ISAL JPEG TIFF EXR WEBP
OPTIONAL ?= $(KNOWN)

OPENMP_LIBS = -fopenmp
OPENMP_HEADER = omp.h
EGL_PACKAGE = egl
EGL_FILES = src/render/gl/context_egl%
JSON_PACKAGE = jansson
JSON_FILES = src/files/mesh/gltf%
ASSIMP_PACKAGE = 'assimp >= 5.2'
ASSIMP_FILES = src/files/mesh/assimp%
MESHOPT_LIBS = -lmeshoptimizer
MESHOPT_HEADER = meshoptimizer.h
MESHOPT_FILES = src/files/mesh/meshopt%
ISAL_PACKAGE = libisal
JPEG_PACKAGE = libjpeg
JPEG_FILES = src/files/image/jpeg%
TIFF_PACKAGE = 'libtiff-4 >= 4.5'
TIFF_FILES = src/files/image/tiff%
EXR_PACKAGE = 'OpenEXR >= 3.1'
EXR_FILES = src/files/image/exr%
WEBP_PACKAGE = libwebp libwebpmux libwebpdemux
WEBP_FILES = src/files/image/webp%

# A library without a pkg-config file is there if a program that includes its header links.
probe = $(if $($1_PACKAGE),$(PKG_CONFIG) --exists $($1_PACKAGE),\
	echo 'int main(void) {}' | $(CC) -include $($1_HEADER) -x c - $($1_LIBS) -o /dev/null)
FOUND := $(foreach o,$(OPTIONAL),$(shell $(call probe,$o) 2>/dev/null && echo $o))
ABSENT := $(foreach o,$(filter-out $(FOUND),$(KNOWN)),$($o_FILES))
PACKAGES := glew x11 cglm libpng zlib $(foreach o,$(FOUND),$($o_PACKAGE))

WARNINGS = -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
FLAGS := $(WARNINGS) $(if $(filter OPENMP,$(FOUND)),-fopenmp,-fopenmp-simd -Wno-unknown-pragmas) \
	-fno-math-errno -fno-trapping-math -Isrc -DCGLM_ALL_UNALIGNED -DEMBM_VERSION='"$(VERSION)"' \
	$(addprefix -DHAVE_,$(FOUND)) \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
LIBS := -Wl,--as-needed -lglut $(shell $(PKG_CONFIG) --libs $(PACKAGES)) \
	$(foreach o,$(FOUND),$($o_LIBS)) -lm
COMPILE = $(CC) $(FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) $(LDLIBS) -o $@

# A file named *_lanes.c is compiled once for each vector width; the program picks at run time.
LANES := 4 $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),8 16)
LANES_8 = -mavx2 -mfma
LANES_16 = $(LANES_8) -mavx512f -mavx512bw -mavx512dq -mavx512vl
objects = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_lanes.c $(ABSENT),$1)) \
	$(foreach n,$(LANES),$(patsubst %.c,$(BUILD)/lanes$n/%.o,$(filter %_lanes.c,$1)))

LIBRARY := $(filter-out src/app/%,$(shell find src -name '*.c' | sort))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/test_*.c))
WITH_PROGRAMS = PATH="$(abspath $(BUILD)):$$PATH"
FILES ?= $(shell find src tools tests $(wildcard examples) -name '*.[ch]')

# Everything is built again when a library has come or gone.
$(BUILD)/found: FORCE
	@$(PKG_CONFIG) --print-errors --exists $(PACKAGES)
	@mkdir -p $(@D) && echo $(VERSION) $(FOUND) >$@.new && { cmp -s $@.new $@ || cp $@.new $@; }

$(BUILD)/%.o: %.c $(BUILD)/found
	@mkdir -p $(@D)
	$(COMPILE)
define lanes_rule
$(BUILD)/lanes$1/%.o: %.c $(BUILD)/found
	@mkdir -p $$(@D)
	$$(COMPILE) -DLANES=$1 -ffp-contract=fast $(LANES_$1)
endef
$(foreach n,$(LANES),$(eval $(call lanes_rule,$n)))

$(BUILD)/embed: $(BUILD)/tools/embed.o
	$(LINK)
$(BUILD)/files.o: $(BUILD)/embed $(wildcard shaders/*/* data/* examples/*)
	$^ | $(CC) -Isrc -x c -c - -o $@
$(BUILD)/libembm.a: $(call objects,$(LIBRARY)) $(BUILD)/files.o
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/embm: $(call objects,$(shell find src/app -name '*.c' | sort)) $(BUILD)/libembm.a
	$(LINK)
$(BUILD)/embm-tex: $(call objects,$(wildcard tools/embm-tex/*.c)) $(BUILD)/libembm.a
	$(LINK)

run: $(BUILD)/embm
	$<

$(TESTS): LDLIBS += -lcmocka
$(TESTS): %: %.o $(call objects,$(wildcard tests/support/*.c) src/app/viewer/motion.c) \
		$(BUILD)/libembm.a
	$(LINK)

# Somebody's port, for the tests of `embm check`. It links nothing of ours.
PORTER := $(if $(and $(filter EGL,$(FOUND)),$(wildcard tests/porter)),$(BUILD)/porter)
$(BUILD)/porter: $(call objects,$(wildcard tests/porter/*.c))
	$(LINK)
$(BUILD)/gallery: $(BUILD)/tools/gallery.o $(BUILD)/libembm.a
	$(LINK)

test: all $(PORTER) $(BUILD)/gallery $(TESTS)
	BUILD=$(abspath $(BUILD)) CORPUS=$(abspath $(CORPUS)) tests/run $(TESTS)

SANITIZE = -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# ASan can follow the exceptions of a library in C++ only if libstdc++ is there from the start.
sanitize:
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)' test \
		LDFLAGS='-rdynamic tests/keep_loaded.c -Wl,--no-as-needed -l:libstdc++.so.6'

FUZZ_SECONDS ?= 600
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tools/fuzz/*.c))
$(FUZZERS): private LDFLAGS += -fsanitize=fuzzer
$(FUZZERS): %: %.o $(call objects,src/app/arguments.c src/app/renderers.c) $(BUILD)/libembm.a
	$(LINK)
fuzzers: $(FUZZERS)
fuzz: all
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang OPTIONAL='JSON MESHOPT' fuzzers \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link -Wno-pass-failed'
	$(WITH_PROGRAMS) tools/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS)

$(BUILD)/baseline: $(BUILD)/tools/bench/baseline.o
	$(LINK)
$(BUILD)/stopwatch: $(BUILD)/tools/bench/stopwatch.o $(BUILD)/libembm.a
	$(LINK)
$(BUILD)/swap_log.so: tools/bench/swap_log.c
	$(CC) $(FLAGS) $(CFLAGS) -shared -fPIC $< -o $@
bench: all $(BUILD)/baseline $(BUILD)/stopwatch $(BUILD)/swap_log.so
	$(WITH_PROGRAMS) tools/bench/run $(abspath $(BUILD)) '$(BENCH)'

pictures: all $(BUILD)/gallery
	$(WITH_PROGRAMS) tools/pictures

MINGW = x86_64-w64-mingw32
WINDOWS_FILES = $(filter examples/d3d9.c tests/d3d9/%.c,$(FILES))
NATIVE_FILES = $(filter-out $(WINDOWS_FILES),$(filter %.c,$(FILES)))
lint:
	clang-format --dry-run --Werror $(FILES)
	shellcheck -x $(shell grep -rlI '^#!/' tools tests .ci)
	$(CC) $(FLAGS) -DLANES=4 -Werror -fsyntax-only $(NATIVE_FILES)
	set -e; for file in $(WINDOWS_FILES); do \
		$(MINGW)-gcc $(WARNINGS) -Werror -fsyntax-only $$file; \
		clang-tidy --quiet $$file -- $(WARNINGS) --target=$(MINGW) -fno-caret-diagnostics; \
	done
	printf '%s\n' $(NATIVE_FILES) | \
		xargs -P 2 -I % clang-tidy --quiet % -- $(FLAGS) -DLANES=4 -fno-caret-diagnostics

$(BUILD)/tools/data/%.o: FLAGS += -ffp-contract=off
GENERATORS := heights room lake paint
.SECONDEXPANSION:
$(BUILD)/make-%: $$(call objects,$$(wildcard tools/data/$$**.c tools/data/common.c))
	$(LINK)
data: $(GENERATORS:%=$(BUILD)/make-%)
	set -e; for generator in $^; do $$generator data; done

ROOT = $(DESTDIR)$(PREFIX)
install: all
	mkdir -p "$(ROOT)/bin" "$(ROOT)/share/man/man1" "$(ROOT)/share/bash-completion/completions"
	set -e; umask 022; for name in embm embm-tex; do \
		install $(BUILD)/$$name "$(ROOT)/bin"; \
		$(BUILD)/$$name --help=man >"$(ROOT)/share/man/man1/$$name.1"; \
		$(BUILD)/$$name --help=bash >"$(ROOT)/share/bash-completion/completions/$$name"; \
	done
uninstall:
	for name in embm embm-tex; do rm -f "$(ROOT)/bin/$$name" "$(ROOT)/share/man/man1/$$name.1" \
		"$(ROOT)/share/bash-completion/completions/$$name"; done

dist:
	mkdir -p $(BUILD)
	git archive --prefix=embm-$(VERSION)/ -o $(BUILD)/embm-$(VERSION).tar.gz HEAD

clean:
	rm -rf $(BUILD)

.PHONY: all run test sanitize fuzzers fuzz bench pictures lint data install uninstall dist clean FORCE
.DELETE_ON_ERROR:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
