// The few type traits that the helpers need, without <type_traits>.
#ifndef ACC2CUDA_DEVICE_TRAITS_CUH
#define ACC2CUDA_DEVICE_TRAITS_CUH

namespace acc::detail {

template <class T> struct holder {
  using type = T;
};
/// As a parameter's type, leaves the deduction of T to the other parameters.
template <class T> using same_as = typename holder<T>::type;

template <bool> struct enabler {};
template <> struct enabler<true> : holder<void> {};
template <bool Condition> using enable_if = typename enabler<Condition>::type;

template <class T> struct unqualifier : holder<T> {};
template <class T> struct unqualifier<const T> : holder<T> {};
template <class T> struct unqualifier<volatile T> : holder<T> {};
template <class T> struct unqualifier<const volatile T> : holder<T> {};
template <class T> using unqualified = typename unqualifier<T>::type;

template <class A, class B> constexpr bool is_same = false;
template <class T> constexpr bool is_same<T, T> = true;
template <class T, class... Types>
constexpr bool is_one_of = (is_same<T, Types> || ...);

template <class T>
constexpr bool is_floating = is_one_of<T, float, double, long double>;
template <class T>
constexpr bool is_integer =
    is_one_of<T, bool, char, signed char, unsigned char, wchar_t, char16_t,
              char32_t, short, unsigned short, int, unsigned, long,
              unsigned long, long long, unsigned long long, __int128_t,
              __uint128_t>;
template <class T>
constexpr bool is_number = is_floating<T> || is_integer<T> || __is_enum(T);

template <int Bytes> struct word_holder;
template <> struct word_holder<1> : holder<unsigned char> {};
template <> struct word_holder<2> : holder<unsigned short> {};
template <> struct word_holder<4> : holder<unsigned> {};
template <> struct word_holder<8> : holder<unsigned long long> {};
template <int Bytes> using word = typename word_holder<Bytes>::type;

} // namespace acc::detail

#endif
