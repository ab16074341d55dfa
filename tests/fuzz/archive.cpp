#include <numeric>
#include <span>
#include <sstream>

#include "engine/base/error.h"
#include "plugin/sources/chart_folder.h"
#include "plugin/system/process.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/target.h"

namespace rendergate::fuzz {
namespace {

constexpr std::size_t kBlockBytes = 512;

std::string in_octal(std::size_t number) { return (std::ostringstream() << std::oct << number).str(); }

// A line is "TYPE MODE NAME REST". The rest is where a link leads, and for other types the content.
std::string tar_entry(std::string_view line) {
  std::vector<std::string_view> words = split(line, " ");
  words.resize(std::max<std::size_t>(words.size(), 4));
  const bool is_link = one_of(words[0], {"1", "2"});
  std::string content = is_link ? "" : replace_all(join(std::span(words).subspan(3), " "), "\\n", "\n");
  std::string header(kBlockBytes, '\0');
  const auto put = [&](std::size_t at, std::size_t width, std::string_view text) { text.copy(&header[at], width); };
  put(0, 100, words[2]);
  put(100, 8, words[1]);
  put(124, 12, in_octal(content.size()));
  put(148, 8, "        ");
  put(156, 1, words[0]);
  put(157, 100, is_link ? words[3] : "");
  put(257, 6, "ustar");
  put(263, 2, "00");
  const auto add_byte = [](std::size_t sum, unsigned char byte) { return sum + byte; };
  put(148, 8, in_octal(std::accumulate(header.begin(), header.end(), std::size_t{0}, add_byte)));
  content.resize((content.size() + kBlockBytes - 1) / kBlockBytes * kBlockBytes);
  return header + content;
}

// Random bytes would not get past a header's checksum, so the input lists the entries. A last line "!N" flips the Nth
// byte of the packed archive.
std::string archive_of(const std::string& input) {
  std::string tar;
  std::optional<std::int64_t> damaged;
  for (const std::string_view line : split(input, "\n")) {
    damaged = line.starts_with('!') ? parse_integer(line.substr(1)) : std::nullopt;
    tar += damaged ? "" : tar_entry(line);
  }
  tar.append(2 * kBlockBytes, '\0');
  std::string packed = run_program({.program = "gzip", .arguments = {"-1nc"}, .input = tar}).take_output("gzip");
  if (damaged) {
    packed[static_cast<std::size_t>(*damaged) % packed.size()] ^= 1;
  }
  return packed;
}

void unpack_entries(const std::string& input) {
  const TemporaryFolder scratch;
  const fs::path into = scratch.path() / "into";
  write_file(scratch.path() / "beside", "kept");
  write_file(scratch.path() / "a.tgz", archive_of(input));
  try {
    unpack_archive(scratch.path() / "a.tgz", into);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(into)) {
      const fs::file_status status = entry.symlink_status();
      const fs::perms needed = fs::is_directory(status) ? fs::perms::owner_all : fs::perms::owner_read;
      expect(fs::is_directory(status) || fs::is_regular_file(status), "only files and folders are unpacked");
      expect((status.permissions() & needed) == needed, "what is unpacked can be read, and removed");
    }
  } catch (const Error& error) {
    expect(has_substring(error.what(), "a.tgz"), concat("an error names the archive: ", error.what()));
  }
  expect(std::distance(fs::directory_iterator(scratch.path()), {}) == 3 &&
             read_file(scratch.path() / "beside", "beside") == "kept" &&
             fs::hard_link_count(scratch.path() / "beside") == 1,
         "nothing outside the folder is touched");
}

}  // namespace

Target archive_target() {
  return {
      "archive",
      unpack_entries,
      {"5 755 web/\n0 644 web/Chart.yaml name: web\n1 644 web/copy web/Chart.yaml", "2 777 up ..\n0 644 up/beside x",
       "0 644 ../beside x", "1 644 same ../beside", "L 0 name web/long\n0 644 short x", "6 644 pipe",
       "x 0 pax 18 path=../beside\\n\n0 644 a x", "5 0 closed/\n0 0 closed/file x", "0 644 a x\n!40"},
      words_in("../ ./ / beside into/ linkpath= size= GNU.sparse.size= 4755 000 K S D g ! \\n")};
}

}  // namespace rendergate::fuzz
