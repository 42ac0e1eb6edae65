// tandem-cluster: counts the primes below 2^20, with one MPI rank for each set of cores.
//   mpirun --map-by slot:PE=4 --bind-to core tandem-cluster
#include <mpi.h>
#include <sched.h>

#include <cstdio>
#include <filesystem>
#include <stdexcept>

#include "common/opencl.hpp"

namespace {

constexpr cl_uint limit = 1 << 20;
constexpr cl_uint primes_below_limit = 82025;

constexpr const char* source = R"(
kernel void count_primes(global uint* count, uint first, uint limit) {
  uint n = first + get_global_id(0);
  bool prime = n >= 2 && n < limit;
  for (uint d = 2; prime && d * d <= n; ++d) prime = n % d != 0;
  if (prime) atomic_inc(count);
})";

// Every rank launches the same range, so they all want the same machine code.
cl_uint count_share(const cl::Device& device, cl_uint rank, cl_uint ranks) {
  const cl::Context context(device);
  cl::CommandQueue queue(context, device);
  cl::KernelFunctor<cl::Buffer, cl_uint, cl_uint> count_primes(cl::Program(context, source, true),
                                                               "count_primes");
  cl_uint count = 0;
  const cl::Buffer counter(context, CL_MEM_COPY_HOST_PTR, sizeof count, &count);
  const cl_uint share = (limit + ranks - 1) / ranks;
  const cl_uint first = rank * share;
  count_primes(cl::EnqueueArgs(queue, share), counter, first, limit);
  queue.enqueueReadBuffer(counter, CL_TRUE, 0, sizeof count, &count);
  return count;
}

// The processors that any of this process's threads may run on.
std::string processors_in_use() {
  cpu_set_t all{};
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    cpu_set_t own{};
    sched_getaffinity(std::stoi(task.path().filename()), sizeof own, &own);
    CPU_OR(&all, &all, &own);
  }
  std::string list;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, &all)) list += " " + std::to_string(processor);
  }
  return list;
}

void run(int rank, int ranks) {
  const cl::Device device = tandem::host::find_device("Tandem", 0);
  // The first rank goes ahead and fills the kernel cache, so that the others do not all compile at once.
  if (rank != 0) MPI_Barrier(MPI_COMM_WORLD);
  const cl_uint count = count_share(device, rank, ranks);
  if (rank == 0) MPI_Barrier(MPI_COMM_WORLD);
  std::printf("rank %d: %u compute units on processors%s\n", rank,
              device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), processors_in_use().c_str());

  cl_uint total = 0;
  MPI_Reduce(&count, &total, 1, MPI_UINT32_T, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank != 0) return;
  if (total != primes_below_limit) throw std::runtime_error("the count is wrong: " + std::to_string(total));
  std::printf("%u primes below %u\n", total, limit);
}

}  // namespace

int main(int argc, char** argv) {
  int threading = 0;
  int rank = 0;
  int ranks = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    run(rank, ranks);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tandem-cluster: rank %d: %s\n", rank, tandem::host::explain(error).c_str());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return MPI_Finalize();
}
