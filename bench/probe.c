// Has the first Vulkan device compile one shader, and prints NAME=VALUE lines about it. driver.py runs it.
//
//   probe version                                  the driver's name and version
//   probe compile SHADER ENTRY [VERTEX_SHADER]     CPU seconds, and the statistics of the machine code
//   probe draw SHADER ENTRY VERTEX_SHADER          CPU seconds, with a first draw that must cover no pixel
//
// SHADER is a fragment shader if there is a vertex shader, and else a compute shader. Its interface comes on
// standard input, as lines of "descriptor SET BINDING TYPE COUNT" and then of "target LOCATION FORMAT".
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <vulkan/vulkan.h>

#define S(name) .sType = VK_STRUCTURE_TYPE_##name
#define NEED(condition) do { if (!(condition)) { fprintf(stderr, "failed: %s\n", #condition); exit(1); } } while (0)
#define OK(call) NEED((call) >= 0)
enum { SETS = 8, BINDINGS = 256, TARGETS = 8, SIDE = 16, STATISTICS = 64, MAX_SECONDS = 20 };

static VkDevice device;
static VkDescriptorSetLayout set_layouts[SETS];
static VkPipelineLayout layout;
static VkFormat formats[TARGETS];
static uint32_t target_count;

static VkPhysicalDevice first_device(void) {
  VkInstance instance;
  VkPhysicalDevice physical = 0;
  VkApplicationInfo application = {S(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  OK(vkCreateInstance(&(VkInstanceCreateInfo){S(INSTANCE_CREATE_INFO), .pApplicationInfo = &application}, 0, &instance));
  OK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
  NEED(physical);
  return physical;
}

// Every feature that the device has is enabled.
static void open_device(VkPhysicalDevice physical, int with_statistics) {
  VkPhysicalDeviceVulkan13Features v13 = {S(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)};
  VkPhysicalDeviceVulkan12Features v12 = {S(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .pNext = &v13};
  VkPhysicalDeviceVulkan11Features v11 = {S(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), .pNext = &v12};
  VkPhysicalDeviceFeatures2 features = {S(PHYSICAL_DEVICE_FEATURES_2), .pNext = &v11};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  VkDeviceQueueCreateInfo queue = {S(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {S(DEVICE_CREATE_INFO), .pNext = &features, .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue, .enabledExtensionCount = with_statistics, .ppEnabledExtensionNames = &extension};
  OK(vkCreateDevice(physical, &info, 0, &device));
}

static void read_interface(void) {
  static VkDescriptorSetLayoutBinding bindings[SETS][BINDINGS];
  VkDescriptorBindingFlags flags[BINDINGS];
  uint32_t counts[SETS] = {0}, set, binding, type, count, location, format;
  while (scanf(" descriptor %u %u %u %u", &set, &binding, &type, &count) == 4) {
    NEED(set < SETS && counts[set] < BINDINGS);
    bindings[set][counts[set]++] = (VkDescriptorSetLayoutBinding){binding, type, count, VK_SHADER_STAGE_ALL};
  }
  while (scanf(" target %u %u", &location, &format) == 2) {
    NEED(location < TARGETS);
    formats[location] = format;
    if (location >= target_count) target_count = location + 1;
  }
  // The shader never runs, so its descriptors need not be written.
  for (int i = 0; i < BINDINGS; i++) flags[i] = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
  for (set = 0; set < SETS; set++) {
    VkDescriptorSetLayoutBindingFlagsCreateInfo partly = {S(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO),
        .bindingCount = counts[set], .pBindingFlags = flags};
    OK(vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){S(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
        .pNext = &partly, .bindingCount = counts[set], .pBindings = bindings[set]}, 0, &set_layouts[set]));
  }
  OK(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){S(PIPELINE_LAYOUT_CREATE_INFO),
      .setLayoutCount = SETS, .pSetLayouts = set_layouts, .pushConstantRangeCount = 1,
      .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 256}}, 0, &layout));
}

static VkPipelineShaderStageCreateInfo load(VkShaderStageFlagBits stage, const char *path, const char *entry) {
  FILE *file = fopen(path, "rb");
  NEED(file && !fseek(file, 0, SEEK_END));
  size_t size = ftell(file);
  uint32_t *code = malloc(size);
  rewind(file);
  NEED(code && fread(code, 1, size, file) == size);
  VkPipelineShaderStageCreateInfo info = {S(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage, .pName = entry};
  OK(vkCreateShaderModule(device, &(VkShaderModuleCreateInfo){S(SHADER_MODULE_CREATE_INFO), .codeSize = size,
      .pCode = code}, 0, &info.module));
  return info;
}

static VkPipeline compute_pipeline(VkPipelineShaderStageCreateInfo stage, VkPipelineCreateFlags flags) {
  VkPipeline pipeline;
  OK(vkCreateComputePipelines(device, 0, 1, &(VkComputePipelineCreateInfo){S(COMPUTE_PIPELINE_CREATE_INFO),
      .flags = flags, .stage = stage, .layout = layout}, 0, &pipeline));
  return pipeline;
}

static VkPipeline graphics_pipeline(VkPipelineShaderStageCreateInfo stages[2], VkPipelineCreateFlags flags) {
  VkPipelineColorBlendAttachmentState blends[TARGETS];
  for (int i = 0; i < TARGETS; i++) blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 15};
  VkPipeline pipeline;
  OK(vkCreateGraphicsPipelines(device, 0, 1, &(VkGraphicsPipelineCreateInfo){S(GRAPHICS_PIPELINE_CREATE_INFO),
      .flags = flags, .stageCount = 2, .pStages = stages, .layout = layout,
      .pNext = &(VkPipelineRenderingCreateInfo){S(PIPELINE_RENDERING_CREATE_INFO),
          .colorAttachmentCount = target_count, .pColorAttachmentFormats = formats},
      .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){S(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
      .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){S(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
          .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
      .pViewportState = &(VkPipelineViewportStateCreateInfo){S(PIPELINE_VIEWPORT_STATE_CREATE_INFO),
          .viewportCount = 1, .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1},
          .scissorCount = 1, .pScissors = &(VkRect2D){{0, 0}, {SIDE, SIDE}}},
      .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){S(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
          .lineWidth = 1},
      .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){S(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
          .rasterizationSamples = 1},
      .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){S(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
          .attachmentCount = target_count, .pAttachments = blends}}, 0, &pipeline));
  return pipeline;
}

// Without a target, the driver could drop all that computes the colour.
static VkRenderingAttachmentInfo make_target(VkFormat format, VkCommandBuffer commands) {
  VkRenderingAttachmentInfo target = {S(RENDERING_ATTACHMENT_INFO), .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  if (format == VK_FORMAT_UNDEFINED) return target;
  VkImage image;
  VkMemoryRequirements needs;
  VkDeviceMemory memory;
  VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  OK(vkCreateImage(device, &(VkImageCreateInfo){S(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = format,
      .extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}, 0, &image));
  vkGetImageMemoryRequirements(device, image, &needs);
  OK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){S(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size,
      .memoryTypeIndex = __builtin_ctz(needs.memoryTypeBits)}, 0, &memory));
  OK(vkBindImageMemory(device, image, memory, 0));
  OK(vkCreateImageView(device, &(VkImageViewCreateInfo){S(IMAGE_VIEW_CREATE_INFO), .image = image,
      .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = whole}, 0, &target.imageView));
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, 0, 0, 0,
      1, &(VkImageMemoryBarrier){S(IMAGE_MEMORY_BARRIER), .newLayout = target.imageLayout, .image = image,
      .subresourceRange = whole});
  return target;
}

static void bind_sets(VkCommandBuffer commands) {
  VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1];
  const uint32_t type_count = sizeof sizes / sizeof *sizes;
  for (uint32_t type = 0; type < type_count; type++) sizes[type] = (VkDescriptorPoolSize){type, SETS * BINDINGS};
  VkDescriptorPool pool;
  VkDescriptorSet sets[SETS];
  OK(vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){S(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = SETS,
      .poolSizeCount = type_count, .pPoolSizes = sizes}, 0, &pool));
  OK(vkAllocateDescriptorSets(device, &(VkDescriptorSetAllocateInfo){S(DESCRIPTOR_SET_ALLOCATE_INFO),
      .descriptorPool = pool, .descriptorSetCount = SETS, .pSetLayouts = set_layouts}, sets));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, SETS, sets, 0, 0);
}

static void draw(VkPipeline pipeline) {
  VkCommandPool pool;
  VkCommandBuffer commands;
  OK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){S(COMMAND_POOL_CREATE_INFO)}, 0, &pool));
  OK(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){S(COMMAND_BUFFER_ALLOCATE_INFO),
      .commandPool = pool, .commandBufferCount = 1}, &commands));
  OK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){S(COMMAND_BUFFER_BEGIN_INFO)}));
  VkRenderingAttachmentInfo targets[TARGETS];
  for (uint32_t i = 0; i < target_count; i++) targets[i] = make_target(formats[i], commands);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  bind_sets(commands);
  vkCmdBeginRendering(commands, &(VkRenderingInfo){S(RENDERING_INFO), .renderArea = {{0, 0}, {SIDE, SIDE}},
      .layerCount = 1, .colorAttachmentCount = target_count, .pColorAttachments = targets});
  vkCmdDraw(commands, 3, 1, 0, 0);
  vkCmdEndRendering(commands);
  OK(vkEndCommandBuffer(commands));

  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  OK(vkQueueSubmit(queue, 1, &(VkSubmitInfo){S(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands}, 0));
  OK(vkQueueWaitIdle(queue));
}

static void print_statistics(VkPipeline pipeline, uint32_t stage) {
  VkPipelineExecutableStatisticKHR rows[STATISTICS];
  uint32_t count = STATISTICS;
  for (uint32_t i = 0; i < count; i++) rows[i] = (VkPipelineExecutableStatisticKHR){S(PIPELINE_EXECUTABLE_STATISTIC_KHR)};
  PFN_vkGetPipelineExecutableStatisticsKHR get =
      (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR");
  OK(get(device, &(VkPipelineExecutableInfoKHR){S(PIPELINE_EXECUTABLE_INFO_KHR), .pipeline = pipeline,
      .executableIndex = stage}, &count, rows));
  for (uint32_t i = 0; i < count; i++) printf("%s=%lu\n", rows[i].name, rows[i].value.u64);
}

int main(int argc, char **argv) {
  VkPhysicalDevice physical = first_device();
  if (argc == 2 && !strcmp(argv[1], "version")) {
    VkPhysicalDeviceDriverProperties driver = {S(PHYSICAL_DEVICE_DRIVER_PROPERTIES)};
    vkGetPhysicalDeviceProperties2(physical, &(VkPhysicalDeviceProperties2){S(PHYSICAL_DEVICE_PROPERTIES_2), &driver});
    puts(driver.driverInfo);
    return 0;
  }
  NEED(argc == 4 || argc == 5);
  const int draws = !strcmp(argv[1], "draw"), is_fragment = argc == 5;
  NEED(is_fragment || !draws);
  // A few modules keep a driver busy for minutes.
  NEED(!setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_SECONDS, MAX_SECONDS}));
  open_device(physical, !draws);
  read_interface();

  const VkPipelineCreateFlags flags = draws ? 0 : VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  const clock_t start = clock();
  VkPipeline pipeline = is_fragment
      ? graphics_pipeline((VkPipelineShaderStageCreateInfo[]){load(VK_SHADER_STAGE_VERTEX_BIT, argv[4], "main"),
            load(VK_SHADER_STAGE_FRAGMENT_BIT, argv[2], argv[3])}, flags)
      : compute_pipeline(load(VK_SHADER_STAGE_COMPUTE_BIT, argv[2], argv[3]), flags);
  if (draws) draw(pipeline);
  printf("seconds=%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
  if (!draws) print_statistics(pipeline, is_fragment);
  // The driver's threads are still running, and its destructors do not expect that.
  fflush(stdout);
  _Exit(0);
}
