#pragma once

#include <climits>
#include <cstdlib>
#include <new>
#include <vector>

#include <geokos/core/error.hpp>
#include <geokos/mpi/partition.hpp>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace geokos::impl {

/// Whether MPI reports that it can access the memory of the named Kokkos backend.
inline bool is_mpi_gpu_aware([[maybe_unused]] std::string_view backend) {
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  if (backend == "Cuda") return MPIX_Query_cuda_support() != 0;
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT) && MPIX_ROCM_AWARE_SUPPORT
  if (backend == "HIP") return MPIX_Query_rocm_support() != 0;
#endif
#ifdef CRAY_MPICH_VERSION
  if (char const* const enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED")) return enabled[0] == '1';
#endif
  return false;
}

/// Returns `count` as the `int` that MPI takes. Throws `Errc::too_large`.
inline int check_count(Index count) {
  if (count >= INT_MAX) throw_error(Errc::too_large, "got ", count, " items; expected fewer than 2^31 - 1");
  return static_cast<int>(count);
}

/// The CSR offsets of the items that are sent to each rank, and of those that are received from each.
struct ExchangePattern {
  std::vector<int> send_offsets, receive_offsets;

  int send_count() const { return send_offsets.back(); }
  int receive_count() const { return receive_offsets.back(); }
  ExchangePattern get_reverse() const { return {receive_offsets, send_offsets}; }
};

/// A private duplicate of a communicator, on which an error cannot cause a deadlock.
///
/// Every operation starts with `check_rank_errors`, and throws nothing after it. A rank that has thrown
/// inside `run_collective` joins the other ranks' next check, so all of them receive the error.
class Communicator {
 public:
  explicit Communicator(mpi::Ranks ranks) : transport_(ranks.transport) {
    if (!get_flag(MPI_Initialized) || get_flag(MPI_Finalized))
      throw_error(Errc::invalid_argument, "MPI is not running; call MPI_Init first");
    if (ranks.communicator == MPI_COMM_NULL)
      throw_error(Errc::invalid_argument, "the communicator is MPI_COMM_NULL");
    if (MPI_Comm_dup(ranks.communicator, &comm_) != MPI_SUCCESS)
      throw_error(Errc::invalid_argument, "MPI could not duplicate the communicator");
    MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(comm_, &rank_);
    MPI_Comm_size(comm_, &size_);
  }
  Communicator(Communicator const&) = delete;
  Communicator& operator=(Communicator const&) = delete;
  ~Communicator() {
    if (!get_flag(MPI_Finalized)) MPI_Comm_free(&comm_);
  }

  int rank() const { return rank_; }
  int size() const { return size_; }

  /// The total payload of this rank's messages to other ranks.
  std::size_t bytes_sent() const { return bytes_sent_; }

  template <ExecutionSpace Exec>
  bool needs_staging(Exec const&) const {
    if (transport_ != mpi::Transport::automatic) return transport_ == mpi::Transport::staged;
    return !runs_on_host<Exec> && !is_mpi_gpu_aware(Exec::name());
  }

  /// Runs `action` on all ranks. If it throws on any, all throw the error of the lowest such rank.
  void run_collective(auto const& action) {
    try {
      action();
      check_rank_errors();
    } catch (RemoteFailure const& failure) {
      broadcast_error(failure.rank, Errc::backend_failure, "");
    } catch (Error const& error) {
      broadcast_error(reduce(rank_, MPI_MIN), static_cast<Errc>(error.code().value()), error.what());
    } catch (std::bad_alloc const&) {
      broadcast_error(reduce(rank_, MPI_MIN), Errc::out_of_memory, "the host is out of memory");
    } catch (std::exception const& error) {
      broadcast_error(reduce(rank_, MPI_MIN), Errc::backend_failure, error.what());
    }
  }

  /// Returns only if no rank has thrown. Call it before writing an output.
  void check_rank_errors() {
    if (Index const failed = reduce(size_, MPI_MIN); failed < size_) throw RemoteFailure{failed};
  }

  Index all_reduce(Index value, MPI_Op operation) {
    check_rank_errors();
    return reduce(value, operation);
  }
  Index sum(Index value) { return all_reduce(value, MPI_SUM); }
  bool any(bool value) { return sum(Index{value}) != 0; }

  /// The value of each rank, on all ranks.
  template <class T>
  std::vector<T> gather(T const& value) {
    std::vector<T> all(static_cast<std::size_t>(size_));
    check_rank_errors();
    MPI_Allgather(&value, sizeof(T), MPI_BYTE, all.data(), sizeof(T), MPI_BYTE, comm_);
    bytes_sent_ += sizeof(T) * (all.size() - 1);
    return all;
  }

  /// The lists of all ranks in rank order, on all ranks.
  template <class T>
  std::vector<T> concatenate(std::vector<T> const& list) {
    std::vector<int> const counts = gather(check_count(std::ssize(list))), offsets = scan_counts(counts);
    std::vector<T> all(static_cast<std::size_t>(offsets.back()));
    check_rank_errors();
    Datatype const type(sizeof(T));
    MPI_Allgatherv(list.data(), counts[rank_], type.handle, all.data(), counts.data(), offsets.data(),
                   type.handle, comm_);
    bytes_sent_ += sizeof(T) * list.size() * (counts.size() - 1);
    return all;
  }

  /// `send_counts` is the number of items that this rank will send to each rank.
  ExchangePattern exchange_counts(std::vector<int> const& send_counts) {
    std::vector<int> receive_counts(send_counts.size());
    check_rank_errors();
    MPI_Alltoall(send_counts.data(), 1, MPI_INT, receive_counts.data(), 1, MPI_INT, comm_);
    bytes_sent_ += sizeof(int) * (send_counts.size() - 1);
    return {scan_counts(send_counts), scan_counts(receive_counts)};
  }

  /// Transfers the items between different ranks. The caller copies those that a rank sends to itself.
  template <class T>
  void exchange(ExchangePattern const& pattern, T const* outgoing, T* incoming) {
    std::vector<MPI_Request> requests;
    requests.reserve(2 * static_cast<std::size_t>(size_));
    check_rank_errors();
    Datatype const type(sizeof(T));
    for (int step = 1; step < size_; ++step) {
      int const from = (rank_ + size_ - step) % size_, offset = pattern.receive_offsets[from];
      if (int const count = pattern.receive_offsets[from + 1] - offset; count > 0)
        MPI_Irecv(incoming + offset, count, type.handle, from, 0, comm_, &requests.emplace_back());
    }
    for (int step = 1; step < size_; ++step) {
      int const to = (rank_ + step) % size_, offset = pattern.send_offsets[to];
      int const count = pattern.send_offsets[to + 1] - offset;
      if (count > 0) MPI_Isend(outgoing + offset, count, type.handle, to, 0, comm_, &requests.emplace_back());
      bytes_sent_ += sizeof(T) * static_cast<std::size_t>(count);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }

 private:
  struct RemoteFailure {
    Index rank;
  };

  /// Counting items, not bytes, keeps large messages within MPI's `int`.
  struct Datatype {
    MPI_Datatype handle;

    explicit Datatype(int bytes) {
      MPI_Type_contiguous(bytes, MPI_BYTE, &handle);
      MPI_Type_commit(&handle);
    }
    Datatype(Datatype const&) = delete;
    ~Datatype() { MPI_Type_free(&handle); }
  };

  static bool get_flag(int (*query)(int*)) {
    int flag = 0;
    query(&flag);
    return flag != 0;
  }

  static std::vector<int> scan_counts(std::vector<int> const& counts) {
    std::vector<int> offsets{0};
    for (int const count : counts) offsets.push_back(check_count(Index{offsets.back()} + count));
    return offsets;
  }

  Index reduce(Index value, MPI_Op operation) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, operation, comm_);
    return value;
  }

  /// Throws, on all ranks, the `code` and `message` of `failed_rank`.
  [[noreturn]] void broadcast_error(Index failed_rank, Errc code, std::string_view message) {
    struct {
      Errc code;
      char message[1020];
    } report{code, {}};
    message.copy(report.message, sizeof(report.message) - 1);
    MPI_Bcast(&report, sizeof(report), MPI_BYTE, static_cast<int>(failed_rank), comm_);
    throw_error(report.code, "rank ", failed_rank, ": ", report.message);
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0, size_ = 1;
  mpi::Transport transport_;
  std::size_t bytes_sent_ = 0;
};

}  // namespace geokos::impl
