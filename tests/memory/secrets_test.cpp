#include "engine/prose/secrets.hpp"

#include <random>

#include "harness/catch.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

// Made here, so that no scanner takes this file for a leak.
std::string random_characters(std::size_t count,
                              std::string_view alphabet = "abcdefghkmnpqrstABCDEFGHKMNPQRST23456789") {
  std::mt19937 random(7);
  std::string text;
  while (text.size() < count) text += alphabet[random() % alphabet.size()];
  return text;
}

void expect_masked(const std::string& before, const std::string& value, const std::string& after = "") {
  CHECK(mask_secrets(before + value + after) == before + "[secret]" + after);
}

}  // namespace

TEST_CASE("tokens are known by their issuer's prefix", "[memory][secrets]") {
  expect_masked("deploy with ", "ghp_" + random_characters(36), ".");
  expect_masked("id=", "AKIA" + random_characters(16, "ABCDEFGH234567"), ", region eu");
  expect_masked("用", "sk-" + random_characters(40), "调用");
  expect_masked(R"({"out":"a\n)", "xoxb-" + random_characters(30), R"(\n"})");
  expect_masked("`", "eyJ" + random_characters(20) + ".eyJ" + random_characters(30) + "." + random_characters(20), "`");
}

TEST_CASE("values are known by the name they are given", "[memory][secrets]") {
  expect_masked("The staging password is ", "hunter2", ".");
  expect_masked("the password for the staging database is `", "Tr0ub4dor&3", "`");
  expect_masked("测试库的密码是", "Abc@12345", "，不要外传");
  expect_masked("**Password:** **", "hunter22", "**");
  expect_masked("password: ", "!Winter2031");
  expect_masked("DB_PASSWORD=", "swordfish", " make run");
  expect_masked(R"({"password": ")", "swordfish", R"("})");
  expect_masked("postgres://app:", "s3cr3t@pw", "@db.internal/app");
  expect_masked("Authorization: Bearer ", random_characters(32));
  expect_masked("export API_KEY='", random_characters(32, "0123456789abcdef"), "'");
  expect_masked("aws_secret_access_key = ", random_characters(40));
  expect_masked("curl -s -u deploy:", "swordfish", " localhost");
}

TEST_CASE("a private key is masked whole, and lines keep their numbers", "[memory][secrets]") {
  const std::string body = random_characters(64) + "\n" + random_characters(64) + "\nQQ==";
  const std::string fence = std::string("RSA PRIVATE") + " KEY-----\n";
  const std::string text = "key:\n-----BEGIN " + fence + body + "\n-----END " + fence;
  CHECK(mask_secrets(text) == "key:\n-----BEGIN " + fence + "[secret]\n\n\n-----END " + fence);
  REQUIRE(find_secrets(text).size() == 1);
  CHECK(find_secrets(text)[0].line == 3);
}

TEST_CASE("talk of secrets is not a secret", "[memory][secrets]") {
  for (const char* text : {
           "The password is stored in 1Password, and the token expires after 3600 seconds.",
           "password: $DB_PASSWORD",
           "PASSWORD=${{ secrets.DB_PASSWORD }}",
           "password = os.environ['DB_PASSWORD']",
           "password = settings.db_password2",
           "The password is sha256-hashed; see tests/test_password_v2.py",
           "postgres://user:password@localhost:5432/app",
           "postgres://postgres:postgres@localhost/app",
           "https://example.com:8443/a@b",
           "API_KEY=your-api-key-here",
           "GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
           "token: refreshAccessTokenV2",
           "The secret is in vault at kv/payments/v2/stripe",
           "sk-learn-compatible-estimators-only",
           "npm_config_registry_override_for_the_build",
           "Fixed in 3419113b48e034fdcf8fa6bd3be3da7b3d0d758f",
           "密码长度至少 12 位，令牌 30 分钟过期",
           "password: [secret]",
           "postgresql://app:dev_password_change_in_production@localhost/app",
           "APP_PASS=your_password APP_AUTH=token1,token2 make run",
           "**Password handling** comes first",
           "length.password = password_utf16_units",
       }) {
    CHECK(mask_secrets(text) == text);
  }
}

TEST_CASE("a secret is found after bytes that are not text", "[memory][secrets]") {
  expect_masked(std::string("\xff\xfe\0 password=", 13), "hunter22");
}

}  // namespace pmm
