// Works out sums such as round(4.26 * n) or 2^n.
#pragma once

#include <functional>
#include <string>

namespace howbig {

/// Wide enough that 2^53 + 1 is not 2^53.
using Real = long double;

/// `value_of` is asked for every name that is no function. Throws UserError at bad syntax.
Real evaluate(const std::string& expression,
              const std::function<Real(const std::string& name)>& value_of);

}  // namespace howbig
