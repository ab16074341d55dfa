#include "plugin/report/junit.h"

#include <doctest/doctest.h>

#include "plugin/report/xml.h"

namespace rendergate {

TEST_CASE("XML text holds any bytes") {
  CHECK(xml_text("<a b=\"&amp;\">]]>") == "&lt;a b=&quot;&amp;amp;&quot;&gt;]]&gt;");
  CHECK(xml_text("\x1b[0m\xff\uFFFF\n") == "\\x1b[0m\uFFFD\\uffff\n");
  CHECK(xml_attribute("a\nb") == "a&#10;b");
}

TEST_CASE("a JUnit report counts its cases by state") {
  using State = JunitCase::State;
  CHECK(to_junit_xml({{"a&b",
                       {{"c", "ok"},
                        {"c", "bad", State::failed, "1 < 2", "why"},
                        {"c", "broken", State::error, "e"},
                        {"c", "left", State::skipped, "s"}}}}) ==
        R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="1" errors="1" skipped="1">
  <testsuite name="a&amp;b" tests="4" failures="1" errors="1" skipped="1">
    <testcase classname="c" name="ok"/>
    <testcase classname="c" name="bad">
      <failure message="1 &lt; 2">why</failure>
    </testcase>
    <testcase classname="c" name="broken">
      <error message="e"></error>
    </testcase>
    <testcase classname="c" name="left">
      <skipped message="s"></skipped>
    </testcase>
  </testsuite>
</testsuites>
)");
}

}  // namespace rendergate
