VERSION = 2.0.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

# What differs between systems: the files that are left out, flags, and the libraries of GL.
MACHINE := $(shell $(CC) -dumpmachine)
ifneq ($(filter %mingw32 %windows-gnu,$(MACHINE)),)
EXE = .exe
FOREIGN = src/system/posix% %_glx.c %_x11.c %_macos.c
UNUSED = EGL
SYSTEM_FLAGS = -Wa,-muse-unaligned-vector-move # see system_alloc() in src/system/windows.c
GL_LIBS = -lfreeglut -lglew32 -lopengl32 -lgdi32
else ifneq ($(findstring darwin,$(MACHINE)),)
BREW := $(shell brew --prefix)
FOREIGN = src/system/windows% %_wgl.c %_windows.c %_glx.c %_x11.c
UNUSED = EGL
SYSTEM_FLAGS = -DGL_SILENCE_DEPRECATION -isystem $(BREW)/include
SYSTEM_LIBS = -Wl,-dead_strip_dylibs -L$(BREW)/lib
GL_LIBS = -lGLEW -framework GLUT -framework OpenGL
else
FOREIGN = src/system/windows% %_wgl.c %_windows.c %_macos.c
SYSTEM_FLAGS = $(if $(filter i%86,$(subst -, ,$(MACHINE))),-msse2 -mfpmath=sse)
SYSTEM_LIBS = -Wl,--as-needed
GL_LIBS = -lglut -lGLEW -lGL -lX11
endif

PROGRAMS = $(BUILD)/embm$(EXE) $(BUILD)/embm-tex$(EXE)
all: $(PROGRAMS)

# Optional libraries. `make OPTIONAL=` builds with none of them. Each that is found defines
# HAVE_<name>; one that is not found takes its files out of the build.
KNOWN = EGL JSON ASSIMP MESHOPT ISAL JPEG TIFF EXR WEBP
OPTIONAL ?= $(KNOWN)

# GL stands for freeglut and GLEW. `make GL=` builds without them, and so without a window.
GL ?= GL
GL_HEADER = GL/glew.h
GL_FILES = src/render/gl/% src/app/window/% src/app/viewer/% src/app/play% src/app/renderers_gl.c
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
	trial=$$(mktemp -d); trap 'rm -r "$$trial"' EXIT; echo 'int main(void) {}' | \
	$(CC) $(SYSTEM_FLAGS) $(CPPFLAGS) -include $($1_HEADER) -x c - -o "$$trial/a" \
		$(LDFLAGS) $(SYSTEM_LIBS) $($1_LIBS))
FOUND := $(foreach o,$(GL) $(filter-out $(UNUSED),$(filter $(OPTIONAL),$(KNOWN))),\
	$(shell $(call probe,$o) 2>/dev/null && echo $o))
ABSENT := $(foreach o,$(filter-out $(FOUND),GL $(KNOWN)),$($o_FILES)) $(FOREIGN) \
	$(if $(filter GL,$(FOUND)),src/app/without_gl.c)
PACKAGES := cglm libpng zlib $(foreach o,$(FOUND),$($o_PACKAGE))

# clang would warn of each loop marked `omp simd` that it leaves scalar.
WARNINGS = -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-pass-failed
FLAGS := $(WARNINGS) $(SYSTEM_FLAGS) -pthread -fopenmp-simd \
	-fno-math-errno -fno-trapping-math -Isrc -DCGLM_ALL_UNALIGNED -DEMBM_VERSION='"$(VERSION)"' \
	$(addprefix -DHAVE_,$(FOUND)) \
	$(patsubst -I%,-isystem%,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
LIBS := $(SYSTEM_LIBS) $(shell $(PKG_CONFIG) --libs $(PACKAGES)) \
	$(foreach o,$(FOUND),$($o_LIBS)) -pthread -lm
COMPILE = $(CC) $(FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(filter-out %.a,$^) $(filter %.a,$^) $(LIBS) $(LDLIBS) -o $@

# A file named *_lanes.c is compiled once for each vector width; the program picks at run time.
LANES := 4 $(if $(filter x86_64%,$(MACHINE)),8 16)
LANES_8 = -mavx2 -mfma
LANES_16 = $(LANES_8) -mavx512f -mavx512bw -mavx512dq -mavx512vl
objects = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_lanes.c $(ABSENT),$1)) \
	$(foreach n,$(LANES),$(patsubst %.c,$(BUILD)/lanes$n/%.o,$(filter %_lanes.c,$1)))

LIBRARY := $(filter-out src/app/% src/web/%,$(shell find src -name '*.c' | sort))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/test_*.c))
WITH_PROGRAMS = PATH="$(abspath $(BUILD)):$$PATH"
FILES ?= $(shell find src tools tests $(wildcard examples) -name '*.[ch]')

# Everything is built again when a library has come or gone.
$(BUILD)/found: FORCE
	@$(PKG_CONFIG) --print-errors --exists $(PACKAGES)
	@mkdir -p $(@D) && echo $(VERSION) $(FOUND) >$@.new && { cmp -s $@.new $@ || cp $@.new $@; }
	@$(if $(filter-out $(FOUND),$(GL)),echo 'No freeglut or no GLEW: embm gets no window and no GL.')

$(BUILD)/%.o: %.c $(BUILD)/found
	@mkdir -p $(@D)
	$(COMPILE)
define lanes_rule
$(BUILD)/lanes$1/%.o: %.c $(BUILD)/found
	@mkdir -p $$(@D)
	$$(COMPILE) -DLANES=$1 -ffp-contract=fast $(LANES_$1)
endef
$(foreach n,$(LANES),$(eval $(call lanes_rule,$n)))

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

# Cross builds, on Debian. `tools/bootstrap packages windows i386` gathers their libraries.
MINGW = x86_64-w64-mingw32
cross = BUILD=$(BUILD)/$@ CC=$1-gcc AR=$1-ar HOST_CC='$(CC)' \
	PKG_CONFIG='PKG_CONFIG_LIBDIR=build/libraries/$@/pkgconfig PKG_CONFIG_PATH= $(PKG_CONFIG)'
windows:
	$(MAKE) $(call cross,$(MINGW))
	tools/cross dlls build/libraries/$@ $(BUILD)/$@/*.exe
i386:
	$(MAKE) $(call cross,i686-linux-gnu) GL= OPTIONAL=JSON LDFLAGS=-static

$(TESTS): LDLIBS += -lcmocka
$(TESTS): %: %.o $(call objects,$(wildcard tests/support/*.c) src/app/viewer/motion.c) \
		$(BUILD)/libembm.a
	$(LINK)
$(BUILD)/tests/test_check_port: $(call objects,$(wildcard tests/porter/*.c))

$(BUILD)/gallery: $(BUILD)/tools/gallery.o $(BUILD)/libembm.a
	$(LINK)

CROSS ?= $(foreach name,windows i386,$(if $(wildcard build/libraries/$(name)/*/cglm.pc),$(name)))
test: all $(CROSS) $(BUILD)/gallery $(TESTS)
	BUILD=$(abspath $(BUILD)) CORPUS=$(abspath $(CORPUS)) tests/run $(TESTS)

SANITIZE = -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# ASan can follow the exceptions of a library in C++ only if libstdc++ is there from the start.
sanitize:
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)' CROSS= test \
		LDFLAGS='-rdynamic tests/keep_loaded.c -Wl,--no-as-needed -l:libstdc++.so.6'

FUZZ_SECONDS ?= 600
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tools/fuzz/*.c))
$(FUZZERS): %: %.o $(call objects,src/app/arguments.c $(wildcard src/app/renderers*.c)) \
		$(BUILD)/libembm.a
	$(LINK) -fsanitize=fuzzer
fuzzers: $(FUZZERS)
fuzz: all
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang OPTIONAL='JSON MESHOPT' fuzzers \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'
	$(WITH_PROGRAMS) tools/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS)

$(BUILD)/baseline: LDLIBS += -lGLU
$(BUILD)/baseline: $(BUILD)/tools/bench/baseline.o
	$(LINK)
$(BUILD)/stopwatch: $(BUILD)/tools/bench/stopwatch.o $(BUILD)/libembm.a
	$(LINK)
$(BUILD)/stb_bc1: LDLIBS += -lstb -fopenmp
$(BUILD)/tools/bench/stb_bc1.o: FLAGS += -fopenmp
$(BUILD)/stb_bc1: $(BUILD)/tools/bench/stb_bc1.o
	$(LINK)
$(BUILD)/swap_log.so: tools/bench/swap_log.c
	$(CC) $(FLAGS) $(CFLAGS) -shared -fPIC $< -o $@
bench: all $(addprefix $(BUILD)/,baseline stopwatch stb_bc1 swap_log.so)
	$(WITH_PROGRAMS) tools/bench/run $(abspath $(BUILD)) '$(BENCH)'

ifneq ($(filter web%,$(MAKECMDGOALS)),)
include src/web/web.mk
endif

pictures: all $(BUILD)/gallery
	$(WITH_PROGRAMS) tools/pictures

# Our files that `make windows` has no library for are compiled for Windows with Debian's headers.
NATIVE_FILES = $(filter-out src/web/% $(WINDOWS_FILES),$(filter %.c,$(FILES)))
WINDOWS_FILES = $(filter examples/d3d9.c tests/d3d9/%.c src/system/windows%.c %_wgl.c %_windows.c,\
	$(FILES))
UNBUILT_FILES = $(filter-out %_egl.c %_glx.c %_x11.c %_macos.c,\
	$(filter $(GL_FILES) $(ASSIMP_FILES) $(MESHOPT_FILES) $(EXR_FILES),$(NATIVE_FILES)))
WINDOWS_FLAGS = $(filter-out %-linux-gnu,$(FLAGS)) -idirafter /usr/include
lint:
	clang-format --dry-run --Werror $(FILES)
	shellcheck -x $(shell grep -rlI '^#!/' tools tests .ci src)
	printf '%s\n' $(NATIVE_FILES) | xargs -P 2 -I % $(CC) $(FLAGS) -DLANES=4 -Werror -fsyntax-only %
	printf '%s\n' $(WINDOWS_FILES) $(UNBUILT_FILES) | \
		xargs -P 2 -I % $(MINGW)-gcc $(WINDOWS_FLAGS) -Werror -fsyntax-only %
	printf '%s\n' $(WINDOWS_FILES) | xargs -P 2 -I % \
		clang-tidy --quiet % -- $(WINDOWS_FLAGS) --target=$(MINGW) -fno-caret-diagnostics
	printf '%s\n' $(NATIVE_FILES) | \
		xargs -P 2 -I % clang-tidy --quiet % -- $(FLAGS) -DLANES=4 -fno-caret-diagnostics

$(BUILD)/tools/data/%.o: FLAGS += -ffp-contract=off -fopenmp
GENERATORS := heights room lake paint
.SECONDEXPANSION:
$(BUILD)/make-%: $$(call objects,$$(wildcard tools/data/$$**.c tools/data/common.c))
	$(LINK) -fopenmp
data: $(GENERATORS:%=$(BUILD)/make-%)
	set -e; for generator in $^; do $$generator data; done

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

dist:
	mkdir -p $(BUILD)
	git archive --prefix=embm-$(VERSION)/ -o $(BUILD)/embm-$(VERSION).tar.gz HEAD

clean:
	rm -rf $(BUILD)

.PHONY: all run windows i386 test sanitize fuzzers fuzz bench pictures lint data install \
	uninstall dist clean FORCE
.DELETE_ON_ERROR:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
