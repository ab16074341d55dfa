#include "engine/document/field_path.h"

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

TEST_CASE("a path names list elements and brackets odd keys") {
  const Json pod = yaml("{spec: {containers: [{name: app, image: a}, {image: b}]}}");
  const FieldPath containers = FieldPath::from_dotted("spec.containers");
  const FieldPath image = containers / std::size_t{0} / "image";
  CHECK(image.describe(pod) == "spec.containers[app].image");
  CHECK(image.describe() == "spec.containers[0].image");
  CHECK(FieldPath{"labels", "example.com/team"}.describe() == "labels[example.com/team]");
  CHECK(image.in(pod) == "a");
  CHECK((containers / 2 / "image").in(pod).is_null());
  CHECK(image.starts_with(containers));
  CHECK_FALSE(containers.starts_with(image));
  CHECK(containers / image.after(2) == image);
  CHECK(image.after(9).empty());
}

TEST_CASE("writing through a path makes the maps on the way") {
  Json value = yaml("{a: [{}]}");
  (FieldPath{"a"} / std::size_t{0} / "b" / "c").ensure_in(value) = 1;
  CHECK(value == yaml("{a: [{b: {c: 1}}]}"));
}

}  // namespace
}  // namespace rendergate
