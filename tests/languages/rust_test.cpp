#include "languages/edges.hpp"

namespace pmm::test {

TEST_CASE("Rust: the module tree, re-exports and a workspace", "[languages][rust]") {
  check_edges(R"(
--- base/Cargo.toml
[package]
name = "shop-base"
--- base/src/lib.rs
mod tax;
pub use tax::*;
pub fn round() {}
--- base/src/tax.rs
mod table;
pub fn rate() { table::find(); crate::round(); }
--- base/src/tax/table.rs
pub fn find() { super::rate() }
--- app/src/main.rs
use shop_base::{self as base, rate};
fn main() {
    rate();
    base::round();
}
)",
              R"(
    app/src/main.rs:3 main -> base/src/tax.rs:2 rate
    app/src/main.rs:4 main -> base/src/lib.rs:3 round
    base/src/tax.rs:2 rate -> base/src/lib.rs:3 round
    base/src/tax.rs:2 rate -> base/src/tax/table.rs:1 find
    base/src/tax/table.rs:1 find -> base/src/tax.rs:2 rate)");
}

TEST_CASE("Rust: an import is found through globs that lead back to it", "[languages][rust]") {
  check_edges(R"(
--- src/lib.rs
mod a; mod b;
pub use a::*; pub use b::*;
--- src/a.rs
use crate::Item;
fn run() { Item::new(); }
--- src/b.rs
pub struct Item;
impl Item { pub fn new() {} }
)",
              "src/a.rs:2 run -> src/b.rs:2 new");
}

TEST_CASE("Rust: own methods win over a trait's, and the usual configuration over the others", "[languages][rust]") {
  check_edges(R"rs(
--- src/lib.rs
trait Key { fn as_str(&self) -> &str; }
impl Key for String { fn as_str(&self) -> &str { "" } }
#[cfg(not(feature = "fast"))]
fn pick() {}
#[cfg(feature = "fast")]
fn pick() {}
fn run(name: String) { name.as_str(); pick(); }
)rs",
              "src/lib.rs:7 run -> src/lib.rs:6 pick");
}

TEST_CASE("Rust: smart pointers, results, patterns, closures, traits and macro arguments", "[languages][rust]") {
  check_edges(R"(
--- src/lib.rs
use std::sync::{Arc, Mutex};
struct Item;
impl Item { fn price(&self) -> u32 { 1 } }
struct Other { price: u32 }
impl Other { fn price(&self) -> u32 { self.price } }
trait Named { fn name(&self) {} }
impl Named for Other {}
enum Line { One(Item), Many { all: Vec<Other> } }
fn load() -> Result<Option<Box<Item>>, ()> { todo!() }
fn run(shared: Arc<Mutex<Other>>, line: Line) -> Result<(), ()> {
    if let Some(item) = load()? { item.price(); }
    assert_eq!(shared.lock().unwrap().price(), 1);
    match line {
        Line::One(item) => { std::pin::Pin::new(&item).price(); }
        Line::Many { all } => all.iter().for_each(|one| one.name()),
    }
    Ok(())
}
)",
              R"(
    src/lib.rs:11 run -> src/lib.rs:3 price
    src/lib.rs:11 run -> src/lib.rs:9 load
    src/lib.rs:12 run -> src/lib.rs:5 price
    src/lib.rs:14 run -> src/lib.rs:3 price
    src/lib.rs:15 run -> src/lib.rs:6 name)");
}

TEST_CASE("Rust: a call through an outside trait runs the first argument's impl of it", "[languages][rust]") {
  check_edges(R"(
--- src/lib.rs
use std::fmt;
pub struct Price;
impl fmt::Debug for Price { fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { Ok(()) } }
impl fmt::Display for Price { fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { Ok(()) } }
fn show(price: &Price, f: &mut fmt::Formatter) { fmt::Display::fmt(price, f); }
)",
              "src/lib.rs:5 show -> src/lib.rs:4 fmt");
}

TEST_CASE("Rust: Axum and Actix routes", "[languages][rust]") {
  check_routes(R"(
--- src/main.rs
#[get("/ping")]
async fn ping() {}
fn main() {
    Router::new().route("/items", get(list).post(add));
    App::new().service(web::resource("/cart").route(web::put().to(fill)));
}
)",
               R"(
    GET /items list
    GET /ping ping
    POST /items add
    PUT /cart fill)");
}

}  // namespace pmm::test
