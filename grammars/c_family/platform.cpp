#include "grammars/c_family/platform.hpp"

#include <charconv>
#include <optional>

#include "engine/syntax.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

long number_in(std::string_view text) {
  long value = 1;
  const bool is_hex = text.starts_with("0x");
  std::from_chars(text.data() + (is_hex ? 2 : 0), text.data() + text.size(), value, is_hex ? 16 : 10);
  return value;
}

std::optional<long> predefined(std::string_view name) {
  switch (syntax_id(name)) {
    case "__cplusplus"_id: return 201703;
    case "__STDC_VERSION__"_id: return 201710;
    case "__GNUC__"_id: return 12;
    default: break;
  }
  // A build system normally finds the features that it asks for.
  const bool is_feature = contains(name, "HAVE_") || contains(name, "HAS_") || name.starts_with("CONFIG_") ||
                          name.starts_with("__has_") || name.starts_with("__cpp_");
  const bool is_platform = is_one_of(name, {"__linux__", "__linux", "__unix__", "__unix", "__x86_64__", "__LP64__",
                                            "__GLIBC__", "__STDC__", "__SIZEOF_INT128__", "__KERNEL__"});
  const bool is_posix =
      is_one_of(name.substr(0, name.find('_', 1)), {"CLOCK", "O", "MAP", "SO", "SYS", "_POSIX", "_SC"});
  return is_feature || is_platform || is_posix ? std::optional(1L) : std::nullopt;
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

void Conditions::define(std::string_view name, std::string_view value) { values_[hash_of(name)] = number_in(value); }

bool Conditions::is_defined(std::string_view name) const {
  return values_.find(hash_of(name)) != nullptr || predefined(name);
}

long Conditions::value_of(std::string_view name) const {
  const long* own = values_.find(hash_of(name));
  return own != nullptr ? *own : predefined(name).value_or(0);
}

bool Conditions::hold(Lexer expression) const { return Expression(*this, expression).either(0) != 0; }

bool is_for_other_system(std::string_view path) {
  const std::string text = lower(path);
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of("/_-.", start), text.size());
    const std::string_view word = std::string_view(text).substr(start, end - start);
    if (word.ends_with("bsd") ||
        is_one_of(word, {"win",    "win32", "win64", "windows", "msvc",    "mingw",   "cygwin", "darwin",    "macos",
                         "macosx", "osx",   "aix",   "sunos",   "solaris", "hpux",    "haiku",  "hurd",      "qnx",
                         "os390",  "zos",   "ibmi",  "os2",     "vms",     "fuchsia", "kqueue", "emscripten"}))
      return true;
  }
  return false;
}

bool is_library_function(std::string_view name) {
  static const FlatMap<bool> names = [] {
    FlatMap<bool> all;
    for (
        const std::string_view one : split(
            "malloc calloc realloc reallocarray free posix_memalign aligned_alloc abort exit getenv setenv unsetenv "
            "qsort "
            "bsearch rand random abs memcpy memmove memset memcmp memchr memrchr memmem bzero explicit_bzero strlen "
            "strnlen "
            "strcpy strncpy stpcpy strcat strncat strcmp strncmp strcasecmp strncasecmp strcasestr strchr strrchr "
            "strstr "
            "strdup strndup strsep strtok_r strspn strcspn strtol strtoul strtoll strtoull strtod strerror strerror_r "
            "strftime strptime printf fprintf sprintf snprintf vsnprintf vfprintf asprintf vasprintf sscanf fopen "
            "fdopen "
            "fclose fread fwrite fflush fseek fseeko ftello fileno getline getdelim open close read write pread pwrite "
            "lseek stat fstat lstat access unlink rename mkdir mkstemp mkdtemp realpath readlink getcwd fsync "
            "fdatasync "
            "ftruncate isatty dup dup2 pipe mmap munmap opendir readdir closedir scandir fnmatch glob basename dirname "
            "getopt getopt_long getpid time gettimeofday clock_gettime localtime_r gmtime_r timegm sleep usleep "
            "nanosleep "
            "poll select socket connect accept bind listen send recv getaddrinfo freeaddrinfo inet_ntop inet_pton "
            "epoll_create1 epoll_ctl epoll_wait sem_init sem_destroy sem_post sem_wait sem_trywait dlopen dlerror "
            "dlsym "
            "dlclose "
            "fgets fputs ferror feof clearerr pthread_getspecific pthread_setspecific pthread_key_create "
            "pthread_create pthread_join pthread_once pthread_mutex_init pthread_mutex_destroy pthread_mutex_lock "
            "pthread_mutex_unlock isnan isinf isfinite round log2 isspace isdigit isalpha isalnum tolower toupper",
            ' '))
      all[hash_of(one)] = true;
    return all;
  }();
  return names.find(hash_of(name)) != nullptr;
}

}  // namespace pmm::c_family
