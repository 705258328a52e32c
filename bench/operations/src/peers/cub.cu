// CUB as a peer: `cub OPERATION`. process.rs describes the protocol.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace {

[[noreturn]] void fail(const char *cause) {
    std::fprintf(stderr, "cub: %s\n", cause);
    std::exit(1);
}

void check(cudaError_t error) {
    if (error != cudaSuccess) fail(cudaGetErrorString(error));
}

std::vector<uint32_t> receive(size_t len) {
    std::vector<uint32_t> words(len);
    if (std::fread(words.data(), 4, len, stdin) != len) fail("the input ended early");
    return words;
}

void send(const std::vector<uint32_t> &words) {
    if (std::fwrite(words.data(), 4, words.size(), stdout) != words.size()) fail("cannot write the output");
}

uint32_t *allocate(size_t bytes) {
    uint32_t *memory;
    check(cudaMalloc(&memory, bytes));
    return memory;
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 2) fail("give the name of an operation");
    const std::string name = argv[1];
    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0));
    std::printf("%s\n", device.name);
    std::fflush(stdout);

    // All of an operation's inputs have one length.
    uint32_t len = 0;
    std::vector<uint32_t *> in, out;
    for (uint32_t count = receive(1)[0]; count > 0; count--) {
        len = receive(1)[0];
        in.push_back(allocate(4ull * len));
        out.push_back(allocate(4ull * len));
        check(cudaMemcpy(in.back(), receive(len).data(), 4ull * len, cudaMemcpyHostToDevice));
    }

    // Given no scratch memory, CUB only says how much it needs.
    void *scratch = nullptr;
    size_t bytes = 0;
    const auto run = [&] {
        if (name == "copy") return cudaMemcpyAsync(out[0], in[0], 4ull * len, cudaMemcpyDeviceToDevice);
        if (name == "sum") return cub::DeviceReduce::Sum(scratch, bytes, in[0], out[0], len);
        if (name == "exclusive scan") return cub::DeviceScan::ExclusiveSum(scratch, bytes, in[0], out[0], len);
        if (name == "sort") return cub::DeviceRadixSort::SortKeys(scratch, bytes, in[0], out[0], len);
        if (name != "sort pairs") fail("there is no such operation");
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, in[0], out[0], in[1], out[1], len);
    };
    check(run());
    scratch = allocate(bytes);

    for (int command; (command = std::getchar()) != EOF; std::fflush(stdout)) {
        if (command == 's') {
            check(run());
        } else if (command == 'w') {
            check(cudaDeviceSynchronize());
            std::putchar(command);
        } else {
            send({static_cast<uint32_t>(out.size())});
            for (const uint32_t *array : out) {
                std::vector<uint32_t> words(name == "sum" ? 1 : len);
                check(cudaMemcpy(words.data(), array, 4 * words.size(), cudaMemcpyDeviceToHost));
                send({static_cast<uint32_t>(words.size())});
                send(words);
            }
        }
    }
}
