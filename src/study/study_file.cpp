#include "study/study_file.hpp"

#include <algorithm>

#include "environment/describers.hpp"
#include "order/secrets.hpp"
#include "study/pairing.hpp"

namespace howbig {
namespace {

void check_tools_named(const Section& section, const std::vector<Section>& tools) {
  Strings names;
  for (const Section& tool : tools) names.push_back(tool.name);
  for (const auto& [key, entry] : section.own) {
    Strings named = key.starts_with("only.") ? Strings{entry.path.back()} : Strings();
    if (key == "search" && entry.is_array) named = entry.values;
    for (const std::string& name : named) {
      if (std::ranges::contains(names, name) || name == "true" || name == "false") continue;
      refuse_at(entry.where, "there is no tool '{}'{}", name, suggestion(name, names));
    }
  }
}

// One for each combination of the values that these sections vary. The later section's win.
std::vector<Variant> variants_of(const Section& section, const Section* above = nullptr) {
  std::vector<std::pair<Variable, Place>> varied =
      above != nullptr ? above->varied : decltype(varied)();
  for (const auto& own : section.varied) {
    std::erase_if(varied, [&](const auto& other) { return other.first.name == own.first.name; });
    varied.push_back(own);
  }
  std::vector<Variant> variants{{&section}};
  for (const auto& [variable, where] : varied) {
    if (variants.size() * variable.values.size() > kMostCells) {
      refuse_at(where, "the values have more than the limit of {} combinations; vary fewer",
                kMostCells);
    }
    for (const Variant& variant : std::exchange(variants, {})) {
      for (const std::string& value : variable.values) {
        variants.emplace_back(variant).values.emplace_back(variable.name, value);
      }
    }
  }
  return variants;
}

void check_varied_are_used(const Section& section, const Pairer& pairer) {
  for (const auto& [variable, where] : section.varied) {
    if (pairer.has_used(variable.name)) continue;
    refuse_at(where,
              "{0} is varied and never used, so every value would run the same; put {{{0}}} in the "
              "command or an option",
              variable.name);
  }
}

Variable with_earlier_values(Variable variable, const std::vector<Cell>& earlier) {
  Strings values;
  for (const Cell& cell : earlier) {
    for (const auto& [name, value] : cell.model_values) {
      if (name == variable.name) add_once(values, value);
    }
  }
  for (const std::string& value : variable.values) add_once(values, value);
  return {std::move(variable.name), std::move(values)};
}

std::vector<Cell> cells_in(const Sections& sections, const fs::path& directory) {
  std::vector<Variant> tools;
  std::vector<Variant> models;
  const auto add = [&](std::vector<Variant>& list, const std::vector<Variant>& more) {
    list.append_range(more);
    check_count_of_pairs(tools.size(), models.size(), sections.top.where);
  };
  for (const Section& tool : sections.tools) add(tools, variants_of(tool));
  for (const Section& model : sections.models) add(models, variants_of(model, &sections.top));

  check_tools_named(sections.top, sections.tools);
  for (const Section& model : sections.models) check_tools_named(model, sections.tools);
  Pairer pairer(sections.top, directory);
  std::vector<Cell> cells;
  for (const Variant& model : models) {
    const std::size_t first = cells.size();
    for (const Variant& tool : tools) {
      std::ranges::move(pairer.cells(tool, model), std::back_inserter(cells));
    }
    if (cells.size() == first) {
      refuse_at(model.section->where,
                "model '{}' has nothing to run; give it instances, or search = true",
                model.section->name);
    }
  }
  check_varied_are_used(sections.top, pairer);
  for (const auto* list : {&sections.tools, &sections.models}) {
    for (const Section& section : *list) check_varied_are_used(section, pairer);
  }
  return cells;
}

}  // namespace

void check_count_of_pairs(std::size_t tools, std::size_t models, const Place& where) {
  if (tools * std::max<std::size_t>(models, 1) <= kMostCells) return;
  refuse_at(where, "more than the limit of {} pairs of a tool and a model; split the study",
            kMostCells);
}

void check_length_of_study(const std::string& text) {
  if (text.size() <= kMostStudyMebibytes << 20) return;
  refuse("the study is larger than the limit of {} MiB; split it", kMostStudyMebibytes);
}

StudyPlan parse_study(const std::string& text, const fs::path& file) {
  Sections sections = read_sections(text, file);
  if (sections.tools.empty()) {
    refuse_at({file}, "there is no tool; add a [tool.NAME] with a command");
  }
  if (sections.models.empty()) sections.models.push_back({"default", {file}});
  const fs::path directory = full_path(file).parent_path();
  return {full_path(file), conceal(text), checkout_root(directory).value_or(directory),
          cells_in(sections, directory), sections.slurm};
}

StudyPlan study_of(const Request& request, const std::vector<Cell>& earlier) {
  Sections sections{
      .tools = {{.name =
                     request.command.empty() ? "" : fs::path(request.command.front()).filename()}},
      .models = {{.name = request.settings.contains("files") ? "files" : "",
                  .options = request.settings}}};
  sections.tools.front().own["command"] = {.values = request.command, .is_array = true};
  Section& model = sections.models.front();
  for (Variable& variable : parse<Fan>(request.settings).variables) {
    if (std::ranges::contains(model.varied, variable.name,
                              [](const auto& other) { return other.first.name; })) {
      refuse_option("vary", "{} is given twice; keep one", variable.name);
    }
    model.varied.emplace_back(with_earlier_values(std::move(variable), earlier), Place());
  }
  if (!earlier.empty() && !std::ranges::equal(earlier.front().model_values, model.varied,
                                              [](const auto& then, const auto& now) {
                                                return then.first == now.first.name;
                                              })) {
    refuse_option("vary",
                  "the record varies other names, or in another order; choose another --out");
  }
  model.options.erase("vary");
  for (const auto& [name, values] : model.options) model.places[name] = {};
  return {.root = checkout_root(request.directory).value_or(request.directory),
          .cells = cells_in(sections, request.directory)};
}

}  // namespace howbig
