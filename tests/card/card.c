/* A stand-in for a graphics card, to be loaded with LD_PRELOAD.
 *
 * It takes the place of libdrm's list of devices, and of the kernel's radeon and i915 modules.
 * Mesa's driver for the chip then starts, reports the chip's limits, compiles shaders for it and
 * builds its command streams. Those streams are thrown away, so no pixel is drawn.
 *
 * CARD_ID is the chip's PCI id, such as 1002:4e44. The structures are those of libdrm's headers. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <i915_drm.h>
#include <radeon_drm.h>
#include <xf86drm.h>

enum { VENDOR_ATI = 0x1002, PAGE = 4096, MEGABYTE = 1 << 20 };

/* The device is a sparse file in memory. Its pages are the card's memory too, since a driver maps
 * a buffer by calling mmap() on the device. A buffer's handle is the number of its first page. */
static struct {
    char path[32];
    struct stat status;
    atomic_uint free_page;

    char *nodes[DRM_NODE_MAX];
    drmPciBusInfo place;
    drmPciDeviceInfo chip;
    drmDevice description;
} card = {.free_page = 1};

__attribute__((constructor)) static void card_plug_in(void)
{
    const int file = memfd_create("card", MFD_CLOEXEC);
    const char *id = getenv("CARD_ID");
    if (!id || sscanf(id, "%hx:%hx", &card.chip.vendor_id, &card.chip.device_id) != 2 ||
        ftruncate(file, (off_t)PAGE << 24) != 0 || fstat(file, &card.status) != 0)
        abort();
    snprintf(card.path, sizeof card.path, "/proc/self/fd/%d", file);
    card.nodes[DRM_NODE_PRIMARY] = card.nodes[DRM_NODE_RENDER] = card.path;
    card.description = (drmDevice){.nodes = card.nodes,
                                   .available_nodes = 1 << DRM_NODE_PRIMARY | 1 << DRM_NODE_RENDER,
                                   .bustype = DRM_BUS_PCI,
                                   .businfo.pci = &card.place,
                                   .deviceinfo.pci = &card.chip};
}

static uint32_t buffer_create(uint64_t size)
{
    return atomic_fetch_add(&card.free_page, (unsigned)(size / PAGE) + 1);
}

static uint64_t buffer_offset(uint32_t handle)
{
    return (uint64_t)handle * PAGE;
}

/* ---- libdrm's list of devices ---- */

int drmGetDevices2(uint32_t flags, drmDevicePtr devices[], int max_devices)
{
    (void)flags;
    if (devices && max_devices > 0)
        devices[0] = &card.description;
    return 1;
}

int drmGetDevice2(int fd, uint32_t flags, drmDevicePtr *device)
{
    (void)fd;
    return drmGetDevices2(flags, device, 1) - 1;
}

void drmFreeDevices(drmDevicePtr devices[], int count)
{
    (void)devices, (void)count;
}

void drmFreeDevice(drmDevicePtr *device)
{
    (void)device;
}

int drmGetNodeTypeFromFd(int fd)
{
    (void)fd;
    return DRM_NODE_RENDER;
}

/* ---- The kernel's side. A request that is not named here succeeds and changes nothing. ---- */

static bool radeon_tell(const struct drm_radeon_info *question)
{
    uint32_t *answer = (uint32_t *)question->value; /* NOLINT(performance-no-int-to-ptr) */
    switch (question->request) {
    case RADEON_INFO_VA_START:
    case RADEON_INFO_IB_VM_MAX_SIZE:
        return false; /* these chips have no virtual memory */
    case RADEON_INFO_DEVICE_ID:
        *answer = card.chip.device_id;
        return true;
    case RADEON_INFO_TILING_CONFIG:
    case RADEON_INFO_GPU_RESET_COUNTER:
        *answer = 0;
        return true;
    default:
        *answer = 1; /* one of each unit, and yes to each ability */
        return true;
    }
}

static bool radeon_serve(unsigned command, void *data)
{
    if (command == DRM_RADEON_GEM_CREATE) {
        struct drm_radeon_gem_create *buffer = data;
        buffer->handle = buffer_create(buffer->size);
    } else if (command == DRM_RADEON_GEM_MMAP) {
        struct drm_radeon_gem_mmap *mapping = data;
        mapping->addr_ptr = buffer_offset(mapping->handle);
    } else if (command == DRM_RADEON_GEM_INFO) {
        struct drm_radeon_gem_info *memory = data;
        memory->gart_size = memory->vram_size = memory->vram_visible = 128 * (uint64_t)MEGABYTE;
    }
    return command == DRM_RADEON_INFO ? radeon_tell(data) : command != DRM_RADEON_GEM_USERPTR;
}

static int intel_parameter(int name)
{
    const int known[][2] = {
        {I915_PARAM_CHIPSET_ID, card.chip.device_id},
        {I915_PARAM_NUM_FENCES_AVAIL, 16},
        {I915_PARAM_SUBSLICE_MASK, 0x7},
        {I915_PARAM_EU_TOTAL, 24},
        {I915_PARAM_CS_TIMESTAMP_FREQUENCY, 12500000},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i][0] == name)
            return known[i][1];
    return 1;
}

static bool intel_serve(int file, unsigned command, void *data)
{
    if (command == DRM_I915_GEM_CREATE) {
        struct drm_i915_gem_create *buffer = data;
        buffer->handle = buffer_create(buffer->size);
    } else if (command == DRM_I915_GEM_MMAP_GTT) {
        struct drm_i915_gem_mmap_gtt *mapping = data;
        mapping->offset = buffer_offset(mapping->handle);
    } else if (command == DRM_I915_GEM_MMAP) { /* here the kernel does the mapping */
        struct drm_i915_gem_mmap *mapping = data;
        const off_t start = (off_t)(buffer_offset(mapping->handle) + mapping->offset);
        mapping->addr_ptr =
            (uintptr_t)mmap(NULL, mapping->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, start);
    } else if (command == DRM_I915_GEM_MADVISE) {
        ((struct drm_i915_gem_madvise *)data)->retained = true;
    } else if (command == DRM_I915_GETPARAM) {
        const struct drm_i915_getparam *question = data;
        *question->value = intel_parameter(question->param);
    } else if (command == DRM_I915_GEM_GET_APERTURE) {
        struct drm_i915_gem_get_aperture *memory = data;
        memory->aper_size = memory->aper_available_size = 256 * (uint64_t)MEGABYTE;
    } else if (command == DRM_I915_GEM_CONTEXT_CREATE) {
        ((struct drm_i915_gem_context_create *)data)->ctx_id = 1;
    } else if (command == DRM_I915_GEM_CONTEXT_GETPARAM) { /* the size of the address space */
        ((struct drm_i915_gem_context_param *)data)->value = (uint64_t)1 << 48;
    }
    return command != DRM_I915_QUERY;
}

/* The caller asks twice: for the lengths of the texts, and then with room for them. */
static void module_name(struct drm_version *version, bool radeon)
{
    const char *name = radeon ? "radeon" : "i915";
    char *const texts[] = {version->name, version->date, version->desc};
    for (int i = 0; i < 3 && version->name_len > 0; i++)
        memcpy(texts[i], name, version->name_len);
    version->name_len = version->date_len = version->desc_len = strlen(name);
    version->version_major = radeon ? 2 : 1;
    version->version_minor = radeon ? 50 : 6;
}

int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *data = va_arg(arguments, void *);
    va_end(arguments);
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_dev != card.status.st_dev ||
        status.st_ino != card.status.st_ino)
        return (int)syscall(SYS_ioctl, fd, request, data);

    const bool radeon = card.chip.vendor_id == VENDOR_ATI;
    const unsigned number = _IOC_NR(request), command = number - DRM_COMMAND_BASE;
    if (number == _IOC_NR(DRM_IOCTL_VERSION))
        module_name(data, radeon);
    if (number == _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE))
        ((struct drm_syncobj_create *)data)->handle = 1;
    if (number < DRM_COMMAND_BASE || number >= DRM_COMMAND_END ||
        (radeon ? radeon_serve(command, data) : intel_serve(fd, command, data)))
        return 0;
    errno = EINVAL;
    return -1;
}
