// Notes that name the phrases in a prompt which call for them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "memory/notes/catalogue.hpp"

namespace pmm {

/// A whole note, which a phrase in the prompt called for.
struct Triggered {
  std::string doc;
  std::string phrase;
  std::string text;  ///< Its start, with secrets masked.
};

/// Less those that the client has loaded. It adds the triggers that `INDEX.md` gives to `documents`.
std::vector<Triggered> triggered_by(std::string_view prompt, std::vector<DocumentSummary>& documents);

}  // namespace pmm
