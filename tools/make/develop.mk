# The targets for working on embm, which docs/architecture.md lists. The Makefile includes this file.
WITH_PROGRAMS = PATH="$(abspath $(BUILD)):$$PATH"
FILES ?= $(shell find src tools tests $(wildcard examples) -name '*.[ch]')

# Cross builds, on Debian. `tools/bootstrap packages windows i386` gathers their libraries.
MINGW = x86_64-w64-mingw32
cross = BUILD=$(BUILD)/$@ CC=$1-gcc AR=$1-ar HOST_CC='$(CC)' \
	PKG_CONFIG='PKG_CONFIG_LIBDIR=build/libraries/$@/pkgconfig PKG_CONFIG_PATH= $(PKG_CONFIG)'
windows:
	$(MAKE) $(call cross,$(MINGW))
	tools/cross dlls build/libraries/$@ $(BUILD)/$@/*.exe
i386:
	$(MAKE) $(call cross,i686-linux-gnu) GL= OPTIONAL=JSON LDFLAGS=-static

# The sources that macOS builds, with Darwin's C headers and stand-ins for its GL frameworks.
DARWIN_FILES = $(filter-out $(DARWIN_OTHER_FILES) $(EGL_FILES),\
	$(filter src/% tools/embm-tex/% examples/gl% examples/vulkan.c,$(NATIVE_FILES)))
DARWIN_FLAGS = --target=arm64-apple-macos13 -nostdlibinc -isystem build/libraries/darwin \
	-isystem tests/cross/darwin $(filter-out -DHAVE_EGL -pthread,$(FLAGS)) -idirafter /usr/include \
	-idirafter /usr/include/$(MACHINE)
darwin-lint:
	printf '%s\n' $(DARWIN_FILES) | \
		xargs -P 2 -n 8 clang $(DARWIN_FLAGS) -DLANES=4 -Werror -fsyntax-only

# With conda-forge's gcc, Assimp and OpenEXR, which are newer than Debian's, the tests of files.
NEWEST = $(abspath build/libraries/newest)
FILE_TESTS = $(filter %exr %formats %formats_bytes %tiff %png %mesh_files %mesh_damage %mesh_looks \
	%mesh_textures,$(TESTS:$(BUILD)/%=$(BUILD)/newest/%))
newest-test:
	PKG_CONFIG_PATH=$(NEWEST)/lib/pkgconfig $(MAKE) BUILD=$(BUILD)/newest GL= \
		OPTIONAL='$(filter-out EGL,$(ALL_OPTIONAL))' all $(FILE_TESTS) \
		CC='$(NEWEST)/bin/gcc --sysroot=/ -B/usr/lib/$(MACHINE) -idirafter /usr/include/$(MACHINE)' \
		LDFLAGS='-L$(NEWEST)/lib -L/usr/lib/$(MACHINE) -Wl,-rpath,$(NEWEST)/lib:/usr/lib/$(MACHINE)'
	BUILD=$(abspath $(BUILD)/newest) CORPUS=$(abspath $(CORPUS)) tests/run $(FILE_TESTS)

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
DRM_FLAGS = -isystem /usr/include/libdrm
NATIVE_FILES = $(filter-out src/web/% $(WINDOWS_FILES),$(filter %.c,$(FILES)))
WINDOWS_FILES = $(filter examples/d3d9.c tests/d3d9/%.c src/system/windows%.c %_wgl.c %_windows.c,\
	$(FILES))
WINDOWS_LINT_ONLY_FILES = $(filter-out %_egl.c %_glx.c %_x11.c %_macos.c,\
	$(filter $(GL_FILES) $(ASSIMP_FILES) $(MESHOPT_FILES) $(EXR_FILES),$(NATIVE_FILES)))
WINDOWS_FLAGS = $(filter-out %-linux-gnu,$(FLAGS)) -idirafter /usr/include
lint:
	clang-format --dry-run --Werror $(FILES)
	shellcheck -x $(shell grep -rlI '^#!/' tools tests .ci src)
	printf '%s\n' $(NATIVE_FILES) | xargs -P 2 -I % $(CC) $(FLAGS) $(DRM_FLAGS) -DLANES=4 -Werror -fsyntax-only %
	printf '%s\n' $(WINDOWS_FILES) $(WINDOWS_LINT_ONLY_FILES) | \
		xargs -P 2 -I % $(MINGW)-gcc $(WINDOWS_FLAGS) -Werror -fsyntax-only %
	printf '%s\n' $(WINDOWS_FILES) | xargs -P 2 -I % \
		clang-tidy --quiet % -- $(WINDOWS_FLAGS) --target=$(MINGW) -fno-caret-diagnostics
	printf '%s\n' $(NATIVE_FILES) | \
		xargs -P 2 -I % clang-tidy --quiet % -- $(FLAGS) $(DRM_FLAGS) -DLANES=4 -fno-caret-diagnostics

$(BUILD)/tools/data/%.o: FLAGS += -fopenmp
GENERATORS := heights room lake paint
.SECONDEXPANSION:
$(BUILD)/make-%: $$(call objects,$$(wildcard tools/data/$$**.c tools/data/common.c))
	$(LINK) -fopenmp
data: $(GENERATORS:%=$(BUILD)/make-%)
	set -e; for generator in $^; do $$generator data; done

dist:
	mkdir -p $(BUILD)
	git archive --prefix=embm-$(VERSION)/ -o $(BUILD)/embm-$(VERSION).tar.gz HEAD

.PHONY: windows i386 darwin-lint newest-test sanitize fuzzers fuzz bench pictures lint data dist
