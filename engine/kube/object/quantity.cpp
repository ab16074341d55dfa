#include "engine/kube/object/quantity.h"

#include <array>
#include <limits>

namespace rendergate {
namespace {

constexpr int kMostDigits = 37;
constexpr std::string_view kDecimalSuffixes = "num kMGTPE";
constexpr std::string_view kBinarySuffixes = "KMGTPE";

constexpr auto kPowersOfTen = [] {
  std::array<__int128, kMostDigits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) {
    powers.at(i) = 10 * powers.at(i - 1);
  }
  return powers;
}();

constexpr __int128 power_of_ten(std::int64_t exponent) { return kPowersOfTen.at(static_cast<std::size_t>(exponent)); }
constexpr __int128 kMostNanos = power_of_ten(kMostDigits);

struct Suffix {
  Quantity::Format format = Quantity::Format::decimal;
  std::int64_t tens = 0;
  std::size_t kibis = 0;
};

std::optional<Suffix> parse_suffix(std::string_view text) {
  if (text.empty()) {
    return Suffix{};
  }
  if (const std::size_t at = kDecimalSuffixes.find(text[0]);
      text.size() == 1 && text != " " && at != std::string::npos) {
    return Suffix{.tens = 3 * static_cast<std::int64_t>(at) - 9};
  }
  if (const std::size_t at = kBinarySuffixes.find(text[0]); text.substr(1) == "i" && at != std::string::npos) {
    return Suffix{.format = Quantity::Format::binary, .kibis = at + 1};
  }
  const auto exponent = text[0] == 'e' || text[0] == 'E' ? parse_integer(text.substr(1)) : std::nullopt;
  if (!exponent) {
    return std::nullopt;
  }
  return Suffix{.format = Quantity::Format::exponent, .tens = static_cast<std::int32_t>(*exponent)};
}

void multiply_digits(std::string& digits, int factor) {
  int carry = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    carry += (*digit - '0') * factor;
    *digit = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  digits.insert(0, std::to_string(carry));
}

// digits * 10^tens, rounded up.
__int128 scale_digits(std::string_view digits, std::int64_t tens) {
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  const std::int64_t length = std::ssize(digits) + tens;
  if (digits.empty() || length > kMostDigits) {
    return digits.empty() ? 0 : kMostNanos;
  }
  const std::string_view kept = digits.substr(0, std::max<std::int64_t>(length, 0));
  __int128 value = 0;
  for (const char digit : kept) {
    value = value * 10 + (digit - '0');
  }
  const bool inexact = digits.find_first_not_of('0', kept.size()) != std::string_view::npos;
  return value * power_of_ten(std::max<std::int64_t>(tens, 0)) + (inexact ? 1 : 0);
}

// The nanos of a number such as "1.5" with this suffix, rounded up. Nothing if it has two points.
std::optional<__int128> nanos_of(std::string_view number, const Suffix& suffix) {
  // Nearly every amount is a short whole number, which needs no long arithmetic.
  constexpr std::size_t kMostPlainDigits = 9;
  if (number.size() <= kMostPlainDigits && suffix.tens >= -9 && suffix.tens <= 18 && !contains(number, '.')) {
    std::int64_t whole = 0;
    for (const char digit : number) {
      whole = whole * 10 + (digit - '0');
    }
    return (whole * power_of_ten(suffix.tens + 9)) << (10 * suffix.kibis);
  }
  if (std::ranges::count(number, '.') > 1) {
    return std::nullopt;
  }
  const std::size_t point = number.find('.');
  const auto decimals = static_cast<std::int64_t>(point == std::string_view::npos ? 0 : number.size() - point - 1);
  std::string digits(number);
  std::erase(digits, '.');
  for (std::size_t i = 0; i < suffix.kibis; ++i) {
    multiply_digits(digits, 1024);
  }
  return scale_digits(digits, suffix.tens - decimals + 9);
}

std::string wide_to_string(__int128 value) {
  if (value == static_cast<std::int64_t>(value)) {
    return std::to_string(static_cast<std::int64_t>(value));
  }
  if (value < 0) {
    return '-' + wide_to_string(-value);
  }
  return (value >= 10 ? wide_to_string(value / 10) : "") + static_cast<char>('0' + value % 10);
}

}  // namespace

Quantity Quantity::from_nanos(__int128 nanos, Format format) {
  Quantity quantity;
  quantity.nanos_ = std::clamp(nanos, -kMostNanos, kMostNanos);
  quantity.format_ = format;
  return quantity;
}

std::optional<Quantity> Quantity::parse(std::string_view text) {
  if (text.empty()) {
    return std::nullopt;
  }
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
  // Kubernetes reads a missing number as zero.
  const std::string_view number(text.begin(),
                                std::ranges::find_if(text, [](char c) { return !is_digit(c) && c != '.'; }));
  const auto suffix = parse_suffix(text.substr(number.size()));
  const std::optional<__int128> exact = suffix ? nanos_of(number, *suffix) : std::nullopt;
  if (!exact) {
    return std::nullopt;
  }
  __int128 nanos = *exact;
  if (suffix->format == Format::binary) {
    nanos = std::min(nanos, from_integer(std::numeric_limits<std::int64_t>::max()).nanos_);
  }
  return from_nanos(negative ? -nanos : nanos, suffix->format);
}

std::optional<Quantity> Quantity::from_json(const Json& value) {
  if (value.is_number()) {
    return parse(to_json_text(value));
  }
  const std::optional<Quantity> as_written = parse(text_of(value));
  return as_written ? as_written : parse(trim(text_of(value)));
}

double Quantity::to_double() const { return static_cast<double>(static_cast<long double>(nanos_) / kNanosPerUnit); }

Quantity Quantity::rounded_up(std::int64_t step) const {
  const __int128 away = nanos_ < 0 ? 1 - step : step - 1;
  return from_nanos((nanos_ + away) / step * step, format_);
}

std::string Quantity::to_string() const {
  if (nanos_ == 0) {
    return "0";
  }
  const __int128 whole = nanos_ / kNanosPerUnit;
  if (format_ == Format::binary && nanos_ % kNanosPerUnit == 0 && (whole >= 1024 || whole <= -1024)) {
    __int128 mantissa = whole;
    std::size_t kibis = 0;
    for (; mantissa % 1024 == 0 && kibis < kBinarySuffixes.size(); ++kibis) {
      mantissa /= 1024;
    }
    return wide_to_string(mantissa) + (kibis == 0 ? "" : concat(kBinarySuffixes[kibis - 1], 'i'));
  }
  __int128 mantissa = nanos_;
  int tens = -9;
  for (; mantissa % 1000 == 0 && (tens < 18 || format_ == Format::exponent); tens += 3) {
    mantissa /= 1000;
  }
  if (tens == 0) {
    return wide_to_string(mantissa);
  }
  return wide_to_string(mantissa) +
         (format_ == Format::exponent ? concat('e', tens) : concat(kDecimalSuffixes[(tens + 9) / 3]));
}

Quantity Quantity::operator+(const Quantity& other) const {
  return from_nanos(nanos_ + other.nanos_, nanos_ == 0 ? other.format_ : format_);
}

Quantity Quantity::operator-(const Quantity& other) const { return *this + from_nanos(-other.nanos_, other.format_); }

}  // namespace rendergate
