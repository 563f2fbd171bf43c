// An inverted index of passages, kept in a store and refreshed source by source.
//
// Passages live in segments that are never changed. A changed source is dropped from the catalogue and indexed again
// in a new segment, which takes in the smaller and the half-dead ones, so an edit costs about its own size.
// Ids and counts are those of an index built from nothing.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/outline.hpp"
#include "engine/prose/words.hpp"
#include "index/store.hpp"
#include "support/hash.hpp"

namespace pmm::search {

/// Passages are numbered through the sources, in order.
using PassageId = std::uint32_t;

enum class Genre : std::uint8_t { code, comment, docs, manifest, commit, note };

/// What ranking needs to know of every passage.
struct Shape {
  std::uint8_t length = 0;  ///< In terms, up to 255.
  Genre genre : 7 = Genre::code;
  bool opens : 1 = false;  ///< It starts a definition or a section, so the passage before is no context for it.
};

struct Place {
  Span span;
  std::uint32_t line = 0;
  std::string payload;  ///< For what cannot be read back cheaply from the source.

  static void fields(auto& self, auto& io) { io(self.span, self.line, self.payload); }
};

struct Passage {
  Shape shape;  ///< The index fills in the length.
  Place place;
  std::vector<Term> terms;
};

struct Source {
  Hash key = 0;
  Hash stamp = 0;          ///< Changes with the content.
  std::uint64_t size = 0;  ///< Roughly, in bytes.
};

struct Posting {
  PassageId passage = 0;
  std::uint32_t count = 0;  ///< Up to 4.
};

struct PassageRange {
  PassageId first = 0;
  PassageId end = 0;
};

class TextIndex {
 public:
  /// Gives the passages of one source, in the order of their lines. Called from several threads.
  using Reader = std::function<std::vector<Passage>(std::size_t source, Stemmer& stemmer)>;

  /// Brings the store up to date with the sources, reading only those it must.
  TextIndex(Store& store, std::span<const Source> sources, const Reader& read, const Deadline& deadline);

  std::size_t size() const { return shapes_.size(); }
  Shape shape(PassageId id) const { return shapes_[id]; }
  /// Sorted by passage.
  std::vector<Posting> postings(Term term) const;
  const Place& place(PassageId id) const;
  std::size_t source_of(PassageId id) const;
  PassageRange passages_of(std::size_t source) const { return {starts_[source], starts_[source + 1]}; }

  /// Of the passages of one source, the first that starts below the line.
  PassageId first_after(PassageRange range, std::uint32_t line) const;

  // What is stored.
  struct Segment {
    std::uint32_t id = 0;
    std::uint32_t buckets = 0;
    std::uint32_t passages = 0;
  };
  /// Where a source's passages are.
  struct Entry {
    Source source;
    std::uint32_t segment = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t padding = 0;
  };
  struct Catalogue {
    std::vector<Segment> segments;
    std::vector<Entry> entries;  ///< One for each source, in their order.

    static void fields(auto& self, auto& io) { io(self.segments, self.entries); }
  };

 private:
  Store& store_;
  Catalogue catalogue_;
  std::vector<PassageId> starts_;  ///< Of each source, and the end of the last.
  std::vector<Shape> shapes_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> sources_in_;  ///< Each segment's, by first passage.
  mutable std::map<std::string, std::vector<Place>> pages_;
};

}  // namespace pmm::search
