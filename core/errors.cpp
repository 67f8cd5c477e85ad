#include "core/errors.h"

#include <typeinfo>

namespace watchpost {
namespace {

std::string describeAll(const std::vector<std::exception_ptr>& errors) {
    std::string text;
    for (const auto& error : errors)
        text += (text.empty() ? "" : "; ") + describe(error);
    return text;
}

} // namespace

TimeoutError::TimeoutError(const std::string& scope, Duration budget, Cause cause, std::uint64_t requestId)
    : std::runtime_error("the " + scope + " deadline ended the wait after " + std::to_string(toMilliseconds(budget)) +
                         " ms"),
      scope_(scope), budget_(budget), cause_(cause), requestId_(requestId) {}

GroupError::GroupError(std::vector<std::exception_ptr> errors)
    : std::runtime_error(describeAll(errors)), errors_(std::move(errors)) {}

bool isCancellation(const std::exception_ptr& error) {
    // libstdc++ tells the type without a rethrow, which would double the cost of cancelling a task.
    return error && *error.__cxa_exception_type() == typeid(Cancelled);
}

std::string describe(const std::exception_ptr& error) {
    try {
        std::rethrow_exception(error);
    } catch (const std::exception& ordinary) {
        return ordinary.what();
    } catch (const Cancelled& cancelled) {
        return "cancelled by " + cancelled.request().reason.owner;
    } catch (...) {
        return "an error that is no std::exception";
    }
}

} // namespace watchpost
