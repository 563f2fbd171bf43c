#pragma once

namespace pmm::test {

/// The pmm under test: this build's, or `PMM_TEST_BINARY`.
const char* binary();
/// The root of pmm's own source tree, or `PMM_TEST_SOURCE`.
const char* source_folder();

}  // namespace pmm::test
