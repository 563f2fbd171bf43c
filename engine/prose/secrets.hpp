// Credentials in text. Finding them takes linear time, and compiles a pattern only once its keyword has been seen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pmm {

/// Where a secret is. It never holds the value, so it is safe to print.
struct Secret {
  std::string_view kind;  ///< Such as `GitHub token` or `password`.
  std::size_t start = 0;  ///< Offsets of the value's bytes, the end excluded.
  std::size_t end = 0;
  std::uint32_t line = 0;
};

/// In order, without overlaps. Placeholders and references, such as `$TOKEN` or `<password>`, are no secrets.
std::vector<Secret> find_secrets(std::string_view text);

/// The text with `[secret]` in place of each value. Line numbers stay the same.
std::string mask_secrets(std::string_view text);
/// The same as `one_line`, which must come second: a secret that is cut short no longer looks like one.
std::string masked_line(std::string_view text, std::size_t bytes = std::string::npos);
/// `mask_secrets` for a part of the text. The rest serves to recognise a secret that the part begins or ends in.
std::string mask_secrets_in(std::string_view part, std::string_view text);

}  // namespace pmm
