// `std::format`, with its machinery compiled once instead of in every file, which takes seconds each.
#pragma once

#include <format>
#include <string>
#include <string_view>
#include <utility>

namespace pmm {

/// For a pattern that is known only at run time.
std::string formatted_with(std::string_view pattern, std::format_args arguments);

template <class... Args>
std::string formatted(std::format_string<Args...> pattern, Args&&... arguments) {
  return formatted_with(pattern.get(), std::make_format_args(arguments...));
}

/// Texts, with the separator between them.
template <class Texts>
std::string joined(Texts&& texts, std::string_view separator) {
  std::string all;
  for (bool is_first = true; const auto& text : texts)
    all.append(std::exchange(is_first, false) ? "" : separator).append(text);
  return all;
}

}  // namespace pmm
