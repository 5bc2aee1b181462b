// A study whose outcome does not depend on timing: tool "new" fits up to 50, and "old" up to 10.
#pragma once

#include "support/sandbox.hpp"

namespace howbig::test {

inline const std::string kExampleStudy = R"(time = "30s"
limit.work = 100
repeats = 3
agree = ["states"]

[tool.new]
command = ["./tool", "{model.file}", "{n}", "2"]
metric.states = 'States: (\d+)'

[tool.old]
command = ["./tool", "{model.file}", "{n}", "10"]
metric.states = 'States: (\d+)'

[model.ring]
file = "ring.pml"
search = true
instances = [5, 10, 20, 40]

[model.mesh]
file = "mesh.pml"
instances = [5, 10]
only.old = [5]
)";

inline void write_example_study(const Sandbox& box, const std::string& text = kExampleStudy) {
  box.script("s/tool", R"sh(echo "$1 $2 $3" >> "$HOME/calls"
echo "States: $(($2 * ${SKEW:-1}))"
echo "howbig: work=$(($2 * $3))")sh");
  box.write("s/paper.toml", text);
}

}  // namespace howbig::test
