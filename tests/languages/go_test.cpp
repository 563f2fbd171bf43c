#include "languages/edges.hpp"

namespace pmm::test {
namespace {

constexpr std::string_view kShop = R"(
--- go.mod
module example.org/shop
--- store/store.go
package store
type Closer interface { Close() error }
type Base struct{}
func (b *Base) Close() error { return nil }
type File struct { Base }
type Stack[T any] struct{ items []T }
func (s *Stack[T]) Pop() T { return s.items[0] }
func Open() (*File, error) { return nil, nil }
--- main.go
package main
import ("os"; "example.org/shop/store")
func run(all map[string]store.Closer, stack store.Stack[store.File]) {
  file, _ := store.Open()
  file.Close()
  for _, one := range all { one.Close() }
  stack.Pop().Close()
  other, _ := os.Open("x")
  other.Close()
}
)";

}  // namespace

TEST_CASE("Go: modules, embedding, tuples, ranges and generics", "[languages][go]") {
  check_edges(kShop, R"(
    main.go:4 run -> store/store.go:8 Open
    main.go:5 run -> store/store.go:4 Close
    main.go:6 run -> store/store.go:2 Close
    main.go:7 run -> store/store.go:4 Close
    main.go:7 run -> store/store.go:7 Pop)");
}

TEST_CASE("Go: a type implements the interfaces whose methods it has", "[languages][go]") {
  check_edges(kShop, "store/store.go:4 Base.Close -> store/store.go:2 Close", "override");
}

TEST_CASE("Go: Gin and net/http routes", "[languages][go]") {
  check_routes(R"(
--- main.go
package main
func main() {
  v1 := r.Group("/v1")
  v1.GET("/items", list)
  admin := v1.Group("admin/")
  admin.PUT("users", save)
  admin.Any("/ping", ping)
  http.HandleFunc("POST /cart", add)
  http.Get("/client")
}
)",
               R"(
    ANY /v1/admin/ping ping
    GET /v1/items list
    POST /cart add
    PUT /v1/admin/users save)");
}

}  // namespace pmm::test
