// usage: fuzzer --prepare=FOLDER               writes FOLDER/TARGET/corpus and FOLDER/TARGET/words for each target
//        fuzzer --target=TARGET [OPTION...]    runs libFuzzer

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>

#include "engine/base/encoding.h"
#include "tests/fuzz/target.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace rendergate::fuzz {
namespace {

Target chosen_target;

void prepare(const Target& target, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder / "corpus");
  for (std::size_t i = 0; i < target.seeds.size(); ++i) {
    std::ofstream(folder / "corpus" / ("seed-" + std::to_string(i))) << target.seeds[i];
  }
  std::ofstream words(folder / "words");
  for (const std::string& word : target.words) {
    words << '"';
    for (const char& byte : word) {
      words << "\\x" << hex_encode({&byte, 1});
    }
    words << "\"\n";
  }
}

void obey(std::string_view argument) {
  const std::string_view value = argument.substr(argument.find('=') + 1);
  if (argument.starts_with("--prepare=")) {
    for (const Target& target : all_targets()) {
      prepare(target, std::filesystem::path(value) / target.name);
    }
    std::exit(0);
  }
  if (argument.starts_with("--target=")) {
    for (Target& target : all_targets()) {
      if (target.name == value) {
        chosen_target = std::move(target);
      }
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const char* argument : std::span(*arguments, *count)) {
    obey(argument);
  }
  if (chosen_target.run == nullptr) {
    std::cerr << "choose a target with --target=NAME\n";
    std::exit(2);
  }
  // libFuzzer counts only the time on the clock. This lets `ulimit -t` end a run in good order.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_target.run(std::string(data, data + size));
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  if (chosen_target.reshape != nullptr && seed % 3 != 0) {
    const std::string changed = chosen_target.reshape(std::string(data, data + size), seed);
    if (!changed.empty() && changed.size() <= most) {
      return std::copy(changed.begin(), changed.end(), data) - data;
    }
  }
  return LLVMFuzzerMutate(data, size, most);
}

}  // namespace rendergate::fuzz
