// Works out sums such as round(4.26 * n) or 2^n.
#pragma once

#include <functional>
#include <string>

namespace howbig {

/// `value_of` is asked for every name that is no function. Throws UserError at bad syntax.
double evaluate(const std::string& expression,
                const std::function<double(const std::string& name)>& value_of);

}  // namespace howbig
