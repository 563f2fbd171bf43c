#include "workflow/shell/options.hpp"

#include "support/text.hpp"

namespace pmm {

bool is_listed(std::string_view word, std::string_view list) { return std::ranges::contains(split(list, ' '), word); }

Options::Options(std::span<const std::string> arguments, std::string_view valued, Until until) {
  bool ended = false;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& word = arguments[index];
    const auto next = [&] { return index + 1 < arguments.size() ? arguments[++index] : ""; };
    if (ended || word.size() < 2 || word[0] != '-') {
      operands.push_back(word);
      ended = ended || until == Until::first_operand;
    } else if (word == "--") {
      ended = true;
    } else if (word[1] == '-') {
      const std::size_t equals = word.find('=');
      const std::string& name = flags.emplace_back(word.substr(0, equals));
      if (equals != std::string::npos) values.emplace_back(name, word.substr(equals + 1));
      if (equals == std::string::npos && is_listed(name, valued)) values.emplace_back(name, next());
    } else {
      for (std::size_t letter = 1; letter < word.size(); ++letter) {
        const std::string& name = flags.emplace_back(std::string{'-', word[letter]});
        if (!is_listed(name, valued)) continue;
        values.emplace_back(name, letter + 1 < word.size() ? word.substr(letter + 1) : next());
        break;
      }
    }
  }
}

bool Options::has(std::initializer_list<std::string_view> names) const {
  return std::any_of(flags.begin(), flags.end(), [&](const std::string& flag) { return is_one_of(flag, names); });
}

std::vector<std::string> Options::values_of(std::string_view name) const {
  std::vector<std::string> found;
  for (const auto& [flag, value] : values)
    if (flag == name) found.push_back(value);
  return found;
}

}  // namespace pmm
