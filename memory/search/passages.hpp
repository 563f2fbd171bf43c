// Cutting a file into passages short enough that words found together in one belong together.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "memory/search/text_index.hpp"

namespace pmm::search {

/// `docs` or `manifest` for a file that people read to learn about a project and that is not source code.
/// Nothing for data, lock files and the places where credentials are kept.
std::optional<Genre> genre_of(std::string_view path);

/// Comments paragraph by paragraph, and the code between them, each with the names of the definitions around it.
std::vector<Passage> cut_source(std::string_view text, const Outline& outline, Stemmer& stemmer);
/// Paragraphs, each with the title. In docs, list items too, each with its heading.
std::vector<Passage> cut_text(std::string_view text, std::string_view title, Genre genre, Stemmer& stemmer);

}  // namespace pmm::search
