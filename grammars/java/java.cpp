// Java's description. Most of it is shared with Kotlin.
#include "grammars/java/adapter.hpp"
#include "grammars/languages.hpp"

extern "C" const TSLanguage* tree_sitter_java();

void pmm::add_java(Languages& languages) {
  languages.push_back(jvm_language({.name = "java",
                                    .files = {".java"},
                                    .grammar = tree_sitter_java,
                                    .extract = Extractor::run<java::Adapter>,
                                    .members = {.methods_apart = true}}));
}
