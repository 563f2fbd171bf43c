#include "grammars/c_family/platform.hpp"

#include <charconv>
#include <optional>

#include "engine/syntax.hpp"
#include "support/ascii.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

// A mark is a run of these, one longer than its doubt. Any directive but `#if` alone has room for the longest.
constexpr char kMark = '\v';
constexpr std::size_t kMaxMarkBytes = 5;

/// Whether the test holds for any run of letters and digits, in lower case.
bool any_word(std::string_view text, const auto& test) {
  std::string words = lower(text);
  std::ranges::replace_if(words, [](char byte) { return !is_letter(byte) && !is_digit(byte); }, ' ');
  for (std::string_view rest = words; !rest.empty();)
    if (test(take_until(rest, ' '))) return true;
  return false;
}

long number_in(std::string_view text) {
  long value = 1;
  const bool is_hex = text.starts_with("0x");
  std::from_chars(text.data() + (is_hex ? 2 : 0), text.data() + text.size(), value, is_hex ? 16 : 10);
  return value;
}

/// As `__linux__` and `DB_PLATFORM_POSIX` do, but neither `NO_POSIX_IO` nor the include guard `POSIX_PORT_H`.
bool selects_this_system(std::string_view macro) {
  const auto is_system = [](std::string_view word) { return is_one_of(word, {"linux", "unix", "posix"}); };
  const auto rules_out = [](std::string_view word) {
    return is_one_of(word, {"no", "not", "without", "disable", "h"});
  };
  return any_word(macro, is_system) && !any_word(macro, rules_out);
}

std::optional<long> predefined(std::string_view name) {
  switch (syntax_id(name)) {
    case "__cplusplus"_id: return 201703;
    case "__STDC_VERSION__"_id: return 201710;
    case "__GNUC__"_id: return 12;
    default: break;
  }
  // A build system normally finds the features that it asks for.
  const bool is_feature = (contains_any(name, {"HAVE_", "HAS_"}) && !contains_any(name, {"HAVE_NO_", "HAS_NO_"})) ||
                          starts_with_any(name, {"CONFIG_", "__has_", "__cpp_"});
  const bool is_platform =
      is_one_of(name, {"__x86_64__", "__LP64__", "__GLIBC__", "__STDC__", "__SIZEOF_INT128__", "__KERNEL__"}) ||
      selects_this_system(name);
  const bool is_posix =
      is_one_of(name.substr(0, name.find('_', 1)), {"CLOCK", "O", "MAP", "PTHREAD", "SO", "SYS", "_SC"});
  return (is_feature || is_platform || is_posix) && !is_for_other_system(name) ? std::optional(1L) : std::nullopt;
}

/// Knows `defined`, `!`, comparisons, `&&` and `||`. Arithmetic keeps its left operand.
class Expression {
 public:
  Expression(const Conditions& conditions, Lexer lexer) : conditions_(conditions), lexer_(lexer) { advance(); }

  long either(int depth) {
    long value = all(depth);
    while (accept("||")) value = all(depth) != 0 || value != 0 ? 1 : 0;
    return value;
  }

 private:
  static constexpr int kMaxDepth = 32;

  std::string_view advance() { return lexer_.text(std::exchange(token_, lexer_.next())); }

  bool accept(std::string_view sign) {
    if (token_.sort != sign[0] || (sign.size() > 1 && Lexer(lexer_).next().sort != sign[1])) return false;
    for (std::size_t count = sign.size(); count > 0; --count) advance();
    return true;
  }

  long all(int depth) {
    long value = comparison(depth);
    while (accept("&&")) value = comparison(depth) != 0 && value != 0 ? 1 : 0;
    return value;
  }

  long comparison(int depth) {
    const long left = operand(depth);
    while (accept("+") || accept("-") || accept("*") || accept("<<")) operand(depth);
    const bool holds = accept("==")   ? left == operand(depth)
                       : accept("!=") ? left != operand(depth)
                       : accept(">=") ? left >= operand(depth)
                       : accept("<=") ? left <= operand(depth)
                       : accept(">")  ? left > operand(depth)
                       : accept("<")  ? left < operand(depth)
                                      : left != 0;
    return holds ? 1 : 0;
  }

  long operand(int depth) {
    if (depth > kMaxDepth) return 0;
    if (accept("!")) return operand(depth + 1) == 0 ? 1 : 0;
    if (accept("(")) {
      const long value = either(depth + 1);
      accept(")");
      return value;
    }
    const bool is_number = token_.sort == Token::number;
    const std::string_view word = advance();
    std::string_view subject;
    if (accept("(")) {
      subject = advance();
      while (token_.sort != Token::end && !accept(")")) advance();
    }
    if (word == "defined") return conditions_.is_defined(subject.empty() ? advance() : subject) ? 1 : 0;
    if (word == "IS_ENABLED") return conditions_.value_of(subject);
    return is_number ? number_in(word) : conditions_.value_of(word);
  }

  const Conditions& conditions_;
  Lexer lexer_;
  Token token_;
};

}  // namespace

void write_doubt_mark(std::span<char> blanks, unsigned doubt) {
  const std::size_t room = std::ranges::find(blanks, '\n') - blanks.begin();
  std::fill_n(blanks.begin(), std::min<std::size_t>({room, doubt + 1, kMaxMarkBytes}), kMark);
}

void erase_doubt_marks(std::string& text) {
  for (std::size_t at = 0; (at = text.find(kMark, at)) != std::string::npos;) text[at] = ' ';
}

std::vector<DoubtMark> read_doubt_marks(std::string_view text) {
  std::vector<DoubtMark> marks;
  for (std::size_t start = 0, end = 0; (start = text.find(kMark, end)) != std::string_view::npos;) {
    end = std::min(text.find_first_not_of(kMark, start), text.size());
    marks.push_back({static_cast<std::uint32_t>(start), static_cast<unsigned>(end - start - 1)});
  }
  return marks;
}

void Conditions::define(std::string_view name, std::string_view value) {
  if (Macro& known = macros_[hash_of(name)]; doubt <= known.doubt) known = {number_in(value), doubt};
}

std::optional<long> Conditions::find(std::string_view name) const {
  const Macro* own = macros_.find(hash_of(name));
  return own != nullptr && own->doubt <= doubt ? own->value : predefined(name);
}

bool Conditions::hold(Lexer expression) const { return Expression(*this, expression).either(0) != 0; }

bool is_for_other_system(std::string_view text) {
  return any_word(text, [](std::string_view word) {
    return word.ends_with("bsd") ||
           is_one_of(word, {"win",    "win32",   "win64",  "windows", "msc",     "msvc",   "mingw",
                            "cygwin", "apple",   "darwin", "macos",   "macosx",  "osx",    "aix",
                            "sunos",  "solaris", "hpux",   "haiku",   "hurd",    "qnx",    "os390",
                            "zos",    "ibmi",    "os2",    "vms",     "fuchsia", "kqueue", "emscripten"});
  });
}

bool is_library_function(std::string_view name) {
  constexpr std::string_view kNames =
      "malloc calloc realloc reallocarray free posix_memalign aligned_alloc abort exit getenv setenv unsetenv qsort "
      "bsearch rand random abs memcpy memmove memset memcmp memchr memrchr memmem bzero explicit_bzero strlen "
      "strnlen strcpy strncpy stpcpy strcat strncat strcmp strncmp strcasecmp strncasecmp strcasestr strchr strrchr "
      "strstr strdup strndup strsep strtok_r strspn strcspn strtol strtoul strtoll strtoull strtod strerror "
      "strerror_r strftime strptime printf fprintf sprintf snprintf vsnprintf vfprintf asprintf vasprintf sscanf "
      "fopen fdopen fclose fread fwrite fflush fseek fseeko ftello fileno getline getdelim open close read write "
      "pread pwrite lseek stat fstat lstat access unlink rename mkdir mkstemp mkdtemp realpath readlink getcwd "
      "fsync fdatasync ftruncate isatty dup dup2 pipe mmap munmap opendir readdir closedir scandir fnmatch glob "
      "basename dirname getopt getopt_long getpid time gettimeofday clock_gettime localtime_r gmtime_r timegm sleep "
      "usleep nanosleep poll select socket connect accept bind listen send recv getaddrinfo freeaddrinfo inet_ntop "
      "inet_pton epoll_create1 epoll_ctl epoll_wait sem_init sem_destroy sem_post sem_wait sem_trywait dlopen "
      "dlerror dlsym dlclose fgets fputs ferror feof clearerr pthread_getspecific pthread_setspecific "
      "pthread_key_create pthread_create pthread_join pthread_once pthread_mutex_init pthread_mutex_destroy "
      "pthread_mutex_lock pthread_mutex_unlock isnan isinf isfinite round log2 isspace isdigit isalpha isalnum "
      "tolower toupper perror puts putchar remove rewind setvbuf tmpfile atoi atol ";
  static const FlatMap<bool> names = [&] {
    FlatMap<bool> all;
    for (const std::string_view one : split(kNames, ' ')) all[hash_of(one)] = true;
    return all;
  }();
  return names.find(hash_of(name)) != nullptr;
}

}  // namespace pmm::c_family
