#include "languages/edges.hpp"

namespace pmm::test {

TEST_CASE("TypeScript: tsconfig paths, barrels and workspace packages", "[languages][typescript]") {
  check_edges(R"(
--- tsconfig.base.json
{ // Comments and trailing commas are allowed.
  "compilerOptions": { "baseUrl": ".", "paths": { "@app/*": ["app/src/*"], }, },
}
--- app/tsconfig.json
{ "extends": "../tsconfig.base" }
--- app/src/lib/index.ts
export * from "./a.js";
export { default as b } from "./b";
--- app/src/lib/a.ts
export function a() {}
--- app/src/lib/b.ts
export default function () {}
--- core/package.json
{ "name": "@shop/core", "exports": { "./tax": { "import": "./dist/tax.js" } } }
--- core/src/tax.ts
export const rate = () => 1;
--- app/src/main.ts
import { a, b } from "@app/lib";
import * as tax from "@shop/core/tax";
import { rate } from "elsewhere";
a();
b();
tax.rate();
rate();
)",
              R"(
    app/src/main.ts:4 -> app/src/lib/a.ts:1 a
    app/src/main.ts:5 -> app/src/lib/b.ts:1 default
    app/src/main.ts:6 -> core/src/tax.ts:1 rate)");
}

TEST_CASE("TypeScript: an import of a compiled file leads to the source beside it", "[languages][typescript]") {
  check_edges(R"(
--- a.js
export function a() {}
--- a.ts
export function a() {}
--- b.js
export function b() {}
--- b.tsx
export function b() {}
--- c.mjs
export function c() {}
--- c.ts
export function c() {}
--- main.ts
import { a } from "./a.js";
import { b } from "./b.js";
import { c } from "./c.mjs";
a(); b(); c();
)",
              R"(
    main.ts:4 -> a.ts:1 a
    main.ts:4 -> b.tsx:1 b
    main.ts:4 -> c.mjs:1 c)");
}

TEST_CASE("TypeScript: receivers through promises, containers, callbacks and guards", "[languages][typescript]") {
  check_edges(R"(
--- a.ts
export class Item { price() {} }
class Other { price() {} }
declare function load(): Promise<Map<string, Item>>;
declare function isOther(x: unknown): x is Other;
class Cart {
  constructor(private first?: Other) {}
  async run(x: unknown) {
    for (const [, item] of await load()) item.price();
    [new Other()].map((one) => one)[0].price();
    this.first?.price();
    if (isOther(x))
      x.price();
  }
}
)",
              R"(
    a.ts:8 Cart.run -> a.ts:1 price
    a.ts:8 Cart.run -> a.ts:3 load
    a.ts:9 Cart.run -> a.ts:2 Other
    a.ts:9 Cart.run -> a.ts:2 price
    a.ts:10 Cart.run -> a.ts:2 price
    a.ts:11 Cart.run -> a.ts:4 isOther
    a.ts:12 Cart.run -> a.ts:2 price)");
}

TEST_CASE("TypeScript: signatures without semicolons, a failed type test, and a variable in its own callback",
          "[languages][typescript]") {
  check_edges(R"(
--- a.ts
export interface Wrap {
  <T extends object | null>(one: T): T
  // Or two.
  <T>(one: T, two: T): T
}
class Timer { stop() {} }
class Other { stop() {} }
function run(either: Other | Timer) {
  const timer = new Timer(() =>
    timer.stop())
  if (either instanceof Other) return
  either.stop()
}
)",
              R"(
    a.ts:9 run -> a.ts:6 Timer
    a.ts:10 run -> a.ts:6 stop
    a.ts:12 run -> a.ts:6 stop)");
}

TEST_CASE("JavaScript: CommonJS, prototypes and JSDoc", "[languages][typescript]") {
  check_edges(R"(
--- queue.js
function Queue() {}
Queue.prototype.push = function () {};
module.exports = Queue;
--- util.js
exports.wait = function () {};
--- main.js
const Queue = require("./queue");
const { wait } = require("./util");
/** @param {Queue[]} queues */
function run(queues) {
  queues[0].push();
  queues.push(new Queue());
  wait();
}
)",
              R"(
    main.js:5 run -> queue.js:2 push
    main.js:6 run -> queue.js:1 Queue
    main.js:7 run -> util.js:1 wait)");
}

TEST_CASE("TypeScript: components and functions as values are references", "[languages][typescript]") {
  check_edges(R"(
--- a.tsx
export function Button() {}
function click() {}
const Page = () => <div><Button on={click} /></div>;
)",
              R"(
    a.tsx:3 Page -> a.tsx:1 Button
    a.tsx:3 Page -> a.tsx:2 click)",
              "reference");
}

TEST_CASE("TypeScript: Express and NestJS routes", "[languages][typescript]") {
  check_routes(R"(
--- a.ts
app.get("/items", auth, list);
router.route("/cart").post(add);
axios.get("/client", options);
// app.get("/comment", list);
@Controller("users")
export class Users {
  @Get(":id") one() {}
}
)",
               R"(
    GET /items list
    GET /users/:id one
    POST /cart add)");
}

}  // namespace pmm::test
