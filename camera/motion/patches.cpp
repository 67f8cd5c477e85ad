#include "camera/motion/patches.h"

#include <cstring>

namespace watchpost {
namespace {

constexpr int reach = PatchFinder::widestGap + 1;

} // namespace

const std::vector<cv::Rect>& PatchFinder::find(const cv::Mat& mask) {
    runs_.clear();
    for (int y = 0; y < mask.rows; ++y) {
        const uchar* row = mask.ptr(y);
        int x = 0;
        while (const auto* marked = static_cast<const uchar*>(std::memchr(row + x, 1, mask.cols - x))) {
            const auto first = static_cast<int>(marked - row);
            int last = first;
            for (x = first + 1; x < mask.cols && x - last <= reach; ++x)
                last = row[x] != 0 ? x : last;
            addRun(y, first, last);
        }
    }
    patches_.clear();
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        if (runs_[run].parent == run)
            patches_.push_back(runs_[run].bounds & cv::Rect({}, mask.size()));
    }
    return patches_;
}

void PatchFinder::addRun(int y, int first, int last) {
    const std::size_t added = runs_.size();
    runs_.push_back({y, first, last, added, cv::Rect(first - 1, y - 1, last - first + 3, 3)});
    for (std::size_t near = added; near-- > 0 && y - runs_[near].y <= reach;) {
        if (runs_[near].first - last > reach || first - runs_[near].last > reach)
            continue;
        const auto [older, newer] = std::minmax({rootOf(near), rootOf(added)});
        runs_[newer].parent = older;
        runs_[older].bounds |= runs_[newer].bounds;
    }
}

std::size_t PatchFinder::rootOf(std::size_t run) {
    while (runs_[run].parent != run)
        run = runs_[run].parent = runs_[runs_[run].parent].parent;
    return run;
}

} // namespace watchpost
