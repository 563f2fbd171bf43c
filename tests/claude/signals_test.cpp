#include "workflow/capture/signals.hpp"

#include "harness/repo.hpp"

namespace pmm::test {
namespace {

void expect(Signal signal, std::string_view prompts) {
  for (const std::string_view prompt : split(prompts, '\n')) {
    INFO(prompt);
    CHECK(to_string(signal_in(prompt)) == to_string(signal));
  }
}

}  // namespace

TEST_CASE("what outlasts the task is spotted", "[claude][capture]") {
  expect(Signal::request, R"(
Remember that staging is wiped every night.
Fix the import. Also, please remember: releases go out on Tuesdays
Can you remember that the VPN is needed for the mirror?
Make a note that the vendor's sandbox ignores currency
记住，测试库每晚会清空
帮我记一下：发版前要通知运维)");
  expect(Signal::preference, R"(
I prefer short commit messages.
Always answer in German
我比较喜欢用 tab 缩进)");
  expect(Signal::correction, R"(
No, the queue is at-least-once, so the handler has to be idempotent.
That’s wrong: prices are stored in cents
I told you not to edit the generated client
We use pnpm here, not npm.
Stop adding try/except around everything
不对，这个接口是异步的
我之前说过不要改这个文件)");
  expect(Signal::decision, R"(
We decided to keep sessions in Redis because the pods restart so often.
Let's go with optimistic locking.
From now on every migration gets a rollback script
We're moving off Moment to date-fns.
我们决定用 Postgres，不用 Mongo 了
以后所有接口都走网关)");
  expect(Signal::constraint, R"(
Never call flush before open returns.
Add the export. The file must not exceed 10 MB, the bank refuses it.
All timestamps must be UTC
Don't upgrade lodash because the admin theme pins it
千万不要在主线程读数据库
金额必须用整数，否则对账会出错)");
}

TEST_CASE("ordinary requests carry no signal", "[claude][capture]") {
  expect(Signal::none, R"(
Change the port to 8080
Add a remember me checkbox to the login form
Remember to run the tests afterwards
Do you remember what we changed yesterday?
Why does this always return null?
The job never finishes on large inputs, can you look?
Should we always retry here?
Never mind, carry on
No thanks
no
Rename `never_retry` to `always_fail`
Make the message say "You must not leave this blank"
Fix the error: value must be positive
Use a set instead of a list in this function
Don't change anything yet, just explain it
It should show the total at the bottom
Write a decision tree classifier
Stop the server and restart it
The no-cache flag is ignored
What did we decide about caching?
/review we decided to ship it
I don't understand this test
Commit and push
给登录页加一个记住密码的选项
为什么这个函数总是返回空？
登录成功以后跳转到首页
这个结果对不对
修复一下购物车的 bug
报错提示：名称必须使用小写
统计结果不准确，帮我看看)");
  CHECK(signal_in("Explain this:\n```\n// We decided to never free this.\n```\n> No, that is wrong") == Signal::none);
  CHECK(signal_in(std::string(1 << 20, '"') + std::string(1 << 20, '-')) == Signal::none);
}

}  // namespace pmm::test
