// A list whose members carry their own links, so joining and leaving never allocate. A member leaves when destroyed.
#pragma once

#include <cstddef>

namespace watchpost::detail {

/// Derive from one `Link` per list that a type can be in; `Tag` tells them apart.
template <class Tag>
class Link {
public:
    Link() = default;
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link() { unlink(); }

    [[nodiscard]] bool linked() const { return next_ != this; }
    void unlink() {
        previous_->next_ = next_;
        next_->previous_ = previous_;
        previous_ = next_ = this;
    }

private:
    template <class, class>
    friend class List;
    Link* previous_ = this;
    Link* next_ = this;
};

template <class T, class Tag = T>
class List {
public:
    struct Iterator {
        Link<Tag>* link;
        T& operator*() const { return static_cast<T&>(*link); }
        void operator++() { link = link->next_; }
        bool operator==(const Iterator&) const = default;
    };

    [[nodiscard]] bool empty() const { return !head_.linked(); }
    [[nodiscard]] Iterator begin() const { return {head_.next_}; }
    [[nodiscard]] Iterator end() const { return {&head_}; }

    void pushBack(Link<Tag>& member) {
        member.unlink();
        member.previous_ = head_.previous_;
        member.next_ = &head_;
        head_.previous_->next_ = &member;
        head_.previous_ = &member;
    }
    T& popFront() {
        Link<Tag>* first = head_.next_;
        first->unlink();
        return static_cast<T&>(*first);
    }

private:
    mutable Link<Tag> head_;
};

} // namespace watchpost::detail
