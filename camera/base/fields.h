// Lets generic code walk the members of a struct, which C++20 cannot do by itself. The configuration file, the merging
// of edits and the API's JSON are all made this way. Boost.Describe would serve, but Debian 12's Boost is too old for
// it.
//
//     forEachField([](const Key& key, const auto& mine, const auto& theirs) { ... }, camera, otherCamera);
#pragma once

#include <QStringList>

namespace watchpost {

struct Address;

/// Describes one member of a struct. All fields but `member` concern only the keys of the configuration.
struct Key {
    enum class Text : std::uint8_t {
        Trimmed,
        Verbatim,
        Path, ///< A relative path starts at the configuration's folder, and ~ is the home folder.
        PathOrAuto,
    };
    struct Range {
        double least = 0;
        double most = 0;
    };
    /// The name of a member that the file does not hold.
    static constexpr const char* notStored = nullptr;
    /// The name of a struct whose keys stand in its owner's table.
    static constexpr const char* sameTable = "";

    const char* member = nullptr;
    /// The key's name in the file. The name of a duration ends in its unit, `_s` or `_ms`.
    const char* name = notStored;
    /// The bounds of a number, in the file's unit, or of the length of a text or a list.
    Range range;
    Text text = Text::Trimmed;
    /// If the text is an address, this function must accept it.
    Address (*address)(const QString&) = nullptr;
    bool required = false;
    /// Other machines do not get to see a secret value.
    bool secret = false;
    /// A camera connects again when this key changes. Uplinks, alerts and the API start again after any change.
    bool restarts = false;
};

template <class T>
struct FieldsOf;
template <class T>
struct WordsOf;

template <class T>
concept HasKeys = requires { T::hasKeys; };
template <class T>
concept Record = HasKeys<T> || requires { FieldsOf<T>::declared; };
template <class T>
concept Choice = requires { WordsOf<T>::spelling; };

/// Calls `visit` for each member, with its `Key` and its value in each of the records.
template <class First, class... Others>
void forEachField(auto&& visit, First& first, Others&... others) {
    using Type = std::remove_const_t<First>;
    if constexpr (HasKeys<Type>)
        Type::forEachKey(visit, first, others...);
    else
        FieldsOf<Type>::forEach(visit, first, others...);
}

template <Choice T>
const QStringList& wordsOf() {
    static const QStringList words = QString(WordsOf<T>::spelling).remove(' ').split(',');
    return words;
}

} // namespace watchpost

// clang-format off
/// Inside a struct, declares its members as keys of the configuration. Each row is
/// `(type, member, default, name in the file, further members of Key...)`.
#define WATCHPOST_KEYS(...) \
    WATCHPOST_EACH(WATCHPOST_KEY_MEMBER, __VA_ARGS__) \
    static constexpr bool hasKeys = true; \
    static void forEachKey(auto&& visit, auto&... records) { WATCHPOST_EACH(WATCHPOST_KEY_VISIT, __VA_ARGS__) }

/// Names the members of a struct that does not use `WATCHPOST_KEYS`. Leaving a member out is a compile error.
#define WATCHPOST_FIELDS(Type, ...) \
    template <> struct FieldsOf<Type> { \
        static void declared(const Type& record) { [[maybe_unused]] const auto& [__VA_ARGS__] = record; } \
        static void forEach(auto&& visit, auto&... records) { WATCHPOST_EACH(WATCHPOST_FIELD_VISIT, __VA_ARGS__) } \
    }

/// Works like `WATCHPOST_FIELDS`, but takes `(member, "name")` pairs, for names that must not change with the members.
#define WATCHPOST_NAMED_FIELDS(Type, ...) \
    template <> struct FieldsOf<Type> { \
        static void declared(const Type& record) { \
            [[maybe_unused]] const auto& [WATCHPOST_LIST(WATCHPOST_NAMED_MEMBER, __VA_ARGS__)] = record; \
        } \
        static void forEach(auto&& visit, auto&... records) { WATCHPOST_EACH(WATCHPOST_NAMED_VISIT, __VA_ARGS__) } \
    }

/// Gives a word to each value of an enumeration, in order.
#define WATCHPOST_WORDS(Type, ...) \
    template <> struct WordsOf<Type> { static constexpr const char* spelling = #__VA_ARGS__; }

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and names.
#define WATCHPOST_KEY_MEMBER(row) WATCHPOST_KEY_MEMBER_OF row
#define WATCHPOST_KEY_MEMBER_OF(Type, field, standard, ...) Type field = standard;
#define WATCHPOST_KEY_VISIT(row) WATCHPOST_KEY_VISIT_OF row
#define WATCHPOST_KEY_VISIT_OF(Type, field, standard, inFile, ...) \
    visit(Key{.member = #field, .name = inFile, __VA_ARGS__}, records.field...);
#define WATCHPOST_FIELD_VISIT(field) visit(Key{#field}, records.field...);
#define WATCHPOST_NAMED_MEMBER(pair) WATCHPOST_NAMED_MEMBER_OF pair
#define WATCHPOST_NAMED_MEMBER_OF(field, name) field
#define WATCHPOST_NAMED_VISIT(pair) WATCHPOST_NAMED_VISIT_OF pair
#define WATCHPOST_NAMED_VISIT_OF(field, name) visit(Key{#field, name}, records.field...);

/// Both macros apply `macro` to each of up to 60 arguments. `WATCHPOST_LIST` puts commas between the results.
#define WATCHPOST_EACH(macro, ...) __VA_OPT__(WATCHPOST_RESCAN(WATCHPOST_STEP(macro, WATCHPOST_NOTHING, __VA_ARGS__)))
#define WATCHPOST_LIST(macro, ...) __VA_OPT__(WATCHPOST_RESCAN(WATCHPOST_STEP(macro, WATCHPOST_COMMA, __VA_ARGS__)))
// A macro cannot call itself, so each step leaves the next one for a later scan.
#define WATCHPOST_STEP(macro, between, first, ...) \
    macro(first) __VA_OPT__(between WATCHPOST_LATER WATCHPOST_NEXT_STEP WATCHPOST_LATER(macro, between, __VA_ARGS__))
#define WATCHPOST_NEXT_STEP() WATCHPOST_STEP
#define WATCHPOST_LATER ()
#define WATCHPOST_NOTHING()
#define WATCHPOST_COMMA() ,
#define WATCHPOST_RESCAN(...) WATCHPOST_RESCAN16(WATCHPOST_RESCAN16(WATCHPOST_RESCAN16(__VA_ARGS__)))
#define WATCHPOST_RESCAN16(...) WATCHPOST_RESCAN4(WATCHPOST_RESCAN4(WATCHPOST_RESCAN4(WATCHPOST_RESCAN4(__VA_ARGS__))))
#define WATCHPOST_RESCAN4(...) WATCHPOST_SAME(WATCHPOST_SAME(WATCHPOST_SAME(WATCHPOST_SAME(__VA_ARGS__))))
#define WATCHPOST_SAME(...) __VA_ARGS__
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
