#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "order/units.hpp"
#include "table/cells.hpp"
#include "table/columns.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

struct Name {
  Row* row;
  Strings numbers{};
};

// Names that differ only in their numbers. A number stands after each of the texts but the last.
struct Family {
  const Strings& texts;
  const std::vector<Name>& names;

  bool varies(std::size_t place) const {
    return std::ranges::any_of(names, [&](const Name& name) {
      return name.numbers[place] != names.front().numbers[place];
    });
  }
  // The k of "/k:8" or " --k=8".
  std::string key(std::size_t place) const {
    const std::string& text = texts[place];
    if (!text.ends_with(':') && !text.ends_with('=')) return "";
    const std::string head = text.substr(0, text.size() - 1);
    return head.substr(head.find_last_of("/ ,[(") + 1);
  }
  // Unlike the 32 of int32.
  bool stands_alone(std::size_t place) const {
    return texts[place].empty() ||
           std::isalpha(static_cast<unsigned char>(texts[place].back())) == 0;
  }
  bool follows(std::size_t place, std::size_t size) const {
    std::map<std::string_view, std::string_view> by_size;
    return varies(place) && std::ranges::all_of(names, [&](const Name& name) {
             return by_size.emplace(name.numbers[size], name.numbers[place]).first->second ==
                    name.numbers[place];
           });
  }
};

// Of the number that the text starts with: 12, 0.5, 1e3, 1e-3, 2^10, 10k or 4KiB.
std::size_t number_length(std::string_view text) {
  if (!has_digit(text.substr(0, 1))) return 0;
  std::size_t end = 0;
  while (has_digit(text.substr(end, 1))) {
    end = std::min(text.find_first_not_of("0123456789", end), text.size());
    for (const std::string_view link : {".", "^", "e", "E", "e+", "e-"}) {
      const std::string_view rest = text.substr(end);
      if (rest.starts_with(link) && has_digit(rest.substr(link.size(), 1))) end += link.size();
    }
  }
  std::size_t stop = end;
  while (stop < text.size() && std::isalpha(static_cast<unsigned char>(text[stop])) != 0) ++stop;
  return bytes_in_unit(text.substr(end, stop - end)) ? stop : end;
}

std::vector<std::size_t> places_of_size(const Family& family) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place + 1 < family.texts.size(); ++place) {
    const std::string key = family.key(place);
    if (rank_as(kSizeRole, key) && family.varies(place)) return {place};
    if (!matches_any({"threads", "repeats", "iterations"}, key)) places.push_back(place);
  }
  const bool varied = prefer(places, [&](std::size_t place) { return family.varies(place); });
  const bool alone = prefer(places, [&](std::size_t place) { return family.stands_alone(place); });
  if (!varied && (!alone || places.size() > 1)) places.clear();
  return places;
}

void take_sizes(const Family& family, std::size_t size, std::size_t from, std::size_t to) {
  std::vector<bool> follows;
  for (std::size_t place = 0; place + 1 < family.texts.size(); ++place) {
    follows.push_back(family.follows(place, size));
  }
  for (const Name& name : family.names) {
    std::string pattern = family.texts.front();
    for (std::size_t place = 0; place < name.numbers.size(); ++place) {
      const std::string other = follows[place] ? "*" : name.numbers[place];
      pattern.append(place == size ? kSizeMark : other).append(family.texts[place + 1]);
    }
    name.row->set(from, std::move(pattern));
    name.row->set(to, name.numbers[size]);
  }
}

}  // namespace

std::size_t split_names(Sheet& sheet, std::size_t column, std::optional<std::size_t> chosen) {
  std::map<Strings, std::vector<Name>> families;
  for (Row& row : sheet.rows) {
    Name name{&row};
    Strings texts(1);
    for (std::string_view rest = row.at(column); !rest.empty();) {
      const std::size_t length = number_length(rest);
      if (length == 0) {
        texts.back() += rest.front();
      } else {
        name.numbers.emplace_back(rest.substr(0, length));
        texts.emplace_back();
      }
      rest.remove_prefix(std::max<std::size_t>(length, 1));
    }
    families[texts].push_back(std::move(name));
  }
  const std::size_t sizes = sheet.add_column("n");
  for (const auto& [texts, names] : families) {
    const Family family{texts, names};
    std::vector<std::size_t> places = places_of_size(family);
    if (chosen && *chosen < texts.size()) places = {*chosen - 1};
    if (places.size() > 1) {
      Strings options;
      for (const std::size_t place : places) {
        options.push_back(
            fmt::format("--column {} for its {}",
                        shell_quote(fmt::format("size={}:{}", sheet.title(column), place + 1)),
                        names.back().numbers[place]));
      }
      sheet.refuse_row(*names.back().row, "several numbers in '{}' could be the size; give {}",
                       names.back().row->at(column), join(options, ", or "));
    }
    if (!places.empty()) take_sizes(family, places.front(), column, sizes);
  }
  return sizes;
}

}  // namespace howbig
