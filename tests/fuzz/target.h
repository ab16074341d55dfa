#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace rendergate::fuzz {

struct Target {
  std::string_view name;

  // Any exception that gets out is a finding.
  void (*run)(const std::string& input);

  std::vector<std::string> seeds;

  // For the fuzzer's dictionary.
  std::vector<std::string> words;

  // Changes an input by its structure, where changing bytes would seldom keep it readable. May be null.
  std::string (*reshape)(const std::string& input, unsigned seed) = nullptr;
};

Target yaml_reading_target();
Target yaml_writing_target();
Target jmespath_target();
Target cel_target();
Target go_template_target();
Target pattern_target();
Target quantity_target();
Target policy_target();
Target cron_target();
Target image_target();
Target crd_target();
Target packing_target();
Target archive_target();

inline std::vector<Target> all_targets() {
  return {yaml_reading_target(), yaml_writing_target(), jmespath_target(), cel_target(),  go_template_target(),
          pattern_target(),      quantity_target(),     policy_target(),   cron_target(), image_target(),
          crd_target(),          packing_target(),      archive_target()};
}

inline void expect(bool holds, const std::string& claim) {
  if (!holds) {
    throw std::logic_error("expected that " + claim);
  }
}

inline void expect_same(const std::string& left, const std::string& right, const std::string& claim) {
  if (left != right) {
    expect(false, claim + ":\n" + left + "\nis not\n" + right);
  }
}

}  // namespace rendergate::fuzz
