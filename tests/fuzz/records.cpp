// The decoder of stored records, on any bytes. A record's checksum is what vouches for the ids inside it.
#include <cstdint>

#include "index/storage/records.hpp"
#include "support/bytes.hpp"

namespace {

template <class Record>
void decode(std::string_view bytes) {
  try {
    const std::string packed = pmm::pack(pmm::unpack<Record>(bytes));
    if (pmm::pack(pmm::unpack<Record>(packed)) != packed) __builtin_trap();
  } catch (const pmm::Damaged&) {
    // The one failure that is allowed.
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  decode<pmm::Facts>(bytes);
  decode<pmm::Outline>(bytes);
  decode<pmm::FileTable>(bytes);
  return 0;
}
