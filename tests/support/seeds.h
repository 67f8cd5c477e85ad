// Shares a property test's made-up histories among several tests, which then run side by side.
#pragma once

#include <gtest/gtest.h>

#include <random>

namespace watchpost::test {

class Dice {
public:
    explicit Dice(int seed) : engine_(seed) {}

    /// Both ends included. It gives the same numbers with every standard library.
    long long between(long long least, long long most) {
        return least + static_cast<long long>(engine_() % static_cast<unsigned long long>(most - least + 1));
    }
    bool oneIn(int count) { return between(1, count) == 1; }
    template <class T>
    T oneOf(std::initializer_list<T> choices) {
        return *(choices.begin() + between(0, std::ssize(choices) - 1));
    }

private:
    std::mt19937_64 engine_;
};

/// Instantiate it with `shares()`.
class TenThousandSeeds : public testing::TestWithParam<int> {
public:
    static auto shares() { return testing::Range(0, shareCount); }

protected:
    /// It stops at the first that fails.
    static void forEachSeed(const std::function<void(int)>& check) {
        for (int seed = GetParam(); seed < 10'000 && !HasFailure(); seed += shareCount * stride) {
            SCOPED_TRACE(seed);
            check(seed);
        }
    }

private:
    static constexpr int shareCount = 4;
#ifdef NDEBUG
    static constexpr int stride = 1;
#else
    static constexpr int stride = 25; // The sanitizers' builds are about that much slower.
#endif
};

} // namespace watchpost::test
