// node dawn.mjs PACKAGES: runs one workgroup for each line of JSON on standard input, and answers with a line.
import { createRequire } from 'module';
import { createInterface } from 'readline';
import { pathToFileURL } from 'url';

const { create, globals } = await import(pathToFileURL(createRequire(`${process.argv[2]}/`).resolve('webgpu')));
Object.assign(globalThis, globals, { gpu: create([]) });
const adapter = await gpu.requestAdapter();
const limits = ['maxStorageBuffersPerShaderStage', 'maxImmediateSize', 'maxComputeWorkgroupStorageSize'];
const requiredLimits = Object.fromEntries(limits.map((name) => [name, adapter.limits[name]]));
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features], requiredLimits });
const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;

function compile(code, bits) {
  const views = { f32: Float32Array, i32: Int32Array }, constants = {};
  for (const [, id, type] of code.matchAll(/@id\((\d+)\)\s*override \w+:\s*(\w+)/g)) {
    const spelled = code.match(`alias ${type}=(\\w+);`)?.[1] ?? type;
    constants[id] = new (views[spelled] ?? Uint32Array)(Uint32Array.from(bits).buffer)[id];
  }
  return device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }), constants } });
}

let latest = {};
async function run({ code, constants, bindings, words, immediates }) {
  device.pushErrorScope('validation');
  if (latest.code !== code) latest = { code, pipeline: compile(code, constants) };
  const data = Uint32Array.from(words), size = data.byteLength / bindings;
  const buffers = Array.from({ length: bindings }, (_, binding) => {
    const buffer = device.createBuffer({ size, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, data.buffer, binding * size, size);
    return buffer;
  });
  const encoder = device.createCommandEncoder(), pass = encoder.beginComputePass();
  pass.setPipeline(latest.pipeline);
  const declared = [...code.matchAll(/@binding\((\d+)\)/g)].map((found) => Number(found[1]));
  const entries = declared.map((binding) => ({ binding, resource: { buffer: buffers[binding] } }));
  if (entries.length) pass.setBindGroup(0, device.createBindGroup({ layout: latest.pipeline.getBindGroupLayout(0), entries }));
  if (code.includes('var<immediate>')) pass.setImmediates(0, Uint32Array.from(immediates));
  pass.dispatchWorkgroups(1);
  pass.end();
  const result = device.createBuffer({ size: data.byteLength, usage: MAP_READ | COPY_DST });
  buffers.forEach((buffer, binding) => encoder.copyBufferToBuffer(buffer, 0, result, binding * size, size));
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) return error.message;
  await result.mapAsync(GPUMapMode.READ);
  return [...new Uint32Array(result.getMappedRange())];
}

for await (const line of createInterface({ input: process.stdin })) console.log(JSON.stringify(await run(JSON.parse(line))));
process.exit(0);
