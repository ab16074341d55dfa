#include "engine/checks/validation/schema/shapes.h"

#include "engine/checks/validation/schema/scalars.h"
#include "engine/kube/object/encrypted.h"

namespace rendergate::validation::schema {
namespace {

constexpr const char* kCannotDecode = "The API server cannot decode it";
constexpr const char* kUnknownField = "The API server drops or refuses a field that it does not know";

// Whether the shape is the API server's own, or a guess at what a controller reads.
enum class Certainty { exact, likely };

std::vector<std::string_view> field_names(const ApiShape& shape, KubeVersion release) {
  std::vector<std::string_view> names;
  for (const ApiField& member : shape.fields) {
    if (member.releases.include(release)) {
      names.push_back(member.name);
    }
  }
  return names;
}

// What tells the elements of a list with keys apart. The only keys with a default are the protocols of ports.
std::string identity_in_list(const Json& element, const ApiShape& list) {
  Strings parts;
  for (const std::string_view key : list.keys) {
    const Json& value = field(element, key);
    parts.push_back(concat(key, ' ', to_json_text(value.is_null() && key == "protocol" ? Json("TCP") : value)));
  }
  return list.keys.empty() ? to_json_text(element) : join(parts, " and ");
}

class ShapeWalk {
 public:
  ShapeWalk(const Submission& submission, const FieldPath& start, Certainty certainty, Outcomes& found)
      : submission_(submission),
        release_(submission.cluster.version()),
        start_(start),
        certainty_(certainty),
        found_(found) {
    constexpr std::size_t kUsualDepth = 16;
    steps_.reserve(kUsualDepth);
  }

  void check(const Json& value, const ApiShape& shape) {
    if (value.is_null() || shape.form == ApiShape::Form::any ||
        (shape.form == ApiShape::Form::string && value.is_string())) {
      return;
    }
    if (value.is_object() && (shape.form == ApiShape::Form::object || shape.form == ApiShape::Form::map)) {
      check_members(value, shape);
    } else if (auto problem = form_problem(value, shape.form)) {
      // The shapes of Argo CD's and Flux's kinds are for their keys only.
      const bool is_typed = certainty_ == Certainty::exact || submission_.workload != nullptr;
      if (is_typed && !is_encrypted(value)) {
        found_.push_back(decoding_outcome(Status::fail, path(), std::move(*problem), kCannotDecode));
      }
    } else if (shape.form == ApiShape::Form::list) {
      check_items(items_of(value), shape);
    } else if (value.is_object()) {
      check_members(value, shape);
    }
  }

 private:
  // A key if it has one, or else an index, in a value of the shape `within`.
  struct Step {
    const std::string* key;
    std::size_t index;
    const ApiShape* within;
  };

  FieldPath path() const {
    FieldPath path = start_;
    for (const Step& step : steps_) {
      path.push(step.key != nullptr ? FieldPath::Step(*step.key) : FieldPath::Step(step.index));
    }
    return path;
  }

  void check_items(const Json::array_t& items, const ApiShape& list) {
    const bool must_differ = items.size() > 1 && list.list_type != ApiShape::ListType::atomic &&
                             submission_.apply.mode == Apply::Mode::server_side && certainty_ == Certainty::exact &&
                             !is_decoded_loosely();
    std::map<std::string, std::size_t> first_places;
    for (std::size_t i = 0; i < items.size(); ++i) {
      steps_.push_back({nullptr, i, &list});
      check(items[i], *list.element);
      if (must_differ) {
        const auto [first, is_new] = first_places.try_emplace(identity_in_list(items[i], list), i);
        if (!is_new && !is_encrypted(first->first)) {
          found_.push_back(
              decoding_outcome(Status::fail, path(),
                               concat("repeats ", first->first, " of entry ", first->second + 1, "; keep one of them"),
                               "A server-side apply refuses a list with the same key twice"));
        }
      }
      steps_.pop_back();
    }
  }

  void check_members(const Json& object, const ApiShape& shape) {
    for (const auto& [key, member] : members_of(object)) {
      steps_.push_back({&key, 0, &shape});
      if (shape.form == ApiShape::Form::map) {
        check(member, *shape.element);
      } else if (const ApiField* known = shape.find(key); known == nullptr) {
        if (&object != &submission_.object || !is_sops_record(object, key)) {
          add_unknown(unknown_message(key, shape), Certainty::exact);
        }
      } else if (known->releases.include(release_)) {
        check(member, *known->shape);
      } else {
        add_of_other_release(*known);
      }
      steps_.pop_back();
    }
  }

  void add_of_other_release(const ApiField& member) {
    if (member.releases.end_before(release_)) {
      add_unknown(concat("this field was removed in Kubernetes 1.", member.releases.until), Certainty::exact);
      return;
    }
    // The default release may only mean that nobody named one.
    add_unknown(concat("this field needs Kubernetes 1.", member.releases.since, ", but this is judged as ",
                       release_.to_string()),
                release_ == KubeVersion() ? Certainty::likely : Certainty::exact);
  }

  // These parts of a CRD's schema have their own decoder, which drops unknown fields however the CRD is applied.
  bool is_decoded_loosely() const {
    return std::ranges::any_of(steps_, [](const Step& step) {
      return step.within->name.ends_with(".JSONSchemaProps") && one_of(*step.key, {"items", "additionalProperties"});
    });
  }

  void add_unknown(std::string message, Certainty certainty) {
    if (certainty_ == Certainty::likely) {
      found_.push_back(
          decoding_outcome(Status::warn, path(), std::move(message), "Its controller may not know this field"));
    } else if (certainty == Certainty::likely || !modelled_releases().include(release_) || is_decoded_loosely()) {
      found_.push_back(decoding_outcome(Status::warn, path(), std::move(message), kUnknownField));
    } else {
      found_.push_back(unknown_field_outcome(submission_.apply.mode, path(), std::move(message)));
    }
  }

  // A field with a right name is most often indented by one level too much or too little.
  std::string unknown_message(const std::string& key, const ApiShape& shape) const {
    const std::vector<std::string_view> known = field_names(shape, release_);
    if (closest_word(key, known)) {
      return unknown_field_message(key, known);
    }
    const auto parent =
        std::find_if(steps_.rbegin() + 1, steps_.rend(), [](const Step& step) { return step.key != nullptr; });
    if (parent != steps_.rend() && parent->within->find(key) != nullptr) {
      return concat("unknown field here; it belongs one level up, beside ", *parent->key);
    }
    Strings homes;
    for (const ApiField& member : shape.fields) {
      const ApiShape& inner = member.shape->form == ApiShape::Form::list ? *member.shape->element : *member.shape;
      if (inner.find(key) != nullptr && !one_of(member.name, {"status", "ephemeralContainers", "initContainers"})) {
        homes.emplace_back(member.name);
      }
    }
    return homes.size() == 1 ? "unknown field here; it belongs under " + homes.front()
                             : unknown_field_message(key, known);
  }

  const Submission& submission_;
  KubeVersion release_;
  const FieldPath& start_;
  Certainty certainty_;
  Outcomes& found_;
  std::vector<Step> steps_;
};

}  // namespace

void check_builtin_shape(const Submission& submission, const FieldPath& path, const ApiShape& shape, Outcomes& found) {
  ShapeWalk(submission, path, Certainty::exact, found).check(path.in(submission.object), shape);
}

void check_likely_shape(const Submission& submission, const FieldPath& path, const ApiShape& shape, Outcomes& found) {
  ShapeWalk(submission, path, Certainty::likely, found).check(path.in(submission.object), shape);
}

std::string wrong_type_message(std::string_view wanted, const Json& value) {
  std::string_view advice;
  const std::string& text = text_of(value);
  if (wanted == "a string" && (value.is_number() || value.is_boolean())) {
    advice = "; put it in quotes";
  } else if ((wanted.ends_with("number") && parse_float(text)) ||
             (wanted == "true or false" && one_of(text, {"true", "false"}))) {
    advice = "; leave out the quotes";
  } else if (wanted == "a list" && !value.is_null()) {
    advice = "; start each entry with a dash";
  }
  return concat("must be ", wanted, ", but is ", type_phrase(value), advice);
}

std::string unknown_field_message(std::string_view key, const std::vector<std::string_view>& known) {
  constexpr std::size_t kMostListed = 12;
  const std::string suggestion = did_you_mean(key, known);
  if (!suggestion.empty() || known.empty() || known.size() > kMostListed) {
    return "unknown field" + suggestion;
  }
  return "unknown field; the fields here are " + join(known, ", ");
}

Outcome unknown_field_outcome(Apply::Mode mode, FieldPath path, std::string message) {
  if (mode == Apply::Mode::server_side) {
    return decoding_outcome(Status::fail, std::move(path), std::move(message),
                            "A server-side apply refuses a field that the API server does not know");
  }
  return decoding_outcome(Status::warn, std::move(path), std::move(message), kUnknownField);
}

bool is_sops_record(const Json& object, std::string_view key) {
  return key == "sops" && !text_at(object, "sops", "mac").empty();
}

}  // namespace rendergate::validation::schema
