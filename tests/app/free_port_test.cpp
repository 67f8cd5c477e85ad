// Tests run side by side, and two that share a port talk to each other's servers.
#include "tests/support/tcp_server.h"

#include <gtest/gtest.h>

#include <set>

namespace watchpost::test {
namespace {

TEST(FreePorts, AreNeverGivenOutTwice) {
    constexpr std::size_t count = 400; // Linux draws from about 7,000, so released ones would repeat about 11 times.
    std::set<int> ports;
    for (std::size_t drawn = 0; drawn < count; ++drawn)
        ports.insert(freePort());
    EXPECT_EQ(ports.size(), count);
}

} // namespace
} // namespace watchpost::test
