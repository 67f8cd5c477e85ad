// A place where a simulation can stand in for a part of the outside world. docs/architecture.md lists the seams.
//
//     return roomSeam ? roomSeam(path) : measure(path);       // the product
//     const auto filled = roomSeam.fill(simulatedRoomOf);     // a test
#pragma once

#include <functional>
#include <memory>

namespace watchpost {

template <class Signature>
class Seam;

/// Any thread may call a seam. Fill and empty a seam only while no worker runs.
template <class Result, class... Arguments>
class Seam<Result(Arguments...)> {
public:
    explicit operator bool() const { return standIn_ != nullptr; }
    Result operator()(Arguments... arguments) const { return standIn_(arguments...); }

    /// The stand-in serves for as long as the result lives.
    [[nodiscard]] std::shared_ptr<void> fill(std::function<Result(Arguments...)> standIn) {
        standIn_ = std::move(standIn);
        return {nullptr, [this](void*) { standIn_ = nullptr; }};
    }

private:
    std::function<Result(Arguments...)> standIn_;
};

} // namespace watchpost
