/* Environment-mapped bump mapping on Vulkan 1.3. The program draws a kit into a picture, with no
 * window. It runs glslangValidator, which must be on the PATH.
 *
 *     embm kit mykit
 *     cc examples/vulkan.c -lvulkan -ljansson && ./a.out mykit shot.ppm
 *     embm check shot.ppm mykit
 *
 * The file reads in the order in which things happen. The program ends after one picture, so it
 * leaves its objects for the driver to destroy. */
#define _POSIX_C_SOURCE 200809L /* popen */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>
#include <vulkan/vulkan.h>

#ifdef _WIN32
#define popen _popen
#define pclose _pclose
#endif

#define COLOR_FORMAT VK_FORMAT_B8G8R8A8_UNORM /* a kit's DDS files; _SRGB would bend normals */
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT
#define SPIRV_FILE "embm-shader.spv" /* lies in the current folder for a moment */
#define GLSLANG "glslangValidator -V --quiet -o " SPIRV_FILE " --stdin -S "

enum { UNIFORMS, NORMAL_MAP, ENVIRONMENT, COLOR_MAP, BINDING_COUNT }; /* as in the shaders */

static const char *kit; /* its folder */
static json_t *scene;   /* its scene.json */
static VkRect2D area;   /* the whole picture */
static VkPhysicalDevice gpu;
static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands; /* everything is recorded here, and submitted once */
static VkDescriptorSetLayout set_layout;
static VkPipelineLayout pipeline_layout;

/* ---- 1. The shaders ---- */

/* These are the kit's glsl330 shaders, but Vulkan wants a number on every input, output and
 * resource. They also negate N on back faces, as the kit asks. Each stage begins with this block.
 */
static const char shader_header[] = "#version 450\n"
                                    "layout(binding = 0, std140) uniform Scene {\n"
                                    "    mat4 modelView, projection, uvMatrix;\n"
                                    "    mat3 eyeToCube, screenToCube;\n"
                                    "    vec3 lightPosition, ambient, diffuse, specular;\n"
                                    "};\n";

static const char object_vertex_shader[] =
    "layout(location = 0) in vec4 vertex;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec4 tangent;\n"
    "layout(location = 3) in vec4 texCoord;\n"
    "layout(location = 0) out Surface { vec3 position, t, b, n; vec2 uv; };\n"
    "void main() {\n"
    "    position = (modelView * vertex).xyz;\n"
    "    n = normalize(mat3(modelView) * normal);\n"
    "    t = normalize(mat3(modelView) * tangent.xyz);\n"
    "    b = cross(n, t) * tangent.w;\n"
    "    uv = (uvMatrix * texCoord).st;\n"
    "    gl_Position = projection * vec4(position, 1.0);\n"
    "    // The kit's projection is GL's, whose z runs from -1 to 1. Vulkan's runs from 0.\n"
    "    gl_Position.z = (gl_Position.z + gl_Position.w) / 2.0;\n"
    "}\n";

static const char object_fragment_shader[] =
    "layout(binding = 1) uniform sampler2D normalMap;\n"
    "layout(binding = 2) uniform samplerCube environment;\n"
    "layout(binding = 3) uniform sampler2D colorMap;\n"
    "layout(location = 0) in Surface { vec3 position, t, b, n; vec2 uv; };\n"
    "layout(location = 0) out vec4 fragColor;\n"
    "void main() {\n"
    "    vec3 bump = texture(normalMap, uv).xyz * 2.0 - 1.0;\n"
    "    vec3 N = normalize(mat3(normalize(t), normalize(b), normalize(n)) * bump);\n"
    "    N = gl_FrontFacing ? N : -N;\n"
    "    vec3 room = texture(environment, eyeToCube * reflect(normalize(position), N)).rgb;\n"
    "    vec3 lit = ambient + diffuse * max(dot(N, normalize(lightPosition - position)), 0.0);\n"
    "    fragColor = vec4(texture(colorMap, uv).rgb * lit + specular * room, 1.0);\n"
    "}\n";

/* Vertices 0 to 2 make a triangle that covers the picture, on the far plane. */
static const char room_vertex_shader[] =
    "layout(location = 0) out vec3 direction;\n"
    "void main() {\n"
    "    gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 1, 1);\n"
    "    direction = screenToCube * gl_Position.xyz;\n"
    "}\n";

static const char room_fragment_shader[] =
    "layout(binding = 2) uniform samplerCube environment;\n"
    "layout(location = 0) in vec3 direction;\n"
    "layout(location = 0) out vec4 fragColor;\n"
    "void main() { fragColor = texture(environment, direction); }\n";

/* ---- 2. Reading the kit ---- */

static void fail(const char *subject, const char *problem)
{
    fprintf(stderr, "%s: %s\n", subject, problem);
    exit(EXIT_FAILURE);
}

#define CHECK(call) ((call) < VK_SUCCESS ? fail(#call, "failed") : (void)0)

/* The bytes are never freed. */
static void *read_file(const char *folder, const char *name, size_t *size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    const long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = length > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length) : NULL;
    *size = (size_t)length;
    if (!bytes || fread(bytes, 1, *size, file) != *size)
        fail(path, "cannot be read");
    fclose(file);
    return bytes;
}

/* A member by its path, as in "picture.width"; NULL if there is none. */
static json_t *member(json_t *object, const char *path)
{
    const size_t length = strcspn(path, ".");
    json_t *found = json_object_getn(object, path, length);
    return path[length] ? member(found, path + length + 1) : found;
}

static uint32_t integer(json_t *object, const char *path)
{
    return (uint32_t)json_integer_value(member(object, path));
}

static const char *text(json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

/* Copies a vector or a matrix. In std140 each column takes the room of four floats. */
static void get_columns(json_t *object, const char *path, size_t columns, size_t rows, float *to)
{
    json_t *numbers = member(object, path);
    for (size_t i = 0; i < columns * rows; i++)
        to[i / rows * 4 + i % rows] = (float)json_number_value(json_array_get(numbers, i));
}

static void read_scene(void)
{
    size_t size;
    json_error_t error;
    const char *bytes = read_file(kit, "scene.json", &size);
    scene = json_loadb(bytes, size, 0, &error);
    if (!scene)
        fail("scene.json", error.text);
    if (integer(scene, "version") < 2)
        fail(kit, "this kit is from embm 1.0.0; write it again from its scene.options");
    if (strcmp(text(member(scene, "technique")), "reflect") != 0 ||
        !json_is_true(member(scene, "shaders.reference")))
        fail(kit, "this program draws only a kit whose shaders are embm.vert and embm.frag");
    if (strstr(text(member(scene, "sampler.wrap")), "BORDER"))
        fail(kit, "this program cannot draw --wrap border: Vulkan has no magenta border");
    area.extent = (VkExtent2D){integer(scene, "picture.width"), integer(scene, "picture.height")};
}

/* ---- 3. The device ---- */

/* macOS has Vulkan through MoltenVK, a portability driver, which is listed only on request. */
#ifdef __APPLE__
#define PORTABILITY 1
#else
#define PORTABILITY 0
#endif

static void open_device(void)
{
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance_info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application,
        .flags = PORTABILITY, /* 1 is VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR */
        .enabledExtensionCount = PORTABILITY,
        .ppEnabledExtensionNames = &(const char *){"VK_KHR_portability_enumeration"}};
    VkInstance instance;
    uint32_t count = 1; /* the first device will do */
    if (vkCreateInstance(&instance_info, NULL, &instance) < VK_SUCCESS ||
        vkEnumeratePhysicalDevices(instance, &count, &gpu) < VK_SUCCESS || count == 0)
        fail("Vulkan", "there is no driver");

    VkQueueFamilyProperties families[16];
    uint32_t family = 0;
    count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
    while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT))
        family++;

    /* Dynamic rendering saves making a render pass and a framebuffer. */
    const VkPhysicalDeviceVulkan13Features features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
    const VkDeviceQueueCreateInfo queue_info = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                .queueFamilyIndex = family, .queueCount = 1,
                                                .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device_info = {
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
        .enabledExtensionCount = PORTABILITY,
        .ppEnabledExtensionNames = &(const char *){"VK_KHR_portability_subset"},
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.samplerAnisotropy = VK_TRUE}};
    CHECK(vkCreateDevice(gpu, &device_info, NULL, &device));
    vkGetDeviceQueue(device, family, 0, &queue);

    const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                               .queueFamilyIndex = family};
    VkCommandBufferAllocateInfo commands_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkCreateCommandPool(device, &pool_info, NULL, &commands_info.commandPool));
    CHECK(vkAllocateCommandBuffers(device, &commands_info, &commands));
    CHECK(vkBeginCommandBuffer(commands, &begin));
}

/* ---- 4. Buffers and images ---- */

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags wanted)
{
    VkPhysicalDeviceMemoryProperties offer;
    vkGetPhysicalDeviceMemoryProperties(gpu, &offer);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (offer.memoryTypes[type].propertyFlags & wanted) != wanted)
        type++; /* the specification promises a type for both of our uses */

    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       type};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

typedef struct {
    VkBuffer handle;
    void *bytes; /* the program may read and write these */
} Buffer;

static Buffer make_buffer(const void *content, size_t size, VkBufferUsageFlags usage)
{
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                                     .usage = usage};
    Buffer buffer;
    VkMemoryRequirements needs;
    CHECK(vkCreateBuffer(device, &info, NULL, &buffer.handle));
    vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
    VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(device, buffer.handle, memory, 0));
    CHECK(vkMapMemory(device, memory, 0, size, 0, &buffer.bytes));
    if (content)
        memcpy(buffer.bytes, content, size);
    return buffer;
}

typedef struct {
    VkImage handle;
    VkImageView view;
    VkImageSubresourceRange all;
    VkImageLayout layout;
} Image;

/* Waits for all earlier work. That is simple, and an engine would name the stages instead. */
static void change_layout(Image *image, VkImageLayout layout)
{
    const VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                           VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = image->layout,
                                          .newLayout = layout,
                                          .image = image->handle,
                                          .subresourceRange = image->all};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    image->layout = layout;
}

/* Six layers make a cube. */
static Image make_image(VkFormat format, VkExtent3D size, uint32_t levels, uint32_t layers,
                        VkImageUsageFlags usage)
{
    const VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .flags = layers == 6 ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = size,
                                    .mipLevels = levels,
                                    .arrayLayers = layers,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = usage};
    const VkImageAspectFlags aspect =
        format == DEPTH_FORMAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    Image image = {.all = {aspect, 0, levels, 0, layers}};
    VkMemoryRequirements needs;
    CHECK(vkCreateImage(device, &info, NULL, &image.handle));
    vkGetImageMemoryRequirements(device, image.handle, &needs);
    CHECK(vkBindImageMemory(device, image.handle, allocate(needs, 0), 0));

    const VkImageViewCreateInfo view_info = {
        VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image.handle,
        .viewType = layers == 6 ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D, .format = format,
        .subresourceRange = image.all};
    CHECK(vkCreateImageView(device, &view_info, NULL, &image.view));
    return image;
}

/* ---- 5. The textures ---- */

/* `texels` holds face after face, each with all its levels, top row first. Vulkan's cube faces
 * are in GL's order and lie as GL's do. */
static VkImageView upload(const char *texels, size_t length, VkExtent3D size, uint32_t levels,
                          uint32_t faces)
{
    const Buffer source = make_buffer(texels, length, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    Image image = make_image(COLOR_FORMAT, size, levels, faces,
                             VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    change_layout(&image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    VkDeviceSize offset = 0;
    for (uint32_t i = 0; i < faces * levels; i++) {
        const uint32_t level = i % levels, width = size.width >> level,
                       height = size.height >> level;
        const VkBufferImageCopy copy = {
            .bufferOffset = offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, i / levels, 1},
            .imageExtent = {width ? width : 1, height ? height : 1, 1}};
        offset += (VkDeviceSize)4 * copy.imageExtent.width * copy.imageExtent.height;
        if (offset > length)
            fail(kit, "a DDS file is too short");
        vkCmdCopyBufferToImage(commands, source.handle, image.handle, image.layout, 1, &copy);
    }
    change_layout(&image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return image.view;
}

/* `map` is the environment or a stage's map in scene.json. A missing map is white. */
static VkImageView load_texture(json_t *map)
{
    if (!map)
        return upload("\xff\xff\xff\xff", 4, (VkExtent3D){1, 1, 1}, 1, 1);
    const size_t header = 128;
    size_t length;
    const char *file = read_file(kit, text(member(map, "dds")), &length);
    if (length <= header)
        fail(kit, "a DDS file is too short");
    const uint32_t side = integer(map, "side");
    const VkExtent3D size = {side ? side : integer(map, "width"),
                             side ? side : integer(map, "height"), 1};
    return upload(file + header, length - header, size, integer(map, "levels"), side ? 6 : 1);
}

static VkSamplerAddressMode address_mode(json_t *gl_name)
{
    return strstr(text(gl_name), "MIRRORED") ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
           : strstr(text(gl_name), "REPEAT") ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                             : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
}

/* `wrap` is a stage's two wrap modes, or NULL for the cube. */
static VkSampler make_sampler(json_t *wrap)
{
    const char *filter = text(member(scene, "sampler.min_filter"));
    const uint32_t anisotropy = wrap ? integer(scene, "sampler.anisotropy") : 1;
    const VkFilter texels = strstr(filter, "GL_LINEAR") ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    const VkSamplerCreateInfo info = {
        VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = texels, .minFilter = texels,
        .mipmapMode = strstr(filter, "MIPMAP_LINEAR") ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                      : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = address_mode(json_array_get(wrap, 0)),
        .addressModeV = address_mode(json_array_get(wrap, 1)), .anisotropyEnable = anisotropy > 1,
        .maxAnisotropy = (float)anisotropy,
        /* Left at 0, maxLod switches the mipmaps off. */
        .maxLod = strstr(filter, "MIPMAP") ? VK_LOD_CLAMP_NONE : 0};
    VkSampler sampler;
    CHECK(vkCreateSampler(device, &info, NULL, &sampler));
    return sampler;
}

static VkDescriptorImageInfo make_texture(json_t *map, json_t *wrap)
{
    return (VkDescriptorImageInfo){make_sampler(wrap), load_texture(map),
                                   VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}

/* ---- 6. What the shaders read: a descriptor set for each part of the mesh ---- */

static VkDescriptorBufferInfo make_uniforms(json_t *part)
{
    struct {
        float model_view[16], projection[16], uv_matrix[16];
        float eye_to_cube[12], screen_to_cube[12];
        float light[4], ambient[4], diffuse[4], specular[4];
    } block = {0};
    get_columns(scene, "matrices.model_view", 4, 4, block.model_view);
    get_columns(scene, "matrices.projection", 4, 4, block.projection);
    get_columns(scene, "matrices.uv_matrix", 4, 4, block.uv_matrix);
    get_columns(scene, "matrices.eye_to_cube", 3, 3, block.eye_to_cube);
    get_columns(scene, "matrices.screen_to_cube", 3, 3, block.screen_to_cube);
    get_columns(scene, "light.position", 1, 3, block.light);
    get_columns(part, "tinted_material.ambient", 1, 3, block.ambient);
    get_columns(part, "tinted_material.diffuse", 1, 3, block.diffuse);
    get_columns(part, "tinted_material.specular", 1, 3, block.specular);
    const Buffer buffer = make_buffer(&block, sizeof block, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    return (VkDescriptorBufferInfo){buffer.handle, 0, sizeof block};
}

static VkDescriptorType type_of(uint32_t binding)
{
    return binding == UNIFORMS ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                               : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static void make_layouts(void)
{
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type_of(i), 1, VK_SHADER_STAGE_ALL, NULL};
    const VkDescriptorSetLayoutCreateInfo set_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BINDING_COUNT,
        .pBindings = bindings};
    CHECK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));

    const VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1, .pSetLayouts = &set_layout};
    CHECK(vkCreatePipelineLayout(device, &info, NULL, &pipeline_layout));
}

static VkDescriptorSet make_set(json_t *part, VkDescriptorImageInfo cube)
{
    const VkDescriptorPoolSize sizes[] = {{type_of(UNIFORMS), 1}, {type_of(NORMAL_MAP), 3}};
    const VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                  .maxSets = 1, .poolSizeCount = 2,
                                                  .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    VkDescriptorSet set;
    CHECK(vkCreateDescriptorPool(device, &pool_info, NULL, &info.descriptorPool));
    CHECK(vkAllocateDescriptorSets(device, &info, &set));

    const VkDescriptorBufferInfo uniforms = make_uniforms(part);
    json_t *bumps = member(part, "stages.bumps"), *color = member(part, "stages.color");
    const VkDescriptorImageInfo textures[BINDING_COUNT] = {
        [NORMAL_MAP] = make_texture(member(bumps, "map"), member(bumps, "wrap")),
        [ENVIRONMENT] = cube,
        [COLOR_MAP] = make_texture(member(color, "map"), member(color, "wrap"))};
    for (uint32_t i = 0; i < BINDING_COUNT; i++) {
        const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = set,
                                            .dstBinding = i,
                                            .descriptorCount = 1,
                                            .descriptorType = type_of(i),
                                            .pImageInfo = &textures[i],
                                            .pBufferInfo = &uniforms};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    return set;
}

/* ---- 7. The pipelines ---- */

/* Vulkan takes SPIR-V and not GLSL. An engine would run the compiler when it is built. */
static VkPipelineShaderStageCreateInfo compile(VkShaderStageFlagBits stage, const char *source)
{
    FILE *compiler =
        popen(stage == VK_SHADER_STAGE_VERTEX_BIT ? GLSLANG "vert" : GLSLANG "frag", "w");
    if (!compiler || fprintf(compiler, "%s%s", shader_header, source) < 0 || pclose(compiler) != 0)
        fail("glslangValidator", "is not installed, or could not compile a shader");
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    info.pCode = read_file(".", SPIRV_FILE, &info.codeSize);
    remove(SPIRV_FILE);

    VkPipelineShaderStageCreateInfo result = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              .stage = stage, .pName = "main"};
    CHECK(vkCreateShaderModule(device, &info, NULL, &result.module));
    return result;
}

static VkPipeline make_pipeline(const char *vertex_shader, const char *fragment_shader,
                                uint32_t attribute_count)
{
    const VkPipelineShaderStageCreateInfo stages[] = {
        compile(VK_SHADER_STAGE_VERTEX_BIT, vertex_shader),
        compile(VK_SHADER_STAGE_FRAGMENT_BIT, fragment_shader)};

    /* mesh.bin's vertex: position, normal, tangent and uv. */
    const VkVertexInputBindingDescription vertex = {.stride = integer(scene, "mesh.vertex_stride")};
    const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0},
        {1, 0, VK_FORMAT_R32G32B32_SFLOAT, 12},
        {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 24},
        {3, 0, VK_FORMAT_R32G32_SFLOAT, 40}};
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1, .pVertexBindingDescriptions = &vertex,
        .vertexAttributeDescriptionCount = attribute_count,
        .pVertexAttributeDescriptions = attributes};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};

    /* Vulkan's y runs down. A viewport of negative height turns it over, and with that GL's
     * projection and GL's anticlockwise front faces both hold. */
    const VkViewport viewport = {
        0, (float)area.extent.height, (float)area.extent.width, -(float)area.extent.height, 0, 1};
    const VkPipelineViewportStateCreateInfo view = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .pViewports = &viewport, .scissorCount = 1, .pScissors = &area};
    const VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode =
            json_is_true(member(scene, "state.cull_back_faces")) ? VK_CULL_MODE_BACK_BIT : 0,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};

    const VkPipelineDepthStencilStateCreateInfo depth = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
    const VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}};
    const VkPipelineRenderingCreateInfo formats = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &(VkFormat){COLOR_FORMAT},
        .depthAttachmentFormat = DEPTH_FORMAT};

    const VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               &formats,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &view,
                                               .pRasterizationState = &raster,
                                               .pMultisampleState = &samples,
                                               .pDepthStencilState = &depth,
                                               .pColorBlendState = &blend,
                                               .layout = pipeline_layout};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* ---- 8. The frame ---- */

/* Returns the image that is drawn into. */
static Image begin_frame(void)
{
    const VkExtent3D size = {area.extent.width, area.extent.height, 1};
    Image color = make_image(COLOR_FORMAT, size, 1, 1,
                             VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    Image depth = make_image(DEPTH_FORMAT, size, 1, 1, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    change_layout(&color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    change_layout(&depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);

    VkRenderingAttachmentInfo to_color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageView = color.view, .imageLayout = color.layout,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    get_columns(scene, "background.clear_color", 1, 3, to_color.clearValue.color.float32);
    const VkRenderingAttachmentInfo to_depth = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = depth.view,
        .imageLayout = depth.layout, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue.depthStencil.depth = 1};
    const VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = area,
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &to_color,
                                  .pDepthAttachment = &to_depth};
    vkCmdBeginRendering(commands, &info);
    return color;
}

static void draw_object(json_t *parts, const VkDescriptorSet *sets)
{
    size_t size;
    const void *bytes = read_file(kit, text(member(scene, "mesh.buffer")), &size);
    const Buffer mesh = make_buffer(
        bytes, size, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    vkCmdBindVertexBuffers(commands, 0, 1, &mesh.handle, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, mesh.handle, integer(scene, "mesh.index_offset"),
                         VK_INDEX_TYPE_UINT32);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      make_pipeline(object_vertex_shader, object_fragment_shader, 4));
    for (size_t i = 0; i < json_array_size(parts); i++) {
        json_t *part = json_array_get(parts, i);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_layout, 0, 1,
                                &sets[i], 0, NULL);
        vkCmdDrawIndexed(commands, integer(part, "count"), 1, integer(part, "first_index"), 0, 0);
    }
}

/* The last part's descriptor set is still bound, and has the cube and the matrix. */
static void draw_room(void)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      make_pipeline(room_vertex_shader, room_fragment_shader, 0));
    vkCmdDraw(commands, 3, 1, 0, 0);
}

/* Runs all the commands, and returns the picture: blue, green, red and alpha, top row first. */
static const uint8_t *end_frame(Image *color)
{
    vkCmdEndRendering(commands);
    const Buffer pixels = make_buffer(NULL, (size_t)4 * area.extent.width * area.extent.height,
                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                    .imageExtent = {area.extent.width, area.extent.height, 1}};
    change_layout(color, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, color->handle, color->layout, pixels.handle, 1, &copy);
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);

    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    CHECK(vkEndCommandBuffer(commands));
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
    return pixels.bytes;
}

static void save(const char *path, const uint8_t *pixel)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        fail(path, "cannot be written");
    fprintf(file, "P6 %u %u 255\n", area.extent.width, area.extent.height);
    for (uint32_t i = 0; i < area.extent.width * area.extent.height; i++, pixel += 4)
        fwrite((uint8_t[]){pixel[2], pixel[1], pixel[0]}, 3, 1, file);
    if (ferror(file) || fclose(file) != 0)
        fail(path, "cannot be written");
}

int main(int argc, char **argv)
{
    if (argc != 3)
        fail("usage", "a.out KIT PICTURE.ppm");
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN); /* so that a missing compiler gets its message */
#endif
    kit = argv[1];
    read_scene();
    open_device();
    make_layouts();

    /* The uploads are commands too, and must come before rendering begins. */
    const VkDescriptorImageInfo cube = make_texture(member(scene, "environment"), NULL);
    json_t *parts = member(scene, "mesh.parts");
    VkDescriptorSet *sets = calloc(json_array_size(parts), sizeof(VkDescriptorSet));
    for (size_t i = 0; i < json_array_size(parts); i++)
        sets[i] = make_set(json_array_get(parts, i), cube);

    Image color = begin_frame();
    draw_object(parts, sets);
    if (strcmp(text(member(scene, "background.kind")), "environment") == 0)
        draw_room();
    save(argv[2], end_frame(&color));
    free(sets);
    return EXIT_SUCCESS;
}
