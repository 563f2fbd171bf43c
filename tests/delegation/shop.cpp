#include "delegation/shop.hpp"

#include <thread>

namespace pmm::test {
namespace {

constexpr std::string_view kFiles = R"(
--- shop/__init__.py
--- shop/cart.py
class Cart:
    def __init__(self, prices):
        self.prices = prices

    def total(self, discount: int = 0) -> int:
        return sum(self.prices) - discount


def legacy_total(cart):
    return 0
--- shop/pay.py
from shop.cart import Cart


def charge(cart: Cart):
    return cart.total()
--- shop/mail.py
def greet(name):
    return "Hello " + name
--- tests/__init__.py
--- tests/test_pay.py
import unittest

from shop.cart import Cart
from shop.pay import charge


class PayTest(unittest.TestCase):
    def test_charge(self):
        self.assertEqual(charge(Cart([1, 2])), 3)
--- tests/test_mail.py
import unittest

from shop.mail import greet


class MailTest(unittest.TestCase):
    def test_greet(self):
        self.assertEqual(greet("you"), "Hello you")
--- run-tests.sh
echo "given: $*"
grep -rn BROKEN shop && exit 1
echo "1 passed"
)";

}  // namespace

Shop::Shop(std::string_view settings, std::string_view more_files) : Repo(kFiles) {
  std::string toml = "[task]\n";
  if (!settings.contains("test =")) toml += "test = 'sh run-tests.sh {tests}'\n";
  if (!settings.contains("worker =")) toml += formatted("worker = 'sh {}/worker.sh'\n", scratch().native());
  write(".pmm.toml", toml.append(settings) + "\n");
  write_all(more_files);
  commit("Open the shop");
}

Json Shop::ok(Words arguments) const {
  arguments.insert(arguments.begin(), "--json");
  const Finished finished = pmm(arguments);
  if (!finished.ok())
    FAIL(Json(arguments).dump() << " exited " << finished.status << ": " << finished.err << finished.out);
  return Json::parse(finished.out);
}

std::string Shop::refused(Words arguments) const {
  const Json answer = json(std::move(arguments));
  if (!answer.contains("refused")) FAIL("not refused: " << answer.dump());
  return answer.at("refused");
}

std::string Shop::approved(const std::string& target, Words plan) const {
  std::string id =
      ok({"task", "add", "Change " + target, "--target", target, "--criterion", "It still works"}).at("id");
  plan.insert(plan.begin(), {"task", "plan", id, "Keep it small"});
  ok(std::move(plan));
  ok({"task", "approve", id});
  return id;
}

std::string Shop::started(const std::string& target, Words plan) const {
  std::string id = approved(target, std::move(plan));
  ok({"task", "start", id});
  return id;
}

void Shop::append(const fs::path& path, std::string_view text) const {
  write(path, read_file(root() / path).value_or("").append(text));
}

void Shop::commit_in(const std::string& id) const {
  git({"-C", worktree(id), "add", "-A"});
  git({"-C", worktree(id), "commit", "-q", "-m", "Work"});
}

void Shop::work(const std::string& id, const fs::path& path, std::string_view text) const {
  append(worktree(id) / path, text);
  commit_in(id);
}

Words Shop::verify(const std::string& id, Words more) const {
  more.insert(more.begin(), {"task", "verify", id});
  const Json task = json(std::move(more));
  if (!task.contains("report")) FAIL(task.dump());
  Words failed;
  for (const Json& one : task.at("report").at("checks"))
    if (one.at("outcome") == "failed") failed.push_back(one.at("name"));
  UNSCOPED_INFO(task.at("report").dump(1));
  return failed;
}

std::string Shop::check(const std::string& id, std::string_view name) const {
  const Json task = status(id);
  for (const Json& one : task.at("report").at("checks"))
    if (one.at("name").get<std::string>() == name)
      return one.dump() + read_file(one.at("output").get<std::string>()).value_or("");
  return {};
}

void Shop::stand_in(const std::string& program, std::string_view script) const {
  write(scratch() / "bin" / program, "#!/bin/sh\n" + std::string(script));
  fs::permissions(scratch() / "bin" / program, fs::perms::owner_all);
}

Finished Shop::pmm_with_stand_ins(Words arguments) const {
  arguments.insert(arguments.begin(), "pmm");
  Launch command = launch(std::move(arguments));
  command.environment["PATH"] = formatted("{}/bin:{}", scratch().native(), command.environment["PATH"].value_or(""));
  return run(command);
}

void eventually(const std::function<bool()>& condition) {
  for (const Deadline deadline(std::chrono::minutes(1)); !condition();
       std::this_thread::sleep_for(std::chrono::milliseconds(20)))
    if (deadline.passed()) FAIL("it never came to pass");
}

}  // namespace pmm::test
